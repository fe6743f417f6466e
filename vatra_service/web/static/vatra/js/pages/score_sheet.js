// A circle's score sheet, for games with real cards.

import { asTapped, cardGameList, refusedPanel } from "../circle/card_games.js";
import { isReady, lineupChooser, lineupOf } from "../circle/lineup.js";
import { keepSending, outbox } from "../circle/outbox.js";
import { lastGameBar, pad } from "../circle/pad.js";
import { loadStandings, tonightPanel } from "../circle/standings.js";
import { address, group, loadCircle, notAMember, refreshOnReturn, subpageHeader } from "../circle/state.js";
import { ignoreRefusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { deadEnd, focusHeading, show, start } from "../lib/page.js";
import { everything } from "../lib/paging.js";
import { slice } from "../lib/store.js";
import { t } from "../lib/words.js";

/** @import {CardScore} from "vatra-api" */

const TITLE = t("Score sheet");

/** `saved` is tonight's games as the server has them, the newest first. */
const sheet = slice("sheet", { saved: /** @type {CardScore[]} */ ([]), choosing: false });

start(async () => {
  if (!(await loadCircle())) return notAMember();
  if (!group.state.circle.leading) {
    const back = h("a.button.primary", { href: address() }, t("Go to the group"));
    return deadEnd(TITLE, t("Only a leader of the group keeps the score sheet. A leader can make you one."), back);
  }
  await loadTonight();
  sheet.update({ choosing: !isReady(group.state.circle) });
  show(TITLE, picture);
  keepSending(hear);
  refreshOnReturn(loadTonight);
});

function picture() {
  const { circle } = group.state;
  if (sheet.state.choosing || !isReady(circle))
    return [subpageHeader(TITLE), lineupChooser(circle, () => choose(false))];
  const games = asTapped(sheet.state.saved, outbox());
  return [
    subpageHeader(TITLE),
    pad(lineupOf(circle)),
    h("button", { onclick: () => choose(true) }, t("Change who is playing")),
    refusedPanel(),
    h(
      "div.columns",
      null,
      tonightPanel(),
      games.length > 0 &&
        h("section.panel.stack", null, h("h2", null, t("Games with real cards")), cardGameList(games)),
    ),
    lastGameBar(games),
  ];
}

/** @param {boolean} choosing */
function choose(choosing) {
  sheet.update({ choosing });
  focusHeading();
}

/**
 * @param {string} id
 * @param {CardScore | null} score
 */
function hear(id, score) {
  const others = sheet.state.saved.filter((each) => each.id !== id);
  sheet.update({ saved: score ? [score, ...others] : others });
  if (outbox().every(({ problem }) => problem)) loadTonight().catch(ignoreRefusal);
}

async function loadTonight() {
  const before = sheet.state.saved;
  const [saved] = await Promise.all([
    everything(address("/scores?period=tonight&limit=100")),
    loadStandings("tonight"),
  ]);
  if (sheet.state.saved === before) sheet.update({ saved }); // or a game's answer has overtaken it
}
