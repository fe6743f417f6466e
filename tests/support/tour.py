"""A walk through every page and every scene, for checks that must hold on all of them."""

import json
from itertools import count

from playwright.sync_api import expect

from tests.support.browser import click, stop_clock
from tests.support.evenings import rematch
from tests.support.game_page import Person
from tests.support.sandbox import wait_for
from tests.support.scenes import (
    UNHURRIED,
    dealt,
    end_the_quick_lobbies,
    finish,
    gather,
    pass_on,
    race,
    slam_first,
    slam_last,
    stack_the_cards,
)
from tests.support.tables import Party
from tests.support.tournaments import Night, show_up

ANIMALS = "Otter Magpie Lynx Heron Marten Stoat Wren Pike Hare Newt Ibex Vole Badger".split()  # noqa: SIM905
LONG_NAMES = ["W" * 40, "<img src=x onerror=alert(1)><b>Otter</b>", "ثعلب" * 10, "火" * 40, "🦊" * 40, "Ж" * 40]
# The endless ones are paused, or they would take most of a core while a stop is checked.
FINISH_ANIMATIONS = """document.getAnimations().forEach((each) =>
    each.effect.getTiming().iterations < 99 ? each.finish() : each.pause())"""
_REMOVE_THE_NOTICE = "addEventListener('DOMContentLoaded', () => document.getElementById('sandbox-notice')?.remove())"
_usernames = (f"tourist{number}" for number in count())


class Tour:
    """Its walks yield a stop's name and the page that shows it, as on a server that is no sandbox."""

    def __init__(self, visitors, names=ANIMALS[:3], prepare=lambda page: None, **options):
        self.visitors, self.names = visitors, names
        options |= {"script": _REMOVE_THE_NOTICE, "reduced_motion": "no-preference"}
        self.page, self.screen = (visitors.arrive("/rules", **options) for _ in range(2))
        for page in (self.page, self.screen):
            prepare(page)

    def everything(self):
        yield from self.pages()
        yield from self.game()

    def game(self):
        yield from self.lobby()
        yield from self.quick_table()
        yield from self.organised_table()
        yield from self.tournament()
        yield from self.table()
        yield from self.ending()
        yield from self.evening()
        yield from self.circle()

    def pages(self):
        yield self._visit("home", "/", ".hero")
        yield self._visit("rules", "/rules", ".steps")
        yield self._visit("signed out", "/account", "form")
        yield self._visit("back from a provider", "/account/provider", "h1")
        yield self._visit("goal", "/practice", ".swap")
        stop_clock(self.page)
        click(self.page.locator(".lesson .primary"))
        yield self._stop("practice", ".lead")
        self.page.clock.resume()
        self.page.clock.fast_forward(4000)
        yield self._stop("practice fire", ".blaze")
        Person(self.page).slam()
        yield self._stop("practice time", ".score")
        click(self.page.locator(".lesson .primary"))
        yield self._stop("stakes", ".penalties")

        people = [self.visitors.api.register(next(_usernames), display_name=name) for name in self.names[:3]]
        party, winner = finish(dealt(self.visitors, people=people, setup={"visibility": "public"})), people[1]
        gather(self.visitors, self.names[:1], setup={"visibility": "public"})
        yield self._visit("home with tables", "/", ".tables", winner)
        yield self._visit("account", "/account", ".who", winner)
        click(self.page.locator("section:has(> button) > button").first)
        yield self._stop("code for another device", ".device-code")
        self.page.locator(".tokens [name=name]").fill(self.names[0])
        click(self.page.locator(".tokens .primary"))
        yield self._stop("new token", ".issued")
        click(self.page.locator(".tokens li button").first)
        yield self._stop("revoking a token", "dialog[open]")
        self._come_back_from_a_provider(winner)
        yield self._stop("linking an account", "[name=current_password]")
        yield self._visit("program", f"/players/{self._program(self.names[0]).player['username']}", ".automated")
        yield self._visit("player", f"/players/{winner.player['username']}", ".totals", winner)
        yield self._visit("leaderboard", "/leaderboard", "table", winner)
        self.page.locator(".finder input").fill("tourist")
        self.page.keyboard.press("Enter")
        yield self._stop("players found", ".finder li")
        self.page.locator(".period select").select_option("period=month")
        yield self._stop("this month", ".period ~ p:not(.refusal, .faint)")
        yield self._visit("replay", f"{party.path}/hands", ".open-table", winner)
        self.page.keyboard.press("End")
        yield self._stop("replayed race", ".lanes")
        yield self._visit("guest's account", "/account", ".who", self.visitors.api.guest(self.names[1]))
        self.page.goto(f"/account#code={winner.post('/me/sign-in-codes').ok['code']}")
        yield self._stop("who played here", "main > .narrow > h1")
        click(self.page.locator("main button").last)
        yield self._stop("not you?", ".hero .not-you")
        yield self._visit("earlier guests", "/account", ".who", winner)
        self.visitors.expect_failed_request("401|404")
        yield self._visit("dead link", "/join/NOSUCH22", "h1")
        winner.delete("/tokens/current").ok
        yield self._visit("ended session", "/", "h1", winner)

    def lobby(self):
        party = gather(self.visitors, self.names[:-1] if len(self.names) > 3 else self.names, traveling_card=True)
        yield self._visit("invitation", party.view()["join_url"], ".penalties")
        yield self._visit("lobby", party.path, "img.qr", party.people[1])
        party.people[0].patch(party.path, {"plan": "fitness", "options": {"losses_to_end": 2}}).ok
        yield self._stop("changed terms", ".changes")
        yield self._visit("host's lobby", party.path, "[aria-pressed=true]", party.people[0])
        yield self._watch("screen: lobby", party, "img.qr")
        self.page.goto("/rules")
        for person in party.people:
            person.post(f"{party.path}/leave").ok
        yield self._stop("screen: called off", ".narrow", self.screen)

    def quick_table(self):
        self._visit("", "/", ".hero")
        click(self.page.locator(".hero .large").last)
        yield self._stop("name for strangers", "dialog[open]")
        end_the_quick_lobbies(self.visitors)
        person = self.visitors.api.guest(self.names[0])
        path = f"/games/{person.post('/quick-match').ok['id']}"
        yield self._visit("quick table", path, ".quick .primary", person)
        person.post(f"{path}/leave")  # its time may be up already, and to the page that is the same
        yield self._stop("seat freed", ".freed")
        yield self._visit("quick table called off", path, ".narrow .row", person)
        path = f"/games/{person.post('/quick-match').ok['id']}"
        self._visit("", path, ".quick .primary", person)
        person.post(f"{path}/agree", {"revision": 1}).ok
        yield self._stop("countdown", ".starting .clock")
        self.page.goto("/rules")
        person.post(f"{path}/leave")

    def organised_table(self):
        self._visit("", "/", ".hero")
        click(self.page.locator("form [type=button]"))
        yield self._stop("naming a table", "dialog[open]")
        organiser, heading = self.visitors.api.guest(self.names[0]), {"name": (self.names[0] * 2)[:60]}
        empty = Party.organise(organiser, [], setup=heading)
        yield self._visit("invitation to an empty table", f"/join/{empty.id}", ".table-name", organiser)
        yield self._visit("screen: empty table", f"{empty.path}/screen", "img.qr", organiser)
        people = [self._program(self.names[0]), *map(self.visitors.api.guest, self.names[1:])]
        party = Party.organise(organiser, people, setup=heading)
        yield self._visit("home of an organiser", "/", ".organised", organiser)
        yield self._visit("organised lobby", party.path, "img.qr", people[1])
        yield self._visit("screen: organiser's lobby", f"{party.path}/screen", "img.qr", organiser)
        click(self.page.locator(".organising [aria-expanded]"))
        yield self._stop("organiser's desk", ".desk [role=group] [aria-expanded]")
        click(self.page.locator(".company ~ button"))
        yield self._stop("calling off", "dialog[open]")
        click(self.page.locator("dialog .primary"))
        yield self._stop("screen: organiser's next table", ".organising a")

    def tournament(self):
        organiser = self.visitors.api.register(next(_usernames), display_name=self.names[0])
        yield self._visit("new tournament", "/tournaments/new", ".penalties", organiser)
        people = [*map(self.visitors.api.guest, self.names)]
        night = Night(organiser, people, name=(self.names[0] * 2)[:60], rounds=2, table_size=3, options=UNHURRIED)
        screen = f"{night.path}/screen"
        yield self._visit("screen: gathering", screen, "img.qr", organiser)
        yield self._visit("joining a tournament", f"{night.path}?code={night.code}", ".consent")
        parties = [*map(stack_the_cards, night.seat())]
        show_up(parties[0], [0])
        yield self._visit("screen: who sits where", screen, "img.qr", organiser)
        yield self._visit("managing a round", night.path, "img.qr", organiser)
        yield self._visit("tournament's table", night.path, ".quick .primary", parties[0].people[1])
        self.page.goto("/rules")
        for party in parties:
            finish(show_up(party, range(party is parties[0], len(party.people))))
        yield self._visit("after a tournament's game", parties[0].path, ".returning", parties[0].people[0])
        yield self._visit("between rounds", night.path, ".ranked", people[0])
        yield self._visit("screen: standings", screen, ".ladder li", organiser)
        yield self._visit("a tournament's debts", night.path, ".debt", organiser)
        yield self._visit("home with a tournament", "/", ".tournaments", organiser)
        night.do("finish").ok
        yield self._visit("screen: podium", screen, ".podium", organiser)
        yield self._visit("podium", night.path, ".podium", people[0])
        night.organiser.patch(night.path, {"rounds": 2}).ok
        night.organiser.delete(f"{night.path}/players/{people[0].player['id']}").ok
        yield self._visit("removed from a tournament", night.path, ".yours", people[0])
        yield self._visit("letting a player back in", night.path, ".removed", organiser)

    def table(self):
        people = [*map(self.visitors.api.guest, self.names[:-1]), self._program(self.names[-1])]
        party = dealt(self.visitors, people=people, traveling_card=True, losses_to_end=2)
        yield self._visit("your turn", party.path, ".your-move", party.people[0])
        pass_on(party, 0)
        yield self._visit("offer", party.path, ".offer", party.people[1])
        yield self._watch("screen: table", party, ".seat")
        party.do(1, "refuse").ok
        yield self._stop("refused", ".status")
        pass_on(party, 0)
        yield self._stop("card received", ".received")

        self._visit("", party.path, ".hand", party.people[0])
        party.do(1, "fire").ok
        yield self._stop("fire", ".racing")
        yield self._stop("screen: fire", ".blaze", self.screen)
        Person(self.page).slam()
        yield self._stop("slammed", ".embers")
        wait_for(party, lambda view: view["hand"]["fire"]["slammed"])
        slam_first(party, *range(3, len(people)))
        slam_last(party)
        yield self._stop("between hands", ".running")
        yield self._stop("screen: race", ".running", self.screen)

    def ending(self):
        party = dealt(self.visitors, names=self.names)
        others = (0, *range(3, len(self.names)))
        self._visit("", party.path, ".hand", party.people[2])
        stop_clock(self.page)
        race(party)
        yield self._stop("race", ".running")
        self.page.clock.resume()
        self.page.clock.fast_forward(6001)
        yield self._stop("naming", ".picker")
        yield self._visit("waiting for the name", party.path, ".draw", party.people[1])
        party.do(2, "punishment/name", {"card": "7H"}).ok
        party.do(1, "punishment/reveal").ok
        yield self._stop("draw", ".callout .suit")
        yield self._watch("screen: draw", party, ".callout .suit")
        party.do(1, "punishment/reveal", {"all": True}).ok
        yield self._watch("screen: outcome", party, ".winner")
        self.screen.goto("/rules")
        for seat in (2, *others):
            party.do(seat, "rematch").ok
        yield self._visit("outcome", party.path, ".action-bar .face", party.people[1])
        click(self.page.locator(".last-race summary"))
        yield self._stop("how it was decided", ".hash")
        click(self.page.locator(".debt button").first)
        yield self._stop("question", "dialog[open]")

    def evening(self):
        first = finish(dealt(self.visitors, names=self.names))
        second = rematch(first)
        second.people[0].patch(second.path, {"plan": "on-screen"}).ok
        for seat in range(1, len(self.names)):
            second.do(seat, "agree", {"revision": 2}).ok
        self._visit("", stack_the_cards(second).start().path, ".hand", second.people[1])
        stop_clock(self.page)
        click(self.page.locator(".toolbar [aria-expanded]"))
        second.do(0, "emote", {"emote": "laugh"}).ok
        yield self._stop("emotes", ".seat .emote")
        self.page.clock.resume()
        race(second)
        second.do(2, "punishment/name", {"card": "7H"}).ok
        yield self._visit("drawn hand", second.path, ".drawn-hand.waiting", second.people[1])
        self._watch("", second, ".drawn-hand")
        for gag in ("bonk", "pat", "pinch", "rub"):
            second.do(1, "punishment/reveal").ok
            yield self._stop(gag, f".{gag}")
        yield self._stop("screen: drawn hand", ".rub", self.screen)
        second.do(1, "punishment/reveal").ok
        yield self._watch("screen: score", second, ".by-suit")
        self._visit("", second.path, ".still-owed", second.people[1])
        stop_clock(self.page)
        second.do(2, "emote", {"emote": "phew"}).ok
        yield self._stop("score", ".floating-emotes")
        self.page.clock.resume()
        third = rematch(second, second.people[:-1])
        yield self._visit("rematch's lobby", third.path, ".still-owed", third.people[1])
        yield self._watch("screen: rematch's lobby", third, ".by-suit")

    def circle(self):
        party = finish(dealt(self.visitors, names=self.names))
        leader, friend, banned, *others = party.people
        yield self._visit("keeping a group", party.path, ".keep", leader)
        click(self.page.locator(".keep"))
        yield self._stop("naming a group", "dialog[open]")
        self.page.locator("#group").fill((self.names[0] * 2)[:60])
        click(self.page.locator("dialog .primary"))
        yield self._stop("kept group", ".group img.qr")
        (circle,) = leader.everything("/circles")
        path = f"/circles/{circle['id']}"
        yield self._visit("joining at the table", party.path, "button.join", friend)
        yield self._visit("group's invitation", circle["join_url"], ".joining")
        for person in (friend, banned, *others):
            person.post("/circles/join", {"code": circle["code"]}).ok
        leader.delete(f"{path}/members/{banned.player['id']}?ban=true").ok
        leader.post(f"{path}/members", {"display_name": self.names[2]}).ok
        lobby = friend.post(f"{path}/table").ok
        yield self._visit("group's lobby", f"/games/{lobby['id']}", ".group a", friend)
        yield self._visit("home with a group", "/", ".groups .primary", leader)
        yield self._visit("who is playing", f"{path}/score-sheet", ".lineup", leader)
        click(self.page.locator(".action-bar .primary"))
        click(self.page.locator(".pad .next button").first)
        click(self.page.locator(".pad .next button").last)
        yield self._stop("score sheet", ".last-game .good")
        yield self._visit("group", path, "img.qr", leader)
        yield self._visit("group's people", f"{path}/people", ".members", friend)
        self._visit("", f"{path}/people", ".members", leader)
        click(self.page.locator(".members li:has(small) [aria-expanded]"))
        click(self.page.locator(".actions button").first)
        yield self._stop("managing a group", ".device-code")

    def _come_back_from_a_provider(self, person):
        """With what the page keeps through a reload, as this server has no provider."""
        errand = {"provider": {"name": self.names[0]}, "purpose": "link", "playerId": person.player["id"]}
        kept = {"vatra.errand": errand, "vatra.proof": {"name": self.names[1]}}
        # Not from the page before: if that was scrolled, it notes its place over this state.
        self._visit("back from a provider", "/account/provider", "h1", person)
        self.page.evaluate("(kept) => history.replaceState(kept, '')", kept)
        self.page.reload()

    def _program(self, name):
        return self.visitors.api.register(next(_usernames), display_name=name, automated=True)

    def _visit(self, name, path, sign, person=None):
        session = person and json.dumps({"token": person.token, "player": person.player})
        self.page.evaluate("(session) => localStorage.setItem('vatra.session', session)", session)
        self.page.goto(path)
        return self._stop(name, sign)

    def _watch(self, name, party, sign):
        self.screen.goto(f"{party.path}/screen?code={party.view()['code']}")
        return self._stop(name, sign, self.screen)

    def _stop(self, name, sign, page=None):
        page = page or self.page
        expect(page.locator(sign).first).to_be_visible()
        page.evaluate(f"document.fonts.ready.then(() => {FINISH_ANIMATIONS})")
        return name, page
