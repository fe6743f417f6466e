"""What an operator does with a real server: follows the manual, looks at the admin, and tries a game."""

import re
import subprocess

from bs4 import BeautifulSoup

from tests.support.api import PASSWORD
from tests.support.stack import PROJECT, wait_until
from tests.support.tables import Party, sensible_move

UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30, "lag_allowance_ms": 0, "pause_seconds": 0, "bot_delay_ms": 0}
MAKE_ADMIN = ("createsuperuser", "--no-input", "--username", "owner")
ADMIN_PASSWORD = {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}


def printed(page, heading):
    """The first shell block under a heading of the manual."""
    text = (PROJECT / "docs" / page).read_text()
    return re.search(rf"^#+ {re.escape(heading)}\n.*?```sh\n(.*?)```", text, re.DOTALL | re.MULTILINE)[1]


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def sign_in_to_admin(browser):
    """Returns the page that follows the form."""
    form = BeautifulSoup(browser.get("/admin/login/").text, "html.parser")
    token = form.select_one("[name=csrfmiddlewaretoken]")["value"]
    fields = {"username": "owner", "password": PASSWORD, "csrfmiddlewaretoken": token, "next": "/admin/"}
    origin = {"Origin": str(browser.base_url).rstrip("/")}
    page = browser.post("/admin/login/", data=fields, headers=origin, follow_redirects=True)
    assert (page.status_code, page.url.path) == (200, "/admin/")
    return page


def play_out(party):
    """Plays on the real clock to the end, and returns the last view."""

    def finished():
        for seat in range(len(party.people)):
            view = party.view(seat)
            if move := sensible_move(view):
                answer = party.do(seat, *move)
                assert answer.status in (200, 409), answer.content  # a bot may have got there first
        return view["phase"] == "finished" and view

    return wait_until(finished, "the game to finish", seconds=120)


def play_against_bots(api):
    """Bots move only if the timers run."""
    return play_out(Party.gather([api.guest()], bots=["hard", "hard"], **UNHURRIED).start())
