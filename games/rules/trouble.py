"""What the server did to a race, so that no racer pays for it."""

from games.rules.state import Fire
from games.rules.values import Moment, Value

REPEAT_MS = 2000  # after an outage, for a client to reconnect and send its move again


class Outage(Value, frozen=True):
    began: Moment
    ended: Moment


class Trouble(Value, frozen=True):
    """`complete` says that every web process has told what it knows of the time in question."""

    complete: bool = True
    stored_at: Moment = 0  # when the Fire was committed, and so could be read
    handed_at: dict[int, Moment] = {}  # by seat, for those who follow the game
    outages: tuple[Outage, ...] = ()  # in which slams could not be taken
    lost_a_process: bool = False  # so lately that its clients may not have noticed yet
    came_late: frozenset[int] = frozenset()  # seats that began to follow only after the Fire

    @property
    def everyone_told_at(self) -> Moment:
        return max([self.stored_at, *self.handed_at.values()])

    def told_at(self, fire: Fire, seat: int, slammed_at: Moment) -> Moment:
        """When the Fire could be handed to this racer. One who slammed before that had read it for themselves."""
        moments = (self.handed_at.get(seat), self.stored_at)
        return max(fire.at, next((at for at in moments if at is not None and at <= slammed_at), fire.at))

    def outages_between(self, start: Moment, end: Moment) -> list[Outage]:
        return [outage for outage in self.outages if outage.began < end and outage.ended > start]

    def out_ms(self, start: Moment, end: Moment) -> int:
        """How much of this time lay in outages, which may overlap."""
        total = 0
        for outage in sorted(self.outages_between(start, end), key=lambda outage: outage.began):
            until = max(start, min(outage.ended, end))
            total += until - max(start, outage.began)
            start = until
        return total


NO_TROUBLE = Trouble()
NOT_YET_KNOWN = Trouble(complete=False)
