/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import { displayOf } from "../../media_types.ts";
import type { FileView, LinkView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { ExternalLink } from "../widgets/controls.tsx";
import { Icon } from "../widgets/icon.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";

/** A file that the server holds: a picture or a player where that is safe, and a download. */
export function FilePart({ file: { name, mediaType, href, size } }: { file: FileView }): VNode {
  const broken = useSignal(false);
  const display = broken.value ? undefined : displayOf(mediaType);
  const media = { src: href, onError: () => broken.value = true };
  return (
    <span class="attachment">
      {display === "image" && <img {...media} alt={name} loading="lazy" />}
      {display === "audio" && <audio {...media} aria-label={name} controls preload="metadata" />}
      {display === "video" && <video {...media} aria-label={name} controls preload="metadata" />}
      <a class="file" href={href} download={name} title={`Download ${name}`}>
        <Icon name="download" />
        <span class="clipped">{name}</span>
        <span class="small muted">{[mediaType, formatSize(size)].filter(Boolean).join(" · ")}</span>
      </a>
    </span>
  );
}

/** A file at a URL. Nothing is fetched until the user asks, and then the server fetches it. */
export function RemoteFile({ agentId, link }: { agentId: string; link: LinkView }): VNode {
  const action = useAction();
  const fetched = useSignal<FileView>();
  if (fetched.value) return <FilePart file={fetched.value} />;
  const load = (): unknown =>
    action.run(async () => {
      const response = await api.chat[":id"].download.$post({ param: { id: agentId }, json: link });
      fetched.value = await response.json();
    });
  return (
    <span class="attachment">
      <span class="file">
        <Icon name="file" />
        <span class="clipped">
          <ExternalLink href={link.url}>{link.name || link.url}</ExternalLink>
        </span>
        <span class="small muted">{URL.parse(link.url)?.host}</span>
        <button type="button" class="button small-button" onClick={load}>
          {action.busy.value ? "Loading…" : "Load"}
        </button>
      </span>
      <ProblemNote problem={action.problem.value} />
    </span>
  );
}
