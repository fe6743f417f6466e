// A player's finished games, filtered, on the page or as a file.

import { Problem, send } from "../lib/api.js";
import { h, submitting } from "../lib/dom.js";
import { announce, attempt, counted, refusal } from "../lib/page.js";
import { PagedList } from "./paging.js";
import { moment, playerLink } from "./wording.js";

/** @import {GameRecord} from "./types.js" */

const DOWNLOAD_WITHIN_MS = 300_000;
/** @type {Record<string, string>} */
const OUTCOMES = { won: "Won", lost: "Lost", safe: "Safe" };

/** @type {PagedList<GameRecord>} */
const list = new PagedList("games");
let route = "";
let filtered = false;

/** @param {string} path The player's. */
export function loadGames(path) {
  route = `${path}/games`;
  return open({});
}

/** @param {string} username */
export function games(username) {
  const none = filtered ? "No game matches these filters." : "No finished game to show.";
  return h(
    "section.panel.stack",
    { key: "games", "aria-label": "Games" },
    h("h2", null, "Games"),
    filters(`vatra-games-${username}.csv`),
    list.items.length ? h("ul.list.games", null, list.items.map(line)) : h("p.faint", null, none),
    list.footer(),
  );
}

/** @param {Record<string, string>} wanted */
async function open(wanted) {
  await list.open(`${route}?${new URLSearchParams({ ...wanted, limit: "10" })}`);
  filtered = Object.values(wanted).some(Boolean);
}

/** @param {string} fileName */
function filters(fileName) {
  const apply = submitting(({ format, since, until, ...others }) =>
    attempt("filters", async () => {
      const wanted = { ...others, since: midnight(since, 0), until: midnight(until, 1) };
      await open(wanted);
      announce(`${counted(list.items.length, "game")} shown.`);
      if (format) await download(`${route}?${new URLSearchParams({ ...wanted, format })}`, fileName);
    }),
  );
  const choice = (/** @type {string} */ name, /** @type {Record<string, string>} */ options) =>
    h(
      "select",
      { name },
      Object.entries({ "": "Any", ...options }).map(([value, text]) => h("option", { value }, text)),
    );
  const date = (/** @type {string} */ name) => h("input", { name, type: "date", max: "9998-12-31" });
  const opponent = h("input", { name: "opponent", autocapitalize: "none", autocomplete: "off", spellcheck: "false" });
  return h(
    "form.filters",
    { onsubmit: apply },
    h("label", null, "Outcome", choice("outcome", OUTCOMES)),
    h("label", null, "Traveling card", choice("traveling_card", { true: "With", false: "Without" })),
    h("label", null, "From", date("since")),
    h("label", null, "Until", date("until")),
    h("label.wide", null, "Opponent's username", opponent),
    h("button.primary", null, "Filter"),
    h("button", { name: "format", value: "csv" }, "Download CSV"),
    refusal("filters"),
  );
}

/**
 * The API would take a bare date as a UTC day, but the list shows the reader's own days.
 * @param {string} date
 * @param {number} daysLater
 */
function midnight(date, daysLater) {
  if (!date) return "";
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return time.toISOString();
}

/**
 * A plain link could not carry the token, and would leave out the viewer's private games.
 * @param {string} path
 * @param {string} fileName
 */
async function download(path, fileName) {
  const response = await send(path, { signal: AbortSignal.timeout(DOWNLOAD_WITHIN_MS) });
  const file = await response.blob().catch(() => {
    throw new Problem({ status: 0, code: "offline", detail: "The download was cut short. Try again." });
  });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_WITHIN_MS);
}

/** @param {GameRecord} game */
function line({ id, finished_at, outcome, seats, options, reaction_ms, punishment }) {
  const penalties = punishment.items.reduce((sum, { count }) => sum + count, 0);
  const facts = [
    counted(seats.length, "player"),
    options.traveling_card && "traveling card",
    reaction_ms !== null && `${reaction_ms} ms`,
    `${counted(penalties, "penalty", "penalties")}, ${punishment.status}`,
  ];
  const when = moment(finished_at);
  return h(
    "li",
    { key: id },
    h("span.tag", { class: outcome }, OUTCOMES[outcome] ?? outcome),
    h("p.grow", null, playerLink(punishment.winner), " beat ", playerLink(punishment.loser)),
    h("a.button.quiet", { href: `/games/${id}/hands`, "aria-label": `Replay the game of ${when}` }, "Replay"),
    h("p.faint", null, h("a", { href: `/games/${id}` }, when), ` · ${facts.filter(Boolean).join(" · ")}`),
  );
}
