from django.urls import URLPattern, re_path
from django.views.generic import TemplateView


def _page(route: str, name: str) -> URLPattern:
    shell = TemplateView.as_view(template_name="web/shell.html", extra_context={"page": name})
    return re_path(f"^{route}/?$" if route else "^$", shell, name=name)


urlpatterns = [
    _page("", "home"),
    _page("account", "account"),
    _page("rules", "rules"),
    _page("join/[^/]+", "join"),
    _page("games/[^/]+", "game"),
    _page("games/[^/]+/hands", "replay"),
    _page("players/[^/]+", "player"),
    _page("leaderboard", "leaderboard"),
]
