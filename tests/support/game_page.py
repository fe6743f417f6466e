"""People at the game page, who see what it shows and press what it offers, and scenes for them set through the API."""

from playwright.sync_api import expect

from tests.support.stack import wait_until
from tests.support.tables import Party

NAMES = ("Otter", "Magpie", "Lynx")
UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30, "bot_delay_ms": 0}
FINGER_STAYS_MS = 700
# The page's clock stands still until the test moves it, so a lock or a scene lasts as long as the test needs.
STOP_THE_CLOCK = """() => {
    window.time = performance.now();
    performance.now = () => time;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => time });
}"""


class Person:
    def __init__(self, page):
        self.page = page
        self.fire_button = page.locator("#fire")
        self.blaze = page.locator(".blaze")
        self.hand = page.locator(".hand").get_by_role("button")

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def text(self, words):
        """On the screen, as against in the screen reader's announcements."""
        return self.page.get_by_role("main").get_by_text(words)

    def sees(self, words):
        expect(self.text(words).first).to_be_visible()

    def cards(self):
        return self.hand.locator(".card").evaluate_all("cards => cards.map((card) => card.ariaLabel)")

    def press(self, name):
        self.button(name).click()

    def confirm(self):
        self.press("Yes, ")

    def fill(self, label, text):
        self.page.get_by_label(label).fill(text)

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def pass_card(self, card):
        self.press(f"Pass the {card}")

    def answer(self, word):
        self.press(word)

    def fire(self):
        self.fire_button.click()

    def calls_fire(self):
        """No sooner than a person would: the page takes a quicker press for the second half of the last tap."""
        self.page.wait_for_timeout(FINGER_STAYS_MS)
        self.fire()

    def waits_for_fire(self):
        expect(self.blaze).to_be_visible()
        self.page.evaluate("new Promise(requestAnimationFrame)")  # a press before the frame is an early one

    def slam(self):
        self.waits_for_fire()
        self.fire()


class Typist(Person):
    """Uses the keyboard alone."""

    def press(self, name):
        self._reach(self.button(name))
        self.page.keyboard.press("Enter")

    def fill(self, label, text):
        self._reach(self.page.get_by_label(label))
        self.page.keyboard.type(text)

    def choose(self, name):
        radio = self.page.get_by_role("radio", name=name, exact=True)
        self._reach(self.page.get_by_role("group").filter(has=radio))
        self._reach(radio, key="ArrowRight")
        self.page.keyboard.press("Space")

    def pass_card(self, card):
        self.page.keyboard.press(str(self.cards().index(card) + 1))

    def answer(self, word):
        expect(self.button(word)).to_be_visible()
        self.page.keyboard.press(word[0].lower())

    def fire(self):
        self.page.keyboard.press("f")

    def _reach(self, target, key="Tab"):
        for _ in range(40):
            if target.evaluate("target => target.contains(document.activeElement)"):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"{key} never reaches {target}")


def gather(visitors, names=NAMES, people=None, **setup):
    return Party.gather(people or [visitors.api.guest(name) for name in names], **UNHURRIED | setup)


def no_quick_table_waits(visitors):
    """Waits until then, so that the next caller gets a table of their own. Left alone, one lasts 45 s at most."""

    def waiting():
        return any(game["quick"] for game in visitors.api.get("/games?phase=lobby&limit=100").ok["results"])

    wait_until(lambda: not waiting(), "the quick tables to start or end", seconds=60)


def dealt(visitors, **setup):
    """A hand that has just been dealt, with no set in it."""
    while holder_of_a_set(party := gather(visitors, **setup).start()) is not None:
        pass
    return party


def holder_of_a_set(party):
    return next((seat for seat in range(len(party.people)) if "fire" in party.view(seat)["you"]["actions"]), None)


def play_to_a_set(party):
    """The seats of the one who may now call Fire, and of the others."""
    while (holder := holder_of_a_set(party)) is None:
        party.step()
    return holder, *(seat for seat in range(len(party.people)) if seat != holder)


def sit(visitors, party, seat, **options):
    person = Person(visitors.arrive(party.path, party.people[seat], **options))
    expect(person.page.get_by_role("heading", level=1)).to_be_visible()
    return person


def wait(person, ms):
    """Moves a clock that has been stopped."""
    person.page.evaluate("ms => { time += ms }", ms)


def posts_of(person):
    sent = []
    person.page.on("request", lambda request: request.method == "POST" and sent.append(request))
    return sent
