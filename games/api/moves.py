"""The table of moves. The REST routes, the socket's `move` and the reference are all made from it."""

from typing import Any, NamedTuple

from games.api import inputs
from games.api.context import RequestContext
from games.api.reference import ANY_MOVE, HOSTING, IN_TURN
from games.api.submissions import Submission
from games.engine import Command, Key
from games.rules import commands as c
from games.rules.refusals import Refusal, Why
from games.services.terms import PLAN_NOT_ALLOWED
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import Body
from vatra_service.api.problems import Problem, ProblemType
from vatra_service.api.validating import validated


class Reference(NamedTuple):
    """What the OpenAPI document says of a move."""

    operation_id: str
    summary: str
    refusals: tuple[Why | ProblemType, ...]
    description: str | None = None
    tag: str = "Play"


class MoveRoute(NamedTuple):
    path: str  # under /games/{id}/
    move: type[c.Move]  # whose fields are the body's
    reference: Reference
    body: type[Body] = Body
    work: Work = Work.MOVE
    status: int = 200
    in_the_lobby: bool = False  # where only members may come in, a guest can still finish a game, but not begin one

    def submission(self, context: RequestContext, body: Any, key: Key | None) -> Submission:
        def build(context: RequestContext) -> Command:
            return context.command(self.move(**validated(self.body, body)), key)

        return Submission(context, key, build, self.move, self.in_the_lobby)


def is_the_racers_fault(error: Exception) -> bool:
    """Of Fires and slams, only these count against a rate, so that a first slam is never throttled."""
    return isinstance(error, Refusal) or (isinstance(error, Problem) and error.kind.status in (400, 404))


# Routes are tried in this order, so the busiest come first.
MOVES = {
    "pass": MoveRoute(
        "pass",
        c.PassCard,
        Reference(
            "pass_card",
            "Pass a card to the left",
            (*IN_TURN, Why.OFFER_PENDING, Why.CARD_NOT_HELD, Why.CARD_WAS_REFUSED),
            "For the seat `hand.turn`, with one of `you.passable`. "
            "With the traveling card a pass is first an offer, unless it follows a refusal.",
        ),
        inputs.CardToPass,
    ),
    "accept": MoveRoute("accept", c.Accept, Reference("accept", "Accept the offered card", (*IN_TURN, Why.NO_OFFER))),
    "refuse": MoveRoute(
        "refuse",
        c.Refuse,
        Reference(
            "refuse",
            "Refuse the offered card",
            (*IN_TURN, Why.NO_OFFER),
            "The giver must then pass a different card, which cannot be refused.",
        ),
    ),
    "fire": MoveRoute(
        "fire",
        c.CallFire,
        Reference(
            "call_fire",
            "Call Fire",
            (*ANY_MOVE, Why.ALREADY_SLAMMED, Why.HOLDS_TRAVELING_CARD, Why.NO_FOUR_OF_A_KIND),
            "In turn or not. If someone else has just called, yours counts as a slam.",
        ),
        work=Work.RACE,
    ),
    "slam": MoveRoute(
        "slam",
        c.SlamTable,
        Reference(
            "slam",
            "Slam the table",
            (*ANY_MOVE, Why.ALREADY_SLAMMED, Why.WRONG_FIRE_ID),
            "The server measures `elapsed_ms` from accepting the Fire to the arrival of your slam. Your `reaction_ms` "
            "counts instead, but never as more than that, nor as less than that minus `lag_allowance_ms` and the "
            "server's own delay. Send it: without it, an outage can leave the race in doubt and the hand void.\n\n"
            "Repeat a slam until it is answered, with the same key and `reaction_ms`, also past the `deadline`. After "
            "an outage the race is open again, and a repeat within 2 s loses nothing.\n\n"
            "The answer to the last slam usually has the result. If it has not, the result follows as an update.",
        ),
        inputs.Slam,
        Work.RACE,
    ),
    "resume": MoveRoute("resume", c.Resume, Reference("resume", "Take your seat back from autopilot", ANY_MOVE)),
    "name": MoveRoute(
        "punishment/name",
        c.NameCard,
        Reference("name_card", "Name the card that ends your punishment", IN_TURN, "For the loser."),
        inputs.CardToName,
    ),
    "reveal": MoveRoute(
        "punishment/reveal",
        c.Reveal,
        Reference("reveal", "Turn the punishment deck", IN_TURN, "For the winner."),
        inputs.Reveal,
    ),
    "settle": MoveRoute(
        "punishment/settle",
        c.Settle,
        Reference(
            "settle",
            "Settle the punishment",
            (*ANY_MOVE, Why.NOT_ALLOWED, Why.ALREADY_SETTLED),
            "For the winner, or for the loser when a bot won, while the punishment is `owed`.",
        ),
        inputs.Settlement,
    ),
    "agree": MoveRoute(
        "agree",
        c.Agree,
        Reference(
            "agree", "Agree to the terms", (*ANY_MOVE, Why.TERMS_CHANGED), "Agreeing again changes nothing.", "Tables"
        ),
        inputs.Consent,
        in_the_lobby=True,
    ),
    "start": MoveRoute(
        "start",
        c.Start,
        Reference(
            "start",
            "Start the game",
            (*HOSTING, Why.TOO_FEW_PLAYERS, Why.TERMS_NOT_AGREED, PLAN_NOT_ALLOWED),
            "For the host or the organiser. Needs three seats, all agreed, and penalties that the server still allows. "
            "A seated guest stops it with `members_only`, if the server has since shut guests out.\n\n"
            "Seats are renumbered from 0 without gaps. At a tournament's table, whoever has not agreed is left out.",
            "Tables",
        ),
        in_the_lobby=True,
    ),
    "leave": MoveRoute(
        "leave",
        c.Leave,
        Reference(
            "leave",
            "Leave",
            ANY_MOVE,
            "In a lobby this frees your seat. After the start it is final, and your seat plays on without slamming.",
            "Tables",
        ),
        status=204,
    ),
}
