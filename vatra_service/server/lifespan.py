import asyncio
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from types import FrameType

from vatra_service.server.protocol import Receive, Send

Service = Callable[[], AbstractAsyncContextManager[None]]


async def run(services: Sequence[Service], on_stop_signal: Callable[[], None], receive: Receive, send: Send) -> None:
    """Keeps the services, such as the heartbeat, running for as long as the server does."""
    await receive()
    async with AsyncExitStack() as stack:
        for service in services:
            await stack.enter_async_context(service())
        _also_on_stop_signals(on_stop_signal)
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


def _also_on_stop_signals(callback: Callable[[], None]) -> None:
    # ASGI announces a shutdown only once every response has ended, which a stream never does by itself.
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    servers_handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(handler := servers_handlers[signal.Signals(number)]):
            handler(number, frame)

    for number in servers_handlers:
        signal.signal(number, handle)
