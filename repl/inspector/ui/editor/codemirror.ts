/// <reference lib="dom" />
/** The entry of the editor's own bundle, which loads when an editor is first shown. */
import * as cm from "../../../../lib/deps/codemirror.ts";

/** A stretch of the text to underline. Lines and columns count from 1. */
export interface Mark {
  line: number;
  column: number;
  length?: number;
  level: "error" | "warning";
  message: string;
}

/** How an editor begins. */
export interface EditorOptions {
  language: "json" | "yaml";
  label: string;
  value: string;
  placeholder?: string;
  onChange(value: string): void;
  /** Runs on Ctrl-Enter. */
  onSubmit(): void;
}

/** An editor on the page. */
export interface MountedEditor {
  setValue(value: string): void;
  setMarks(marks: readonly Mark[]): void;
  /** Puts the cursor at a mark. */
  reveal(mark: Mark): void;
  focus(): void;
  destroy(): void;
}

const COLORS = cm.HighlightStyle.define([
  { tag: cm.tags.propertyName, color: "var(--accent)" },
  { tag: cm.tags.string, color: "var(--good)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "var(--push)" },
  { tag: cm.tags.comment, color: "var(--muted)" },
]);

const THEME = cm.EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", minHeight: "inherit" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flexGrow: 1, font: "12px/1.55 var(--mono)", overflow: "auto" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { border: "none", background: "var(--sunk)", color: "var(--muted)" },
  ".cm-tooltip": { border: "1px solid var(--line)", background: "var(--card)" },
});

/** Puts an editor in an element. */
export function mountEditor(host: HTMLElement, options: EditorOptions): MountedEditor {
  // In a shadow root CodeMirror adopts a style sheet. Elsewhere it adds an inline one, which the
  // page's policy forbids.
  const root = host.attachShadow({ mode: "open" });
  const submit = { key: "Mod-Enter", run: (): boolean => (options.onSubmit(), true) };
  const view = new cm.EditorView({
    root,
    parent: root,
    doc: options.value,
    extensions: [
      cm[options.language](),
      cm.syntaxHighlighting(COLORS),
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.placeholder(options.placeholder ?? ""),
      cm.keymap.of([submit, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) options.onChange(state.doc.toString());
      }),
      THEME,
    ],
  });

  function rangeOf({ line, column, length = 1 }: Mark): { from: number; to: number } {
    const { doc } = view.state;
    const from = Math.min(doc.line(Math.min(line, doc.lines)).from + column - 1, doc.length);
    return { from, to: Math.min(from + length, doc.length) };
  }

  return {
    setValue(insert): void {
      const { doc } = view.state;
      if (insert === doc.toString()) return;
      view.dispatch({ changes: { from: 0, to: doc.length, insert } });
    },
    setMarks(marks): void {
      const diagnostics = marks.map((mark) => ({
        ...rangeOf(mark),
        severity: mark.level,
        message: mark.message,
      }));
      view.dispatch(cm.setDiagnostics(view.state, diagnostics));
    },
    reveal(mark): void {
      const { from, to } = rangeOf(mark);
      view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      view.focus();
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
