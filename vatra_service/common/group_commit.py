"""Requests that are waiting at the same moment share one commit, which costs little more than any one would."""

from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponse

from vatra_service.common.errors import answer_with_problem
from vatra_service.common.handoff import replace_answer

SETTLED_BY_LANE = "vatra.settled_by_lane"


class Provisional(HttpResponse):
    """An answer that stands only if `commit` stores its draft. If not, `otherwise` gives the answer."""

    def __init__(
        self,
        content: bytes,
        draft: object,
        commit: Callable[[Sequence[Any]], Sequence[bool]],
        otherwise: Callable[[], HttpResponse],
    ) -> None:
        super().__init__(content, "application/json")
        self.draft, self.commit, self.otherwise = draft, commit, otherwise
        self.when_settled: Callable[[], object] = lambda: None


def settle(answers: Sequence[object]) -> None:
    """Makes the provisional ones among these answers final. They all have the same `commit`."""
    waiting = [answer for answer in answers if isinstance(answer, Provisional)]
    if not waiting:
        return
    try:
        stored = waiting[0].commit([answer.draft for answer in waiting])
        overtaken = [answer for answer, done in zip(waiting, stored, strict=True) if not done]
    except Exception as error:
        overtaken, failure = [], answer_with_problem(error)
        for answer in waiting:
            replace_answer(answer, failure)
    for answer in overtaken:
        try:
            replace_answer(answer, answer.otherwise())
        except Exception as error:
            replace_answer(answer, answer_with_problem(error))
    for answer in waiting:
        answer.when_settled()
