// What was lately sent to a webhook.

import { t, tn } from "../lib/language.js";
import { dayAndTime, sentences } from "../lib/words.js";
import { h } from "../ui/h.js";

/** @param {Api.Delivery} delivery */
export function outcome({ status, attempts, last_error: lastError, next_attempt_at: next }) {
  if (status === "delivered") return attempts > 1 ? tn("Delivered after {count} try.", "Delivered after {count} tries.", attempts) : t("Delivered.");
  if (status === "pending" && !lastError) return t("Sending…");
  const error = lastError?.replace(/\.$/, "");
  if (!error) return t("Failed.");
  return sentences(
    attempts > 1 ? tn("Failed after {count} try: {error}.", "Failed after {count} tries: {error}.", attempts, { error }) : t("Failed: {error}.", { error }),
    status === "pending" && next && t("Next try {time}.", { time: dayAndTime(next) }),
  );
}

/** @param {{ deliveries: Api.Delivery[] }} props */
export function Deliveries({ deliveries }) {
  /** @param {Api.Delivery} delivery */
  const row = (delivery) =>
    h(
      "li",
      { key: delivery.id },
      h("small", null, h("code", null, delivery.type), " · ", dayAndTime(delivery.created_at)),
      h("p", { class: { error: delivery.status !== "delivered" && delivery.last_error } }, outcome(delivery)),
    );
  return deliveries.length ? h("ol.deliveries", null, deliveries.map(row)) : h("p", null, t("Nothing has been sent lately."));
}
