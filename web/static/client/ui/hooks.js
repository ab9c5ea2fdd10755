import { persist } from "../lib/api.js";
import { coalesced } from "../lib/coalesced.js";
import { hear } from "../lib/link.js";
import { title } from "../lib/messages.js";
import { reloadForScript } from "../lib/navigation.js";
import { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from "../vendor/hooks.js";

/** @import { Store } from "../lib/store.js" */

/** Gives a function that draws the component again. @returns {() => void} */
export function useRedraw() {
  const [, redraw] = useReducer((/** @type {number} */ count) => count + 1, 0);
  return /** @type {() => void} */ (redraw);
}

/** The store's value. The component is drawn again whenever it is set. @template Value @param {Store<Value>} store */
export function useStore(store) {
  const redraw = useRedraw();
  useLayoutEffect(() => store.subscribe(redraw), [store]);
  return store.value;
}

/**
 * Runs `job` at first and on each `reload()`, one at a time. It waits for a server that is away.
 * `data` is null until the first answer, and keeps the last good one beside an `error`.
 * @template Data @param {() => Promise<Data>} job @param {Data | null} [first] With this, nothing is loaded until `reload()`.
 * @returns {{ data: Data | null, error: Error | null, reload(): Promise<void> }}
 */
export function useLoad(job, first = null) {
  const [state, setState] = useState({ data: first, error: /** @type {Error | null} */ (null) });
  const latest = useRef(job);
  latest.current = job;
  const reload = useMemo(() => {
    const fail = (/** @type {Error} */ error) => setState(({ data }) => ({ data, error }));
    return coalesced(() => persist(() => latest.current(), fail).then((data) => setState({ data, error: null }), fail));
  }, []);
  useLayoutEffect(() => void (first === null && reload()), []);
  return { ...state, reload };
}

/** Hears the notices of whoever is signed in. @param {NoticeListener} listener */
export function useNotices(listener) {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => hear({ onOpen: () => latest.current.onOpen(), onNotice: (notice) => latest.current.onNotice(notice) }), []);
}

/** Calls `job` at this interval, or never if that is false. @param {() => unknown} job @param {number | false} ms */
export function useInterval(job, ms) {
  const latest = useRef(job);
  latest.current = job;
  useEffect(() => {
    const timer = ms ? setInterval(() => latest.current(), ms) : 0;
    return () => clearInterval(timer);
  }, [ms]);
}

/** @param {string} text */
export function useTitle(text) {
  useLayoutEffect(() => title.set(text), [text]);
}

/**
 * A module that is fetched only once it is wanted, or null until it is here.
 * @template Module @param {() => Promise<Module>} fetchIt @param {boolean} wanted
 */
export function useModule(fetchIt, wanted) {
  const [module, setModule] = useState(/** @type {Module | null} */ (null));
  useLayoutEffect(() => void (wanted && fetchIt().then(setModule, reloadForScript)), [wanted]);
  return module;
}
