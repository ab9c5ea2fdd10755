import { useLoad, useNotices } from "../ui/hooks.js";
import { useLayoutEffect } from "../vendor/hooks.js";
import { friendsChanged, isAboutFriends } from "./requests.js";

/** Like `useLoad`, for what must be read again when a friendship changes. @template Data @param {() => Promise<Data>} job @param {Data | null} [first] */
export function useFriends(job, first = null) {
  const loaded = useLoad(job, first);
  useNotices({ onOpen: loaded.reload, onNotice: (notice) => isAboutFriends(notice) && loaded.reload() });
  useLayoutEffect(() => friendsChanged.subscribe(loaded.reload), []);
  return loaded;
}
