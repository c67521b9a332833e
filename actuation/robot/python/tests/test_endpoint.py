"""The rules that the shared vectors cannot show, since they tick whenever the clock moves."""

import pytest

from tci_robot.message import Message
from test_vectors import Rig

BEAT = Message("beat", 1, boot=7, lease=1)


def press(seq):
    return Message("cmd", 1, boot=7, lease=1, seq=seq, by=9000, do="press")


@pytest.fixture
def rig():
    claimed = Rig()
    claimed.receive(Message("claim", 1, boot=7, id=9))
    return claimed


@pytest.mark.parametrize(("now", "did"), [(800, ["start press 1"]), (801, [])])
def test_a_late_beat_revives_nothing_even_before_the_next_tick(rig, now, did):
    rig.now = now
    rig.receive(BEAT, press(1))
    assert rig.did == did


@pytest.mark.parametrize(("now", "did"), [(900, ["start press 1"]), (901, [])])
def test_a_beat_that_waited_counts_from_its_arrival(rig, now, did):
    rig.now = 700
    rig.endpoint.receive(BEAT, arrived=100)
    rig.now = now
    rig.receive(press(1))
    assert rig.did == did


def test_a_running_command_is_not_forgotten_behind_many_refusals(rig):
    rig.receive(*map(press, range(1, 12)), press(1))
    assert rig.last == b'{"v":1,"t":"ack","boot":7,"lease":1,"seq":1}'
    assert rig.did == ["start press 1"]
