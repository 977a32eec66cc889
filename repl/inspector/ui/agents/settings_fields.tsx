/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { BINDINGS } from "../../../../lib/protocol/endpoint.ts";
import type { Binding, Version } from "../../../../lib/protocol/types.ts";
import type { ConnectionSettings } from "../../topics.ts";
import { features } from "../state.ts";
import { Field, TextField } from "../widgets/controls.tsx";

const BINDING_LABELS = Object.entries(BINDINGS).map(([key, { label }]) => [key, label]);
const VERSION_LABELS = [["1.0", "A2A 1.0"], ["0.3", "A2A 0.3"]];

/** The fields that pick a binding and a version. */
export function InterfaceFields({ settings }: { settings: ConnectionSettings }): VNode {
  const bindings = BINDING_LABELS.filter(([key]) => key !== "slim" || features.value.slim);
  const select = (name: "transport" | "version", choices: string[][]): VNode => (
    <select class="field" name={name}>
      <option value="">Automatic</option>
      {choices.map(([value, label]) => (
        <option key={value} value={value} selected={value === settings[name]}>{label}</option>
      ))}
    </select>
  );
  return (
    <>
      <Field label="Binding" flag="--transport">{select("transport", bindings)}</Field>
      <Field label="Version" flag="--a2a-version">{select("version", VERSION_LABELS)}</Field>
    </>
  );
}

interface RouteProps {
  settings: ConnectionSettings;
  /** Whether to offer the endpoint. */
  endpoint: boolean;
}

/** The fields that say where calls go. */
export function RouteFields({ settings, endpoint }: RouteProps): VNode {
  const { tenant, extensions = [], trustHosts = [], mapOrigin = {}, insecure } = settings;
  return (
    <>
      {endpoint && (
        <TextField
          label="Endpoint"
          flag="--endpoint"
          name="endpoint"
          placeholder="In place of the card's URL"
          initial={settings.endpoint}
        />
      )}
      <TextField label="Tenant" flag="--tenant" name="tenant" initial={tenant} />
      <TextField
        label="Replace origins"
        flag="--map-origin"
        name="mapOrigin"
        placeholder="http://agent:8080=http://localhost:9999"
        initial={Object.entries(mapOrigin).map((pair) => pair.join("=")).join(" ")}
      />
      <TextField
        label="Trusted hosts"
        flag="--trust-host"
        name="trustHosts"
        placeholder="Other hosts that may get credentials"
        initial={trustHosts.join(" ")}
      />
      <TextField
        label="Extensions"
        flag="--extension"
        name="extensions"
        placeholder="URIs, with spaces between them"
        initial={extensions.join(" ")}
      />
      <label class="check">
        <input type="checkbox" name="insecure" defaultChecked={insecure} />
        Do not verify TLS certificates
      </label>
    </>
  );
}

/** The settings that those fields hold. */
export function settingsOf(values: Record<string, string>): ConnectionSettings {
  const text = (name: string): string | undefined => values[name]?.trim() || undefined;
  const list = (name: string): string[] => text(name)?.split(/[\s,]+/).filter(Boolean) ?? [];
  const origins = list("mapOrigin").map((pair) => [pair.split("=")[0], pair.split("=")[1] ?? ""]);
  return {
    transport: text("transport") as Binding | undefined,
    version: text("version") as Version | undefined,
    endpoint: text("endpoint"),
    tenant: text("tenant"),
    extensions: list("extensions"),
    trustHosts: list("trustHosts"),
    mapOrigin: Object.fromEntries(origins),
    insecure: "insecure" in values,
  };
}
