import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import test from "node:test";
import { hmac, sha256 } from "../../static/client/lib/sha256.js";

const bytes = (length) => Uint8Array.from({ length }, (_, i) => i * 151 + length);
const hex = (digest) => Buffer.from(digest).toString("hex");

test("SHA-256 is Node's, at every length across several blocks", () => {
  for (const length of [...Array(260).keys(), 70_000]) assert.equal(hex(sha256(bytes(length))), createHash("sha256").update(bytes(length)).digest("hex"));
});

test("HMAC is Node's, for keys shorter and longer than a block", () => {
  for (const length of [0, 1, 32, 63, 64, 65, 200]) {
    for (const text of ["", "roll/1/3:0", "é🎲", "nonce,".repeat(70)]) {
      assert.equal(hex(hmac(bytes(length), text)), createHmac("sha256", bytes(length)).update(text).digest("hex"));
    }
  }
});
