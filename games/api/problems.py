"""The rules' refusals and the engine's errors, as HTTP problems."""

from django.utils.translation import gettext_lazy as _

from games.engine import GameBusy, NoSuchGame
from games.models.formats import UnknownFormat
from games.rules.refusals import Refusal, Why
from games.selectors.access import no_such_game
from games.wording import sentence
from vatra_service.api import errors, problems
from vatra_service.api.problems import ProblemType

_TOO_NEW = _("This game was stored in format %(format)s, by a later version of Vatra. Upgrade.")
_BUSY = _("This game is busy. Try again, with the same Idempotency-Key.")
_STATUS = {Why.NOT_SEATED: 403, Why.NOT_HOST: 403, Why.NOT_ALLOWED: 403, Why.NOT_FOUND: 404}


def type_of(why: Why) -> ProblemType:
    return ProblemType(_STATUS.get(why, 409), why.value, why.replace("_", " ").capitalize())


def as_problem(error: Exception) -> problems.Problem:
    match error:
        case Refusal(why=Why.TABLE_TOO_SMALL):
            return problems.invalid("options.max_players", sentence(error), error.params)
        case Refusal():
            return type_of(error.why)(sentence(error), error.params)
        case NoSuchGame():
            return no_such_game()
        case GameBusy():
            return problems.UNAVAILABLE(_BUSY)
        case UnknownFormat():
            return problems.UNAVAILABLE(_TOO_NEW, {"format": error.format})
        case _:
            return errors.as_problem(error)
