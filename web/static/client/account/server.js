// What this server has set up, as it wrote it on the page.

import { present } from "../lib/present.js";

const { mail } = present(document.querySelector("main")).dataset;

export const SENDS_MAIL = mail === "on";
