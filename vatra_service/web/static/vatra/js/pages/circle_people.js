// Who is in a circle, and for a leader its settings.

import { bannedPanel, loadOthers, membersPanel, othersPanel } from "../circle/members.js";
import { leadersPanels, leavingPanel, stakesPanel } from "../circle/settings.js";
import { group, loadCircle, notAMember, refreshOnReturn, subpageHeader } from "../circle/state.js";
import { h } from "../lib/dom.js";
import { show, start } from "../lib/page.js";
import { loadOffer } from "../lib/plans.js";
import { t } from "../lib/words.js";

/** @import {CircleView} from "vatra-api" */

start(async () => {
  if (!(await loadCircle())) return notAMember();
  const loadMore = () => group.state.circle.leading && Promise.all([loadOffer(), loadOthers()]);
  await loadMore();
  show(group.state.circle.name, () => picture(group.state.circle));
  refreshOnReturn(loadMore);
});

/** @param {CircleView} circle */
function picture(circle) {
  return [
    subpageHeader(circle.leading ? t("Manage") : t("People")),
    h(
      "div.columns",
      null,
      h("div.stack", null, membersPanel(circle), circle.leading && othersPanel(), bannedPanel(circle)),
      h("div.stack", null, circle.leading ? leadersPanels(circle) : stakesPanel(circle), leavingPanel(circle)),
    ),
  ];
}
