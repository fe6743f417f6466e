import { howPenaltiesAreDrawn, penaltyList } from "../lib/cards.js";
import { h, labelText, theirs } from "../lib/dom.js";
import { heading, refusal } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { waitingToAgree } from "../lib/refusals.js";
import { organisedBy, quickTableName } from "../lib/tables.js";
import { fill, t } from "../lib/words.js";
import { whatChanged } from "./changes.js";
import { invitePanel } from "./invitation.js";
import { arrange, leave, move } from "./moves.js";
import { optionsPanel } from "./options.js";
import { renewOffer, termsChooser } from "./plans.js";
import { countdown, quickBar } from "./quick.js";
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
  if (game.quick) return quickLobby();
  const hosting = isYou(game.host) || game.organising;
  const [inviting, terms] = [invitePanel(), termsPanel(hosting)];
  const title = hosting ? t("Your table") : t("Waiting for the game to start");
  // Each sees first what they came to do: the host invites, and a friend agrees.
  return [
    h(
      "header",
      null,
      heading(game.name ? theirs(game.name) : title),
      game.organiser && h("p.faint", null, organisedBy(game)),
    ),
    h(
      "div.columns",
      null,
      h("div.stack", null, hosting ? inviting : terms, seatsPanel(hosting)),
      h("div.stack", null, hosting ? terms : inviting, optionsPanel(hosting)),
    ),
    hosting ? startBar() : !game.organiser && takeOverBar(),
  ];
}

function quickLobby() {
  const goal = t("Collect four of a kind and call Fire. The last to slam the table takes the punishment.");
  return [
    h("header", null, heading(quickTableName()), h("p.faint", null, goal)),
    h(
      "div.columns",
      null,
      termsPanel(false),
      h("div.stack", null, seatsPanel(false), game.options.traveling_card && optionsPanel(false)),
    ),
    quickBar(),
  ];
}

/** What stands between this lobby and its first hand. */
export function readiness() {
  return game.quick ? countdown() : (obstacle() ?? t("Everyone is ready."));
}

function obstacle() {
  const reading = game.seats.filter(({ agreed }) => !agreed);
  if (!game.seats.length) return t("Nobody has joined yet.");
  if (game.seats.length < FEWEST_PLAYERS) return t("It takes three to play. Invite someone, or add a bot.");
  if (game.seats.every(({ bot }) => bot)) return t("Bots do not play by themselves. Invite someone.");
  return reading.length ? waitingToAgree(reading.map(({ seat }) => who(seat))) : null;
}

function startBar() {
  const status = h("p.grow.readiness", { role: "status" }, readiness());
  return h("div.action-bar", null, status, refusal("start"), startButton());
}

export function startButton() {
  const ready = game.you ? can("start") : !obstacle(); // the server lists actions only for a seat
  const onclick = () => ready && move("start", "start").then(renewOffer);
  return h("button.large", { "aria-disabled": !ready, class: ready && "primary", onclick }, t("Start the game"));
}

/** @param {boolean} hosting */
export function termsPanel(hosting) {
  const { revision, penalties } = game.terms;
  const agree = () => move("terms", "agree", { revision });
  const agreed = game.quick ? t("You have agreed.") : t("You have agreed. The host starts the game.");
  return h(
    "section.panel.stack",
    { key: "terms" },
    h("h2", null, t("The punishment")),
    whatChanged(),
    h("p.faint", null, howPenaltiesAreDrawn()),
    penaltyList(penalties),
    // A new key for each revision, so that a tap meant for the last one does not agree to it.
    can("agree") &&
      !game.quick &&
      h("button.primary.large", { key: revision, onclick: agree }, t("I agree to these penalties")),
    game.you && !hosting && !can("agree") && h("p.good", null, "✓ ", agreed),
    hosting && termsChooser(),
    refusal("terms"),
  );
}

/** @param {boolean} hosting */
export function seatsPanel(hosting) {
  const [taken, most] = [game.seats.length, game.options.max_players];
  const addBot = (/** @type {typeof BOTS[number]} */ [level, name, label]) =>
    h("button.quiet", { onclick: () => arrange("seats", "POST", "/bots", { level }), "aria-label": label }, "+ ", name);
  const mayJoin = !game.you && !game.banned && !game.organising && taken < most;
  return h(
    "section.panel.stack",
    { key: "seats" },
    h("h2", null, t("Seats: {taken} of {most}", { taken, most })),
    hosting && taken < most && h("div.row", null, BOTS.map(addBot)),
    mayJoin && h("a.button.primary", { href: `/join/${game.code ?? game.id}` }, t("Take a seat")),
    game.banned && h("p.notice", null, t("The host has banned you from this table.")),
    refusal("seats"),
    taken ? company(hosting) : h("p.faint", null, t("Nobody has joined yet.")),
    game.quick && h("p.faint", null, t("If fewer than three people agree, bots join in.")),
    can("leave") && h("button.quiet", { onclick: () => leave("seats") }, t("Leave the table")),
    hosting && h("button.quiet", { key: "call-off", onclick: callOff }, t("Call the table off")),
  );
}

async function callOff() {
  const consequence = t("The table closes for everyone, and no game is played.");
  if (await ask(t("Call the table off?"), consequence, t("Yes, call it off"))) arrange("seats", "DELETE", "");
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
        h(
          "small",
          { class: sitter.agreed && !sitter.bot ? "good" : "faint" },
          sitter.automated && h("span.kind", null, t("program"), " · "),
          standing(sitter),
        ),
      ),
      hosting && !isOwn(sitter) && removals(sitter),
    );
  return h("ul.list.company", null, game.seats.map(line));
}

/**
 * On the big screen no seat is "you", but an organiser may have one.
 * @param {SeatView} sitter
 */
function isOwn({ seat, player_id }) {
  return isYou(seat) || (game.organising && player_id === game.organiser?.player_id);
}

/** @param {SeatView} sitter */
function standing({ seat, bot, agreed }) {
  if (bot) return BOTS.find(([level]) => level === bot)?.[1];
  if (seat === game.host) return t("host");
  if (game.tournament) return agreed ? ["✓ ", t("here")] : t("on the way…");
  return agreed ? ["✓ ", t("agreed")] : t("reading…");
}

/** @param {SeatView} sitter */
function removals(sitter) {
  const { seat, bot, player_id } = sitter;
  const name = labelText(sitter);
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
