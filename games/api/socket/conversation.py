"""One open socket, on the event loop. Reading never waits for a reply, so a slam is dated as it comes."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import aclosing
from functools import partial
from typing import Any, cast

import msgspec
import structlog
from django.http import HttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from games.api.socket import messages, requests
from games.api.socket.messages import Id, SocketFollow, SocketHello, SocketMove, SocketUnfollow, SocketUnfollowed
from games.api.socket.requests import Admitted
from games.api.visits import Visit
from games.live.followers import Follower, Watcher
from games.live.hub import hub
from games.live.subscriptions import Subscription
from games.selectors.access import Viewer
from vatra_service.api.handoff import ITS_CALLER, Work
from vatra_service.api.problems import THROTTLED, Problem, ProblemType
from vatra_service.server import routing
from vatra_service.server.routing import Placement
from vatra_service.server.sockets import Line

HELLO_SECONDS = 10
MOST_WAITING_FOLLOWS = 64
OUT_OF_ORDER = ProblemType(409, "out_of_order", "Out of order")

log = structlog.get_logger(__name__)


class Conversation:
    def __init__(self, stranger: Viewer, line: Line) -> None:
        self._stranger, self._line = stranger, line
        self._hello: SocketHello | None = None  # from when it is read, so that a slam can follow it at once
        self._awaits_hello = True
        self._greeted: Follower | None = None
        self._requests: set[asyncio.Task[None]] = set()
        self._in_turn = asyncio.Lock()  # for all but moves, which the engine puts in order. Never held while sending
        self._follows_waiting = 0
        self._follows: dict[str, asyncio.Task[None]] = {}
        self._places: list[Callable[[], object]] = []  # each frees one. The socket's own covers its first follow
        self._watch = asyncio.create_task(self._await_hello())

    async def run(self) -> None:
        try:
            async for frame in self._line.frames():
                self._requests.add(task := asyncio.create_task(self._take(frame)))
                task.add_done_callback(self._requests.discard)
            await asyncio.gather(*self._requests)  # a move that has arrived is made, though nobody hears of it
        finally:
            for task in (self._watch, *self._follows.values()):
                task.cancel()
            for free in self._places:
                routing.endings.run_later(free)

    def _take(self, frame: str | bytes) -> Coroutine[None, None, None]:
        match request := messages.read(frame, self._stranger.language):
            case SocketMove() if self._hello:
                placement = routing.for_work(requests.MOVES[request.move].work, requests.game_id_in(request.game))
                work = partial(requests.move, request)
                return self._reply(request.id, self._ask(request.move, work, placement, self._line.date(placement)))
            case SocketHello() if self._awaits_hello:
                self._hello, self._awaits_hello = request, False
                placement = routing.for_work(Work.READ, ITS_CALLER)
                return self._greet(request, self._ask("hello", requests.hello, placement, self._line.date(placement)))
            case SocketFollow() | SocketUnfollow() if self._follows_waiting >= MOST_WAITING_FOLLOWS:
                crowding = _("You have %(most)s requests waiting. Wait for their answers.")
                return self._say(request.id, self._worded(THROTTLED(crowding, {"most": MOST_WAITING_FOLLOWS})))
            case SocketFollow() if self._hello:
                self._follows_waiting += 1
                placement = routing.for_work(Work.READ, requests.game_id_in(request.game) or ITS_CALLER)
                # A wait behind the socket's own requests, but for its hello, is not the server's doing.
                alone = len(self._requests) <= (self._greeted is None) and self._follows_waiting == 1
                return self._follow(request, placement, self._line.date(placement) if alone else None)
            case SocketUnfollow() if self._hello:
                self._follows_waiting += 1
                return self._unfollow(request)
            case _:
                problem = request.problem if isinstance(request, messages.Unreadable) else _out_of_order()
                return self._reply(request.id, self._ask("other", partial(requests.refuse, problem)))

    def _ask(
        self,
        name: str,
        work: Callable[[Visit], HttpResponse],
        placement: Placement | None = None,
        arrived_at: int | None = None,
    ) -> Awaitable[HttpResponse]:
        token = self._hello.token if self._hello else None
        handler = requests.handler(name, self._stranger, token, work)
        asked = self._line.ask(handler, placement or routing.for_work(Work.READ), token, arrived_at)
        return cast(Awaitable[HttpResponse], asked)

    async def _reply(self, request_id: Id | None, asked: Awaitable[HttpResponse]) -> None:
        await self._say(request_id, await asked)

    async def _say(self, request_id: Id | None, response: HttpResponse) -> None:
        """The response holds a problem, or the reply's other fields."""
        reply: dict[str, Any] = {"id": request_id, "status": response.status_code}
        if response.status_code >= 400:
            reply["problem"] = msgspec.Raw(response.content)
            if retry_after := response.get("Retry-After"):
                reply["retry_after"] = int(retry_after)
        elif response.content:
            reply |= msgspec.json.decode(response.content)
        await self._line.send(msgspec.json.encode(reply))

    def _worded(self, problem: Problem) -> HttpResponse:
        with translation.override(self._stranger.language):
            return problem.response()

    async def _greet(self, request: SocketHello, asked: Awaitable[HttpResponse]) -> None:
        async with self._in_turn:
            answer = await asked
            if isinstance(answer, Admitted):
                self._greeted = answer.follower
                self._places.append(answer.on_end)
                self._watch.cancel()
                self._watch = asyncio.create_task(self._watch_the_token(answer.follower))
            else:
                self._awaits_hello = True
                self._hello = request if answer.status_code >= 500 else None  # no fault of ours may keep a slam out
        await self._say(request.id, answer)

    async def _follow(self, request: SocketFollow, placement: Placement, arrived_at: int | None) -> None:
        game, replied = request.game.lower(), asyncio.Event()
        async with self._in_turn:
            if self._greeted and self._line.is_open:
                needs_a_place = len(self._follows.keys() | {game}) > len(self._places)
                arrived_at = arrived_at and max(arrived_at, self._greeted.waiting_since)
                answer = await self._ask(
                    "follow", partial(requests.follow, request, needs_a_place), placement, arrived_at
                )
                if isinstance(answer, Admitted) and answer.subscription:
                    self._places += [answer.on_end] if needs_a_place else []
                    if earlier := self._follows.get(game):
                        earlier.cancel()
                    self._follows[game] = asyncio.create_task(self._pass_on(game, answer.subscription, replied))
            else:
                answer = self._worded(_out_of_order())
            self._follows_waiting -= 1
        await self._say(request.id, answer)
        replied.set()

    async def _unfollow(self, request: SocketUnfollow) -> None:
        async with self._in_turn:
            self._follows_waiting -= 1
            if not self._line.is_open:
                return
            answer = await self._ask("unfollow", requests.unfollow)
            if answer.status_code == 200 and (task := self._follows.pop(request.game.lower(), None)):
                task.cancel()
                self._free_spare_places()
        await self._say(request.id, answer)

    def _free_spare_places(self) -> None:
        while len(self._places) > max(1, len(self._follows)):
            routing.endings.run_later(self._places.pop())

    async def _pass_on(self, game: str, subscription: Subscription, replied: asyncio.Event) -> None:
        try:
            await replied.wait()
            while subscription.first:
                await self._line.send(b'{"update":%b}' % subscription.first.pop(0).json)
            async with aclosing(subscription.rest()) as coming:
                async for update in coming:
                    if update:
                        await self._line.send(b'{"update":%b}' % update.json)
        except Problem as problem:
            await (self._shut(problem) if problem.kind.status == 401 else self._stop_following(game, problem))
        except Exception:
            log.exception("request_failed")
            await self._line.close(1011, "server_error")  # a client that reconnects misses nothing

    async def _stop_following(self, game: str, problem: Problem) -> None:
        with translation.override(self._stranger.language):
            farewell = SocketUnfollowed(game, problem.details)
        async with self._in_turn:
            del self._follows[game]
            self._free_spare_places()
        await self._line.send(msgspec.json.encode(farewell))

    async def _await_hello(self) -> None:
        await asyncio.sleep(HELLO_SECONDS)
        await self._line.close(4408, "no_hello")

    async def _watch_the_token(self, follower: Follower) -> None:
        with hub.watching(Watcher(follower)):
            while not follower.shut_out:
                follower.woken.clear()
                await follower.woken.wait()
        await self._shut(follower.shut_out)

    async def _shut(self, problem: Problem) -> None:
        await self._line.close(4000 + problem.kind.status, problem.kind.code)


def _out_of_order() -> Problem:
    return OUT_OF_ORDER(_("Say hello first, and only once."))
