"""Separate threads, so that nothing holds up a slam, and no password hash, admin page or export holds up a move."""

import re

from vatra_service.api import group_commit
from vatra_service.server.lanes import Lane

race = Lane("race", threads=1, start_within=3, finish_within=4)
moves = Lane("moves", threads=2, start_within=1, finish_within=4)
turns = Lane("turns", threads=2, start_within=1, finish_within=4, room=100, settle=group_commit.settle)
reads = Lane("reads", threads=2, start_within=2, finish_within=4)
slow = Lane("slow", threads=2, start_within=15, finish_within=60)
pages = Lane("pages", threads=1, start_within=10, finish_within=20)  # these need no database, and outlive it

_BY_MOVE = {"fire": race, "slam": race, "pass": turns, "accept": turns, "refuse": turns}
_SLOW = re.compile(r"/admin/|/metrics|/api/v1/(players(/?$|/.+/.)|tokens/?$|me\b|openapi)")


def lane_for(method: str, path: str) -> Lane:
    if method == "POST" and path.startswith("/api/v1/games/"):
        return _BY_MOVE.get(path.removesuffix("/").rpartition("/")[2], moves)
    if _SLOW.match(path):
        return slow
    return reads if path.startswith(("/api/v1/", "/readyz")) else pages
