// Adding, listing, testing and deleting webhooks.

import { call, everything, get, post, sleep } from "../lib/api.js";
import { t } from "../lib/language.js";
import { announce, complain, toast } from "../lib/messages.js";
import { sentences } from "../lib/words.js";
import { Button, Panel } from "../ui/controls.js";
import { confirmThen } from "../ui/dialogs.js";
import { Field } from "../ui/forms.js";
import { h } from "../ui/h.js";
import { useLoad } from "../ui/hooks.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { Deliveries, outcome } from "./deliveries.js";
import { OwnList, SecretMaker, unlessGone } from "./parts.js";

/** @type {Record<string, string>} */
const EVENTS = {
  invite: t("An invite"),
  game_started: t("A game starts"),
  your_turn: t("Your turn"),
  game_over: t("A game ends"),
  tournament: t("News of a tournament"),
};
const RECENT = 10;
const TEST_WAIT_MS = 60_000;

/** @param {{ webhook: Api.Webhook, onChanged(): Promise<void> }} props */
function Webhook({ webhook: { id, url, events, enabled, disabled_reason: why }, onChanged }) {
  const [deliveries, setDeliveries] = useState(/** @type {Api.Delivery[] | null} */ (null));
  const isShown = useRef(false);
  function hide() {
    isShown.current = false;
    setDeliveries(null);
  }
  useLayoutEffect(() => hide, []);

  async function show() {
    isShown.current = true;
    const { results } = await get(`/me/webhooks/${id}/deliveries?limit=${RECENT}`);
    if (isShown.current) setDeliveries(results);
    return results;
  }

  /** Follows the test until its first try is over, or the deliveries are put away. */
  async function test() {
    const sent = await post(`/me/webhooks/${id}/test`);
    const end = Date.now() + TEST_WAIT_MS;
    for (let pause = 500; Date.now() < end; pause *= 1.3) {
      const now = (await show()).find((delivery) => delivery.id === sent.id);
      if (now?.status !== "pending" || now.last_error) {
        if (now) announce(t("The test: {outcome}", { outcome: outcome(now) }));
        // A test that arrived has switched the webhook on again.
        return void onChanged();
      }
      await sleep(pause);
      if (!isShown.current) return;
    }
    toast(t("The test is still waiting to be sent. Look at its deliveries later."));
  }

  const remove = () =>
    confirmThen(t("Delete this webhook?"), t("Nothing more will be sent to {url}.", { url }), t("Delete"), async () => {
      await call("DELETE", `/me/webhooks/${id}`).catch(unlessGone);
      await onChanged();
      toast(t("The webhook is deleted."));
    });

  return h(
    "li.stack.tight",
    null,
    h("div.row", null, h("b.grow", null, url), h(Button, { look: ".small", action: remove, label: t("Delete {url}", { url }) }, t("Delete"))),
    h("small", null, events.map((type) => EVENTS[type]).join(" · ")),
    !enabled && h("p.error", null, sentences(t("Switched off."), why, t("If it is yours, send a test to switch it on again."))),
    h(
      "div.row",
      { role: "group", "aria-label": url },
      h(Button, { look: ".small", action: test }, t("Send a test")),
      h("button.small", { type: "button", "aria-expanded": Boolean(deliveries), onClick: deliveries ? hide : () => show().catch(complain) }, t("Deliveries")),
    ),
    deliveries && h(Deliveries, { deliveries }),
  );
}

export function Webhooks() {
  const { data, error, reload } = useLoad(() => everything("/me/webhooks"));
  /** @param {Fields} fields */
  async function make({ url, ...ticked }) {
    const events = Object.keys(ticked);
    if (!events.length) throw new Error(t("Tick at least one thing to send."));
    const { secret } = await post("/me/webhooks", { url: url.trim(), events });
    reload();
    return secret;
  }
  const rows = data?.map((webhook) => h(Webhook, { key: webhook.id, webhook, onChanged: reload }));
  const ticks = Object.entries(EVENTS).map(([name, text]) =>
    h("label.row", { key: name }, h("input", { type: "checkbox", name, defaultChecked: name !== "tournament" }), text),
  );
  return h(
    Panel,
    { title: t("Webhooks") },
    h("p.quiet", null, t("Parlour calls your server when something happens, and signs each call.")),
    h(OwnList, { rows, error, reload, empty: t("You have no webhooks."), failed: t("Your webhooks could not be loaded.") }),
    h(
      SecretMaker,
      { label: t("Its signing secret"), make },
      h(
        Field,
        { label: t("URL"), help: t("A public address that starts with https://.") },
        h("input", { name: "url", type: "url", required: true, autocomplete: "off" }),
      ),
      h("fieldset", null, h("legend", null, t("What to send")), h("div.fields", null, ticks)),
      h("button", null, t("Add a webhook")),
    ),
  );
}
