// SHA-256 (FIPS 180-4). The browser's own, in crypto.subtle, does not exist on plain HTTP.

const PRIMES = [...Array(312).keys()].filter((n, _, all) => n > 1 && all.slice(2, n).every((divisor) => n % divisor));
const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) >>> 0;
const ROUND_CONSTANTS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const FIRST_HASH = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));

const rotate = (/** @type {number} */ word, /** @type {number} */ bits) => (word >>> bits) | (word << (32 - bits));

/**
 * @param {string} text
 * @returns {string} In hex.
 */
export function sha256(text) {
  const message = padded(new TextEncoder().encode(text));
  let hash = FIRST_HASH;
  for (let offset = 0; offset < message.byteLength; offset += 64) {
    const words = schedule(message, offset);
    const mixed = ROUND_CONSTANTS.reduce(([a, b, c, d, e, f, g, h], constant, round) => {
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constant + words[round];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }, hash);
    hash = hash.map((word, index) => (word + mixed[index]) >>> 0);
  }
  return hash.map((word) => word.toString(16).padStart(8, "0")).join("");
}

/** @param {Uint8Array} bytes */
function padded(bytes) {
  const blocks = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  blocks.set([...bytes, 0x80]);
  const message = new DataView(blocks.buffer);
  message.setUint32(blocks.length - 4, bytes.length * 8);
  return message;
}

/**
 * @param {DataView} message
 * @param {number} offset
 */
function schedule(message, offset) {
  const words = Uint32Array.from({ length: 64 }, (_, index) =>
    index < 16 ? message.getUint32(offset + 4 * index) : 0,
  );
  for (let index = 16; index < 64; index++) {
    const [far, near] = [words[index - 15], words[index - 2]];
    const spread =
      (rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3)) + (rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10));
    words[index] = words[index - 16] + words[index - 7] + spread;
  }
  return words;
}
