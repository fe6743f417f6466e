from collections.abc import Callable
from functools import partial
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from games import engine
from games.api import idempotency
from games.api.problems import as_problem, type_of
from games.api.reference import GAME_ID
from games.engine.commands import Key
from games.rules.commands import Expire
from games.rules.refusals import Why
from games.selectors import snapshots
from games.selectors.access import Viewer, no_such_game
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import GameView, game_view
from players import passwords
from players.models import Player, Scope
from players.problems import REGISTRATION_CLOSED
from sandbox import inputs, scripts, staging
from sandbox.models import Mark
from vatra_service.api.problems import KEY_REUSED, NOT_FOUND
from vatra_service.api.schema import IDEMPOTENCY_KEY, documented
from vatra_service.api.shapes import Shape
from vatra_service.api.views import ApiView, base_url

_OF_A_GAME = (NOT_FOUND, type_of(Why.WRONG_PHASE))


class SandboxGame(Shape, frozen=True):
    """`game` is the view of a spectator who has the code. `tokens` has one for each seat."""

    game: GameView
    tokens: list[str]


class SandboxRoute(ApiView):
    permission_classes = (AllowAny,)
    writing_scopes = (Scope.PLAY,)

    def check_permissions(self, request: Request) -> None:
        # The mark is read too, so that no setting can open these routes on a club's database.
        if not (settings.SANDBOX and Mark.objects.exists()):
            raise NOT_FOUND(_("This server is no sandbox. Start one with `serve --sandbox`."))
        super().check_permissions(request)

    def handle_exception(self, exc: Exception) -> Response:
        response: Response = super().handle_exception(as_problem(exc))
        return response

    def once(self, perform: Callable[[Key | None], GameSnapshot]) -> tuple[GameSnapshot, dict[str, str]]:
        """The game, and the answer's headers. A key needs an owner, so these routes' keys all belong to one guest."""
        key = None
        if sent := self.idempotency_key():
            defaults = {"display_name": "Sandbox", "guest": True, "password": passwords.hashed(None)}
            owner, _created = Player.objects.get_or_create(username="guest-sandbox", defaults=defaults)
            fingerprint = idempotency.fingerprint(self.request.path_info, self.request.data)
            key = Key(str(owner.pk), self.kwargs.get("game_id", ""), sent, fingerprint)
        table, replayed = idempotency.once(key, partial(perform, key))
        return table, {"Idempotent-Replayed": "true"} if replayed else {}

    def view_of(self, table: GameSnapshot, code: str | None = None) -> GameView:
        return game_view(table, Viewer(None, base_url(self.request), code, get_language()))


class Games(SandboxRoute):
    @documented(
        "create_sandbox_game",
        "Make a game in any phase",
        tag="Sandbox",
        answer=SandboxGame,
        status=201,
        body=inputs.NewSandboxGame,
        parameters=[IDEMPOTENCY_KEY],
        refusals=[*_OF_A_GAME, REGISTRATION_CLOSED, KEY_REUSED],
    )
    def post(self, request: Request) -> Response:
        """Makes a guest for each seat, and plays their game up to `phase` by real moves. Seat 0 is the host. A repeat
        with the same `Idempotency-Key` gives the same game, with new tokens.

        | `phase` | The game is |
        |---|---|
        | `lobby` | Ready to start: everyone has agreed. You can still script the deal |
        | `passing` | Just dealt. Seat 0 begins, and the winner may call Fire |
        | `reacting` | Just after the Fire. If you gave `loser`, everyone else has slammed. Otherwise nobody has |
        | `paused` | Between the first hand and the second. `losses_to_end` is 2 by default here |
        | `naming` | Lost. The punishment's deck begins `AS KH QD JC 7H` |
        | `revealing` | Waiting for the winner to turn cards. The loser has named `7H` |
        | `finished` | Over, with one penalty of each suit owed |
        | `aborted` | Called off in the lobby |

        With `reacting` and `loser`, that seat loses whatever `reaction_ms` it sends, unless the server has an outage.
        To ensure that, the server waits a little longer than `lag_allowance_ms` before it answers.
        """
        wish = staging.Wish(**self.body(inputs.NewSandboxGame))
        table, headers = self.once(partial(_stage, wish))
        made = SandboxGame(self.view_of(table, table.code), staging.tokens_for(table, wish))
        return Response(made, 201, headers=headers)


def _stage(wish: staging.Wish, key: Key | None) -> GameSnapshot:
    """Staging takes many commits. The key is stored last, so that no repeat is answered with a half-played game."""
    with transaction.atomic():
        idempotency.store(key, uuid4())  # only to fail, if this is a repeat
        transaction.set_rollback(True)
    table = staging.stage(wish)
    with transaction.atomic():
        idempotency.store(key, table.id)
    return table


class Script(SandboxRoute):
    @documented(
        "script_game",
        "Fix the next deal, and the punishment's deck",
        tag="Sandbox",
        answer=GameView,
        body=inputs.SandboxScript,
        parameters=[GAME_ID],
        refusals=_OF_A_GAME,
    )
    def post(self, request: Request, game_id: str) -> Response:
        """Works on any game of the sandbox, and answers with the spectator's view. What you leave out stays as it was.

        Cards that are already dealt never change. To choose the first deal, script a lobby once everyone is seated, and
        then start it. If its seats or options change so that the deal no longer fits, the cards are dealt at random.

        A deal that the rules could not make is `invalid`. With the traveling card, the seat to the dealer's left gets
        five cards. From `naming` on the deck is fixed, and a script gets `wrong_phase`.
        """
        if (table := snapshots.find(game_id)) is None:
            raise no_such_game()
        scripts.store(table.id, table.state, **self.body(inputs.SandboxScript))
        return Response(self.view_of(table))


class ExpireDeadline(SandboxRoute):
    @documented(
        "expire_deadline",
        "Apply the game's deadline now",
        tag="Sandbox",
        answer=GameView,
        parameters=[GAME_ID, IDEMPOTENCY_KEY],
        refusals=[*_OF_A_GAME, KEY_REUSED],
    )
    def post(self, request: Request, game_id: str) -> Response:
        """Answers with the spectator's view.

        | Phase | What happens |
        |---|---|
        | `lobby` | A table whose `auto_start` is counting down starts, and an idle one closes |
        | `lobby` of a quick table | It starts, or frees the seat whose time to agree ends first |
        | `passing`, `naming`, `revealing` | The server moves for the seat that it waited for, and counts a timeout |
        | `reacting` | The bots slam, and the race ends |
        | `paused` | The next hand is dealt |
        | `finished`, `aborted` | You get `wrong_phase` |
        """
        self.body()
        table, headers = self.once(partial(engine.order, game_id, Expire()))
        return Response(self.view_of(table), headers=headers)
