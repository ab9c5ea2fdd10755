import { site } from "../lib/site.js";
import { Button } from "../ui/controls.js";
import { h } from "../ui/h.js";
import { GoogleButton } from "./google.js";
import { visit } from "./oidc.js";

/**
 * A button for each provider. Google answers in a popup, and so to `onGoogle`. The club's own answers to the account page.
 * @param {{ providers?: Api.Schemas["Provider"][], purpose: import("./oidc.js").Purpose, label(provider: string): string, onGoogle(code: string): Promise<unknown> }} props
 */
export const ProviderButtons = ({ providers = site.providers, purpose, label, onGoogle }) =>
  providers.map((provider) =>
    provider.id === "google"
      ? h(GoogleButton, { key: provider.id, provider, onCode: onGoogle }, label(provider.name))
      : h(Button, { key: provider.id, action: () => visit(provider, purpose) }, label(provider.name)),
  );
