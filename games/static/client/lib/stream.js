// Server-Sent Events over fetch, because EventSource cannot send a token.

import { ApiError, request, sleep } from "./api.js";
import { present } from "./present.js";
import { showConnection, toast } from "./ui.js";

// The server sends a comment every 15 s, so a longer silence means that the connection is lost.
const SILENCE_MS = 35_000;

/**
 * Follows a stream until `finished()`, and reconnects by itself. `path()` says where to resume.
 * @template Message @param {{ path(): string, onMessages(messages: Message[]): void, onOpen?(): void, finished?(): unknown }} stream
 */
export async function follow({ path, onMessages, onOpen, finished = () => false }) {
  let failures = 0;
  while (!finished()) {
    const connection = new AbortController();
    const disconnect = () => connection.abort();
    let watchdog = setTimeout(disconnect, SILENCE_MS);
    addEventListener("offline", disconnect);
    try {
      const response = await request(path(), { signal: connection.signal });
      failures = 0;
      showConnection(true);
      onOpen?.();
      for await (const messages of read(response)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(disconnect, SILENCE_MS);
        if (messages.length) onMessages(messages);
      }
    } catch (error) {
      if (error instanceof ApiError && !error.temporary && error.status !== 429) return toast(error.message);
      failures += 1;
      showConnection(false);
    } finally {
      clearTimeout(watchdog);
      removeEventListener("offline", disconnect);
      disconnect();
    }
    await sleep(Math.min(250 * 2 ** failures, 4000));
  }
}

/** @param {Response} response */
async function* read(response) {
  const reader = present(response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
  }
}

/** However often this is called, the job runs once at a time, and once more after the last call. @param {() => Promise<unknown>} job */
export function coalesced(job) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await job().catch((error) => error.temporary || toast(error.message));
    }
    running = false;
  };
}
