import type { RequestListener, ServerResponse } from "node:http";
import { toRestErrorBody } from "../../deps/sdk_server.ts";
import { express, restHandler } from "../../deps/sdk_server_express.ts";
import { members } from "../../protocol/json.ts";
import { keepFirstScheme, type Service } from "./service.ts";
import { refusalOf, userOf } from "../demo/tokens.ts";
import { readJson, writeJson } from "./json_body.ts";
import { validateMessageJson } from "./validation.ts";

/** As loose as express's own matching, whatever the tenant, letter case or final slash. */
const EXTENDED_CARD_PATH = /\/(extendedAgentCard|v1\/card)\/?$/i;

function fail(response: ServerResponse, code: number, error: unknown): void {
  writeJson(response, code, toRestErrorBody(error, code));
}

/** Serves HTTP+JSON in both versions with the SDK's express middleware. */
export function restListener({ requestHandler, requireAuth, isGuarded }: Service): RequestListener {
  const app = express().disable("x-powered-by").disable("etag");

  app.use(async (request, response, next) => {
    const isLegacy = request.headers["a2a-version"] === "0.3";
    response.type(isLegacy ? "application/json" : "application/a2a+json");

    const isForCard = EXTENDED_CARD_PATH.test(request.path);
    const refusal = isGuarded(isForCard) && refusalOf(request.headers.authorization);
    if (refusal) {
      const { challenge, ...error } = refusal;
      response.setHeader("WWW-Authenticate", challenge);
      return writeJson(response, error.code, { error });
    }
    if (isForCard) response.setHeader("Cache-Control", "private, max-age=60");
    // Read here, the body escapes the 100 kB limit of the SDK's parser.
    request.body = await readJson(request);
    if (request.headers["a2a-version"] === "1.0") validateMessageJson(request.body, "1.0");
    keepFirstScheme(request.body);
    // The SDK takes the tenant from the path alone, and logs any other that differs.
    delete members(request.body).tenant;
    request.url = request.url.replace(/(?<=[?&])tenant=[^&]*/g, "");
    next();
  });

  app.use(restHandler({
    requestHandler,
    userBuilder: ({ headers }) => Promise.resolve(userOf(headers.authorization, requireAuth)),
    legacyCompat: { enabled: true },
  }));

  app.use(({ method, path }, response) =>
    fail(response, 404, new Error(`No operation is served at ${method} ${path}`))
  );
  // Express knows an error handler by its four parameters; its default one logs.
  app.use((error: unknown, _request: unknown, response: ServerResponse, _next: unknown) =>
    fail(response, 400, error)
  );
  return app;
}
