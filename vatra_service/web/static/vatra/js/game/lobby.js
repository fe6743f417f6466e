import { get } from "../lib/api.js";
import { penaltyList } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { attempt, refusal, theirs } from "../lib/page.js";
import { optionsPanel, termsChooser } from "./setup.js";
import { arrange, can, game, isYou, leave, move, path, withCode } from "./state.js";

/** @import {Seat} from "../lib/types.js" */

const invitation = { qr: "", asked: false, copied: false };
let agreedBefore = false;

export function lobby() {
  const hosting = game.host !== null && isYou(game.host);
  const inviting = invitePanel();
  const terms = termsPanel(hosting);
  // Each sees first what they came to do: the host invites, and a friend agrees.
  return [
    h("h1", { tabindex: -1 }, hosting ? "Your table" : "Waiting for the game to start"),
    h(
      "div.columns",
      null,
      h("div.stack", null, hosting ? inviting : terms, seatsPanel(hosting)),
      h("div.stack", null, hosting ? terms : inviting, optionsPanel(hosting)),
    ),
  ];
}

function invitePanel() {
  if (!game.join_url || !game.code) return null;
  if (!invitation.asked) {
    invitation.asked = true;
    queueMicrotask(() => attempt("invite", loadQr));
  }
  return h(
    "section.panel.stack",
    { key: "invite" },
    h("h2", null, "Invite your friends"),
    h(
      "div.row",
      null,
      invitation.qr ? h("img.qr", { src: invitation.qr, alt: "QR code of the link to this table" }) : h("div.qr"),
      h(
        "div.grow.stack",
        null,
        h("p", null, h("span.faint", null, "Scan, or type the code"), h("br"), h("span.code", null, game.code)),
        h("button", { onclick: () => attempt("invite", copyLink) }, invitation.copied ? "Copied" : "Copy link"),
      ),
    ),
    h("input", { id: "link", readonly: true, value: game.join_url, "aria-label": "Link to this table" }),
    refusal("invite"),
  );
}

async function loadQr() {
  invitation.qr = `data:image/svg+xml,${encodeURIComponent(await get(`${path}/qr${withCode}`))}`;
}

async function copyLink() {
  const link = /** @type {HTMLInputElement} */ (document.getElementById("link"));
  link.select();
  invitation.copied = document.execCommand("copy"); // unlike navigator.clipboard, this also exists on plain HTTP
}

/** @param {boolean} hosting */
function termsPanel(hosting) {
  const revision = game.terms.revision;
  agreedBefore ||= Boolean(game.you) && !can("agree");
  return h(
    "section.panel.stack",
    { key: "terms" },
    h("h2", null, "The punishment"),
    h(
      "p.faint",
      null,
      "The loser names a card. Every card turned before it is one penalty of its suit: 0 to 51 in all.",
    ),
    penaltyList(game.terms.penalties),
    can("agree") && agreedBefore && h("p.notice", null, "The host changed the terms. Read them and agree again."),
    can("agree") &&
      h("button.primary.large", { onclick: () => move("terms", "agree", { revision }) }, "I agree to these penalties"),
    game.you && !can("agree") && h("p.good", null, "✓ You have agreed."),
    hosting && termsChooser(),
    refusal("terms"),
  );
}

/** @param {boolean} hosting */
function seatsPanel(hosting) {
  const addBot = (/** @type {string} */ level) =>
    h(
      "button.quiet",
      { onclick: () => move("seats", "bots", { level }), "aria-label": `Add ${level} bot` },
      `+ ${level} bot`,
    );
  return h(
    "section.panel.stack",
    { key: "seats" },
    h("h2", null, `Seats: ${game.seats.length} of ${game.options.max_players}`),
    hosting &&
      game.seats.length < game.options.max_players &&
      h("div.row", null, ["easy", "normal", "hard"].map(addBot)),
    hosting &&
      h(
        "button.large",
        { key: "start", class: can("start") && "primary", onclick: () => move("seats", "start") },
        "Start the game",
      ),
    !game.you && h("a.button.primary", { href: `/join/${game.code ?? game.id}` }, "Take a seat"),
    refusal("seats"),
    h(
      "ul.list.lobby-seats",
      null,
      game.seats.map((seat) => seatLine(seat, hosting)),
    ),
    can("leave") && h("button.quiet", { onclick: () => leave("seats") }, "Leave the table"),
  );
}

/**
 * @param {Seat} seat
 * @param {boolean} hosting
 */
function seatLine(seat, hosting) {
  const remove = (/** @type {string} */ verb, /** @type {string} */ route) =>
    h(
      "button.quiet",
      { onclick: () => arrange("seats", "DELETE", route), "aria-label": `${verb} ${seat.display_name}` },
      verb,
    );
  const person = `/players/${seat.player_id}`;
  return h(
    "li",
    { key: seat.seat },
    h("span.grow", null, theirs(seat.display_name), isYou(seat.seat) && " (you)"),
    seat.seat === game.host && h("span.tag", null, "host"),
    h("span.tag", { class: !seat.bot && seat.agreed && "good" }, seat.bot ?? (seat.agreed ? "✓ agreed" : "reading…")),
    hosting && seat.bot && remove("Remove", `/bots/${seat.seat}`),
    hosting && !seat.bot && !isYou(seat.seat) && [remove("Remove", person), remove("Ban", `${person}?ban=true`)],
  );
}
