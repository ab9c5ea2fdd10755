// Playing by keyboard: a board's shortcuts, and where the focus goes after a move.

export const ENABLED = 'button:not(:disabled, [aria-disabled="true"])';

/** Presses the button in #board whose `aria-keyshortcuts` has the key. @param {KeyboardEvent} event */
export function pressShortcut(event) {
  // Anywhere in the chat counts, since a player who has just pressed a phrase may start to type.
  const typing = event.target instanceof Element && event.target.closest("input:not([type=range]), textarea, select, #chat");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#board button[aria-keyshortcuts]"));
  const matches = [...buttons].filter((node) => node.getAttribute("aria-keyshortcuts")?.toLowerCase().split(" ").includes(event.key?.toLowerCase()));
  // A button that is off is pressed too, so that the key is answered as a tap would be.
  const chosen = matches.find((node) => node.matches(ENABLED)) ?? matches[0];
  if (!chosen) return;
  event.preventDefault();
  chosen.click();
}

/** Puts the focus where the next action is, unless the player has taken it elsewhere. @param {Element} board */
export function focusNext(board) {
  const now = document.activeElement;
  if (now && now !== document.body && !["status", "page"].includes(now.id) && !board.contains(now)) return;
  const next = board.querySelector("[data-next]") ?? board.querySelector(ENABLED);
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}
