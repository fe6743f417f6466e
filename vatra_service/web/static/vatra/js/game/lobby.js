import { howPenaltiesAreDrawn, penaltyList } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { heading, refusal } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { waitingToAgree } from "../lib/refusals.js";
import { fill, t } from "../lib/words.js";
import { whatChanged } from "./changes.js";
import { invitePanel } from "./invitation.js";
import { arrange, leave, move } from "./moves.js";
import { optionsPanel } from "./options.js";
import { renewOffer, termsChooser } from "./plans.js";
import { can, faceOf, game, isYou, who } from "./state.js";
import { takeOverBar } from "./take_over.js";

/** @import {BotLevel, SeatView} from "vatra-api" */

const FEWEST_PLAYERS = 3;
/** @type {[level: BotLevel, name: string, add: string][]} */
const BOTS = [
  ["easy", t("easy bot"), t("Add an easy bot")],
  ["normal", t("normal bot"), t("Add a normal bot")],
  ["hard", t("hard bot"), t("Add a hard bot")],
];

export function lobby() {
  const hosting = isYou(game.host);
  const [inviting, terms] = [invitePanel(), termsPanel(hosting)];
  // Each sees first what they came to do: the host invites, and a friend agrees.
  return [
    heading(hosting ? t("Your table") : t("Waiting for the game to start")),
    h(
      "div.columns",
      null,
      h("div.stack", null, hosting ? inviting : terms, seatsPanel(hosting)),
      h("div.stack", null, hosting ? terms : inviting, optionsPanel(hosting)),
    ),
    hosting ? startBar() : takeOverBar(),
  ];
}

/** What stands between this lobby and its first hand. */
export function readiness() {
  const reading = game.seats.filter(({ agreed }) => !agreed);
  if (game.seats.length < FEWEST_PLAYERS) return t("It takes three to play. Invite someone, or add a bot.");
  return reading.length ? waitingToAgree(reading.map(({ seat }) => who(seat))) : t("Everyone is ready.");
}

function startBar() {
  const start = {
    "aria-disabled": !can("start"),
    onclick: () => can("start") && move("start", "start").then(renewOffer),
  };
  return h(
    "div.action-bar",
    null,
    h("p.grow.readiness", { role: "status" }, readiness()),
    refusal("start"),
    h("button.large", { ...start, class: can("start") && "primary" }, t("Start the game")),
  );
}

/** @param {boolean} hosting */
function termsPanel(hosting) {
  const { revision, penalties } = game.terms;
  const agree = () => move("terms", "agree", { revision });
  return h(
    "section.panel.stack",
    { key: "terms" },
    h("h2", null, t("The punishment")),
    whatChanged(),
    h("p.faint", null, howPenaltiesAreDrawn()),
    penaltyList(penalties),
    // A new key for each revision, so that a tap meant for the last one does not agree to it.
    can("agree") && h("button.primary.large", { key: revision, onclick: agree }, t("I agree to these penalties")),
    game.you && !hosting && !can("agree") && h("p.good", null, "✓ ", t("You have agreed. The host starts the game.")),
    hosting && termsChooser(),
    refusal("terms"),
  );
}

/** @param {boolean} hosting */
function seatsPanel(hosting) {
  const [taken, most] = [game.seats.length, game.options.max_players];
  const addBot = (/** @type {typeof BOTS[number]} */ [level, name, label]) =>
    h("button.quiet", { onclick: () => arrange("seats", "POST", "/bots", { level }), "aria-label": label }, "+ ", name);
  const mayJoin = !game.you && !game.banned && taken < most;
  return h(
    "section.panel.stack",
    { key: "seats" },
    h("h2", null, t("Seats: {taken} of {most}", { taken, most })),
    hosting && taken < most && h("div.row", null, BOTS.map(addBot)),
    mayJoin && h("a.button.primary", { href: `/join/${game.code ?? game.id}` }, t("Take a seat")),
    game.banned && h("p.notice", null, t("The host has banned you from this table.")),
    refusal("seats"),
    company(hosting),
    can("leave") && h("button.quiet", { onclick: () => leave("seats") }, t("Leave the table")),
  );
}

/** @param {boolean} hosting */
export function company(hosting) {
  const line = (/** @type {SeatView} */ sitter) =>
    h(
      "li",
      { key: sitter.player_id ?? sitter.seat },
      faceOf(sitter.seat, sitter.agreed ? "calm" : "thinking"),
      h(
        "span.grow",
        null,
        h("strong", null, who(sitter.seat), isYou(sitter.seat) && [" ", t("(you)")]),
        h("small", { class: sitter.agreed && !sitter.bot ? "good" : "faint" }, standing(sitter)),
      ),
      hosting && !isYou(sitter.seat) && removals(sitter),
    );
  return h("ul.list.company", null, game.seats.map(line));
}

/** @param {SeatView} sitter */
function standing({ seat, bot, agreed }) {
  if (bot) return BOTS.find(([level]) => level === bot)?.[1];
  if (seat === game.host) return t("host");
  return agreed ? ["✓ ", t("agreed")] : t("reading…");
}

/** @param {SeatView} sitter */
function removals({ seat, bot, player_id, label: name }) {
  const route = bot ? `/bots/${seat}` : `/players/${player_id}`;
  const ban = async () => {
    const question = fill(t("Ban this player: {name}?"), { name: who(seat) });
    if (await ask(question, t("They cannot come back, not even for a rematch."), t("Yes, ban them")))
      arrange("seats", "DELETE", `${route}?ban=true`);
  };
  const remove = () => arrange("seats", "DELETE", route);
  return [
    h("button.quiet", { onclick: remove, "aria-label": t("Remove {name}", { name }) }, t("Remove")),
    !bot && h("button.quiet", { onclick: ban, "aria-label": t("Ban {name}", { name }) }, t("Ban")),
  ];
}
