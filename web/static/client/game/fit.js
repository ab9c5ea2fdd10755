const SIZES = ["1rem", "0.92rem", "0.84rem", "0.76rem", "0.7rem"];

/** Shrinks a box's text until it fits its parent, whose height is fixed so that the board below stays put. @param {HTMLElement} box */
export function fit(box) {
  for (const size of SIZES) {
    box.style.fontSize = size;
    if (box.getBoundingClientRect().height <= (box.parentElement?.getBoundingClientRect().height ?? 0)) return;
  }
}
