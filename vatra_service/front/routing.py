"""Separate threads, so that a password hash, an admin page or an export never holds up a slam."""

import re

from vatra_service.common.lanes import Lane

moves = Lane("moves", threads=2, patience_seconds=2)
reads = Lane("reads", threads=2, patience_seconds=2)
slow = Lane("slow", threads=2, patience_seconds=15)

_SLOW = re.compile(r"/admin/|/api/v1/(players(/?$|/.+/.)|tokens/?$|me\b|openapi)")


def lane_for(method: str, path: str) -> Lane:
    if method == "POST" and path.startswith("/api/v1/games/"):
        return moves
    return slow if _SLOW.match(path) else reads
