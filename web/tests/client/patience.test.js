import assert from "node:assert/strict";
import test from "node:test";
import { call } from "../../static/client/lib/api.js";

/** A server that answers only when told to, and whose health check can be cut off. */
function slowServer(t) {
  const server = {
    up: true,
    async pass(seconds) {
      for (let second = 0; second < seconds; second++) {
        t.mock.timers.tick(1000);
        await new Promise(setImmediate);
      }
    },
  };
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  t.mock.method(AbortSignal, "timeout", (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), ms);
    return controller.signal;
  });
  t.mock.method(globalThis, "fetch", (url, { signal }) => {
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", reject);
      if (url !== "/health") server.answer = () => resolve(Response.json("done"));
      else if (server.up) resolve(Response.json({}));
    });
  });
  return server;
}

const outcome = (method, path) => call(method, path).catch((error) => error.message);

for (const [method, path, expected] of [
  ["POST", "/auth/register", "done"],
  ["POST", "/auth/login", "done"],
  ["POST", "/me/claim", "done"],
  ["GET", "/me/export", "done"],
  ["GET", "/games", "The server could not be reached."],
]) {
  test(`${method} ${path}, answered after five minutes, gives: ${expected}`, async (t) => {
    const server = slowServer(t);
    const asked = outcome(method, path);
    await server.pass(300);
    server.answer();
    assert.equal(await asked, expected);
  });
}

test("a slow call ends once the server has gone silent", async (t) => {
  const server = slowServer(t);
  const asked = outcome("GET", "/me/export");
  server.up = false;
  await server.pass(46);
  server.answer();
  assert.equal(await asked, "The server could not be reached.");
});
