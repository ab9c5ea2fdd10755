/** What `GET /site` gives, as the server wrote it on the page. @type {Api.Schemas["Site"]} */
export const site = JSON.parse(globalThis.document?.querySelector("#site")?.textContent ?? "{}");
