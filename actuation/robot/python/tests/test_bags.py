"""Runs as MCAP files, and bags that rosbags wrote as videos."""

import contextlib
import io
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from PIL import Image
from rosbags import rosbag2
from rosbags.typesys import Stores, get_typestore

from lab import LONG_DRIVE, TOKEN, environment, events_of, example, lab, tci
from peer import wait_for
from tci_robot.bags import BagError, record
from tci_robot.bags.export import export
from tci_robot.bags.images import write_video
from tci_robot.client import Client

STORE = get_typestore(Stores.ROS2_HUMBLE)
EPOCH = 1_800_000_000 * record.SECOND
TIMES = [0, 0.033, 0.1, 0.5, 2.5, 2.6]
COLOUR = 230, 40, 10


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    line = tci(), "demo", "light-switch", "--json", "--record-dir", folder
    return folder / json.loads(subprocess.check_output(line, env=environment(folder)))["record"]


def topics_of(file):
    topics, times = defaultdict(list), []
    with file.open("rb") as stream:
        for schema, channel, message in make_reader(stream, validate_crcs=True).iter_messages(log_time_order=False):
            decode = DecoderFactory().decoder_for(channel.message_encoding, schema) or json.loads
            topics[channel.topic].append((message.log_time, decode(message.data)))
            times.append(message.log_time)
    assert times == sorted(times)
    return topics


def test_an_export_holds_every_event_with_its_frames_and_boxes(run, tmp_path):
    line = sys.executable, "-c", example("records.md"), run
    said = subprocess.check_output(line, cwd=tmp_path, env=environment(tmp_path), text=True)
    events, topics = events_of(run), topics_of(tmp_path / "run.mcap")
    assert [line.split()[1] for line in said.splitlines()[1:]] == [event["event"] for event in events]
    for name in {event["event"] for event in events}:
        assert [line for _, line in topics[f"/tci/events/{name}"]] == [e for e in events if e["event"] == name]
    assert topics["/tci/log"][-1][1].message.startswith("verified: ")
    aim = next(event["data"] for event in events if event["event"] == "aim")
    captured = record.nanoseconds(aim["captured"])
    assert (run / aim["frame"]).read_bytes() in [
        image.data for time, image in topics["/tci/camera"] if time == captured
    ]
    outlines = [o.points for time, boxes in topics["/tci/boxes"] if time == captured for o in boxes.points]
    assert aim["box"] in [[o[0].x, o[0].y, o[2].x, o[2].y] for o in outlines]
    first, last = topics["/tci/events/start"][0][0], topics["/tci/events/verdict"][0][0]
    assert all(first - record.SECOND <= time <= last for time, _ in topics["/tci/camera"])
    assert (tmp_path / "run.mcap").stat().st_mode & 0o077 == 0


def test_a_record_that_was_cut_short_or_lost_a_frame_is_exported_and_a_damaged_one_is_not(run, tmp_path):
    copy, out = shutil.copytree(run, tmp_path / "run"), tmp_path / "out.mcap"
    events, frame = copy / "events.jsonl", next(e["data"]["frame"] for e in events_of(run) if e["event"] == "aim")
    (tmp_path / "private.jpg").write_text("private")
    events.write_text(events.read_text().replace(frame, "../private.jpg")[:-20])
    said = export(copy, out)
    assert f"{len(events_of(run)) - 1} events" in said
    assert said.endswith("../private.jpg")
    whole = out.read_bytes()
    events.write_text(events.read_text() + "\n")
    with pytest.raises(BagError, match=f"events.jsonl:{len(events_of(run))} is damaged"):
        export(copy, out)
    assert out.read_bytes() == whole


@given(
    st.binary(max_size=40) | st.from_regex(rb'\{"v":[0-9"]+,"t":[-0-9e]+,"event":"start","data":\{"time":"\S*"\}\}\n')
)
def test_any_record_is_read_or_refused(tmp_path_factory, data):
    (folder := tmp_path_factory.getbasetemp()).joinpath("events.jsonl").write_bytes(data)
    with contextlib.suppress(BagError):
        assert record.read(folder)


def test_a_runs_video_is_recorded_and_plays_from_the_export(tmp_path):
    with lab(tmp_path, "record: {video: true}\n") as here:
        task = LONG_DRIVE | {"steps": [{"wait": "1h"}]}
        with Client(here.url, TOKEN).start(task=task) as waiting:
            wait_for(lambda: sum(file.stat().st_size > 2000 for file in tmp_path.glob("runs/*/video.mkv")))
    export(Path(waiting.result().record), tmp_path / "run.mcap")
    topics, decoder = topics_of(tmp_path / "run.mcap"), av.CodecContext.create("h264", "r")
    pictures = [picture for _, m in topics["/tci/video"] for picture in decoder.decode(av.Packet(m.data))]
    assert len(pictures) == len(topics["/tci/video"]) > 1
    assert (pictures[0].width, pictures[0].height) == (1280, 720)
    assert topics["/tci/events/start"][0][0] <= topics["/tci/video"][0][0] < topics["/tci/events/verdict"][0][0]


def message(kind, nanoseconds, rgb):
    types = STORE.types
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](*divmod(nanoseconds, 10**9)), "camera")
    if kind in ("jpeg", "png"):
        Image.fromarray(rgb).save(file := io.BytesIO(), kind)
        return types["sensor_msgs/msg/CompressedImage"](header, kind, np.frombuffer(file.getvalue(), np.uint8))
    data = rgb[..., ::-1] if kind == "bgr8" else rgb
    if kind == "bayer_rggb8":
        data = np.tile([[COLOUR[0], COLOUR[1]], [COLOUR[1], COLOUR[2]]], (24, 32)).astype(np.uint8)
    return types["sensor_msgs/msg/Image"](header, *rgb.shape[:2], kind, 0, data[0].size, data.flatten())


def images(kind, stamps=TIMES, size=(48, 64)):
    rgb = np.full((*size, 3), COLOUR, np.uint8)
    return [message(kind, round(EPOCH + stamp * 1e9), rgb) for stamp in stamps]


def bag(path, topics, storage="MCAP", zstd=None):
    """Each topic's messages are recorded a second apart."""
    writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage])
    if zstd:
        writer.set_compression(rosbag2.CompressionMode[zstd], rosbag2.CompressionFormat.ZSTD)
    with writer:
        for topic, messages in topics.items():
            connection = writer.add_connection(topic, messages[0].__msgtype__, typestore=STORE)
            for number, m in enumerate(messages):
                writer.write(connection, EPOCH + number * record.SECOND, STORE.serialize_cdr(m, m.__msgtype__))
    return path


def played(path):
    said = write_video(path, "", out := path.with_name("out.mp4"))
    with av.open(str(out)) as video:
        return said, [(picture.time, picture.to_ndarray(format="rgb24")) for picture in video.decode(video=0)]


@pytest.mark.parametrize("kind", ["rgb8", "bgr8", "bayer_rggb8", "jpeg", "png"])
@pytest.mark.parametrize(
    ("storage", "zstd"), [("MCAP", None), ("MCAP", "STORAGE"), ("SQLITE3", "FILE"), ("SQLITE3", "MESSAGE")]
)
def test_a_topic_keeps_its_times_and_colours(tmp_path, kind, storage, zstd):
    _, pictures = played(bag(tmp_path / "bag", {"/image": images(kind)}, storage, zstd))
    assert [time for time, _ in pictures] == pytest.approx(TIMES, abs=0.001)
    assert pictures[-1][1][20, 20] == pytest.approx(COLOUR, abs=5)


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        ([0, 0, 0], [0, 1, 2]),
        ([0, 1e8, 1e8 + 1], [0, 1, 2]),
        ([5, 6, 0], [0, 1, 2]),
        ([0, 0.2, 0.1, 0.4], [0, 0.2, 0.4]),
    ],
)
def test_stamps_that_stand_still_or_jump_give_way_to_the_times_of_recording(tmp_path, stamps, times):
    _, pictures = played(bag(tmp_path / "bag", {"/image": images("rgb8", stamps)}))
    assert [time for time, _ in pictures] == pytest.approx(times, abs=0.001)


def test_a_damaged_picture_is_counted_and_another_size_is_scaled(tmp_path):
    messages = images("jpeg", [0, 1], (47, 63)) + images("jpeg", [2])
    messages[1].data = messages[1].data[:30]
    said, pictures = played(bag(tmp_path / "bag", {"/image": messages}))
    assert [(time, rgb.shape) for time, rgb in pictures] == [(0, (47, 63, 3)), (2, (47, 63, 3))]
    assert "1 more are damaged" in said


def test_a_bag_with_no_usable_images_says_what_it_has(tmp_path):
    with pytest.raises(BagError, match=r"it has:\n  /said \(std_msgs/msg/String, 1 messages\)"):
        played(bag(tmp_path / "words", {"/said": [STORE.types["std_msgs/msg/String"]("hello")]}))
    with pytest.raises(BagError, match="/depth: the image is 16UC1"):
        played(bag(tmp_path / "depth", {"/depth": images("16UC1")}))
    file = next(bag(tmp_path / "cut", {"/image": images("rgb8")}).glob("*.mcap"))
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(BagError, match="cannot be read"):
        played(file)
    assert not list(tmp_path.glob("**/*.mp4"))


def test_tci_replay_lists_several_topics_and_sees_the_room_darken_at_the_bags_own_time(tmp_path):
    room = np.random.default_rng(1).integers(120, 255, (12, 16, 3), np.uint8).repeat(20, 0).repeat(20, 1)
    stamps = [*np.arange(0, 2, 0.1), *np.arange(2, 9, 0.25)]
    messages = [message("jpeg", round(EPOCH + t * 1e9), room if t < 5 else room // 3) for t in stamps]
    path = bag(tmp_path / "bag", {"/head/compressed": messages, "/wrist": images("rgb8")}, zstd="FILE")
    (tmp_path / "task.yaml").write_text("{goal: Darken it, steps: [{press: the switch}], checks: [{room: darker}]}")

    def replay(*more):
        line = tci(), "replay", path, "--task", "task.yaml", "--json", *more
        done = subprocess.run(line, cwd=tmp_path, env=environment(tmp_path), capture_output=True, check=False)
        return done.returncode, json.loads(done.stdout)

    status, listed = replay()
    assert status == 2
    assert "/head/compressed (sensor_msgs/msg/CompressedImage, 48 messages)\n  /wrist" in listed["error"]
    _, result = replay("--topic", "/head/compressed")
    assert result["timeline"][-1]["t"] == pytest.approx(8.75, abs=0.3), result
    assert result["verdict"] == "verified"
    assert not list(tmp_path.glob("runs/**/*.mp4"))
