// Work that only one of the open tabs should do.

// The next tab can get the lock before it sees what this one stored, so the lock is held after the job ends.
const LINGER_MS = 30_000;

/**
 * One tab runs `job`, and the others wait until storage shows `done()`. If it fails, the next one tries.
 * @param {string} name @param {() => Promise<void>} job @param {() => boolean} done @returns {Promise<void>}
 */
export async function inOneTab(name, job, done) {
  // Plain HTTP has no locks, so the job must also be safe to repeat.
  if (!navigator.locks) return job();
  const waiting = new AbortController();
  const { signal } = waiting;
  /** @type {Promise<void>} */
  const finished = new Promise((resolve, reject) => {
    addEventListener("storage", () => done() && resolve(), { signal });
    const takeTurn = async () => {
      if (done()) return resolve();
      resolve(await job());
      await new Promise((release) => setTimeout(release, LINGER_MS));
    };
    navigator.locks.request(`parlour.${name}`, { signal }, takeTurn).catch(reject);
  });
  return finished.finally(() => waiting.abort());
}
