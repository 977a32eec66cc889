/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { jsonEquals } from "../../../../lib/protocol/json.ts";
import type { AgentView } from "../../topics.ts";
import { useAction } from "../api.ts";
import { focusComposer, send } from "../chat/draft.ts";
import { Field } from "../widgets/controls.tsx";
import { useForm } from "../widgets/forms.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { answerTo, type Form, type FormField } from "./form_schema.ts";

interface Props {
  agent: AgentView;
  form: Form;
  formKey: string;
}

/** A form that the agent asked for. What is entered goes back as a data part. */
export function SchemaForm({ agent, form, formKey }: Props): VNode {
  const action = useAction();
  const props = useForm(formKey, (entered) =>
    action.run(async () => {
      await send(agent, { data: answerTo(form, entered) });
      focusComposer();
    }));
  return (
    <form class="schema-form vstack" aria-label="The agent's form" {...props}>
      {form.title && <b>{form.title}</b>}
      <div class="fields">
        {form.fields.map((field, index) => (
          <Field key={field.name} label={field.label + (field.required ? " *" : "")}>
            <Control field={field} name={String(index)} />
            {field.description && <span class="small muted">{field.description}</span>}
          </Field>
        ))}
      </div>
      <ProblemNote problem={action.problem.value} />
      <div>
        <button type="submit" class="button primary">Submit</button>
      </div>
    </form>
  );
}

function Control({ field, name }: { field: FormField; name: string }): VNode {
  const { control, choices, required, initial, format } = field;
  const shown = (value: unknown): string =>
    typeof value === "string" && control !== "json" ? value : JSON.stringify(value ?? undefined);
  const common = { class: "field", name, required };
  if (control === "boolean") {
    return <input type="checkbox" name={name} defaultChecked={initial === true} />;
  }
  if (control === "choice") {
    return (
      <select {...common}>
        <option value="">Choose…</option>
        {choices.map(({ value, label }, index) => (
          <option key={index} value={index} selected={jsonEquals(value, initial)}>
            {label ?? shown(value)}
          </option>
        ))}
      </select>
    );
  }
  const typed = { ...common, defaultValue: shown(initial) };
  if (control === "json") return <textarea {...typed} placeholder="JSON" />;
  if (control !== "text") {
    return <input {...typed} type="number" step={control === "integer" ? 1 : "any"} />;
  }
  // An input would drop the line breaks of a starting value, and a date that it cannot read.
  if (typed.defaultValue?.includes("\n")) return <textarea {...typed} />;
  const isDate = format === "date" && /^(\d{4}-\d\d-\d\d)?$/.test(typed.defaultValue ?? "");
  if (isDate) return <input {...typed} type="date" />;
  if (format === "password") return <input {...typed} type="password" autocomplete="off" />;
  return format === "email" ? <input {...typed} type="email" /> : <input {...typed} type="text" />;
}
