import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

STALLED_SECONDS = 10


class Connection(HttpToolsProtocol):
    """Drops a client that has stopped reading. Merely closing would wait for it to read the rest."""

    _dropping: asyncio.TimerHandle | None = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._dropping = self.loop.call_later(STALLED_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._dropping:
            self._dropping.cancel()
