"""The code that invites people to a table."""

import re
import secrets
import unicodedata
from uuid import UUID

from games.models import Game
from vatra_service.common.batching import Batched
from vatra_service.common.compiled import Among, CompiledQuery

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # nothing that can be mistaken when read off a screen
_LENGTH = 8

_by_codes = CompiledQuery(lambda: Game.objects.filter(Among("code")).values_list("code", "id", "rematch_id"))


@Batched
def _by_code(codes: list[str]) -> list[tuple[UUID, UUID | None] | None]:
    """The game with a code, and its rematch."""
    found = {code: (game_id, rematch_id) for code, game_id, rematch_id in _by_codes(codes)}
    return [found.get(code) for code in codes]


def new_code() -> str:
    while True:
        code = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
        if not _by_codes([code]):
            return code


def read_code(text: str) -> str | None:
    """The code in what someone typed or pasted, which may be a whole join link."""
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")  # chat apps add invisible marks
    in_link = re.search(r"/join/([^/?#]+)", text, re.IGNORECASE)
    code = re.sub(r"[\s\-\u2010-\u2015]|%20", "", in_link[1] if in_link else text).upper()
    return code if re.fullmatch(f"[{_ALPHABET}]{{{_LENGTH}}}", code) else None


def game_behind(text: str) -> str | None:
    """The id of the game with this code, or of its newest rematch."""
    code = read_code(text)
    found = _by_code(code) if code else None
    while found and found[1]:
        found = Game.objects.values_list("id", "rematch_id").get(pk=found[1])
    return str(found[0]) if found else None
