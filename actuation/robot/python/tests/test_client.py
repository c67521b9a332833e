"""The client, against a real daemon and the simulator."""

import contextlib
import http.server
import json
import re
import subprocess
import sys
import threading
import urllib.request

import pytest

from lab import LONG_DRIVE, NOBODY, TOKEN, example, lab, running, tci
from tci_robot.client import AuthError, BusyError, Client, DownError, InvalidError, TciError
from tci_robot.physics import servers

MODELS = "serve: {models: [{name: 'openai:other', url: 'URL'}]}\n"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with lab(tmp_path_factory.mktemp("lab"), MODELS.replace("URL", NOBODY)) as here:
        yield here


@pytest.fixture
def client(shared):
    return Client(shared.url, TOKEN)


def test_a_goal_is_cancelled_in_mid_motion_and_the_pages_example_turns_off_the_light(tmp_path):
    with lab(tmp_path) as here:
        run = Client(here.url, TOKEN).start(task=LONG_DRIVE)
        here.await_motion()
        result = run.cancel()
        assert (result.state, result.verdict, bool(result)) == ("cancelled", "unknown", False)
        assert [event.type for event in run.events()][-1] == "ended"
        code = example("clients.md").replace("http://127.0.0.1:8420", here.url)
        lines = subprocess.check_output([sys.executable, "-c", code], env=here.env, text=True).splitlines()
        truth = here.truth()
    assert "step 1 press the light switch" in lines
    assert lines[-1].startswith(f"verified every check was met {tmp_path}/runs/")
    assert (truth["achieved"], len(truth["contacts"]), truth["halts"]) == (True, 1, 1)


def test_down_a_wrong_token_and_busy_each_have_their_error(shared, client):
    with pytest.raises(DownError, match="tci serve") as down:
        Client(NOBODY).run("turn off the lights")
    assert down.value.id
    with pytest.raises(AuthError):
        Client(shared.url, "another").run("turn off the lights")
    with client.start(task=LONG_DRIVE) as first, pytest.raises(BusyError, match=first.id):
        client.run("turn off the lights")
    assert client.find(first.id).result().state == "cancelled"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"model": "openai:third"}, "it has openai:other"),
        ({"box": (0, 0, 2000, 10)}, "1280 x 720"),
        ({"box": (0, 0, 10, 10), "frame": "old"}, "look again"),
        ({"task": "steps: []"}, "give one of"),
    ],
)
def test_a_bad_request_is_invalid(client, keys, words):
    with pytest.raises(InvalidError, match=words):
        client.run("turn off the lights", **keys)


def test_a_request_names_its_model_for_itself_alone(client):
    result = client.run("open the window", model="openai:other", dry_run=True)
    assert result.details["roles"]["plan"] == "openai:other"
    assert "openai:other" in result.error
    assert "openai:other" not in json.dumps(client.run("open the window", dry_run=True).details)


def test_a_box_from_a_look_is_where_the_robot_aims(client):
    view = client.look()
    assert (view.jpeg[:2], view.size, view.controls[0].name) == (b"\xff\xd8", (1280, 720), "the light switch")
    task = {"goal": "Press it", "steps": [{"press": "the nameless thing"}], "checks": [{"room": "darker"}]}
    x1, y1, x2, y2 = view.controls[0].box
    run = client.start(task=task, box=(x1, y1, x2, y2), frame=view.frame, dry_run=True)
    (sent,) = (event.text for event in run.events() if event.topic == "would send")
    x, y = map(int, re.search(r"pixel \[(\d+) (\d+)", sent).groups())
    assert (x1 < x < x2, y1 < y < y2) == (True, True)


def test_a_timeout_cancels_and_a_task_file_may_have_a_byte_order_mark(client, tmp_path):
    (file := tmp_path / "task.yaml").write_text(json.dumps(LONG_DRIVE), "utf-16")
    with pytest.raises(TimeoutError):
        client.run(task=file, timeout=0.1, id="slow")
    assert client.find("slow").result(0).state == "cancelled"


def test_a_stop_latches_until_it_is_released(client):
    run = client.start(task=LONG_DRIVE)
    client.stop()
    assert run.result().state == "stopped"
    with pytest.raises(TciError, match="latched"):
        client.arm()
    client.release()
    client.arm()
    assert client.status()["armed"]


@contextlib.contextmanager
def serving(post):
    handler = type("Handler", (http.server.BaseHTTPRequestHandler,), {"do_POST": post, "log_message": lambda *_: None})
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


def test_a_lost_or_cut_answer_is_retried_and_the_goal_runs_once(shared, client):
    statuses = []

    def relay(call):
        body = call.rfile.read(int(call.headers["Content-Length"]))
        request = urllib.request.Request(shared.url + call.path, body, dict(call.headers))  # noqa: S310
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            statuses.append(answer.status)
            data = answer.read()
        if len(statuses) > 1:
            call.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n" % len(data))
            call.wfile.write(data[:10] if len(statuses) == 2 else data)

    with serving(relay) as url:
        run = Client(url, TOKEN).start(task=LONG_DRIVE)
    client.find(run.id).cancel()
    assert statuses == [201, 200, 200]


def test_another_server_or_a_bad_address_is_named():
    with serving(lambda call: call.send_error(404)) as url, pytest.raises(TciError, match="check the url"):
        Client(url).stop()
    for url, token in ("localhost:8420", ""), ("http://me:hunter2@localhost", ""), ("http://localhost", "hunter2\nx"):
        with pytest.raises(ValueError, match="must be") as refusal:
            Client(url, token)
        assert "hunter2" not in str(refusal.value)


def test_a_robot_that_another_runtime_drives_is_busy(tmp_path):
    (tmp_path / "task.yaml").write_text(json.dumps(LONG_DRIVE))
    with servers.mosquitto(tmp_path) as broker, lab(tmp_path, sim=("--mqtt", broker)) as here:
        line = "run", "--task", "task.yaml", "--config", "tci.yaml", "--arm"
        with running(tci(), *line, cwd=tmp_path, env=here.env, stdout=subprocess.DEVNULL):
            here.await_drive()
            with pytest.raises(BusyError, match="another runtime"):
                Client(here.url, TOKEN).run("turn off the lights")
