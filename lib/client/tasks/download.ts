import { join, parse } from "node:path";
import { mime } from "../../deps/mime.ts";
import { isOutOfReach } from "../../net/out_of_reach.ts";
import { A2ashError, messageOf } from "../../protocol/error.ts";
import type { WireRequest } from "../../protocol/exchange.ts";
import { excerpt } from "../../protocol/json.ts";
import { percentDecoded } from "../../protocol/percent.ts";
import type { Secrets } from "../../protocol/secrets.ts";
import { fileError } from "../../store/read.ts";
import { statIfAny, writeNew } from "../../store/write.ts";
import type { Connection } from "../calls/connection.ts";
import type { CallOptions } from "../options.ts";
import type { ResultFile } from "../result_file.ts";

/**
 * Saves files in a folder, and gives their paths. A name that is taken gains a number.
 *
 * @throws {A2ashError} If a file cannot be fetched or written, once the others have been saved.
 */
export async function download(
  connection: Connection,
  files: ResultFile[],
  dir: string,
  options?: CallOptions,
): Promise<string[]> {
  connection.site.session.require("files", "save files");
  const paths: string[] = [];
  const copies = new Map<string, number>();
  const failures: A2ashError[] = [];
  for (const file of files) {
    try {
      const bytes = file.bytes ?? (await fetchFile(connection, file.url ?? "", options)).bytes;
      paths.push(save(dir, safeName(file, connection.site.session.secrets), bytes, copies));
    } catch (error) {
      if (!(error instanceof A2ashError)) throw error;
      failures.push(error);
    }
  }
  if (failures.length === 0) return paths;
  const [{ code, hint }] = failures;
  const lines = [...failures.map(messageOf), ...paths.map((path) => `Saved ${path}`)];
  throw new A2ashError(code, lines.join("\n"), { hint });
}

/**
 * Fetches a file that the agent named by its URL. Credentials go only to the agent's own hosts.
 *
 * @throws {A2ashError} If it cannot be fetched, or is at an internal host that is not the agent's.
 */
export async function fetchFile(
  connection: Connection,
  address: string,
  options?: CallOptions,
): Promise<{ bytes: Uint8Array; mediaType?: string }> {
  const { credentials, site } = connection;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new A2ashError("protocol", `Cannot download ${excerpt(address)}: it is not an HTTP URL`);
  }
  const home = site.found?.url ?? new URL(connection.endpoint.url);
  function authorize(request: WireRequest): WireRequest | Promise<WireRequest> {
    const url = new URL(request.url);
    if (isOutOfReach(url, home, connection.options)) {
      const message = `Cannot download from ${url.origin}: the agent names an internal host`;
      throw new A2ashError("usage", message, {
        hint: `to allow it, pass --trust-host ${url.hostname}`,
      });
    }
    return credentials.objection(url) ? request : credentials.sign(request, site.found?.card);
  }
  using deadline = connection.deadline("wait", options);
  const request = { method: "GET", url: address, headers: {} };
  const reply = await site.wire.send(request, { call: "other", deadline, authorize });
  reply.close();
  if (reply.status === 200 && reply.bytes) {
    return { bytes: reply.bytes, mediaType: reply.headers["content-type"] };
  }
  const { exchange, status } = reply;
  throw new A2ashError("agent", `Cannot download ${exchange.request.url}: ${status}`, { exchange });
}

/** The agent's name for a file, without folders, leading dots, control characters or credentials. */
function safeName({ filename, url, mediaType }: ResultFile, secrets: Secrets): string {
  const path = secrets.forAnswers.mask(
    filename ?? percentDecoded(URL.parse(url ?? "")?.pathname ?? ""),
  );
  const given = path.split(/[\\/]/).at(-1)!.slice(-255);
  const cleaned = given.toWellFormed().replace(/[\p{C}<>:"|?*]/gu, "_").replace(
    /^[\s.-]+|[\s.]+$/g,
    "",
  );
  const { name, ext } = parse(cleaned || `file.${mime.getExtension(mediaType ?? "") ?? "bin"}`);
  return [...name].slice(0, 50).join("") + ext.slice(0, 12);
}

/** Saves under the first free name of `a.txt`, `a-2.txt`… `copies` has each name's next number. */
function save(
  dir: string,
  filename: string,
  bytes: Uint8Array,
  copies: Map<string, number>,
): string {
  const { name, ext } = parse(filename);
  try {
    Deno.mkdirSync(dir, { recursive: true });
    for (let copy = copies.get(filename) ?? 1;; copy++) {
      const path = join(dir, copy === 1 ? filename : `${name}-${copy}${ext}`);
      copies.set(filename, copy + 1);
      if (!statIfAny(path) && writeNew(path, bytes)) return path;
    }
  } catch (cause) {
    throw fileError("write", `"${join(dir, filename)}"`, cause);
  }
}
