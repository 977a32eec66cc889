/**
 * Submitting forms, and keeping what was typed in them. It may be secret, so it is kept in memory
 * and never in the browser's storage.
 */
import { useLayoutEffect, useRef } from "../../../../lib/deps/preact.ts";

/** A form's values, as text by their names. A checkbox that is not ticked has none. */
export type Values = Record<string, string>;

/** What has been typed in forms and not yet submitted, by each form's key. */
const unsubmitted = new Map<string, Values>();
/** The forms whose handlers have not finished. */
const busy = new WeakSet<HTMLFormElement>();

/** A submit handler that is given the form's values. It ignores a submit while it is running. */
export function submitting(
  handle: (values: Values, form: HTMLFormElement) => unknown,
): (event: SubmitEvent) => Promise<void> {
  return async (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (busy.has(form)) return;
    busy.add(form);
    try {
      await handle(valuesOf(form), form);
    } finally {
      busy.delete(form);
    }
  };
}

interface FormProps {
  ref: { current: HTMLFormElement | null };
  onInput(): void;
  onSubmit(event: SubmitEvent): unknown;
}

/**
 * The props of a form that keeps its values while the user looks at another tab or agent. They are
 * forgotten once `submit` tells that it has succeeded.
 */
export function useForm(
  key: string,
  submit: (values: Values, form: HTMLFormElement) => Promise<boolean>,
): FormProps {
  const ref = useRef<HTMLFormElement>(null);
  const initial = useRef("");
  useLayoutEffect(() => {
    initial.current = filledIn(valuesOf(ref.current!));
    if (unsubmitted.has(key)) fill(ref.current!, unsubmitted.get(key)!);
  }, [key]);
  return {
    ref,
    onInput(): void {
      const values = valuesOf(ref.current!);
      if (filledIn(values) === initial.current) unsubmitted.delete(key);
      else unsubmitted.set(key, values);
    },
    onSubmit: submitting(async (values, form) => {
      if (await submit(values, form)) unsubmitted.delete(key);
    }),
  };
}

/** Whether any form has values that have not been submitted. */
export function hasUnsubmittedForms(): boolean {
  return unsubmitted.size > 0;
}

/** Forgets the values of the forms whose keys begin with a prefix. */
export function forgetForms(prefix: string): void {
  for (const key of unsubmitted.keys()) if (key.startsWith(prefix)) unsubmitted.delete(key);
}

/** Stops the second click of a double click on a button that could send something twice. */
export function ignoreDoubleClick(event: MouseEvent): void {
  const button = (event.target as Element).closest(":is(form, .transcript, .examples) button");
  if (event.detail < 2 || !button || button.matches(".quiet")) return;
  event.preventDefault();
  event.stopPropagation();
}

function valuesOf(form: HTMLFormElement): Values {
  return Object.fromEntries(new FormData(form)) as Values;
}

function filledIn(values: Values): string {
  return JSON.stringify(Object.entries(values).filter(([, value]) => value !== ""));
}

function fill(form: HTMLFormElement, values: Values): void {
  for (const control of form.querySelectorAll<HTMLInputElement>("[name]")) {
    if (control.type === "checkbox") control.checked = control.name in values;
    else control.value = values[control.name] ?? "";
  }
}
