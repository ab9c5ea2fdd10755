import { complain } from "./messages.js";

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
      await job().catch((error) => error.temporary || complain(error));
    }
    running = false;
  };
}
