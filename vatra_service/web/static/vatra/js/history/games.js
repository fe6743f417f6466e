// A player's finished games, filtered, on the page or as a file.

import { send, unreachable, within } from "../lib/api.js";
import { h, submitting } from "../lib/dom.js";
import { announce, attempt, refusal } from "../lib/page.js";
import { fill, inMs, t, tn } from "../lib/words.js";
import { PagedList } from "./paging.js";
import { moment, playerLink } from "./wording.js";

/** @import {GameRecord} from "vatra-api" */

const DOWNLOAD_WITHIN_MS = 300_000;
/** @type {Record<string, string>} */
const OUTCOMES = { won: t("Won"), lost: t("Lost"), safe: t("Safe") };
/** @type {Record<string, string>} */
const STATUSES = { owed: t("owed"), served: t("served"), forgiven: t("forgiven") };

/** @type {PagedList<GameRecord>} */
const list = new PagedList("games", t("More games"));
let route = "";
let filtered = false;

/** @param {string} path The player's. */
export function loadGames(path) {
  route = `${path}/games`;
  return open({});
}

/** @param {string} username */
export function games(username) {
  const none = filtered ? t("No game matches these filters.") : t("No finished game to show.");
  return h(
    "section.panel.stack",
    { key: "games", "aria-label": t("Games") },
    h("h2", null, t("Games")),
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
      announce(tn("{count} game shown.", "{count} games shown.", list.items.length));
      if (format) await download(`${route}?${new URLSearchParams({ ...wanted, format })}`, fileName);
    }),
  );
  const choice = (/** @type {string} */ name, /** @type {Record<string, string>} */ options) =>
    h(
      "select",
      { name },
      Object.entries({ "": t("Any"), ...options }).map(([value, text]) => h("option", { value }, text)),
    );
  const date = (/** @type {string} */ name) => h("input", { name, type: "date", max: "9998-12-31" });
  const opponent = h("input", { name: "opponent", autocapitalize: "none", autocomplete: "off", spellcheck: "false" });
  return h(
    "form.filters",
    { onsubmit: apply },
    h("label", null, t("Outcome"), choice("outcome", OUTCOMES)),
    h("label", null, t("Traveling card"), choice("traveling_card", { true: t("With"), false: t("Without") })),
    h("label", null, t("From"), date("since")),
    h("label", null, t("Until"), date("until")),
    h("label.wide", null, t("Opponent's username"), opponent),
    h("button.primary", null, t("Filter")),
    h("button", { name: "format", value: "csv" }, t("Download CSV")),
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
  const response = await send(path, { signal: within(DOWNLOAD_WITHIN_MS) });
  const file = await response.blob().catch(unreachable); // so a file that was cut short is never saved
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_WITHIN_MS);
}

/** @param {GameRecord} game */
function line({ id, finished_at, outcome, seats, options, reaction_ms, punishment }) {
  const penalties = punishment.items.reduce((sum, { count }) => sum + count, 0);
  const facts = [
    tn("{count} player", "{count} players", seats.length),
    options.traveling_card && t("traveling card"),
    reaction_ms !== null && inMs(reaction_ms),
    tn("{count} penalty", "{count} penalties", penalties),
    STATUSES[punishment.status],
  ];
  const when = moment(finished_at);
  return h(
    "li",
    { key: id },
    h("span.tag", { class: outcome }, OUTCOMES[outcome] ?? outcome),
    h(
      "p.grow",
      null,
      fill(t("{winner} beat {loser}"), { winner: playerLink(punishment.winner), loser: playerLink(punishment.loser) }),
    ),
    h(
      "a.button.quiet",
      { href: `/games/${id}/hands`, "aria-label": t("Replay the game of {when}", { when }) },
      t("Replay"),
    ),
    h("p.faint", null, h("a", { href: `/games/${id}` }, when), ` · ${facts.filter(Boolean).join(" · ")}`),
  );
}
