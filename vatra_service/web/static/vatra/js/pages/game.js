// Only the connection is imported at once. On a slow link the socket then opens while the scenes arrive, and none
// waits for those after it.

import { sceneOf } from "../ending/pace.js";
import { followTheGame } from "../game/following.js";
import { addressed, watchGame } from "../game/store.js";
import { h } from "../lib/dom.js";
import { focusHeading, heading, homeLink, show } from "../lib/page.js";
import { slice } from "../lib/store.js";
import { t } from "../lib/words.js";
import { placeOf } from "../tournament/ushering.js";

/** @import {Scene} from "../ending/pace.js" */
/** @import {State} from "../game/state.js" */
/** @import {Children} from "../lib/dom.js" */

const PARTS = [
  () => import("../scenes/table.js"),
  () => import("../scenes/lobby.js"),
  () => import("../scenes/ending.js"),
];

const scenes = slice("scenes", {
  views: /** @type {Partial<Record<Scene, (state: State) => Children>>} */ ({}),
  failed: false,
});

show("", () => [tableNumber()]);
followTheGame((state) => viewOf(state)?.(state) ?? [scenes.state.failed ? notLoaded() : tableNumber()]);
watchGame(
  (state) => Boolean(viewOf(state)),
  (loaded) => loaded && focusHeading(),
);
loadScenes();

async function loadScenes() {
  for (const load of PARTS) {
    const part = await load().catch(console.warn);
    if (!part) return scenes.update({ failed: true });
    scenes.update({ views: { ...scenes.state.views, ...part.views } });
    part.startEffects();
  }
}

/** @param {State} state */
function viewOf(state) {
  return scenes.state.views[sceneOf(state)];
}

/** A hall's phones all ask for their games at once, and a player can walk to the table meanwhile. */
function tableNumber() {
  const place = placeOf(addressed().id);
  return place && h("section.panel.narrow.stack", null, heading(t("Table {number}", { number: place.number })));
}

/** A browser asks for a failed module again only after a reload. */
function notLoaded() {
  return h(
    "section.panel.narrow.stack",
    null,
    heading(t("That did not work")),
    h("p", null, t("The server could not be reached. Check your connection.")),
    h("button.primary", { onclick: () => location.reload() }, t("Try again")),
    homeLink(),
  );
}
