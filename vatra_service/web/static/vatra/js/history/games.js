// A player's finished games, filtered, on the page or as a file.

import { setParams } from "../lib/address.js";
import { byId, h, submitting } from "../lib/dom.js";
import { download, separator } from "../lib/downloads.js";
import { announce, attempt, refusal } from "../lib/page.js";
import { PagedList } from "../lib/paging.js";
import { watch } from "../lib/store.js";
import { moment, playerLink } from "../lib/wording.js";
import { fill, inMs, t, tn } from "../lib/words.js";
import { STATUSES } from "./debt.js";
import { asQuery, fields, OUTCOMES, wanted } from "./filters.js";

/** @import {GameRecord, PlayerView, PunishmentRecord} from "vatra-api" */

/** @type {PagedList<GameRecord>} */
const list = new PagedList("games", t("More games"));

/** @param {string} path The player's. */
export async function loadGames(path) {
  await list.follow(() => `${path}/games?${asQuery(wanted(), { limit: "10" })}`);
  watch(
    () => list.ready,
    (ready, before) =>
      ready && before === false && announce(tn("{count} game shown.", "{count} games shown.", list.items.length)),
  );
  watch(() => asQuery(wanted()), dropUnsentChoices);
}

export function gamesShown() {
  return list.items;
}

/**
 * @param {string} username
 * @param {object} page
 * @param {PlayerView[]} page.opponents
 * @param {PunishmentRecord[]} page.debts As they are now, which may be settled since the games were read.
 * @param {Set<string>} page.namesakes
 */
export function games(username, { opponents, debts, namesakes }) {
  const chosen = wanted();
  const none = Object.values(chosen).some(Boolean)
    ? t("No game matches these filters.")
    : t("No finished game to show.");
  const lines = list.items.map((game) =>
    line({ ...game, punishment: debts.find((debt) => debt.game === game.id) ?? game.punishment }, namesakes),
  );
  return h(
    "section.panel.stack",
    { key: "games", "aria-label": t("Games") },
    h("h2", null, t("Games")),
    h(
      "form.filters",
      { id: "filters", autocomplete: "off", onsubmit: submitting((sent) => apply(username, sent)) },
      fields(chosen, opponents),
      h("button.primary", null, t("Filter")),
      h("button", { name: "format", value: "csv" }, t("Download CSV")),
      refusal("download"),
    ),
    list.ready && (lines.length ? h("ul.list.games", null, lines) : h("p.faint", null, none)),
    list.footer(),
  );
}

/**
 * @param {string} username
 * @param {Record<string, string>} form
 */
function apply(username, { format, ...chosen }) {
  if (asQuery(chosen) !== asQuery(wanted())) setParams({ ...chosen, [list.pagesParam]: null }, { push: true });
  if (!format) return;
  const file = `/players/${username}/games?${asQuery(chosen, { format, separator: separator() })}`;
  attempt("download", () => download(file, `vatra-games-${username}.csv`));
}

/** After Back, a field that was changed but never sent would disagree with the list. */
function dropUnsentChoices() {
  const form = /** @type {HTMLFormElement | null} */ (byId("filters"));
  if (form) for (const [name, value] of Object.entries(wanted())) form[name].value = value;
}

/**
 * @param {GameRecord} game
 * @param {Set<string>} namesakes
 */
function line(game, namesakes) {
  const { id, finished_at, outcome, seats, options, reaction_ms, called_fire_too, punishment, tournament } = game;
  const [winner, loser] = [punishment.winner, punishment.loser].map((party) => playerLink(party, namesakes));
  const penalties = punishment.items.reduce((sum, { count }) => sum + count, 0);
  const facts = [
    tn("{count} player", "{count} players", seats.length),
    tournament && t("in a tournament"),
    options.traveling_card && t("traveling card"),
    reaction_ms !== null && !called_fire_too && inMs(reaction_ms),
    tn("{count} penalty", "{count} penalties", penalties),
    STATUSES[punishment.status],
  ];
  const when = moment(finished_at);
  return h(
    "li",
    { key: id },
    h("span.tag", { class: outcome }, OUTCOMES[outcome] ?? outcome),
    h("p.grow", null, fill(t("{winner} beat {loser}"), { winner, loser })),
    h(
      "a.button.quiet",
      { href: `/games/${id}/hands`, "aria-label": t("Replay the game of {when}", { when }) },
      t("Replay"),
    ),
    h("p.faint", null, h("a", { href: `/games/${id}` }, when), ` · ${facts.filter(Boolean).join(" · ")}`),
  );
}
