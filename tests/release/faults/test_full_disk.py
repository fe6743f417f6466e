from functools import partial

import pytest

from tests.release.faults import checks, disks, trial
from tests.release.faults.manners import Manner
from tests.release.faults.service import EMBEDDED, Service


@pytest.fixture
def no_room(stack):
    with disks.small_disk(stack) as mounted:
        yield disks.filled_up if mounted else disks.files_cannot_grow


def _play_until_full(service, no_room):
    return trial.run(service, [Manner({}, aimless_passes=20)] * 4, partial(disks.run_out_of_room, service, no_room))


def test_a_full_disk_refuses_moves_and_corrupts_nothing(stack, no_room):
    service = Service(stack, EMBEDDED)
    played = _play_until_full(service, no_room)

    assert played.record.unavailable > 0
    assert service.rows("PRAGMA integrity_check") == [("ok",)]
    assert [fault for check in checks.ALL for fault in check(played)] == []


def test_a_server_that_hides_a_full_disk_is_caught(stack, no_room):
    played = _play_until_full(Service(stack, EMBEDDED, sabotage="hides_failed_writes"), no_room)

    assert list(checks.answered_moves_are_stored_once(played))
