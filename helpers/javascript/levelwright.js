// Connects a Node generator or game to Levelwright. It has no dependencies.
//
//     const { serve } = require("./levelwright.js");
//     serve(
//       { name: "squares", params: [{ key: "side", type: "int", min: 1, max: 9 }], metrics: [{ key: "area" }] },
//       ({ params }) => ({ metrics: { area: params.side ** 2 } }),
//     );

"use strict";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const METHOD_NOT_FOUND = -32601;
const GAME_ERROR = -32000;

/**
 * Answers Levelwright's requests, and ends the process when standard input closes.
 * A handler may be async, and an exception fails only the request that threw it.
 *
 * @param {object} description The answer to `describe`. With a `concurrency` above 1, async handlers overlap.
 * @param {?Function} [generate] Gets `{seed, params, tables}`, and returns `{metrics, content, tiles, image}`,
 *   of which only `metrics` is required, or else `{rejected}`.
 * @param {?Function} [play] Gets `{seed, run, player, params, tables, content}`, and returns `{results}`.
 */
async function serve(description, generate, play) {
  const handlers = new Map([
    ["describe", () => ({ protocol: 1, ...description })],
    ["generate", generate],
    ["play", play],
  ]);

  // From here on `console.log` goes to standard error. Native code and child processes can still leave a line
  // unfinished on standard output, so each answer starts a new one.
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const send = (answer) => answer && new Promise((flushed) => write(`\n${answer}\n`, flushed));

  const open = new Set();
  for await (const line of lines(process.stdin)) {
    if (line.trim() === "") continue;
    const task = answer(line.trim(), handlers).then(send);
    open.add(task);
    task.then(() => open.delete(task));
  }
  await Promise.all(open);
  // The game's timers and sockets would keep Node running.
  process.exit();
}

/** Splits only at line feeds. Some versions of `readline` also split at U+2028, which a JSON string may hold. */
async function* lines(stream) {
  let unfinished = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const parts = chunk.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop();
    yield* parts;
  }
  yield unfinished;
}

async function answer(line, handlers) {
  let request;
  try {
    request = JSON.parse(line);
  } catch (error) {
    return failure(null, PARSE_ERROR, `the request is not JSON: ${error.message}`);
  }
  if (typeof request?.method !== "string") return failure(null, INVALID_REQUEST, "the request has no method");

  const { id, method, params = {} } = request;
  // JSON-RPC forbids an answer to a notification.
  if (id === undefined) return null;
  const handler = handlers.get(method);
  if (!handler) return failure(id, METHOD_NOT_FOUND, `this program has no method ${method}`);

  try {
    const result = await handler(params);
    if (typeof result !== "object" || result === null) throw new TypeError(`${method} must return an object`);
    return JSON.stringify({ jsonrpc: "2.0", id, result }, requireFinite);
  } catch (error) {
    console.error(error);
    return failure(id, GAME_ERROR, String(error));
  }
}

/** Left alone, `JSON.stringify` would write `null` for these numbers and hide the cause. */
function requireFinite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`"${key}" is ${value}, which JSON cannot hold`);
  }
  return value;
}

function failure(id, code, message) {
  return JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });
}

module.exports = { serve };
