// Evaluated in a page. Names each control or die that is in sight but under something else.

async () => {
  // The page first answers a change of size. Then whatever is in flight, such as a dealt card, is put where it lands.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  for (const animation of document.getAnimations()) if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();

  const MARGIN = 4;
  const scroller = document.querySelector("dialog[open]") ?? document.querySelector("#page") ?? document.documentElement;
  const things = (document.querySelector("dialog[open]") ?? document).querySelectorAll("a, button, input, select, textarea, summary, .die");
  const describe = (node) => `<${node.localName} class="${node.getAttribute("class") ?? ""}">${node.textContent.slice(0, 30)}`;

  /** The part of a thing that no scrolling box has cut off. */
  function inSight(thing) {
    let { left, right, top, bottom } = thing.getClientRects()[0];
    for (let box = thing.parentElement; box && box !== document.body; box = box.parentElement) {
      if (getComputedStyle(box).overflowY === "visible") continue;
      const edge = box.getBoundingClientRect();
      [left, right, top, bottom] = [Math.max(left, edge.left), Math.min(right, edge.right), Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
    }
    return { left, right, top: Math.max(top, 0), bottom: Math.min(bottom, innerHeight) };
  }

  function coverOf(thing) {
    const { left, right, top, bottom } = inSight(thing);
    if (right - left < 3 * MARGIN || bottom - top < 3 * MARGIN) return null;
    const hits = [top + MARGIN, (top + bottom) / 2, bottom - MARGIN].map((y) => document.elementFromPoint((left + right) / 2, y));
    return hits.find((hit) => hit && !thing.contains(hit) && !hit.contains(thing));
  }

  // What lets a tap through can still hide a die.
  const solid = new CSSStyleSheet();
  solid.replaceSync("* { pointer-events: auto !important; } .confetti { display: none; }");
  document.adoptedStyleSheets = [solid];
  const [found, start] = [new Set(), scroller.scrollTop];
  for (let y = 0; y < scroller.scrollHeight; y += scroller.clientHeight / 4) {
    scroller.scrollTop = y;
    for (const thing of things) {
      const cover = thing.checkVisibility({ visibilityProperty: true }) && coverOf(thing);
      if (cover) found.add(`${describe(thing)} is under ${describe(cover)}`);
    }
  }
  scroller.scrollTop = start;
  document.adoptedStyleSheets = [];
  return [...found];
};
