from django.urls import URLPattern, re_path
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.generic import TemplateView


def _page(route: str, name: str, indexed: bool = False) -> URLPattern:
    """The shell holds the pages' words and nothing of its reader's, so it is safe to compress."""
    shell = TemplateView.as_view(template_name="web/shell.html", extra_context={"page": name, "indexed": indexed})
    return re_path(f"^{route}/?$" if route else "^$", gzip_page(cache_control(no_cache=True)(shell)), name=name)


urlpatterns = [
    _page("", "home", indexed=True),
    _page("account", "account"),
    _page("rules", "rules", indexed=True),
    _page("practice", "practice"),
    _page("join/[^/]+", "join"),
    _page("games/[^/]+", "game"),
    _page("games/[^/]+/screen", "screen"),
    _page("games/[^/]+/hands", "replay"),
    _page("tournaments/new", "new_tournament"),
    _page("tournaments/[^/]+", "tournament"),
    _page("tournaments/[^/]+/screen", "tournament_screen"),
    _page("players/[^/]+", "player"),
    _page("leaderboard", "leaderboard"),
]
