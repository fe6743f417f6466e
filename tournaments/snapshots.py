"""Reads a tournament: all of it, or only what one phone in a hall needs."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, F, IntegerField, OuterRef, Q, QuerySet, UUIDField

from circles.models import Member, MemberStatus
from games.models import Agreement, Outcome, Seat, Terms
from games.rules.options import MIN_PLAYERS
from games.rules.state import Phase
from games.selectors.access import Viewer
from games.selectors.labels import told_apart
from games.selectors.snapshots import Name, Penalties
from games.selectors.views import Organiser, TermsView
from games.stats.points import POINTS
from players.models import Player
from tournaments import selectors
from tournaments.models import (
    MOST_ROUNDS,
    Entrant,
    Place,
    RoundTable,
    Tournament,
    TournamentPhase,
    awarded_places,
    in_play,
    still_in,
)
from tournaments.shapes import (
    MOST_IN_A_SMALL_VIEW,
    EntrantView,
    TablePlayer,
    TableView,
    TournamentCounts,
    TournamentPlayer,
    TournamentView,
    YourEntry,
)
from vatra_service.api.shapes import timestamp
from vatra_service.db.compiled import CompiledQuery, Parameter, totals


class Lists(NamedTuple):
    """What grows with the hall."""

    entrants: list[EntrantView]
    tables: list[TableView]
    finalists: list[str]
    banned: list[TournamentPlayer]


_NO_LISTS = Lists([], [], [], [])


class Snapshot(NamedTuple):
    """A tournament as it was at one moment, from which a view is made without a query."""

    tournament: Tournament
    organiser: Organiser
    terms: Terms
    counts: TournamentCounts
    size: int  # everyone who has entered, also those who have left
    you_by_player: dict[str, YourEntry]  # by player id
    lists: Lists
    leaders: set[str]  # of its circle
    shut_out: set[str]  # whom its circle has banned

    def is_abridged(self, small: bool) -> bool:
        return small and self.size > MOST_IN_A_SMALL_VIEW

    def view(self, viewer: Viewer, small: bool) -> TournamentView:
        tournament, terms, abridged = self.tournament, self.terms, self.is_abridged(small)
        lists, organising = _NO_LISTS if abridged else self.lists, viewer.player_id == self.organiser.player_id
        until = tournament.extendable_until if tournament.may_go_on else None
        return TournamentView(
            id=str(tournament.pk),
            code=tournament.code,
            join_url=join_url(tournament, viewer),
            name=tournament.name,
            phase=TournamentPhase(tournament.phase),
            organiser=self.organiser,
            organising=organising,
            leading=viewer.player_id in self.leaders,
            circle=str(tournament.circle_id) if tournament.circle_id else None,
            rounds=tournament.rounds,
            round=tournament.round,
            final=tournament.final,
            extendable_until=timestamp(until) if until else None,
            table_size=tournament.table_size,
            options=tournament.game_options,
            terms=TermsView(
                tournament.revision, terms.plan_id, Penalties(**terms.penalties_in(viewer.language)), terms.on_screen
            ),
            created_at=timestamp(tournament.created_at),
            counts=self.counts,
            abridged=abridged,
            entrants=lists.entrants,
            tables=lists.tables,
            finalists=lists.finalists,
            banned=lists.banned if organising else [],
            you=self.you_by_player.get(viewer.player_id or ""),
        )


def join_url(tournament: Tournament, viewer: Viewer) -> str:
    return f"{viewer.base_url}/tournaments/{tournament.pk}?code={tournament.code}"


def load(tournament_id: str | UUID) -> Snapshot:
    """For anyone's view, whole or small."""
    return _completed(_outline(load_row(tournament_id)))


def load_row(tournament_id: str | UUID) -> Tournament:
    found: list[Tournament] = _tournament.instances(tournament_id)
    return found[0]


def load_for(tournament: Tournament, viewer: Viewer, small: bool) -> Snapshot:
    """For this one view. If that is abridged, no other entrant's row leaves the database."""
    outline = _outline(tournament)
    if not outline.is_abridged(small):
        return _completed(outline)
    if viewer.player_id is None:
        return outline
    arguments = tournament.pk, tournament.round, viewer.player_id
    return outline._replace(you_by_player=_entries(tournament, _own_entry(*arguments), _own_seat(*arguments)))


def _entry_rows(**which: object) -> QuerySet[Any, Any]:
    entrants = Entrant.objects.filter(tournament=_ID, **which)
    return entrants.annotate(is_in=still_in()).values_list("player", "agreed_to", "is_in", "removed")


def _seat_rows(**which: object) -> QuerySet[Any, Any]:
    seated = Exists(Seat.objects.filter(game=OuterRef("table"), player=OuterRef("entrant__player")))
    places = Place.objects.filter(seated, entrant__tournament=_ID, table__round=_ROUND, **which)
    return places.values_list("entrant__player", "table", "table__number", "table__game__phase")


# Every phone in a hall asks at once, so these are built only once.
_ID, _ROUND, _PLAYER = Parameter(UUIDField()), Parameter(IntegerField(), 1), Parameter(UUIDField(), 2)
_tournament = CompiledQuery(lambda: Tournament.objects.filter(pk=_ID))
_terms = CompiledQuery(lambda: Terms.objects.filter(pk=_ID))
_names = CompiledQuery(lambda: Player.objects.filter(pk=_ID).values_list("username", "display_name"))
_all_entries, _own_entry = CompiledQuery(_entry_rows), CompiledQuery(lambda: _entry_rows(player=_PLAYER))
_all_seats, _own_seat = CompiledQuery(_seat_rows), CompiledQuery(lambda: _seat_rows(entrant__player=_PLAYER))
_leading_or_banned = CompiledQuery(
    lambda: Member.objects.filter(Q(leader=True) | Q(status=MemberStatus.BANNED), circle=_ID).values_list(
        "player", "leader"
    )
)
_entrant_counts = CompiledQuery(
    lambda: totals(
        Entrant.objects.filter(tournament=_ID),
        Count("pk"),
        Count("pk", filter=still_in()),
        Count("pk", filter=still_in() & Q(agreed_to=F("tournament__revision"))),
        Count("player__suspended_at"),
    )
)
_table_counts = CompiledQuery(
    lambda: totals(RoundTable.objects.filter(tournament=_ID, round=_ROUND), Count("pk"), Count("pk", filter=in_play()))
)


def _outline(tournament: Tournament) -> Snapshot:
    organiser = Organiser(str(tournament.organiser_id), *_names(tournament.organiser_id)[0])
    size, *of_entrants = _entrant_counts(tournament.pk)[0]
    of_tables = _table_counts(tournament.pk, tournament.round)[0]
    counts = TournamentCounts(*of_entrants, *of_tables)
    terms = _terms.instances(tournament.terms_id)[0]
    members = _leading_or_banned(tournament.circle_id) if tournament.circle_id else []
    leaders = {str(player_id) for player_id, leader in members if leader}
    shut_out = {str(player_id) for player_id, leader in members if not leader}
    return Snapshot(tournament, organiser, terms, counts, size, {}, _NO_LISTS, leaders, shut_out)


def _completed(outline: Snapshot) -> Snapshot:
    tournament = outline.tournament
    entries = _entries(tournament, _all_entries(tournament.pk), _all_seats(tournament.pk, tournament.round))
    entrants = _entrants(tournament, entries)
    banned = [TournamentPlayer(*_named(each)) for each in entrants.values() if entries[each.player_id].banned]
    tables = _tables(tournament, entrants, entries) if tournament.round else []
    return outline._replace(
        you_by_player=entries, lists=Lists(list(entrants.values()), tables, _finalists(outline), banned)
    )


def _entries(tournament: Tournament, entrants: list[Any], seats: list[Any]) -> dict[str, YourEntry]:
    tables = {player_id: (str(game), number, Phase(phase)) for player_id, game, number, phase in seats}
    return {
        str(player_id): YourEntry(
            agreed_to == tournament.revision, not is_in, banned, *tables.get(player_id, (None, None, None))
        )
        for player_id, agreed_to, is_in, banned in entrants
    }


def _entrants(tournament: Tournament, entries: dict[str, YourEntry]) -> dict[int, EntrantView]:
    """By the entrants' ids, in the order of entering."""
    of_the_player = ("id", "username", "display_name", "automated", "guest", "suspended_at")
    columns = ("pk", *(f"player__{each}" for each in of_the_player))
    rows = tournament.entrants.order_by("named_at", "pk").values_list(*columns, named=True)
    labels = told_apart([Name(row.player__username, row.player__display_name) for row in rows])
    entrants = {
        row.pk: EntrantView(
            player_id=str(row.player__id),
            username=row.player__username,
            display_name=row.player__display_name,
            label=label,
            automated=row.player__automated,
            guest=row.player__guest,
            agreed=entry.agreed,
            left=entry.left,
            ranked=row.player__suspended_at is None,
        )
        for row, label in zip(rows, labels, strict=True)
        if (entry := entries.get(str(row.player__id)))  # or they entered between these queries
    }
    return dict(sorted(entrants.items()))


def _tables(tournament: Tournament, entrants: dict[int, EntrantView], entries: dict[str, YourEntry]) -> list[TableView]:
    current = tournament.tables.filter(round=tournament.round)
    agreements = Agreement.objects.filter(game__in=current.values("game")).values_list("game", "player")
    agreed = {(game, str(player_id)) for game, player_id in agreements}
    outcomes, players = dict(awarded_places(current).values_list("entrant", "outcome")), defaultdict(list)
    for game, entrant in Place.objects.filter(table__in=current).order_by("pk").values_list("table", "entrant"):
        if each := entrants.get(entrant):
            seated = entries[each.player_id].game == str(game)
            points = POINTS[Outcome(outcomes[entrant])] if entrant in outcomes else None
            present = seated and (game, each.player_id) in agreed
            players[game].append(TablePlayer(*_named(each), present, each.left or not seated, points))
    rows = current.annotate(deserted=Q(scored=False) & ~in_play()).order_by("number")
    return [
        TableView(number, str(game), Phase(phase), deserted, players[game])
        for number, game, phase, deserted in rows.values_list("number", "game", "game__phase", "deserted")
    ]


def _finalists(outline: Snapshot) -> list[str]:
    tournament = outline.tournament
    if not (0 < tournament.round <= MOST_ROUNDS and tournament.may_go_on) or outline.counts.tables_in_play:
        return []
    finalists = [str(entrant.player_id) for entrant in selectors.finalists(tournament)]
    return finalists if len(finalists) >= MIN_PLAYERS else []


def _named(entrant: EntrantView) -> tuple[str, str | None, str, str, bool, bool]:
    return entrant.player_id, entrant.username, entrant.display_name, entrant.label, entrant.automated, entrant.guest
