// The page's side of a frame: it gives the frame its viewer's game, and scales it to fit its column.

import { clearComplaint, complain } from "../../static/client/lib/messages.js";
import { present } from "../../static/client/lib/present.js";
import { h } from "../../static/client/ui/h.js";
import { useLayoutEffect, useRef, useState } from "../../static/client/vendor/hooks.js";
import { viewerName } from "./words.js";

/** @import { Bench } from "./bench.js" */

/** The windows that a board can be shown in, in CSS pixels. */
export const SCREENS = { Phone: { width: 375, height: 600 }, Laptop: { width: 700, height: 600 } };

/** The log as a finished game's record gives it, since each seat sees its own moves. @param {Workshop.Viewer[]} viewers */
function recordOf(viewers) {
  const { game, log } = viewers[0];
  return game.status === "finished" ? log.map((entry) => viewers[entry.seat ?? 0].log[entry.seq]) : null;
}

/**
 * @param {{ bench: Bench, viewer: Workshop.Viewer, screen: keyof SCREENS, onFault(fault: Workshop.Fault | null): void, children: Content }} props
 * `children` go beside the board's sentence for the last move.
 */
export function BoardFrame({ bench, viewer, screen, onFault, children }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const frame = useRef(/** @type {HTMLIFrameElement | null} */ (null));
  const [room, setRoom] = useState(0);
  const [height, setHeight] = useState(300);
  const [told, setTold] = useState("");

  function send() {
    /** @type {Workshop.Sight} */
    const sight = { ...viewer, rules: present(bench.rules), record: recordOf(present(bench.position).viewers) };
    frame.current?.contentWindow?.postMessage(sight, location.origin);
  }

  /** @param {Workshop.FromFrame} news */
  function hear(news) {
    if (news.type === "height") setHeight(news.height);
    if (news.type === "told") setTold(news.text);
    if (news.type === "fault") onFault(news.fault);
    if (news.type === "ready") {
      onFault(null);
      send();
    }
    if (news.type === "play" && viewer.seat !== null) {
      clearComplaint();
      bench.move({ type: "play", seat: viewer.seat, action: news.action }).catch((error) => {
        complain(error);
        latest.current.send();
      });
    }
  }

  const latest = useRef({ hear, send });
  latest.current = { hear, send };
  useLayoutEffect(send, [viewer]);
  useLayoutEffect(() => {
    const listener = (/** @type {MessageEvent} */ { source, data }) => source === frame.current?.contentWindow && latest.current.hear(data);
    addEventListener("message", listener);
    const observer = new ResizeObserver(([{ contentRect }]) => requestAnimationFrame(() => setRoom(contentRect.width)));
    observer.observe(present(box.current));
    return () => {
      removeEventListener("message", listener);
      observer.disconnect();
      onFault(null);
    };
  }, []);

  const size = SCREENS[screen];
  const scale = Math.min(1, room / size.width);
  return [
    h(
      "div.screen",
      { ref: box, style: { height: `${Math.min(height, size.height) * scale}px` } },
      // A browser never loads a module twice, so a saved board needs a new frame.
      h("iframe", {
        key: `${bench.stamps?.board} ${bench.rules?.board} ${bench.rules?.styles}`,
        ref: frame,
        src: "/workshop/frame",
        title: `${viewerName(viewer.seat)}'s board`,
        style: { width: `${size.width}px`, height: `${size.height}px`, transform: `translateX(-50%) scale(${scale})` },
      }),
    ),
    h("div.told", null, h("p.grow", { title: told }, told), children),
  ];
}
