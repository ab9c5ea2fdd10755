import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { seatNames, seenBy } from "../../static/client/lib/words.js";
import { outcome } from "../../static/client/programs/deliveries.js";

test("a bot account's mark comes first, and outlasts the cutting of a long name", () => {
  const seats = [{ display_name: "Ana" }, { display_name: "Ana", is_bot: true }, { display_name: "x".repeat(64), is_bot: true }].map((user) => ({ user }));
  assert.deepEqual(seenBy(seatNames(seats), null), ["Ana", "[Bot] Ana", "[Bot] xxxxxxxxxx…xxxx"]);
});

test("only shownName and the profile's form read a display name, so no page can leave the mark out", () => {
  const client = new URL("../../static/client/", import.meta.url);
  const within = (folder) =>
    readdirSync(new URL(folder, client), { withFileTypes: true }).flatMap((item) =>
      item.isDirectory() ? within(`${folder}${item.name}/`) : folder + item.name,
    );
  const readers = within("./").filter((path) => path.endsWith(".js") && readFileSync(new URL(path, client), "utf8").includes(".display_name"));
  assert.deepEqual(readers.sort(), ["./account/profile.js", "./lib/words.js"]);
});

test("a delivery's outcome is a sentence", () => {
  const said = (status, attempts, last_error, next_attempt_at) => outcome({ status, attempts, last_error, next_attempt_at });
  assert.deepEqual(
    [said("pending", 0, ""), said("delivered", 1, ""), said("delivered", 3, "HTTP 500"), said("failed", 1, "No answer."), said("failed", 9, "HTTP 500")],
    ["Sending…", "Delivered.", "Delivered after 3 tries.", "Failed: No answer.", "Failed after 9 tries: HTTP 500."],
  );
  assert.match(said("pending", 1, "HTTP 500", "2027-06-15T12:00:00Z"), /^Failed: HTTP 500\. Next try .*2027.*\.$/);
});
