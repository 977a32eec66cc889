import type { RequestListener, ServerResponse } from "node:http";
import { toRestErrorBody } from "../../deps/sdk_server.ts";
import { express, restHandler } from "../../deps/sdk_server_express.ts";
import { members } from "../../protocol/json.ts";
import { keepFirstScheme, limitOnHistory, type Service, writeJson } from "./service.ts";
import { type Caller, httpControl } from "./faults.ts";
import { readJson, validateMessageJson } from "./validation.ts";

/** Matches every path that express routes to the extended card: any tenant, case or final slash. */
const EXTENDED_CARD_PATH = /\/(extendedAgentCard|v1\/card)\/?$/i;

function fail(response: ServerResponse, code: number, error: unknown): void {
  writeJson(response, code, toRestErrorBody(error, code));
}

/** Serves HTTP+JSON in both versions with the SDK's express middleware. */
export function restListener({ requestHandler, refusalOf, userOf }: Service): RequestListener {
  const app = express().disable("x-powered-by").disable("etag");

  app.use(async (request, response, next) => {
    const isLegacy = request.headers["a2a-version"] === "0.3";
    response.type(isLegacy ? "application/json" : "application/a2a+json");

    const isForCard = EXTENDED_CARD_PATH.test(request.path);
    const refusal = refusalOf(request.headers.authorization, isForCard);
    if (refusal) {
      const { challenge, ...error } = refusal;
      response.setHeader("WWW-Authenticate", challenge);
      return writeJson(response, error.code, { error });
    }
    if (isForCard) response.setHeader("Cache-Control", "private, max-age=60");
    // The SDK's own parser refuses bodies over 100 kB, but skips a body that has been read.
    request.body = await readJson(request);
    if (request.headers["a2a-version"] === "1.0") validateMessageJson(request.body, "1.0");
    keepFirstScheme(request.body);
    // The SDK uses the tenant in the path, and prints a warning if the body or query has another.
    delete members(request.body).tenant;
    request.url = request.url.replace(/(?<=[?&])tenant=[^&]*/g, "");
    next();
  });

  app.use(restHandler({
    requestHandler,
    userBuilder: ({ headers, res, body }): Promise<Caller> =>
      Promise.resolve({
        ...userOf(headers.authorization),
        control: httpControl(res!),
        legacyHistoryLength: limitOnHistory(body),
      }),
    legacyCompat: { enabled: true },
  }));

  app.use(({ method, path }, response) =>
    fail(response, 404, new Error(`No operation is served at ${method} ${path}`))
  );
  // Express recognises an error handler by its four parameters. Its default handler would print.
  app.use((error: unknown, _request: unknown, response: ServerResponse, _next: unknown) =>
    fail(response, 400, error)
  );
  return app;
}
