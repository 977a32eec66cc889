/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import {
  useEffect,
  useLayoutEffect,
  useRef,
  useSignal,
  type VNode,
} from "../../../../lib/deps/preact.ts";
import type { EditorOptions, Mark, MountedEditor } from "../editor/codemirror.ts";
import { mayTakeFocus } from "./controls.tsx";

interface Props extends Omit<EditorOptions, "onSubmit"> {
  marks?: readonly Mark[];
  /** A mark to put the cursor at, each time that it changes. */
  reveal?: Mark;
  /** Whether it takes the focus once it has loaded, unless the user has moved that meanwhile. */
  focused?: boolean;
}

/** A code editor. In a form, Ctrl-Enter submits. Its height is set by the style of `.editor`. */
export function Editor(props: Props): VNode {
  const { value, marks, reveal, label } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const editor = useSignal<MountedEditor>();
  const failed = useSignal(false);

  useEffect(() => {
    const opener = document.activeElement;
    const loading: Promise<typeof import("../editor/codemirror.ts")> = import(
      new URL("editor.js", document.baseURI).href
    );
    loading.then(({ mountEditor }) => {
      editor.value = host.current
        ? mountEditor(host.current, {
          ...latest.current,
          onChange: (text) => latest.current.onChange(text),
          onSubmit: () => host.current?.closest("form")?.requestSubmit(),
        })
        : undefined;
      if (props.focused && document.activeElement === opener && mayTakeFocus()) {
        editor.value?.focus();
      }
    }, () => failed.value = true);
    return () => editor.peek()?.destroy();
  }, []);
  // A later effect could run after the next edit, and would undo it.
  useLayoutEffect(() => editor.value?.setValue(value), [editor.value, value]);
  useEffect(() => editor.value?.setMarks(marks ?? []), [editor.value, marks]);
  useEffect(() => reveal && editor.value?.reveal(reveal), [reveal]);

  if (!failed.value) return <div class="editor" ref={host} />;
  return (
    <textarea
      class="editor"
      aria-label={label}
      value={value}
      onInput={({ currentTarget }) => props.onChange(currentTarget.value)}
    />
  );
}
