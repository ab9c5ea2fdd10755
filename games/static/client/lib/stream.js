// Server-Sent Events over fetch, because EventSource cannot send a token.

import { ApiError, request, sleep } from "./api.js";
import { showConnection, toast } from "./ui.js";

// The server sends a comment every 15 s, so a longer silence means that the line is dead.
const SILENCE_MS = 35_000;

/** Follows a stream until `finished()`, and reconnects by itself. `path()` says where to resume. */
export async function follow({ path, onMessages, onOpen, finished = () => false }) {
  let failures = 0;
  while (!finished()) {
    const line = new AbortController();
    const hangUp = () => line.abort();
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    addEventListener("offline", hangUp);
    try {
      const response = await request(path(), { signal: line.signal });
      failures = 0;
      showConnection(true);
      onOpen?.();
      for await (const messages of read(response)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, SILENCE_MS);
        if (messages.length) onMessages(messages);
      }
    } catch (error) {
      if (error instanceof ApiError && !error.passing && error.status !== 429) return toast(error.message);
      failures += 1;
      showConnection(false);
    } finally {
      clearTimeout(watchdog);
      removeEventListener("offline", hangUp);
      hangUp();
    }
    await sleep(Math.min(250 * 2 ** failures, 4000));
  }
}

async function* read(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop();
    yield lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
  }
}

/** However often this is called, the job runs once at a time, and once more after the last call. */
export function coalesced(job) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await job().catch((error) => error.passing || toast(error.message));
    }
    running = false;
  };
}
