import { get } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { announce, attempt, redraw, refusal } from "../lib/page.js";
import { t } from "../lib/words.js";

/**
 * One of the API's lists, which grows by a page when the reader asks for more.
 * @template Item
 */
export class PagedList {
  /** @type {Item[]} */
  items = [];
  /** @type {string | null} */
  #next = null;
  #extended = false;
  #name;
  #more;
  #prepare;

  /**
   * @param {string} name No two lists on a page share one.
   * @param {string} more The words on its button.
   * @param {(item: Item) => Promise<unknown>} [prepare] Fetches whatever else is needed to draw an item.
   */
  constructor(name, more, prepare = async () => {}) {
    this.#name = name;
    this.#more = more;
    this.#prepare = prepare;
  }

  /**
   * Starts again from a first page.
   * @param {string} path
   */
  async open(path) {
    const { results, next } = await this.#read(path);
    [this.items, this.#next, this.#extended] = [results, next, false];
  }

  /** What goes under the list. */
  footer() {
    const end = { id: this.#endId, key: "end", tabindex: -1 };
    return [
      this.#next
        ? h("button", { key: "more", onclick: () => attempt(this.#name, () => this.#extend()) }, this.#more)
        : this.#extended && h("p.faint", end, t("That is all.")),
      refusal(this.#name),
    ];
  }

  get #endId() {
    return `end-of-${this.#name}`;
  }

  async #extend() {
    const link = this.#next;
    if (!link) return;
    const { results, next } = await this.#read(link);
    if (link !== this.#next) return; // the list was opened again meanwhile
    [this.items, this.#next, this.#extended] = [[...this.items, ...results], next, true];
    redraw();
    if (next) announce(t("Shown so far: {count}.", { count: this.items.length }));
    else byId(this.#endId).focus({ preventScroll: true }); // the button that had the focus is gone
  }

  /** @param {string} path */
  async #read(path) {
    /** @type {{results: Item[], next: string | null}} */
    const page = await get(path);
    await Promise.all(page.results.map(this.#prepare));
    return page;
  }
}

/**
 * A list's items through all its pages.
 * @param {string} path
 * @returns {Promise<any[]>}
 */
export async function everything(path) {
  const { results, next } = await get(path);
  return next ? [...results, ...(await everything(next))] : results;
}
