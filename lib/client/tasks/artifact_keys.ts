/** Decides which artifacts in a stream's chunks and snapshots are the same artifact. */
import type { Artifact, Part, TaskArtifactUpdateEvent } from "../../protocol/types.ts";
import { artifactText } from "./answer.ts";

/** An artifact's id or, if it has no usable id, something that stands for one. */
export type ArtifactKey = string | symbol;

/** An artifact in a snapshot of a task. */
export interface ListedArtifact {
  artifact: Artifact;
  key: ArtifactKey;
  /** The keys under which the same content arrived earlier, if the agent has given it a new id. */
  formerKeys: ArtifactKey[];
}

/**
 * Gives each artifact a key. Some agents stream an artifact under one id, or none, and then list it
 * under another. Equal text alone does not show that, since two artifacts may both say "yes": the
 * earlier artifact must also be missing from the snapshot.
 */
export class ArtifactKeys {
  readonly #textOf: (key: ArtifactKey) => string;
  readonly #partsOf?: (key: ArtifactKey) => Part[] | undefined;
  /** The keys that some snapshot has listed, and that have not been replaced. */
  readonly #listed = new Set<ArtifactKey>();
  /** The keys that only chunks have had, oldest first. */
  readonly #streamed = new Set<ArtifactKey>();
  /** Those of them that have had a chunk since they were last compared with a snapshot. */
  readonly #recent = new Set<ArtifactKey>();
  /** The keys of the first, second… artifact without a usable id in a snapshot. */
  readonly #positions: symbol[] = [];
  #nameless?: ArtifactKey;

  /**
   * `textOf` gives the text that has arrived so far under a key. With `partsOf`, an artifact that
   * has only files or data is recognised too.
   */
  constructor(
    textOf: (key: ArtifactKey) => string,
    partsOf?: (key: ArtifactKey) => Part[] | undefined,
  ) {
    this.#textOf = textOf;
    this.#partsOf = partsOf;
  }

  /** The key of a chunk. A chunk without an id appends to the last one that had none. */
  ofChunk({ artifact: { artifactId }, append }: TaskArtifactUpdateEvent): ArtifactKey {
    const key = artifactId || (this.#nameless = (append && this.#nameless) || Symbol());
    if (!this.#listed.has(key) && !this.#recent.has(key)) {
      this.#streamed.add(key);
      this.#recent.add(key);
    }
    return key;
  }

  /** The keys of a snapshot's artifacts. `running` is whether more snapshots may follow. */
  ofSnapshot(artifacts: Artifact[], running: boolean): ListedArtifact[] {
    const keys = new Set<ArtifactKey>();
    let position = 0;
    const entries = artifacts.map((artifact): ListedArtifact => {
      const { artifactId: id } = artifact;
      const key = id && !keys.has(id) ? id : this.#positions[position++] ??= Symbol();
      keys.add(key);
      if (!id) this.#nameless = key;
      return { artifact, key, formerKeys: [] };
    });
    const newcomers = entries.filter(({ key, artifact }) =>
      typeof key === "symbol"
        ? this.#textOf(key) !== artifactText(artifact)
        : !this.#listed.has(key) && !this.#streamed.has(key)
    );
    for (const key of keys) this.#streamed.delete(key);
    if (newcomers.length > 0) {
      // A snapshot with fewer artifacts than are known adds to them, so it renames none.
      const renamed = this.#listed.size <= keys.size ? [...this.#listed.difference(keys)] : [];
      // Comparing every streamed artifact with every snapshot would be quadratic.
      const streamed = running ? this.#recent.intersection(this.#streamed) : this.#streamed;
      this.#recent.clear();
      this.#match(newcomers, [...renamed, ...streamed]);
    }
    for (const key of keys) this.#listed.add(key);
    return entries;
  }

  /** Pairs each missing artifact with a new one of the same content, or all of them with one. */
  #match(newcomers: ListedArtifact[], missing: ArtifactKey[]): void {
    if (missing.length === 0) return;
    const texts = missing.map((key) => this.#textOf(key));
    const byContent = Map.groupBy(
      newcomers.toReversed(),
      ({ artifact }) => artifactText(artifact).trim() || JSON.stringify(artifact.parts),
    );
    const whole = byContent.get(texts.join("").trim())?.at(-1);
    missing.forEach((key, index) => {
      const successor = whole ??
        byContent.get(texts[index].trim() || JSON.stringify(this.#partsOf?.(key)))?.pop();
      if (!successor) return;
      successor.formerKeys.push(key);
      this.#listed.delete(key);
      this.#streamed.delete(key);
    });
  }
}
