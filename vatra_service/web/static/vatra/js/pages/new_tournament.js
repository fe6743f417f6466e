import { param } from "../lib/address.js";
import { command, get } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { attempt, deadEnd, show, signInLink, start } from "../lib/page.js";
import { loadOffer } from "../lib/plans.js";
import { session } from "../lib/session.js";
import { fill, t } from "../lib/words.js";
import { setupForm } from "../tournament/setup.js";

/** @import {CircleView} from "vatra-api" */

const TITLE = t("Run a tournament");

start(async () => {
  if (session()?.player.guest ?? true)
    return deadEnd(
      TITLE,
      t("Only someone with an account can run a tournament. Staff sign in here too, as in the admin."),
      session() && signInLink(t("Create account")),
      signInLink(),
    );
  const id = encodeURIComponent(param("circle"));
  const [circle] = await Promise.all([
    id ? /** @type {Promise<CircleView>} */ (get(`/circles/${id}`)) : null,
    loadOffer(),
  ]);
  if (circle && !circle.leading) return deadEnd(TITLE, t("Only a leader of the group can run its tournament."));
  const about = t(
    "Each round, the players are seated at new tables. This device shows the room who sits where, and the standings.",
  );
  const save = (/** @type {object} */ setup) => attempt("setup", () => make({ ...setup, circle: circle?.id }));
  const form = () => [
    circle &&
      h(
        "p.notice",
        null,
        fill(t("For {name}. Its members find it on their home page, and nobody else can join."), {
          name: theirs(circle.name),
        }),
      ),
    setupForm({ terms: circle?.terms, options: circle?.options }, t("Open the big screen"), save),
  ];
  show(TITLE, () => [h("section.panel.narrow.stack", null, h("h1", null, TITLE), h("p.faint", null, about), form())]);
});

/** @param {object} setup */
async function make(setup) {
  go(`/tournaments/${(await command("/tournaments", setup)).id}/screen`);
}
