"""Making a tournament, seating its rounds and ending it. A caller that passes one has locked it."""

import uuid
from collections import defaultdict
from datetime import timedelta
from typing import Any, cast

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from circles.models import Circle, Member
from circles.problems import NOT_LEADER
from games import engine
from games.engine import chance
from games.models import Terms
from games.rules.commands import CallOff
from games.rules.events import TableOpened
from games.rules.options import MIN_PLAYERS, Options, Setup, Visibility
from games.rules.state import Phase
from games.selectors.policy import forbidden_terms
from games.services import locking, terms
from players import accounts
from players.models import Player
from tournaments import problems, scoring, seating, selectors, signals
from tournaments.models import MOST_ROUNDS, Entrant, Place, RoundTable, Tournament, TournamentPhase, awarded_places
from vatra_service.api.problems import NOT_ALLOWED, invalid
from vatra_service.common import clock, spelled_codes
from vatra_service.db import locks

MOST_UNFINISHED = 20
IDLE_LIFETIME = timedelta(days=7)


@transaction.atomic
def create(
    organiser: Player,
    options: dict[str, Any] | None = None,
    plan: str | None = None,
    penalties: dict[str, str] | None = None,
    circle: uuid.UUID | None = None,
    **fields: Any,
) -> Tournament:
    if accounts.lock(organiser).guest:
        raise NOT_ALLOWED(_("Only a registered player can organise a tournament. Sign in first."), {"case": "guest"})
    _require_room(organiser.pk)
    for_circle = _led_circle(circle, organiser) if circle else None
    if for_circle and plan is None and penalties is None:
        chosen = terms.renewed_or_default(for_circle.terms) or for_circle.terms
    else:
        chosen = cast(Terms, terms.choose(plan, penalties))
    if not (for_circle and chosen is for_circle.terms):
        chosen.save(force_insert=True)
    stored_options = _stored(for_circle.game_options if for_circle else Options(), options)
    return Tournament.objects.create(
        code=_new_code(), organiser=organiser, circle=for_circle, terms=chosen, options=stored_options, **fields
    )


def change(
    tournament: Tournament,
    options: dict[str, Any] | None = None,
    plan: str | None = None,
    penalties: dict[str, str] | None = None,
    **fields: Any,
) -> None:
    """Whatever is left out stays. If the penalties or options change, every entrant must agree again."""
    only_rounds = fields.keys() == {"rounds"} and not (options or plan or penalties)
    if only_rounds and fields["rounds"] > (tournament.round if tournament.is_finished else tournament.rounds - 1):
        _go_on(tournament)
    else:
        _require_between_rounds(tournament)
    if fields.get("rounds", tournament.rounds) < tournament.round:
        raise invalid("rounds", _("%(least)s rounds have been played already."), {"least": tournament.round})
    agreed = (tournament.terms, tournament.game_options)
    if (plan or penalties) and (chosen := terms.choose(plan, penalties, tournament.terms)):
        chosen.save(force_insert=True)
        tournament.terms = chosen
    tournament.options = _stored(tournament.game_options, options)
    tournament.revision += (tournament.terms, tournament.game_options) != agreed
    for name, value in fields.items():
        setattr(tournament, name, value)
    scoring.conclude(tournament)


def seat_a_round(tournament: Tournament, final: bool = False) -> None:
    if final:
        _go_on(tournament)
    _require_between_rounds(tournament)
    if final and not 0 < tournament.round <= MOST_ROUNDS:
        sentence = _("A final comes after 1 to %(most)s rounds.")
        raise problems.WRONG_PHASE(sentence, {"phase": tournament.phase, "most": MOST_ROUNDS})
    if not final and tournament.round == tournament.rounds:  # and its last table is deserted
        sentence = _("%(least)s rounds have been played already.")
        raise problems.WRONG_PHASE(sentence, {"phase": tournament.phase, "least": tournament.round})
    if forbidden_terms([tournament.terms_id]):
        raise terms.PLAN_NOT_ALLOWED(
            _("This server no longer allows this tournament's penalties. Choose a plan again.")
        )
    entrants = selectors.finalists(tournament) if final else list(selectors.ready(tournament))
    if len(entrants) < MIN_PLAYERS:
        sentence = _("A round needs %(least)s entrants who have agreed.")
        raise problems.TOO_FEW_PLAYERS(sentence, {"least": MIN_PLAYERS})
    size = len(entrants) if final else tournament.table_size
    plan = seating.seat(len(entrants), size, _earlier_tables(tournament, entrants), chance.source())
    tournament.round, tournament.phase = tournament.round + 1, TournamentPhase.PLAYING
    if final:
        tournament.rounds, tournament.final = tournament.round, True
    _open_tables(tournament, [[entrants[each] for each in together] for together in plan])
    tournament.note_change()
    signals.round_started.send(Tournament, tournament=tournament)


def finish(tournament: Tournament, extendable: bool = False) -> None:
    """Lobbies are called off. Games that have started play out, and count."""
    if tournament.is_finished:
        return
    tournament.mark_finished(extendable)
    scoring.conclude(tournament)
    lobbies = tournament.tables_in_play().filter(game__phase=Phase.LOBBY).order_by("number")
    locking.lock_games(lambda: lobbies.values_list("game", flat=True))
    engine.tell_all([str(table.pk) for table in lobbies], CallOff(), str(tournament.organiser_id))


def detach_from_circle(circle: Circle, **signal: Any) -> None:
    """For a circle that is being deleted. Its tournaments go on as ordinary ones."""
    for tournament in locks.lock(Tournament, Tournament.objects.filter(circle=circle).values_list("pk", flat=True)):
        tournament.circle = None
        tournament.note_change()


def find_tournaments_to_lock(game_ids: list[object], player: Player | None, **signal: Any) -> locks.Ids:
    """The tournaments of these games, and those that the player organises or has entered."""
    of_games = RoundTable.objects.filter(game__in=game_ids).values_list("tournament", flat=True)
    of_player = selectors.tournaments_of(player.pk).values_list("pk", flat=True) if player else ()
    return {Tournament: {*of_games, *of_player}}


def finish_those_of(player: Player, **signal: Any) -> None:
    """For an organiser who is being erased."""
    for tournament in Tournament.objects.filter(organiser=player):
        finish(tournament)


def note_rename(player: Player, **signal: Any) -> None:
    """Dates the player's new name, so that an entrant who had that name first keeps it as their label."""
    Entrant.objects.filter(player=player).update(named_at=clock.now())
    selectors.tournaments_of(player.pk).update(version=F("version") + 1)


def finish_the_idle(**signal: Any) -> None:
    idle = Tournament.objects.exclude(phase=TournamentPhase.FINISHED).filter(changed_at__lt=clock.now() - IDLE_LIFETIME)
    for tournament_id in list(idle.values_list("id", flat=True)):
        with transaction.atomic():
            locks.lock_one(Tournament, tournament_id)
            for tournament in idle.filter(pk=tournament_id):  # unless it was changed while we waited
                finish(tournament)


def _require_between_rounds(tournament: Tournament) -> None:
    problems.require_unfinished(tournament)
    if numbers := list(tournament.tables_in_play().order_by("number").values_list("number", flat=True)):
        sentence = _(
            "The round is still being played, at table %(tables)s. Wait for it, or start those that are waiting."
        )
        raise problems.ROUND_IN_PLAY(sentence, {"tables": numbers})


def _require_room(organiser_id: uuid.UUID) -> None:
    unfinished = Tournament.objects.filter(organiser=organiser_id).exclude(phase=TournamentPhase.FINISHED)
    if settings.THROTTLE and unfinished.count() >= MOST_UNFINISHED:
        sentence = _("You organise %(most)s unfinished tournaments. Finish one first.")
        raise problems.TOO_MANY_TOURNAMENTS(sentence, {"most": MOST_UNFINISHED})


def _led_circle(circle_id: uuid.UUID, organiser: Player) -> Circle:
    """Locked, so that it is not being deleted."""
    membership = Member.objects.current().filter(circle=circle_id, player=organiser)
    circle = locks.lock_one(Circle, circle_id) if membership.exists() else None
    if circle is None:
        raise invalid("circle", _("You are in no circle with that id."))
    if not membership.filter(leader=True).exists():
        raise NOT_LEADER(_("Only a leader can start a tournament for a circle."))
    return circle


def _go_on(tournament: Tournament) -> None:
    """Before a round is added. It takes back the end, if that was within the day."""
    if tournament.final and not tournament.is_finished:
        raise problems.WRONG_PHASE(_("No round comes after the final."), {"phase": tournament.phase})
    if tournament.is_finished and tournament.may_go_on:
        _require_room(tournament.organiser_id)
        tournament.phase = TournamentPhase.PLAYING if tournament.round else TournamentPhase.OPEN
        tournament.extendable_until = None
    problems.require_unfinished(tournament)


def _earlier_tables(tournament: Tournament, entrants: list[Entrant]) -> list[list[int]]:
    """Who has played with whom, by their indexes in `entrants`."""
    number_of, tables = {entrant.pk: number for number, entrant in enumerate(entrants)}, defaultdict(list)
    played = awarded_places(tournament.tables.all())
    for round_, table, entrant_id in played.values_list("table__round", "table__number", "entrant"):
        if entrant_id in number_of:
            tables[round_, table].append(number_of[entrant_id])
    return list(tables.values())


def _open_tables(tournament: Tournament, plan: list[list[Entrant]]) -> None:
    options, organiser, commands = tournament.game_options, str(tournament.organiser_id), []
    circle = str(tournament.circle_id) if tournament.circle_id else None
    for together in plan:
        setup = Setup(Visibility.PRIVATE, replace(options, max_players=len(together)), str(tournament.terms_id))
        opened = TableOpened(None, setup, organiser=organiser, tournament=str(tournament.pk))
        people = tuple(str(entrant.player_id) for entrant in together)
        commands.append(
            engine.Command(str(uuid.uuid4()), engine.Opening(opened, people, name=tournament.name, circle=circle))
        )
    for start in range(0, len(commands), engine.AT_ONCE):
        for result in engine.run_all(commands[start : start + engine.AT_ONCE]):
            if isinstance(result, Exception):
                raise result
    tables = RoundTable.objects.bulk_create(
        RoundTable(game_id=command.game_id, tournament=tournament, round=tournament.round, number=number)
        for number, command in enumerate(commands, start=1)
    )
    Place.objects.bulk_create(
        Place(table=table, entrant=entrant)
        for table, together in zip(tables, plan, strict=True)
        for entrant in together
    )


def _stored(options: Options, changes: dict[str, Any] | None) -> Any:
    """Each table sets its own `max_players` and starts by its own rule, so nobody need agree to those."""
    fixed = {"max_players": options.max_players, "auto_start": False}
    return msgspec.to_builtins(replace(options, **(changes or {}) | fixed))


def _new_code() -> str:
    while Tournament.objects.filter(code=(code := spelled_codes.generate(selectors.CODE_LENGTH))).exists():
        pass
    return code
