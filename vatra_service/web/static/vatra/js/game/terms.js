// A lobby's penalties, for the host to choose and the others to agree to.

import { aboutTheDrawnHand, howPenaltiesAreDrawn, penaltyList } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { attempt, refusal } from "../lib/page.js";
import { loadOffer, offer, penaltyFields, planName } from "../lib/plans.js";
import { t } from "../lib/words.js";
import { whatChanged } from "./changes.js";
import { arrange, move } from "./moves.js";
import { can, isHosting } from "./selectors.js";
import { store, watchGame } from "./store.js";

/** @import {GameView, Plan} from "vatra-api" */
/** @import {State} from "./state.js" */

/** @param {State} state */
export function termsPanel(state) {
  const { game } = state;
  const hosting = isHosting(game);
  const startsByItself = game.quick || game.options.auto_start;
  const agreed = startsByItself ? t("You have agreed.") : t("You have agreed. The host starts the game.");
  return h(
    "section.panel.stack",
    { key: "terms", id: "terms" },
    h("h2", null, t("The punishment")),
    whatChanged(game),
    h("p.faint", null, howPenaltiesAreDrawn()),
    penaltyList(game.terms.penalties),
    game.terms.on_screen && h("p.faint", null, aboutTheDrawnHand()),
    hosting && [agreeButton(game), refusal("agree")],
    game.you && !hosting && !can(game, "agree") && h("p.good", null, "✓ ", agreed),
    hosting && chooser(state),
    refusal("terms"),
  );
}

/**
 * It has a new key for each revision, so that a tap meant for the last one does not agree to this one.
 * @param {GameView} game
 */
export function agreeButton(game) {
  const { revision } = game.terms;
  const onclick = () => move("agree", { move: "agree", body: { revision } });
  return can(game, "agree") && h("button.primary.large", { key: revision, onclick }, t("I agree to these penalties"));
}

export function loadTheOfferForAHost() {
  watchGame(
    ({ game }) => game.phase === "lobby" && !game.tournament && isHosting(game),
    (hosting) => hosting && attempt("plans", loadOffer),
  );
}

/** @param {State} state */
function chooser({ game: { terms }, writingPenalties }) {
  const { known, plans, custom } = offer.state;
  const choice = (/** @type {Plan} */ plan) => {
    const onclick = () => arrange("terms", "PATCH", "", { plan: plan.slug });
    return h("button.quiet", { "aria-pressed": plan.slug === terms.plan, onclick }, planName(plan));
  };
  const toggle = () => store.update({ writingPenalties: !writingPenalties });
  const own = h(
    "button.quiet",
    { key: "own", "aria-expanded": writingPenalties, onclick: toggle },
    t("Write your own"),
  );
  const allowed = terms.plan ? plans.some(({ slug }) => slug === terms.plan) : custom;
  return [
    known && !allowed && h("p.notice", null, t("This server no longer allows those penalties. Choose others.")),
    h("div.row", { role: "group", "aria-label": t("Choose the penalties") }, plans.map(choice), custom && own),
    writingPenalties && ownPenalties(terms),
    refusal("plans"),
  ];
}

/** @param {GameView["terms"]} terms */
function ownPenalties({ penalties, revision }) {
  const save = submitting(async (written) => {
    await arrange("terms", "PATCH", "", { penalties: written });
    store.update({ writingPenalties: store.state.game?.terms.revision === revision });
  });
  return h("form.stack", { onsubmit: save }, penaltyFields(penalties), h("button", null, t("Use these penalties")));
}
