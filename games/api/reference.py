"""What the reference says of every route under /games."""

from collections.abc import Callable, Sequence
from typing import Any

from drf_spectacular.utils import OpenApiParameter

from games.api.problems import type_of
from games.rules.refusals import Why
from games.selectors.views import GameView
from vatra_service.api import schema
from vatra_service.api.problems import KEY_REUSED, NOT_FOUND, ProblemType
from vatra_service.api.schema import Handler

ANY_MOVE = (Why.NOT_SEATED, Why.WRONG_PHASE)
HOSTING = (*ANY_MOVE, Why.NOT_HOST)
IN_TURN = (*ANY_MOVE, Why.NOT_YOUR_TURN)
GAME_ID = OpenApiParameter("game_id", {"type": "string", "format": "uuid"}, OpenApiParameter.PATH)
_CODE = OpenApiParameter("code", description="Lets someone without a seat watch a private game.")


def documented(
    operation_id: str,
    summary: str,
    *refusals: Why | ProblemType,
    tag: str,
    answer: type | None = GameView,
    parameters: Sequence[Any] = (),
    **options: Any,
) -> Callable[[Handler], Handler]:
    def decorate(handler: Handler) -> Handler:
        kinds = [type_of(refusal) if isinstance(refusal, Why) else refusal for refusal in refusals]
        extra = []
        if "game_id" in handler.__annotations__:
            extra += [GAME_ID, _CODE] if handler.__name__ == "get" else [GAME_ID]
            kinds.append(NOT_FOUND)
        if handler.__name__ == "post":
            extra.append(schema.IDEMPOTENCY_KEY)
            kinds.append(KEY_REUSED)
        return schema.documented(
            operation_id, summary, tag=tag, answer=answer, refusals=kinds, parameters=[*extra, *parameters], **options
        )(handler)

    return decorate
