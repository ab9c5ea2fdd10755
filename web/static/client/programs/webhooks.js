// Adding, listing, testing and deleting webhooks.

import { call, get, post, sleep } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/old-words.js";
import { announce, button, confirmThen, field, form, panel, toast } from "../lib/ui.js";
import { moment, ownList, showOnce, unlessGone } from "./parts.js";

/** @type {Record<string, string>} */
const EVENTS = { invite: "An invite", game_started: "A game starts", your_turn: "Your turn", game_over: "A game ends" };
const RECENT = 10;
const TEST_WAIT_MS = 60_000;

/** @param {Api.Delivery} delivery */
export function outcome({ status, attempts, last_error: error, next_attempt_at: next }) {
  if (status === "delivered") return attempts > 1 ? `Delivered after ${attempts} tries.` : "Delivered.";
  if (status === "pending" && !error) return "Sending…";
  const failed = `Failed${attempts > 1 ? ` after ${plural(attempts, "try", "tries")}` : ""}${error ? `: ${error.replace(/\.$/, "")}` : ""}.`;
  return status === "pending" && next ? `${failed} Next try ${moment(next)}.` : failed;
}

/** @param {Api.Delivery[]} deliveries */
function deliveryList(deliveries) {
  /** @param {Api.Delivery} delivery */
  const row = (delivery) =>
    h(
      "li",
      null,
      h("small", null, h("code", null, delivery.type), ` · ${moment(delivery.created_at)}`),
      h("p", { class: { error: delivery.status !== "delivered" && delivery.last_error } }, outcome(delivery)),
    );
  return deliveries.length ? h("ol.deliveries", null, deliveries.map(row)) : h("p", null, "Nothing has been sent lately.");
}

export function webhooksPanel() {
  /** The deliveries that are on show, by webhook. @type {Map<string, Api.Delivery[]>} */
  const shown = new Map();

  /** @param {string} id */
  async function showDeliveries(id) {
    const { results } = await get(`/me/webhooks/${id}/deliveries?limit=${RECENT}`);
    shown.set(id, results);
    list.draw();
    return results;
  }

  /** @param {string} id */
  const toggle = (id) => (shown.delete(id) ? list.draw() : showDeliveries(id));

  /** Follows the test until its first try is over, or the deliveries are put away. @param {string} id */
  async function test(id) {
    const sent = await post(`/me/webhooks/${id}/test`);
    const end = Date.now() + TEST_WAIT_MS;
    for (let pause = 500; Date.now() < end; pause *= 1.3) {
      const now = (await showDeliveries(id)).find((delivery) => delivery.id === sent.id);
      if (now?.status !== "pending" || now.last_error) {
        if (now) announce(`The test: ${outcome(now)}`);
        // A test that arrived has switched the webhook on again.
        list.load();
        return;
      }
      await sleep(pause);
      if (!shown.has(id)) return;
    }
    toast("The test is still waiting to be sent. Look at its deliveries later.");
  }

  /** @param {Api.Webhook} webhook */
  const remove = ({ id, url }) =>
    confirmThen("Delete this webhook?", `Nothing more will be sent to ${url}.`, "Delete", async () => {
      await call("DELETE", `/me/webhooks/${id}`).catch(unlessGone);
      shown.delete(id);
      await list.load();
      toast("The webhook is deleted.");
    });

  /** @param {Api.Webhook} webhook @returns {Child} */
  function row(webhook) {
    const { id, url, events, enabled, disabled_reason: why } = webhook;
    const deliveries = shown.get(id);
    return h(
      "li.stack.tight",
      { "data-key": id },
      h(
        "div.row",
        null,
        h("b.grow", null, url),
        button(".small", () => remove(webhook), { "aria-label": `Delete ${url}` }, "Delete"),
      ),
      h("small", null, events.map((type) => EVENTS[type] ?? type).join(" · ")),
      h("p.error", null, !enabled && [h("b", null, "Switched off. "), why, " If it is yours, send a test to switch it on again."]),
      h(
        "div.row",
        { role: "group", "aria-label": url },
        button(".small", () => test(id), null, "Send a test"),
        button(".small", () => toggle(id), { "aria-expanded": Boolean(deliveries) }, "Deliveries"),
      ),
      deliveries && deliveryList(deliveries),
    );
  }

  /** @param {Fields} fields */
  async function add({ url, ...ticked }) {
    const events = Object.keys(ticked);
    if (!events.length) throw new Error("Tick at least one thing to send.");
    const { secret } = await post("/me/webhooks", { url: url.trim(), events });
    showOnce(maker, "Its signing secret", secret);
    await list.load();
  }

  const list = ownList("/me/webhooks", "Your webhooks", "You have no webhooks.", row);
  const ticks = Object.entries(EVENTS).map(([name, text]) => h("label.row", null, h("input", { type: "checkbox", name, checked: true }), text));
  const maker = form(
    add,
    field("URL", h("input", { name: "url", type: "url", required: true, autocomplete: "off" }), "A public address that starts with https://."),
    h("fieldset", null, h("legend", null, "What to send"), h("div.fields", null, ticks)),
    h("button", null, "Add a webhook"),
  );
  return panel("Webhooks", h("p.quiet", null, "Parlour calls your server when something happens, and signs each call."), list.node, maker);
}
