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
  #identity;

  /**
   * @param {string} name No two lists on a page share one.
   * @param {string} more The words on its button.
   * @param {object} [options]
   * @param {(item: Item) => Promise<unknown>} [options.prepare] Fetches whatever else is needed to draw an item.
   * @param {(item: Item) => unknown} [options.identity] For a list in which an item can move to a later page.
   */
  constructor(name, more, { prepare = async () => {}, identity = (item) => item } = {}) {
    this.#name = name;
    this.#more = more;
    this.#prepare = prepare;
    this.#identity = identity;
  }

  /**
   * Starts again from a first page.
   * @param {string} path
   */
  async open(path) {
    const { results, next } = await this.#read(path);
    [this.items, this.#next, this.#extended] = [results, next, false];
  }

  clear() {
    [this.items, this.#next, this.#extended] = [[], null, false];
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
    const come = new Set(results.map(this.#identity));
    const earlier = this.items.filter((item) => !come.has(this.#identity(item)));
    [this.items, this.#next, this.#extended] = [[...earlier, ...results], next, true];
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
export async function everything(path, mostPages = Infinity) {
  const { results, next } = await get(path);
  return next && mostPages > 1 ? [...results, ...(await everything(next, mostPages - 1))] : results;
}
