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
import { linkTarget } from "../words.ts";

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
  required?: boolean;
}

/** A line of text, which its form reads by name. */
export function TextField({ label, flag, initial, secret, ...input }: TextFieldProps): VNode {
  const common = { ...input, class: "field", defaultValue: initial, spellcheck: false };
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
  title?: string;
}

/** A checkbox with its label. */
export function Checkbox({ label, checked, title }: CheckboxProps): VNode {
  return (
    <label class="check" title={title}>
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
  chosen: Signal<Key>;
}

/** A row of buttons, of which one is chosen. */
export function Segments<Key extends string>(
  { label, choices, chosen }: SegmentsProps<Key>,
): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {(Object.keys(choices) as Key[]).map((key) => (
        <button
          key={key}
          type="button"
          aria-pressed={chosen.value === key}
          onClick={() => chosen.value = key}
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
  if (!linkTarget(href)) return <span>{children}</span>;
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

/** A submit handler that is given the form's values, as text by their names. */
export function submitting(
  handle: (values: Record<string, string>, form: HTMLFormElement) => unknown,
): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    handle(Object.fromEntries(new FormData(form)) as Record<string, string>, form);
  };
}

/** Focuses an element when it appears, unless the user is moving along the tabs by keyboard. */
export function useFocus<Element extends HTMLElement>(): { current: Element | null } {
  const element = useRef<Element>(null);
  useEffect(() => {
    if (!document.querySelector("[role=tab]:focus-visible")) element.current?.focus();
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
