"""How the server's backups stand, and when the next daily one is due."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.db.models import Min

from operations import drafts, migrating
from operations.backups import files
from operations.backups.files import BackupFile, Label
from players.models import Player
from vatra_service import environment, private_files
from vatra_service.common import clock
from vatra_service.models import Installation

DAILY_AT = time(4)
OLD_AFTER = timedelta(hours=26)  # a day can have 25
RETRY_AFTER = timedelta(minutes=30)
_SHORTEST_INTERVAL = timedelta(minutes=2)
_CLOCK_SKEW = timedelta(minutes=1)
_ROOM_FOR_PLAY_BYTES = 50 * 2**20  # left free, so that a backup cannot fill the disk and stop all moves

# Files in the data folder, whose times of change are their dates.
_FAILURE = "backup-failure"
_RESTORED = "last-restore"


@dataclass(frozen=True)
class Failure:
    at: datetime
    cause: str  # empty if the process was stopped


@dataclass(frozen=True)
class Status:
    backups: list[BackupFile]  # of this database since it was last restored, the newest first
    since: datetime  # when it was made or restored
    was_restored: bool
    is_daily: bool
    failure: Failure | None  # of an attempt after the newest backup
    is_running: bool
    missing_bytes: int  # how much more room the disk needs for a backup
    is_writable: bool

    @property
    def last(self) -> BackupFile | None:
        return next(iter(self.backups), None)

    @property
    def is_old(self) -> bool:
        return self.is_daily and clock.now() - (self.last.made_at if self.last else self.since) > OLD_AFTER

    @property
    def is_in_trouble(self) -> bool:
        is_blocked = self.is_daily and (self.missing_bytes or not self.is_writable)
        return bool(self.failure or self.is_old or is_blocked)


def is_daily() -> bool:
    return bool(settings.BACKUP_DAYS) and not settings.SANDBOX


def read() -> Status:
    folder, database_id = files.default_folder(), files.database_id()
    restored_at = _date_of(_RESTORED) or clock.to_datetime(0)
    # The order matters: a backup that ends meanwhile must not seem to have been stopped.
    failed_at, cause = _date_of(_FAILURE), _cause()
    is_running = drafts.is_locked(folder)
    backups = [
        each
        for each in files.in_folder(folder)
        if each.database_id == database_id and each.label != Label.BEFORE_RESTORE
        if restored_at <= each.made_at and not _is_in_the_future(each.made_at)
    ]
    settled_at = backups[0].made_at if backups else restored_at
    failure = None
    if failed_at and failed_at > settled_at and (cause or not is_running):
        failure = Failure(failed_at, cause)
    nearest = next(each for each in (folder, *folder.parents) if os.path.exists(each))  # noqa: PTH110 (never raises)
    made_at = files.database_made_at()
    return Status(
        backups,
        since=max(made_at, restored_at),
        was_restored=restored_at > made_at,
        is_daily=is_daily(),
        failure=failure,
        is_running=is_running,
        missing_bytes=max(0, _expected_size(backups) + _ROOM_FOR_PLAY_BYTES - shutil.disk_usage(nearest).free),
        is_writable=nearest.is_dir() and os.access(nearest, os.W_OK),
    )


def next_due_at(status: Status) -> datetime:
    last = next((each.made_at for each in status.backups if each.label == Label.DAILY), None)
    due_at = _due_after(last) if last else clock.to_datetime(0)
    return max(due_at, status.failure.at + RETRY_AFTER) if status.failure else due_at


def note_failure(cause: str) -> None:
    _write(_FAILURE, cause)


def note_success() -> None:
    _path(_FAILURE).unlink(missing_ok=True)


def note_restore() -> None:
    """The backups so far are not of the database that is now in place, even if they have its id."""
    _write(_RESTORED, "")


def _due_after(last: datetime) -> datetime:
    local = last.astimezone(Installation.current().zone)
    nightly = datetime.combine(local.date() + timedelta(days=local.time() >= DAILY_AT), DAILY_AT, local.tzinfo)
    set_up_at: datetime | None = Player.objects.filter(is_superuser=True).aggregate(at=Min("joined_at"))["at"]
    if not set_up_at:
        return nightly
    # A club does most of its typing on its first day. So it is backed up again whenever its age has doubled.
    return min(nightly, last + max(_SHORTEST_INTERVAL, last - set_up_at))


def _expected_size(backups: list[BackupFile]) -> int:
    file = migrating.sqlite_file()
    return file.stat().st_size if file else max((each.size for each in backups), default=0)


def _is_in_the_future(moment: datetime) -> bool:
    """What was dated by a clock that ran ahead must not hold off the backups until then."""
    return moment > clock.now() + _CLOCK_SKEW


def _path(name: str) -> Path:
    """A trial restore into another database may share the data folder."""
    return environment.data_dir() / f"{name}-{sha256(migrating.location().encode()).hexdigest()[:12]}"


def _date_of(name: str) -> datetime | None:
    try:
        moment = clock.to_datetime(_path(name).stat().st_mtime_ns // 10**6)
    except OSError:
        return None
    return None if _is_in_the_future(moment) else moment


def _cause() -> str:
    try:
        return _path(_FAILURE).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def _write(name: str, text: str) -> None:
    """As far as the disk allows. The admin sees for itself that a disk is full or cannot be written."""
    path = _path(name)
    with suppress(OSError):
        private_files.make_folder(path.parent)
        private_files.create(path)
        path.write_text(text, encoding="utf-8", errors="replace")
        os.utime(path, ns=(clock.now_ms() * 10**6,) * 2)
