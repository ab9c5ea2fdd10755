// Work that only one of the open tabs should do.

// A lock can reach the next tab before what was stored under it does, so it is kept for longer.
const LINGER_MS = 30_000;

/** One tab runs `job`, and the others wait until storage shows `done()`. If it fails, the next one tries. */
export async function inOneTab(name, job, done) {
  // Plain HTTP has no locks, so the job must also be safe to repeat.
  if (!navigator.locks) return job();
  const waiting = new AbortController();
  const { signal } = waiting;
  return new Promise((resolve, reject) => {
    addEventListener("storage", () => done() && resolve(), { signal });
    const takeTurn = async () => {
      if (done()) return resolve();
      resolve(await job());
      await new Promise((release) => setTimeout(release, LINGER_MS));
    };
    navigator.locks.request(`parlour.${name}`, { signal }, takeTurn).catch(reject);
  }).finally(() => waiting.abort());
}
