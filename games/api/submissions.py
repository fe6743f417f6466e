"""A request's command on its way through the engine. Only if it fails is the game read, to choose the refusal."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from games import engine
from games.api import idempotency
from games.api.context import RequestContext
from games.api.idempotency import Outcome
from games.rules.commands import Move
from games.rules.refusals import Refusal, Why
from games.selectors.snapshots import GameSnapshot
from players.problems import members_only
from vatra_service.api.problems import InvalidFields, Problem
from vatra_service.common.rates import RateExceeded


class Submission(NamedTuple):
    context: RequestContext
    key: engine.Key | None
    build: Callable[[RequestContext], engine.Command]  # may refuse the request by raising
    move: type[Move] | None = None  # if `build` reads a body without having checked the caller's role
    refuses_shut_out_guests: bool = False

    def submit(self) -> Future[GameSnapshot]:
        try:
            return engine.submit(self.build(self.context))
        except Exception as refusal:
            failed: Future[GameSnapshot] = Future()
            failed.set_exception(refusal)
            return failed

    def recover(self, failure: Exception, context: RequestContext) -> Outcome:
        """Replays a repeated request, or raises the refusal that comes first. It reads the database.

        `context` is the caller's as it is now, with the token checked again.
        """
        checked = self._replace(context=context._replace(game_id=self.context.game_id))
        if self.refuses_shut_out_guests and context.bearer and context.bearer.shut_out:
            raise members_only()
        if isinstance(failure, engine.TokenOutdated):  # but this token has turned out to be good
            try:
                return Outcome(checked._run())
            except Exception as refusal:
                failure = refusal
        return idempotency.recover(self.key, checked._first_refusal(failure), checked._run)

    def _run(self) -> GameSnapshot:
        return engine.run(self.build(self.context))

    def _first_refusal(self, failure: Exception) -> Exception:
        """Someone who may not see the game is told only that there is none, whatever else was wrong."""
        try:
            if self.move and isinstance(failure, InvalidFields):
                self.context.table_for(self.move)
            elif self.context.game_id and _could_reveal_a_private_game(failure):
                self.context.table()
        except (Refusal, Problem, RateExceeded) as earlier:
            return earlier
        return failure


def _could_reveal_a_private_game(failure: Exception) -> bool:
    if isinstance(failure, Refusal):
        return failure.why is Why.NOT_SEATED
    return isinstance(failure, engine.NoSuchGame | engine.GameBusy)
