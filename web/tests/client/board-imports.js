// Lets Node load a board. A board imports the kit by a path that leads to /static/client in a browser,
// but that leads from its folder in games/catalog to a folder that does not exist.

import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  const kit = /^(\.\.\/){3}static\/client\//;
  return next(specifier.replace(kit, new URL("../../static/client/", import.meta.url).href), context);
}
