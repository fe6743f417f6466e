import re

from circles.membership import CODE_LIFETIME
from circles.models import MOST_CIRCLES, MOST_MEMBERS
from circles.scoring import MOST_WITH_REAL_CARDS
from games.admin import strikes
from games.api.inputs import MAX_WAIT_SECONDS
from games.api.socket.session import HELLO_SECONDS, MOST_WAITING_FOLLOWS
from games.engine import bot_budget
from games.live import stream_slots
from games.models.game import KEY_LIFETIME, MAX_NAME, MAX_REFERENCE
from games.models.terms import MAX_PENALTY
from games.rules.clocks import IDLE_LOBBY_MS
from games.selectors.evenings import MOST_GAMES
from games.selectors.updates import MAX_EVENTS
from games.services.cleanup import EVIDENCE_LIFETIME, UNPLAYED_LOBBY_LIFETIME, UNUSED_GUEST_LIFETIME
from games.services.lobby import MAX_ORGANISED_GAMES, MAX_UNFINISHED_GAMES
from notifications.cleanup import ENTRY_LIFETIME
from notifications.feed.reading import MAX_ENTRIES
from notifications.models import MAX_URL
from notifications.webhooks.deliveries import PAUSES
from notifications.webhooks.sending import ATTEMPT_SECONDS
from oidc import http, links, proving, signed
from players import cards, rates, scoped_tokens, sign_in_codes
from players.api.inputs import MAX_PASSWORD, MIN_PASSWORD
from players.members import files, layout
from players.models import MAX_DISPLAY_NAME, MAX_TOKEN_NAME
from players.tokens import UNUSED_LIFETIME
from tests.support.stack import PROJECT
from tournaments import organising
from tournaments.models import EXTENDABLE_FOR, MOST_ENTRANTS, MOST_ROUNDS
from vatra_service.api.handoff import Work
from vatra_service.api.parsing import MAX_BODY_BYTES, MAX_NESTING
from vatra_service.common.rates import Rate
from vatra_service.server import admission
from vatra_service.server.connections import MOST_FRAMES, STALLED_DOWNLOAD_SECONDS, STALLED_SECONDS
from vatra_service.server.front import MAX_FORM_BYTES, MAX_IMPORT_BYTES
from vatra_service.server.threads import LIMITS

RATES = {
    "Signed-in calls, per player": rates.CALLS_BY_PLAYER,
    "Other calls without a token, per address": rates.CALLS_BY_ADDRESS,
    "Calls without a token to `GET /server`, invitations and tournaments, per address": rates.INVITATION_CALLS,
    "Calls without a token that sign in, register or make a guest, per address": rates.SIGN_IN_CALLS,
    "Calls without a token to `/oidc`, per address. A school sign-in takes three": rates.PROVIDER_CALLS,
    "New guests with a table's code, per table": rates.GUESTS_OF_A_TABLE,
    "New guests with a tournament's code, per tournament": rates.GUESTS_OF_A_TOURNAMENT,
    "New guests who have a circle's code or whom its leader adds, per circle": rates.GUESTS_OF_A_CIRCLE,
    "New guests with any code, per address": rates.INVITED_GUESTS,
    "Wrong game codes with a token, per address": rates.WRONG_CODES_BY_PLAYERS_OF_AN_ADDRESS,
    "Calls with a token that the server refuses, per address": rates.BAD_TOKENS,
    "New accounts and guests, per address": rates.NEW_PLAYERS,
    "Failed sign-ins, per address": rates.FAILED_SIGN_INS,
    "Wrong passwords, per account and address": rates.WRONG_PASSWORDS,
    "Wrong passwords, per account": rates.WRONG_PASSWORDS_FROM_ANYWHERE,
    "Wrong codes from an authenticator app, per account": rates.WRONG_SECOND_FACTORS,
    "Password checks to change or erase an account, per player": rates.PASSWORD_CHECKS,
    "Wrong game codes, per player": rates.WRONG_CODES_BY_PLAYER,
    "Wrong game codes without a token, per address": rates.WRONG_CODES_BY_ADDRESS,
}


def test_the_manual_gives_the_numbers_that_the_code_uses(settings):
    rows = re.findall(r"^\| (.+?) \| (\d.*?) \|", (PROJECT / "docs/limits.md").read_text(), re.MULTILINE)

    assert dict(rows) == {
        "Body of an API request": f"{MAX_BODY_BYTES / 1024:g} KiB",
        "Message on a socket": f"{MAX_BODY_BYTES / 1024:g} KiB",
        "Frames on one socket, pings included": f"{MOST_FRAMES} in {STALLED_SECONDS} s",
        "Time to say `hello` on a socket": f"{HELLO_SECONDS} s",
        "Unanswered `follow` and `unfollow` requests on one socket": f"{MOST_WAITING_FOLLOWS}",
        "Name of a table": f"{MAX_NAME} characters",
        "A table's `reference`": f"{MAX_REFERENCE} characters",
        "Name of a circle, a tournament or a season": f"{MAX_NAME} characters",
        "Members of a circle": f"{MOST_MEMBERS}",
        "Circles, per player": f"{MOST_CIRCLES}",
        "Games with real cards, per circle": f"{MOST_WITH_REAL_CARDS}",
        "A sign-in code from a circle's leader": f"{CODE_LIFETIME.days} days",
        "Rounds of a tournament": f"{MOST_ROUNDS}",
        "Entrants of a tournament": f"{MOST_ENTRANTS}",
        "Unfinished tournaments, per organiser": f"{organising.MOST_UNFINISHED}",
        "An idle tournament, which then finishes": f"{organising.IDLE_LIFETIME.days} days",
        "Time to add a round or a final after a tournament's end": f"{EXTENDABLE_FOR.days} day",
        "Games that staff can take out of the ratings, or put back, at once": f"{strikes.MOST_GAMES}",
        "Time that a busy server keeps a page load, a sign-in or a similar request waiting, before it answers 503": (
            f"{LIMITS[Work.BROWSING].in_a_crowd} s"
        ),
        "Name of a token": f"{MAX_TOKEN_NAME} characters",
        "Tokens for programs, per player": f"{scoped_tokens.MOST_FOR_A_PLAYER}",
        "Unfinished games, per organiser": f"{MAX_ORGANISED_GAMES}",
        "Body of an admin form": f"{MAX_FORM_BYTES / 1024:g} KiB",
        "Body of the form that imports members": f"{MAX_IMPORT_BYTES / 2**20:g} MiB",
        "Size of a member list": f"{files.MAX_BYTES / 10**6:g} MB",
        "Rows of a member list, below its headings": f"{files.MAX_ROWS}",
        "Classes of a member list": f"{layout.MAX_CLASSES}",
        "JSON nesting": f"{MAX_NESTING} levels",
        "Display name": f"{MAX_DISPLAY_NAME} characters",
        "Password": f"{MIN_PASSWORD} to {MAX_PASSWORD} characters",
        "Penalty text": f"{MAX_PENALTY} characters",
        "Games in an evening's tally, including aborted ones": f"{MOST_GAMES}",
        "Events in one update": f"{MAX_EVENTS}",
        "Entries in one answer of the feed": f"{MAX_ENTRIES}",
        "Time that a long poll waits for news": f"{MAX_WAIT_SECONDS} s",
        "Unfinished games, per player": f"{MAX_UNFINISHED_GAMES}",
        "Open streams and long polls, per player": f"{stream_slots.MOST_FOR_A_PLAYER}",
        "Other streams and long polls without a token, per address": f"{stream_slots.MOST_FOR_AN_ADDRESS}",
        "Time for a client to send a whole request": f"{STALLED_SECONDS} s",
        "Time until the server drops a client that has stopped reading": f"{STALLED_SECONDS} s",
        "Time until the server drops a stalled download": f"{STALLED_DOWNLOAD_SECONDS // 60} min",
        "Unanswered moves in one process, per caller": f"{admission.MOST_WAITING_MOVES}",
        "Unanswered moves of all callers in one process, other than Fires and slams": (
            f"{admission.ROOM_FOR_MOVES}, or {admission.ROOM_FOR_A_FIRST_MOVE} for a caller with no other waiting"
        ),
        "Unanswered Fires and slams in one process, per caller": f"{admission.MOST_WAITING_REQUESTS}",
        "Other unanswered API requests in one process, per caller": f"{admission.MOST_WAITING_REQUESTS}",
        "Bot moves for one host's tables, per process": (
            f"{bot_budget.MOVES_A_SECOND} a second, after {bot_budget.BURST} at once"
        ),
        **{what: f"{rate.most} in {rate.seconds / 60:g} min" for what, rate in RATES.items()},
        "Emotes, per seat": f"{rates.EMOTES.most} in {rates.EMOTES.seconds} s",
        "An idempotency key": f"{KEY_LIFETIME.total_seconds() / 86_400:g} day",
        "An unused token": f"{UNUSED_LIFETIME.days} days",
        "An inactive guest who appears in no game, circle or admin log entry": f"{UNUSED_GUEST_LIFETIME.days} days",
        "A lobby that was aborted before its first deal": f"{UNPLAYED_LOBBY_LIFETIME.days} days",
        "An unused circle whose members are all guests": f"{UNUSED_LIFETIME.days} days",
        "A code to sign in on another device": f"{sign_in_codes.OWN_LIFETIME.total_seconds() / 60:g} min",
        "A member's sign-in card": f"{cards.LIFETIME.days} days",
        "A sign-in code from staff, for an account with a password": f"{cards.LIFETIME_BESIDE_A_PASSWORD.days} days",
        "Tournament streams without a token, per address": f"{stream_slots.MOST_FOR_A_HALL}",
        "A sign-in to the admin": f"{settings.SESSION_COOKIE_AGE / 86_400:g} days",
        "The server's records of its outages, and of when it sent each Fire": f"{EVIDENCE_LIFETIME.days} days",
        "A feed entry, and its webhook deliveries": f"{ENTRY_LIFETIME.days} days",
        "Time for a player to sign in on their school's page": f"{signed.ATTEMPT_LIFETIME.total_seconds() / 60:g} min",
        "The `proof` of a school sign-in": f"{signed.PROOF_LIFETIME.total_seconds() / 60:g} min",
        "The sign-in code that ends a school sign-in": f"{links.CODE_LIFETIME.total_seconds() / 60:g} min",
        "Time for the school's sign-in server to answer Vatra": f"{http.PATIENCE_SECONDS} s",
        "School sign-ins that are waiting for the school's server, per school and process": f"{proving.MOST_AT_ONCE}",
        "Address of a webhook": f"{MAX_URL} characters",
        "Time for a webhook's receiver to answer": f"{ATTEMPT_SECONDS} s",
        "Attempts to deliver one entry to a webhook": f"{len(PAUSES) + 1}",
        "An idle lobby, which is then aborted": f"{IDLE_LOBBY_MS / 60_000:g} min",
    }


def test_no_rate_is_left_out_of_the_manual():
    defined = {value for value in vars(rates).values() if isinstance(value, Rate)}

    assert defined == {*RATES.values(), rates.EMOTES}
