"""Requests that are waiting at the same moment share one commit, which costs little more than any one would."""

from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponse

from vatra_service.api.errors import answer_with_problem
from vatra_service.api.handoff import replace_answer

SETTLED_BY_LANE = "vatra.settled_by_lane"


class Provisional(HttpResponse):
    """An answer that stands only if `commit` stores its draft. If not, `otherwise` gives the answer."""

    def __init__(
        self,
        draft: object,
        commit: Callable[[Sequence[Any]], Sequence[bool]],
        body: Callable[[], bytes],
        otherwise: Callable[[], HttpResponse],
    ) -> None:
        super().__init__(content_type="application/json")
        self.draft, self.commit, self._body, self.otherwise = draft, commit, body, otherwise
        self.stored = False
        self.when_settled: Callable[[HttpResponse], object] = lambda _: None

    def write_body(self) -> None:
        """Left until the answer is sent, as those who wait to hear of the commit are in more of a hurry."""
        if self.stored:
            self.content = self._body()


def settle(answers: Sequence[object]) -> None:
    """Makes the provisional ones among these answers final. They all have the same `commit`."""
    waiting = [answer for answer in answers if isinstance(answer, Provisional)]
    if not waiting:
        return
    try:
        verdicts = waiting[0].commit([answer.draft for answer in waiting])
    except Exception as error:
        failure = answer_with_problem(error)
        for answer in waiting:
            replace_answer(answer, failure)
    else:
        for answer, stored in zip(waiting, verdicts, strict=True):
            answer.stored = stored
            if not stored:
                _answer_otherwise(answer)
    for answer in waiting:
        answer.when_settled(answer)


def _answer_otherwise(answer: Provisional) -> None:
    try:
        replace_answer(answer, answer.otherwise())
    except Exception as error:
        replace_answer(answer, answer_with_problem(error))
