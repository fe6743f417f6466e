"""The games that a web process's clients follow. News of them comes from its own commits, Redis, and the database."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache, partial
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import Error

from games.engine import state_cache
from games.live import news, reviews, stream_slots
from games.live.emotes import EmoteQueue
from games.live.followers import FollowedGame, Follower, Watcher, query
from games.live.relay import Relay
from games.models import Game
from games.rules.state import Phase
from games.selectors import snapshots
from games.selectors.involvement import unfinished_games_of
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import GameView
from players import tokens
from vatra_service.common import clock
from vatra_service.common.queues import Busy
from vatra_service.common.redis import REST_SECONDS
from vatra_service.db.compiled import Among, CompiledQuery
from vatra_service.server import periodic

CATCH_UP_SECONDS = 1
KEEP_ALIVE_SECONDS = 15
_MOST_KEPT_NEWS = 2048


_seqs = CompiledQuery(lambda: Game.objects.filter(Among("pk")).values_list("id", "seq"))
_racing = CompiledQuery(lambda: Game.objects.filter(phase=Phase.REACTING.value).values_list("id", "seq"))


class _LatestNews(NamedTuple):
    seq: int
    read: Callable[[], news.News]  # most news is never needed, and so never decoded


class Hub:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.relay: Relay | None = None
        self.games: dict[str, FollowedGame] = {}
        self.watchers: dict[str | None, set[Watcher]] = {}  # by player
        self._reviews: set[asyncio.Task[None]] = set()
        self._emotes = EmoteQueue()
        self._latest_news: OrderedDict[str, _LatestNews] = (
            OrderedDict()
        )  # of followed games and others, longest ago first

    @asynccontextmanager
    async def following(self, table: GameSnapshot, follower: Follower) -> AsyncIterator[FollowedGame]:
        with self._joined(table, follower) as game:
            # A commit may have come between the view's read of the game and the follower's arrival here.
            if (latest := self._latest_news.get(table.id)) and latest.seq > game.seq:
                told = latest.read()
                game.receive(told.table, told.events)
            yield game

    @contextmanager
    def _joined(self, table: GameSnapshot, follower: Follower) -> Iterator[FollowedGame]:
        game = self.games.get(table.id) or self.games.setdefault(table.id, FollowedGame(table))
        game.receive(table, [])
        follower.waiting_since = clock.now_ms()  # not earlier, or a client could be forgiven for reading slowly
        game.add(follower, table)
        try:
            yield game
        finally:
            game.followers.remove(follower)
            if not game.followers:
                del self.games[table.id]

    @contextmanager
    def watching(self, watcher: Watcher) -> Iterator[None]:
        player_id = watcher.follower.viewer.player_id
        self.watchers.setdefault(player_id, set()).add(watcher)
        try:
            yield
        finally:
            self.watchers[player_id].remove(watcher)
            if not self.watchers[player_id]:
                del self.watchers[player_id]

    def public_view_of(self, table: GameSnapshot) -> GameView | None:
        """If the game's followers have just been sent this very snapshot."""
        game = self.games.get(table.id)
        built_from, view = game.public if game else (None, None)
        return view if built_from is table else None

    def receive_own(self, batch: Sequence[news.Outgoing]) -> None:
        """Hands this process's own news to its followers, and to the other processes."""
        for told in batch:
            if isinstance(told, news.Revocation):
                self._review_at_once(told.player_id)
            elif isinstance(told, news.SentEmote):
                self._receive_emote(told)
            elif isinstance(told, news.OutdatedViews):
                self._receive_outdated(told)
            else:
                self._receive(told.table.id, told.table.state.seq, told.newcomers, partial(_itself, told))
        if self.relay:
            self.relay.send(batch)

    def receive_from_relay(self, envelope: news.Incoming) -> None:
        if isinstance(envelope, news.Revocation):
            tokens.forget_all_of({envelope.player_id})
            self._review_at_once(envelope.player_id)
        elif isinstance(envelope, news.SentEmote):
            self._receive_emote(envelope)
        elif isinstance(envelope, news.OutdatedViews):
            self._receive_outdated(envelope)
        else:
            read = cache(envelope.news)
            state_cache.put_undecoded(envelope.game_id, envelope.seq, lambda: read().table)
            self._receive(envelope.game_id, envelope.seq, envelope.newcomers, read)

    def _receive_emote(self, sent: news.SentEmote) -> None:
        if game := self.games.get(sent.game_id):
            self._emotes.put(game, sent)

    def _receive_outdated(self, outdated: news.OutdatedViews) -> None:
        if games := [self.games[each] for each in outdated.game_ids if each in self.games]:
            self._reviews.add(task := asyncio.create_task(reviews.send_views_again(games)))
            task.add_done_callback(self._reviews.discard)

    def _receive(self, game_id: str, seq: int, newcomers: list[str], read: Callable[[], news.News]) -> None:
        if game_id not in self._latest_news or self._latest_news[game_id].seq < seq:
            self._latest_news[game_id] = _LatestNews(seq, read)
            self._latest_news.move_to_end(game_id)
        if len(self._latest_news) > _MOST_KEPT_NEWS:
            self._latest_news.popitem(last=False)
        if game := self.games.get(game_id):
            latest = read()
            game.receive(latest.table, latest.events)
        for player_id in newcomers:
            for add_game in self._adders(player_id, game_id):
                add_game(read().table)

    def _adders(self, player_id: str, game_id: str) -> list[Callable[[GameSnapshot], None]]:
        return [
            each.add_game for each in self.watchers.get(player_id, ()) if each.add_game and game_id not in each.games
        ]

    def receive_from_database(self, ahead: list[GameSnapshot]) -> None:
        for table in ahead:
            if game := self.games.get(table.id):
                game.receive(table, [])

    async def catch_up(self) -> None:
        if game_ids := list(self.games):
            self.receive_from_database(await query(lambda: self._ahead(_seqs(game_ids))))

    async def find_new_games(self) -> None:
        """Finds the games that players who follow all theirs have come to, in case the news of that was lost."""
        seeking = [player_id for player_id, own in self.watchers.items() if player_id and any(w.add_game for w in own)]
        pairs = await query(unfinished_games_of, seeking) if seeking else ()
        if missed := [pair for pair in pairs if self._adders(*pair)]:
            found = await query(snapshots.load_each, {game_id for _, game_id in missed})
            for player_id, game_id in missed:
                for add_game in self._adders(player_id, game_id):
                    if isinstance(table := found.get(game_id), GameSnapshot):
                        add_game(table)

    def find_races(self) -> tuple[bool, list[GameSnapshot]]:
        """Whether any race is open, and the followed races whose latest state has not come here. Reads the database."""
        races = _racing()
        return bool(races), self._ahead(races)

    def untold_races(self) -> list[str]:
        """The games whose Fire has come here, and has yet to be handed to a racer."""
        return [game_id for game_id, game in self.games.items() if game.untold]

    def is_untold(self, game_id: str, follower: Follower) -> bool:
        return game_id in self.games and follower in self.games[game_id].untold

    def _ahead(self, stored: Iterable[tuple[UUID, int]]) -> list[GameSnapshot]:
        behind = [game_id for game_id, seq in stored if (game := self.games.get(str(game_id))) and game.seq < seq]
        return [table for table in snapshots.load_each(behind).values() if isinstance(table, GameSnapshot)]

    async def review_followers(self) -> None:
        """Shuts out those who have lost the right to read, and wakes the rest to send a keep-alive.

        A host's going or coming back is no event, so this is also when the others in their lobby hear of it.
        """
        games = list(self.games.values())
        watchers = [watcher.follower for own in self.watchers.values() for watcher in own]
        try:
            if games or watchers:
                stream_slots.renew_all()
                await reviews.check_followers(games, watchers)
                for lobby in await reviews.refresh([game for game in games if game.table.state.phase is Phase.LOBBY]):
                    lobby.note_who_may_take_over()
        finally:
            for game in self.games.values():
                game.wake()
            for follower in watchers:
                follower.woken.set()

    def _review_at_once(self, player_id: str) -> None:
        async def review(followers: list[Follower]) -> None:
            with suppress(Error, Busy):
                await reviews.check_followers([], followers)
            for follower in followers:
                follower.woken.set()

        if watchers := self.watchers.get(player_id):
            self._reviews.add(task := asyncio.create_task(review([watcher.follower for watcher in watchers])))
            task.add_done_callback(self._reviews.discard)


hub = Hub()


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    chores: list[tuple[periodic.Job, float]] = [
        (hub.catch_up, CATCH_UP_SECONDS),
        (hub.find_new_games, CATCH_UP_SECONDS),
        (hub.review_followers, KEEP_ALIVE_SECONDS),
    ]
    if settings.REDIS_URL:
        hub.relay = Relay(hub.receive_from_relay)
        chores += [(hub.relay.publish, REST_SECONDS), (hub.relay.subscribe, REST_SECONDS)]
    hub.loop = asyncio.get_running_loop()
    try:
        async with periodic.repeating(*chores):
            yield
    finally:
        hub.loop = hub.relay = None


def _itself(told: news.News) -> news.News:
    return told
