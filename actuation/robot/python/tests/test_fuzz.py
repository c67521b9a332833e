"""Seeded fuzzing of the parser, the deframer and the endpoint."""

import dataclasses
import json
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peer import dumps
from tci_robot.endpoint import Outcome
from tci_robot.framing import Deframer, crc, frame, seal, unseal
from tci_robot.message import Message, decode, encode
from test_vectors import Rig

COMMAND = dumps("cmd", boot=7, lease=1, seq=4, by=9120, do="press", px=[655, 361], cam="a@b*", force=8.5)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text('a@*"\\é', max_size=4)
NAMES = st.sampled_from([field.name for field in dataclasses.fields(Message)])


def test_the_checksum_of_the_specification():
    assert crc(b"123456789") == b"29B1"


@given(st.binary(max_size=500), st.integers(0, len(COMMAND)), st.integers(0, 4))
def test_spliced_bytes_are_read_or_dropped(junk, at, cut):
    data = COMMAND[:at] + junk + COMMAND[at + cut :]
    message = decode(data)
    assert message is None or (len(data) <= 384 and message.t)
    if b"\n" not in data:
        assert Deframer().feed(frame(data)) == ([message] if message else [])


@given(st.dictionaries(NAMES, SCALARS | st.lists(SCALARS, max_size=3), max_size=2))
def test_what_is_read_has_the_right_types(members):
    if message := decode(json.dumps({"t": "cmd", **members}).encode()):
        assert all(type(n) is int and 0 <= n < 2**32 for n in (message.boot, message.seq, message.by, message.at))
        assert all(type(n) in (int, float) and abs(n) < float("inf") for n in (message.force, message.m, message.deg))
        assert [type(n) for n in (*message.px, message.latch, message.do)] == [int, int, bool, str]


@pytest.mark.parametrize("value", ["NaN", "Infinity", "1e999", "9" * 320, "true", '"8"', "[" * 170 + "]" * 170])
def test_a_force_that_is_no_number_drops_the_message(value):
    assert decode(b'{"t":"cmd","force":%s}' % value.encode()) is None


@given(st.lists(st.binary(max_size=900), min_size=1, max_size=3), st.integers(1, 500))
def test_messages_survive_noise_and_any_chunking(noises, chunk):
    stream, deframer = b"".join(noise + frame(COMMAND) for noise in noises), Deframer()
    found = [m for at in range(0, len(stream), chunk) for m in deframer.feed(stream[at : at + chunk])]
    assert found == [decode(COMMAND)] * len(noises)


@pytest.mark.parametrize(("wrap", "read"), [(frame, lambda d: Deframer().feed(d)), (seal, lambda d: [unseal(d)])])
def test_no_flipped_bit_gives_another_command(wrap, read):
    whole = wrap(COMMAND)
    assert read(whole) == [decode(COMMAND)]
    for bit in range(8 * len(whole)):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        assert read(bytes(damaged)) in ([], [None], [decode(COMMAND)])


def test_an_endless_line_takes_no_memory():
    deframer, noise = Deframer(), b"@" * 4096
    tracemalloc.start()
    for _ in range(1000):
        deframer.feed(noise)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200_000
    assert deframer.feed(frame(COMMAND)) == [decode(COMMAND)]


@pytest.mark.parametrize(("length", "sealed"), [(371, True), (372, False)])
def test_the_crc_member_is_added_where_it_fits(length, sealed):
    data = b'{"t":"hi"' + b" " * (length - 10) + b"}"
    assert (b"crc" in seal(data)) == sealed
    assert unseal(seal(data)).t == "hi"


@pytest.mark.parametrize(
    ("number", "text"), [(10.0, ',"range":10'), (1e-5, ',"range":0.00001'), (0.123456, ',"range":0.12346'), (-1e-7, "")]
)
def test_numbers_are_written_as_the_other_kits_write_them(number, text):
    assert encode("result", range=number).decode() == '{"v":1,"t":"result"' + text + "}"


class WatchedRig(Rig):
    def __init__(self):
        super().__init__()
        self.started = []

    def start(self, command):
        assert not self.running
        assert self.now <= command.by
        self.started.append((command.lease, command.seq))
        super().start(command)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_runs_twice_or_late_through_loss_delay_and_repeats(seed):
    chance, rig, sent = random.Random(seed), WatchedRig(), []
    for seq in range(1, 2000):
        rig.receive(Message("hi"))
        lease = json.loads(rig.last).get("lease", 0)
        kind = chance.choices(["cmd", "beat", "claim", "query", "stop"], [12, 6, 4, 1, 0.3])[0]
        sent.append(Message(kind, 1, boot=7, lease=lease, seq=seq, id=9, by=rig.now + 150, do="press"))
        rig.receive(*chance.choices(sent[-8:], k=2))
        rig.outcome = Outcome("finished", 1) if rig.running and chance.random() < 0.7 else None
        rig.play("clock", rig.now + chance.randrange(60))
    assert len(set(rig.started)) == len(rig.started) > 100
