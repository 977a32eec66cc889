/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import {
  type ComponentChildren,
  type Signal,
  useEffect,
  useRef,
  useSignal,
  type VNode,
} from "../../../../lib/deps/preact.ts";
import type { State } from "../../../../lib/protocol/states.ts";

const TONES: Partial<Record<State, string>> = {
  "submitted": "busy",
  "working": "busy",
  "completed": "good",
  "input-required": "warn",
  "auth-required": "warn",
  "failed": "bad",
  "rejected": "bad",
};

/** A task's state, in its colour. */
export function StateBadge({ state }: { state: State }): VNode {
  return <span class={`badge ${TONES[state] ?? "muted"}`}>{state}</span>;
}

interface FieldProps {
  label: string;
  /** The flag that does the same on the command line, since hints name it. */
  flag?: string;
  children: ComponentChildren;
}

/** A control under its label. */
export function Field({ label, flag, children }: FieldProps): VNode {
  return (
    <label class="labelled">
      <span>{label} {flag && <code class="muted" aria-hidden="true">{flag}</code>}</span>
      {children}
    </label>
  );
}

interface TextFieldProps extends Omit<FieldProps, "children"> {
  name: string;
  initial?: string;
  placeholder?: string;
  secret?: boolean;
  /** Whether it takes the focus when it appears. */
  focused?: boolean;
  required?: boolean;
}

/** A line of text, which its form reads by name. */
export function TextField(
  { label, flag, initial, secret, focused, ...input }: TextFieldProps,
): VNode {
  const box = useFocus<HTMLInputElement>();
  const ref = focused ? box : undefined;
  const common = { ...input, ref, class: "field", defaultValue: initial, spellcheck: false };
  return (
    <Field label={label} flag={flag}>
      {secret
        ? <input {...common} type="password" autocomplete="off" />
        : <input {...common} type="text" autocomplete="off" />}
    </Field>
  );
}

interface CheckboxProps {
  label: string;
  checked: Signal<boolean>;
}

/** A checkbox with its label. */
export function Checkbox({ label, checked }: CheckboxProps): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked.value}
        onChange={({ currentTarget }) => checked.value = currentTarget.checked}
      />
      {label}
    </label>
  );
}

interface SegmentsProps<Key extends string> {
  label: string;
  choices: Partial<Record<Key, string>>;
  chosen: Key;
  onChoose(key: Key): unknown;
}

/** A row of buttons, of which one is chosen. */
export function Segments<Key extends string>(
  { label, choices, chosen, onChoose }: SegmentsProps<Key>,
): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {(Object.keys(choices) as Key[]).map((key) => (
        <button
          key={key}
          type="button"
          aria-pressed={chosen === key}
          onClick={() => onChoose(key)}
        >
          {choices[key]}
        </button>
      ))}
    </div>
  );
}

interface LinkProps {
  href: string | undefined;
  children?: ComponentChildren;
}

/** A link that an agent gave. It opens in a new tab, and is plain text unless it is a web link. */
export function ExternalLink({ href, children = href }: LinkProps): VNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href ?? "")) return <span>{children}</span>;
  return <a href={href} title={href} target="_blank" rel="noopener noreferrer">{children}</a>;
}

/** Names and values in two columns. Rows with no value are left out. */
export function Facts({ rows }: { rows: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="fact-list">
      {Object.entries(rows).filter(([, value]) => value).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Whether something new may take the focus. It may not while the keyboard moves along the tabs. */
export function mayTakeFocus(): boolean {
  return !document.querySelector("[role=tab]:focus-visible");
}

/** Focuses an element when it appears, if it may. */
export function useFocus<Element extends HTMLElement>(): { current: Element | null } {
  const element = useRef<Element>(null);
  useEffect(() => {
    if (mayTakeFocus()) element.current?.focus();
  }, []);
  return element;
}

interface FoldProps {
  summary: ComponentChildren;
  children(): ComponentChildren;
}

/** A part that opens on a click, and is not rendered before that. */
export function Fold({ summary, children }: FoldProps): VNode {
  const open = useSignal(false);
  return (
    <details onToggle={({ currentTarget }) => open.value = currentTarget.open}>
      <summary>{summary}</summary>
      {open.value && <div class="indented">{children()}</div>}
    </details>
  );
}
