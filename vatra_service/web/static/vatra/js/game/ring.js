// Where seats stand round a table of any size, as large as they can be without touching.

/** @typedef {{x: number, y: number}} Spot From the table's centre, in pixels. */
/** @typedef {{width: number, height: number}} Size */

const SEAT_ASPECT = 1.36;
const SMALLEST_SEAT = 40;
const ROUNDNESS = 3; // 2 is an ellipse, and more is squarer
const SAMPLES = 240;

/**
 * @param {number} count
 * @param {Size} table
 * @returns {{seat: Size, middle: Size, spots: Spot[]}} The spots go clockwise from the bottom.
 */
export function ring(count, table) {
  const middle = { width: Math.max(144, table.width * 0.36), height: Math.max(100, table.height * 0.3) };
  for (let height = Math.min(table.height * 0.25, table.width * 0.22); ; height *= 0.97) {
    const seat = { width: height * SEAT_ASPECT, height };
    const spots = spread(count, table, seat);
    const clear = (/** @type {Spot} */ spot, /** @type {number} */ index) =>
      apart(spot, { x: 0, y: 0 }, seat, middle) && apart(spot, spots[(index + 1) % count], seat, seat);
    if (height <= SMALLEST_SEAT || spots.every(clear)) return { seat, middle, spots };
  }
}

/**
 * Evenly, where a step is measured in seats: those above one another need less room than those side by side.
 * @param {number} count
 * @param {Size} table
 * @param {Size} seat
 */
function spread(count, table, seat) {
  const bulge = (/** @type {number} */ value) => Math.sign(value) * Math.abs(value) ** (2 / ROUNDNESS);
  const rim = Array.from({ length: SAMPLES + 1 }, (_, step) => ({
    x: (-bulge(Math.sin((2 * Math.PI * step) / SAMPLES)) * (table.width - seat.width)) / 2,
    y: (bulge(Math.cos((2 * Math.PI * step) / SAMPLES)) * (table.height - seat.height)) / 2,
  }));
  let length = 0;
  const distances = rim.map(({ x, y }, step) => {
    const last = rim[Math.max(0, step - 1)];
    length += Math.max(Math.abs(x - last.x) / seat.width, Math.abs(y - last.y) / seat.height);
    return length;
  });
  return Array.from({ length: count }, (_, place) => {
    const wanted = (length * place) / count;
    const step = Math.max(
      1,
      distances.findIndex((distance) => distance >= wanted),
    );
    const share = (wanted - distances[step - 1]) / (distances[step] - distances[step - 1]);
    const [from, to] = [rim[step - 1], rim[step]];
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  });
}

/**
 * @param {Spot} a
 * @param {Spot} b
 * @param {Size} sizeOfA
 * @param {Size} sizeOfB
 */
function apart(a, b, sizeOfA, sizeOfB) {
  return (
    Math.abs(a.x - b.x) >= (sizeOfA.width + sizeOfB.width) / 2 ||
    Math.abs(a.y - b.y) >= (sizeOfA.height + sizeOfB.height) / 2
  );
}
