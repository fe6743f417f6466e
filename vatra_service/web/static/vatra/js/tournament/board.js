// The part of the big screen that holds a list of any length: as large as fits, and in pages that turn by themselves.

import { h } from "../lib/dom.js";
import { slice, watch } from "../lib/store.js";
import { t } from "../lib/words.js";
import { fit } from "./fitting.js";

/** @import {Tag} from "../lib/dom.js" */
/** @import {Size} from "./fitting.js" */

const PAGE_STAYS_MS = 8000;

const shown = slice("board", { space: /** @type {Size | null} */ (null), turns: 0 });
const timer = { id: 0 };

const measuring = new ResizeObserver(([{ contentRect }]) => {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  shown.update({ space: { width: contentRect.width / rem, height: contentRect.height / rem } });
});

watch(
  () => document.querySelector(".board .space"),
  (space) => {
    measuring.disconnect();
    if (space) measuring.observe(space);
    shown.update({ turns: 0 });
  },
);

watch(
  () => document.querySelector(".board .pager > button") && shown.state.turns + 1,
  (nextTurn) => {
    clearTimeout(timer.id);
    if (nextTurn) timer.id = setTimeout(turn, PAGE_STAYS_MS);
  },
);

/**
 * A page has one board. Another `key` starts from its first page.
 * @template Item
 * @param {object} list
 * @param {string} list.key
 * @param {Item[]} list.items
 * @param {Size} list.size Of one item, in em, with its gaps.
 * @param {(items: Item[]) => Tag} list.draw
 */
export function board({ key, items, size, draw }) {
  const { space, turns } = shown.state;
  const { pages, each, columns, rows, scale } = fit(items.length, size, space ?? size);
  const page = turns % pages;
  const grid = {
    "--scale": scale,
    "--columns": columns,
    "--rows": rows,
    "--width": size.width,
    "--height": size.height,
  };
  const words = t("Page {page} of {pages}", { page: page + 1, pages });
  return h(
    "div.board",
    { key },
    h("div.space", grid, space && draw(items.slice(page * each, (page + 1) * each))),
    h("p.pager", null, space && pages > 1 && h("button.quiet", { onclick: turn }, words)),
  );
}

function turn() {
  shown.update({ turns: shown.state.turns + 1 });
}
