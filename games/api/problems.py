"""The rules' refusals as HTTP problems."""

from games.rules.refusals import Refusal, Why
from games.wording import sentence
from vatra_service.api import problems
from vatra_service.api.problems import Problem, ProblemType

_STATUS = {Why.NOT_SEATED: 403, Why.NOT_HOST: 403, Why.NOT_ALLOWED: 403, Why.NOT_FOUND: 404}


def type_of(why: Why) -> ProblemType:
    return ProblemType(_STATUS.get(why, 409), why.value, why.replace("_", " ").capitalize())


def as_problem(refusal: Refusal) -> Problem:
    if refusal.why is Why.TABLE_TOO_SMALL:
        return problems.invalid("options.max_players", sentence(refusal), refusal.params)
    return type_of(refusal.why)(sentence(refusal), refusal.params)
