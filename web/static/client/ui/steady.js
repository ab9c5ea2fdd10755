// Keeps a tap from landing on a control that has only just come under the finger.
// Give the class `steady` to anything whose controls appear or move because of news, and not of the player's own doing.

/** About how long a finger that is already on its way takes to stop. */
const SETTLE_MS = 400;
const CONTROLS = ".steady :is(button, a, summary)";

/** @type {WeakMap<Element, { place: string, timer: number }>} */
const known = new WeakMap();

/** Where a control is, however the page is scrolled, and what it says. @param {HTMLElement} control */
function placeOf(control) {
  let [x, y] = [0, 0];
  for (let node = /** @type {Element | null} */ (control); node instanceof HTMLElement; node = node.offsetParent) {
    x += node.offsetLeft;
    y += node.offsetTop;
  }
  return `${x} ${y} ${control.textContent}`;
}

function check() {
  const controls = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(CONTROLS))];
  const places = controls.map(placeOf);
  for (const [index, control] of controls.entries()) {
    const before = known.get(control);
    if (before?.place === places[index]) continue;
    clearTimeout(before?.timer);
    control.dataset.settling = "";
    known.set(control, { place: places[index], timer: setTimeout(() => delete control.dataset.settling, SETTLE_MS) });
  }
}

export function keepSteady() {
  new MutationObserver(check).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["open", "hidden"] });
}
