// How large a number of equal things can be drawn in a space, and how many pages they need. Scales are in rem.

/** @typedef {{width: number, height: number}} Size */

/** The smallest text that the far side of a room can read: 18 px at 1280 × 720, and 27 px at 1920 × 1080. */
export const LEGIBLE = 0.8;
const LARGEST = 1.3;

/**
 * @param {number} count
 * @param {Size} thing In em, with the gap beside and under it.
 * @param {Size} space In rem.
 */
export function fit(count, thing, space) {
  const scaleOf = (/** @type {number} */ columns, /** @type {number} */ rows) =>
    Math.min(LARGEST, space.width / columns / thing.width, space.height / rows / thing.height);
  const legibly = (/** @type {keyof Size} */ side) => Math.max(1, Math.floor(space[side] / thing[side] / LEGIBLE));
  const pages = Math.max(1, Math.ceil(count / (legibly("width") * legibly("height"))));
  const each = Math.max(1, Math.ceil(count / pages)); // so that the last page is about as full as the others
  const grids = Array.from({ length: legibly("width") }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(each / (index + 1))];
    return { columns, rows, scale: scaleOf(columns, rows) };
  });
  return { pages, each, ...grids.reduce((best, grid) => (grid.scale > best.scale ? grid : best)) };
}
