/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import type { AgentView, PartView } from "../../topics.ts";
import { JsonBlock } from "../widgets/embedded.tsx";
import { FilePart, RemoteFile } from "./files.tsx";
import { formIn } from "./form_schema.ts";
import { Markdown } from "./markdown.tsx";
import { SchemaForm } from "./schema_form.tsx";

interface Props {
  agent: AgentView;
  parts: PartView[];
  /** Whether text is shown as it is, rather than as Markdown. */
  plain?: boolean;
  /** If given, data that describes a form can be filled in, and is kept under this key. */
  formKey?: string;
}

/** The content of a message or an artifact. */
export function Parts({ parts, ...options }: Props): VNode {
  return (
    <>{parts.map((part, index) => <Part key={index} index={index} part={part} {...options} />)}</>
  );
}

function Part(
  { agent, part, index, plain, formKey }: Omit<Props, "parts"> & { part: PartView; index: number },
): VNode {
  if (part.kind === "file") return <FilePart file={part} />;
  if (part.kind === "link") return <RemoteFile agentId={agent.id} link={part} />;
  const { kind, text, whole } = part;
  const form = formKey && kind === "data" && formIn(text);
  if (form) return <SchemaForm agent={agent} form={form} formKey={`${formKey}/${index}`} />;
  return (
    <>
      {kind === "data"
        ? <JsonBlock text={text} href={whole?.href} />
        : plain
        ? <p class="prose">{text}</p>
        : <Markdown agentId={agent.id} text={text} />}
      {whole && (
        <p class="small muted">
          This is cut short.{" "}
          <a href={whole.href} target="_blank" rel="noopener">Open all {formatSize(whole.size)}</a>
        </p>
      )}
    </>
  );
}
