import { t } from "../lib/language.js";
import { h } from "../ui/h.js";

const MARKS = { passed: "✓", failed: "✗", unknown: "?" };
const VERDICTS = { passed: t("passed"), failed: t("failed"), unknown: t("unknown") };

/** What a check of the draws found. @param {{ findings: Finding[] }} props */
export function Findings({ findings }) {
  /** @param {Finding} finding */
  const line = ([verdict, text]) => h(`li.${verdict}`, { key: text }, h("b", { role: "img", "aria-label": VERDICTS[verdict] }, MARKS[verdict]), text);
  return h("ul.findings", { "aria-live": "polite" }, findings.map(line));
}
