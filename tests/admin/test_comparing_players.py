import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Rating, Statistics
from players.models import Player
from tests.support.tables import Party

LIST = "/admin/games/statistics/"


def column(page, name):
    return [cell.text for cell in page.html.select(f"#result_list .field-{name}")]


def enrol(username, display_name, rating=None, guest=False, **totals):
    player = Player.objects.create(username=username, display_name=display_name, guest=guest)
    Statistics.objects.create(player=player, with_bots=True, **totals)
    Statistics.objects.create(player=player, with_bots=False)
    if rating:
        Rating.objects.create(player=player, mu=25, sigma=8, value=rating, games=1)


@pytest.fixture
def members(db):
    slams = {"reactions": 2, "total_reaction_ms": 1800, "best_reaction_ms": 90}
    enrol("ana", "Zora <b>", 1600, games=4, wins=1, losses=3, hands=9, fires=1, passes=70, clubs=9, **slams)
    slams = {"reactions": 10, "total_reaction_ms": 3000, "best_reaction_ms": 200}
    enrol(
        "Ben", "ben", 990, games=20, wins=9, losses=4, safe_streak=2, hands=30, fires=12, passes=9, spades=20, **slams
    )
    enrol("cleo", "Клео", guest=True)


def test_the_list_shows_the_figures_that_the_api_gives(moderator, trio, clock):
    party = Party.gather(trio).start()
    party.play_until("reacting")
    clock.advance(250)
    party.play_until("finished")

    page = moderator.front_page.follow("Statistics")
    stats = [trio[0].get(f"/players/{username}/stats").ok for username in column(page, "username")]
    assert len(stats) == 3
    same = ["rating", "games", "wins", "losses", "safe_streak", "hands", "fires", "passes"]
    renamed = {"mean_reaction": "mean_reaction_ms", "best_reaction": "best_reaction_ms"}
    for name, key in ({name: name for name in same} | renamed).items():
        assert column(page, name) == ["-" if each[key] is None else str(each[key]) for each in stats], name
    assert column(page, "loss_rate") == ["0%", "0%", "100%"]
    assert column(page, "penalties") == [str(sum(each["penalties_received"].values())) for each in stats]
    assert page.follow("ana").response.wsgi_request.path == f"/admin/players/player/{trio[0].player['id']}/change/"


def test_every_column_sorts_both_ways_with_blanks_last(moderator, members):
    headings = moderator.open(LIST).html.select("#result_list thead th")
    assert len(headings) == 15
    for place, heading in enumerate(headings):
        assert "sortable" in heading["class"]
        for sign in ("", "-"):
            page = moderator.open(f"{LIST}?o={sign}{place}")
            cells = [row.select("th, td")[place].text for row in page.html.select("#result_list tbody tr")]
            figures = [cell for cell in cells if cell != "-"]
            key = str.lower if place < 2 else lambda cell: int(cell.partition("%")[0])
            assert cells == sorted(figures, key=key, reverse=bool(sign)) + ["-"] * (3 - len(figures)), heading.text


def test_filters_and_search_narrow_the_list_in_one_scope_at_a_time(moderator, members):
    page = moderator.open(LIST)
    assert column(page, "games") == ["4", "20", "0"]
    assert column(page, "display_name")[0] == "Zora <b>"
    assert column(page.follow("Without bot games"), "games") == ["0", "0", "0"]
    for link, usernames in {
        "Guests": ["cleo"],
        "Registered": ["ana", "Ben"],
        "Rated": ["ana", "Ben"],
        "Unrated": ["cleo"],
        "20 or more": ["Ben"],
    }.items():
        assert column(page.follow(link), "username") == usernames
    for search, username in {"ZOR": "ana", "be": "Ben", "Кле": "cleo", "cl%07eo": "cleo"}.items():
        assert column(moderator.open(f"{LIST}?q={search}"), "username") == [username]
    assert "Null characters are not allowed" in moderator.open(f"{LIST}?q=%00").text


def test_not_even_the_owner_can_change_a_figure(owner, members):
    row = f"{LIST}{Statistics.objects.earliest('pk').pk}"
    assert owner.open(f"{LIST}add/").status == owner.open(f"{row}/delete/").status == 403
    page = owner.open(f"{row}/change/")
    assert page.status == 200
    assert page.submit().status == 403


def test_a_bad_address_is_never_a_server_error(moderator, members):
    huge = "9" * 30
    for query in ["bots=%00", f"min_games={huge}", f"o={huge}.x.-", "o=-", f"p={huge}", "q=" + "a+" * 3000, 'q="']:
        assert moderator.open(f"{LIST}?{query}").status == 200, query
    for query in ["player__password__startswith=a", f"games={huge}", "player__seats__game__state__contains=AS"]:
        assert moderator.open(f"{LIST}?{query}").status == 400, query
    for row in (huge, "%00"):
        assert "Perhaps it was deleted" in moderator.open(f"{LIST}{row}/change/").text


def test_a_hundred_players_take_as_many_queries_as_five(moderator):
    queries = []
    for numbers in (range(5), range(5, 100)):
        for number in numbers:
            enrol(f"player{number}", "Player", rating=number % 2 * 1500)
        with CaptureQueriesContext(connection) as captured:
            assert f"{numbers.stop} statistics" in moderator.open(LIST).text
        queries.append(len(captured))
    assert queries[0] == queries[1]


def test_players_are_listed_by_their_share_of_implausible_slams(moderator, trio, clock):
    for ana_ms in (99, 100):
        party = Party.gather(trio).deal("QS QH QD QC / AS AH AD AC / KS KH KD KC")
        party.do(1, "fire").ok
        clock.advance(300)
        party.slam(0, reaction_ms=ana_ms).ok
        party.slam(2, reaction_ms=0).ok
        party.play_until("finished")

    page = moderator.open(LIST).follow("Implausible slams")

    assert (column(page, "username"), column(page, "implausible")) == (
        ["ana", "cleo", "ben"],
        ["50% of 2", "100% of 2", "-"],
    )
