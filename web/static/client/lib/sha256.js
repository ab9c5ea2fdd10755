// SHA-256 (FIPS 180-4) and its HMAC (RFC 2104). Browsers keep `crypto.subtle` from pages on plain HTTP.
// It hashes only what is already public, or a sign-in's verifier just once, so it need not run in constant time.

const BLOCK = 64;

const PRIMES = /** @type {number[]} */ ([]);
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** The first 32 bits after the point of a root. In whole numbers, since browsers may round `Math.cbrt` differently. @param {number} prime @param {bigint} degree */
function rootBits(prime, degree) {
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= BigInt(prime) << (32n * degree)) root |= bit;
  return Number(BigInt.asIntN(32, root));
}
const START = PRIMES.slice(0, 8).map((prime) => rootBits(prime, 2n));
const ROUNDS = PRIMES.map((prime) => rootBits(prime, 3n));

/** @param {number} word @param {number} by */
const turn = (word, by) => (word >>> by) | (word << (32 - by));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(BLOCK * Math.ceil((message.length + 9) / BLOCK));
  padded.set(message);
  padded[message.length] = 0x80;
  const input = new DataView(padded.buffer);
  input.setBigUint64(padded.length - 8, BigInt(message.length * 8));

  // An Int32Array wraps what is stored in it, which gives the sums modulo 2³².
  const state = Int32Array.from(START);
  const words = new Int32Array(64);
  for (let offset = 0; offset < padded.length; offset += BLOCK) {
    for (let i = 0; i < 16; i++) words[i] = input.getInt32(offset + 4 * i);
    for (let i = 16; i < 64; i++) {
      const [far, near] = [words[i - 15], words[i - 2]];
      words[i] = words[i - 16] + (turn(far, 7) ^ turn(far, 18) ^ (far >>> 3)) + words[i - 7] + (turn(near, 17) ^ turn(near, 19) ^ (near >>> 10));
    }
    const work = state.slice();
    for (let i = 0; i < 64; i++) {
      const [a, b, c, , e, f, g, last] = work;
      const mixed = last + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[i] + words[i];
      work.copyWithin(1, 0);
      work[4] += mixed;
      work[0] = mixed + (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    }
    for (let i = 0; i < 8; i++) state[i] += work[i];
  }
  return Uint8Array.from({ length: 32 }, (_, i) => state[i >> 2] >>> (24 - 8 * (i % 4)));
}

/** @param {Uint8Array} key @param {string} text */
export function hmac(key, text) {
  const block = new Uint8Array(BLOCK);
  block.set(key.length > BLOCK ? sha256(key) : key);
  /** @param {number} pad @param {Uint8Array} bytes */
  const keyed = (pad, bytes) => sha256(Uint8Array.from([...block.map((byte) => byte ^ pad), ...bytes]));
  return keyed(0x5c, keyed(0x36, new TextEncoder().encode(text)));
}
