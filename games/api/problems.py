"""The rules' refusals as HTTP problems."""

from django.utils.translation import gettext_lazy as _

from games.models.formats import UnknownFormat
from games.rules.refusals import Refusal, Why
from games.wording import sentence
from vatra_service.api import problems
from vatra_service.api.problems import ProblemType

_TOO_NEW = _("This game was stored in format %(format)s, by a later version of Vatra. Upgrade.")
_STATUS = {Why.NOT_SEATED: 403, Why.NOT_HOST: 403, Why.NOT_ALLOWED: 403, Why.NOT_FOUND: 404}


def type_of(why: Why) -> ProblemType:
    return ProblemType(_STATUS.get(why, 409), why.value, why.replace("_", " ").capitalize())


def as_problem(error: Exception) -> Exception:
    """An error that is not the game's own is left as it is."""
    if isinstance(error, UnknownFormat):
        return problems.UNAVAILABLE(_TOO_NEW, {"format": error.format})
    if not isinstance(error, Refusal):
        return error
    if error.why is Why.TABLE_TOO_SMALL:
        return problems.invalid("options.max_players", sentence(error), error.params)
    return type_of(error.why)(sentence(error), error.params)
