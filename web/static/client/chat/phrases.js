import { t } from "../lib/language.js";

/** The fixed phrases in the reader's language, by the code that is sent. @type {Record<string, string>} */
export const PHRASES = {
  hello: t("Hello!"),
  good_luck: t("Good luck!"),
  nice_move: t("Nice move!"),
  oops: t("Oops!"),
  thanks: t("Thanks!"),
  be_right_back: t("Be right back."),
  well_played: t("Well played!"),
  play_again: t("Play again?"),
};
