import os
import re
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

from vatra_service.common.lanes import Lane
from vatra_service.front.app import Front

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vatra_service.settings")
django = get_wsgi_application()
import_module("vatra_service.urls")  # now, rather than during someone's first request

# Separate threads, so that a password hash, an admin page or an export never holds up a slam.
moves = Lane("moves", threads=2, patience_seconds=2)
reads = Lane("reads", threads=2, patience_seconds=2)
slow = Lane("slow", threads=2, patience_seconds=15)

_SLOW = re.compile(r"/admin/|/api/v1/(players(/?$|/.+/.)|tokens/?$|me\b|openapi)")


def lane_for(method: str, path: str) -> Lane:
    if method == "POST" and path.startswith("/api/v1/games/"):
        return moves
    return slow if _SLOW.match(path) else reads


companions = [import_string(name) for name in ("games.live.hub.running", "games.services.timekeeper.running")]
application = Front(django, lane_for, companions)
