import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group

from games.live import publishing
from games.models import Game, PunishmentPlan, Terms
from games.services import moderation
from tests.support.tables import Party

RUDE, POLITE = "Lick the floor", "Take a bow"
PENALTIES = {"spades": RUDE, "hearts": "Sing", "diamonds": "Dance", "clubs": "Hop"}
LIST = "/admin/games/terms/"


def table(people, **penalties):
    return Party.gather(people, setup={"penalties": PENALTIES | penalties}, traveling_card=False)


def terms_page(operator, party):
    return operator.open(f"{LIST}{Terms.objects.get(games=party.id).pk}/change/")


def redactions(party):
    return [event["type"] for event in party.events()].count("terms_redacted")


def test_a_penalty_is_replaced_in_every_place_that_shows_it(moderator, trio):
    ana = trio[0]
    played = table(trio).deal("KS KH QD QC / AS AH AD AC / KD KC QS QH")
    played.play_until("finished")
    rematch = Party(trio, played.do(0, "rematch").ok["id"])
    other_suits, innocent = table(trio, spades="Bow", hearts=RUDE, clubs=RUDE), table(trio, spades="Bow")
    revised = table(trio[::-1])
    trio[2].patch(revised.path, {"plan": "gentle"}).ok

    def places():
        through_the_api = [played.path, rematch.path, other_suits.path, "/players/ana/games"]
        in_the_admin = ["terms/", "agreement/", "punishment/export/", f"punishment/{played.id}/change/"]
        return [ana.get(path).content.decode() for path in through_the_api] + [
            moderator.client.get(f"/admin/games/{path}").getvalue().decode() for path in in_the_admin
        ]

    assert all(RUDE in place for place in places())
    found = moderator.open(f"{LIST}?q=lick+THE")
    assert len(found.rows) == 3

    page = moderator.open(found.html.select_one("#result_list tbody a")["href"])
    page = page.submit(penalty=RUDE, replacement=f" {POLITE}\u202e\n")

    assert "in 3 games." in page.text
    assert all(POLITE in place and RUDE not in place for place in places())
    assert [redactions(party) for party in (played, rematch, other_suits, innocent, revised)] == [1, 1, 1, 0, 0]
    view = other_suits.view()
    assert view["terms"]["penalties"] == PENALTIES | {"spades": "Bow", "hearts": POLITE, "clubs": POLITE}
    assert view["terms"]["revision"] == 1
    assert all(seat["agreed"] for seat in view["seats"])
    assert LogEntry.objects.get(content_type__model="terms").change_message.startswith("Replaced the penalty for ")
    assert RUDE not in str(list(LogEntry.objects.values()))


def test_followers_are_sent_the_new_text(moderator, trio, monkeypatch, django_capture_on_commit_callbacks):
    page, sent = terms_page(moderator, table(trio)), []
    monkeypatch.setattr(publishing, "publish", lambda batch: sent.extend(news.table.penalties.spades for news in batch))

    with django_capture_on_commit_callbacks(execute=True):
        page.submit(penalty=RUDE, replacement=POLITE)

    assert sent == [POLITE]


def test_a_bad_replacement_changes_nothing(moderator, trio):
    party = table(trio)
    page = terms_page(moderator, party)

    for replacement in ("", "\u200b", "a\0b", "x" * 201, RUDE):
        assert page.submit(penalty=RUDE, replacement=replacement).html.select(".errorlist"), replacement

    assert (party.view()["terms"]["penalties"], redactions(party)) == (PENALTIES, 0)


def test_a_stale_page_replaces_nothing(moderator, trio):
    party = table(trio)
    page = terms_page(moderator, party)
    page.submit(penalty=RUDE, replacement=POLITE)

    assert "no longer here" in page.submit(penalty=RUDE, replacement="Wave").text
    assert party.view()["terms"]["penalties"]["spades"] == POLITE


@pytest.mark.parametrize(("who", "replaced"), [("moderator", False), ("owner", True)])
def test_a_plan_s_text_is_replaced_only_by_staff_who_may_change_plans(request, api, trio, who, replaced):
    PunishmentPlan.objects.filter(slug="gentle").update(spades=RUDE)
    party = Party.gather(trio, setup={"plan": "gentle"})

    page = terms_page(request.getfixturevalue(who), party).submit(penalty=RUDE, replacement=POLITE)

    assert ("Ask an admin" in page.text) is not replaced
    for path in ("/punishment-plans", party.path):
        assert (RUDE in trio[0].get(path).content.decode()) is not replaced


def test_staff_who_may_only_look_cannot_replace(moderator, trio):
    party, granted = table(trio), Group.objects.get(name="Moderators").permissions
    page = terms_page(moderator, party)
    granted.remove(granted.get(codename="change_terms"))

    assert page.submit(penalty=RUDE, replacement=POLITE).status == 403
    assert f"Spades: {RUDE}" in terms_page(moderator, party).text


def test_an_unreadable_game_does_not_stop_a_replacement(moderator, trio):
    party, unreadable = table(trio), table(trio)
    Game.objects.filter(pk=unreadable.id).update(version=0, state="{")

    assert "in 1 game." in terms_page(moderator, party).submit(penalty=RUDE, replacement=POLITE).text
    assert not Terms.objects.filter(spades=RUDE).exists()


def test_a_replacement_that_is_cut_short_is_in_the_log(moderator, trio, monkeypatch):
    page = terms_page(moderator, table(trio))
    monkeypatch.setattr(moderation, "replace_penalty", lambda *args: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        page.submit(penalty=RUDE, replacement=POLITE)

    assert LogEntry.objects.get().change_message == "Replaced the penalty for spades."
