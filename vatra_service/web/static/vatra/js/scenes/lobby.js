// The game page's second part: the lobby.

import { keepTheTallyLoaded } from "../ending/tally.js";
import { keepTrackOfTheTerms } from "../game/changes.js";
import { keepTheCircleLoaded } from "../game/circle.js";
import { floatingEmotes } from "../game/emotes.js";
import { keepTheQrCodeLoaded } from "../game/invitation.js";
import { lobby } from "../game/lobby.js";
import { noticeAFreedSeat } from "../game/quick.js";
import { loadTheOfferForAHost } from "../game/terms.js";
import { keepInStepWithTheTournament, tournamentLobby } from "../game/tournament.js";

/** @import {State} from "../game/state.js" */

export const views = {
  /** @param {State} state */
  lobby: (state) => [state.game.tournament ? tournamentLobby(state) : lobby(state), floatingEmotes(state)],
};

export function startEffects() {
  noticeAFreedSeat();
  keepInStepWithTheTournament();
  keepTheQrCodeLoaded();
  loadTheOfferForAHost();
  keepTrackOfTheTerms();
  keepTheTallyLoaded();
  keepTheCircleLoaded();
}
