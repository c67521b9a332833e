"""The MQTT link, against a real Mosquitto."""

import contextlib
import getpass
import json
import os
import shutil
import socket
import subprocess
import sys
import threading

import pytest
from paho.mqtt import client as mqtt

from peer import PATIENCE, Finger, Peer, dumps, serving, wait_for
from tci_robot import LinkError, MqttLink, main
from tci_robot.framing import seal, unseal

SECRET = "pa55 w@rd:/"  # noqa: S105 - Of a broker that lives for one test.


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Broker:
    """It has an open port for the peer, and one that needs TLS, a client certificate and a password."""

    def __init__(self, folder, keys):
        self.port, self.tls_port, self.config = free_port(), free_port(), folder / "mosquitto.conf"
        self.url, self.tls_url = f"mqtt://127.0.0.1:{self.port}", f"mqtts://127.0.0.1:{self.tls_port}"
        self.config.write_text(
            f"user {getpass.getuser()}\nper_listener_settings true\nset_tcp_nodelay true\nlog_dest none\n"
            f"listener {self.tls_port} 127.0.0.1\npassword_file {keys}/passwords\nrequire_certificate true\n"
            f"cafile {keys}/ca.crt\ncertfile {keys}/broker.crt\nkeyfile {keys}/broker.key\n"
            f"listener {self.port} 127.0.0.1\nallow_anonymous true\n"
        )
        self.start()

    def start(self):
        program = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")
        assert program, "these tests need mosquitto"
        self.process = subprocess.Popen([program, "-c", self.config])
        wait_for(self.listening)

    def listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def close(self):
        self.process.kill()
        self.process.wait()


class Runtime(Peer):
    def __init__(self, broker):
        super().__init__()
        self.published, subscribed = [], threading.Event()
        self.client = mqtt.Client(*([mqtt.CallbackAPIVersion.VERSION2] if hasattr(mqtt, "CallbackAPIVersion") else []))
        self.client.on_message, self.client.on_subscribe = self.hear, lambda *_: subscribed.set()
        self.client.connect("127.0.0.1", broker.port)
        self.client.subscribe("lab/one/from_robot", qos=1)
        self.client.loop_start()
        assert subscribed.wait(PATIENCE)

    def hear(self, client, data, message):
        self.published.append(message)
        self.heard.put(message.payload)

    def write(self, data):
        self.client.publish("lab/one/stop" if json.loads(data)["t"] == "stop" else "lab/one/to_robot", seal(data))

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("ca", "broker", "robot"):
        line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        line += f" -subj /CN={name} -keyout {name}.key -out {name}.crt -addext "
        line += "keyUsage=keyCertSign" if name == "ca" else "subjectAltName=IP:127.0.0.1 -CA ca.crt -CAkey ca.key"
        subprocess.run(line.split(), cwd=folder, check=True, capture_output=True)
    subprocess.run(["mosquitto_passwd", "-b", "-c", "passwords", "robot", SECRET], cwd=folder, check=True)
    return folder


@pytest.fixture
def broker(tmp_path, keys):
    with contextlib.closing(Broker(tmp_path, keys)) as running:
        yield running


@pytest.fixture
def tci(broker):
    with contextlib.closing(Runtime(broker)) as runtime:
        yield runtime


def test_a_press_a_stop_and_a_bye_at_qos_0_with_checksums(broker, tci):
    with serving(Finger(), MqttLink(broker.url, "lab/one")):
        tci.claim()
        assert tci.run() == {"status": "finished", "presses": 1}
        tci.client.publish("lab/one/stop", seal(dumps("stop", id=4)).replace(b'"id":4', b'"id":6'))
        tci.send("stop", id=5)
        assert tci.expect("stopped")["id"] == 5
    assert tci.expect("bye")["boot"] == tci.boot
    assert all(m.qos == 0 and b',"crc":"' in m.payload and unseal(m.payload) for m in tci.published)


def test_a_retained_message_is_ignored(broker, tci):
    tci.client.publish("lab/one/stop", dumps("stop", latch=True), qos=1, retain=True).wait_for_publish()
    with serving(Finger(), MqttLink(broker.url, "lab/one")):
        assert not {"stops", "latch"} & set(tci.claim())


def test_it_subscribes_again_after_the_broker_restarts(broker):
    robot = Finger()
    with serving(robot, MqttLink(broker.url, "lab/one")):
        with contextlib.closing(Runtime(broker)) as first:
            first.claim()
            assert first.run()["status"] == "finished"
        broker.close()
        broker.start()
        with contextlib.closing(Runtime(broker)) as second:
            second.boot, second.lease = second.hello()["boot"], first.lease
            assert second.run()["status"] == "finished"
    assert len(robot.commands) == 1


def test_small_messages_are_not_held_back(broker):
    with contextlib.closing(MqttLink(broker.url, "lab/one")) as link:
        link.open(print, dumps("bye"))
        assert link._client.socket().getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)  # noqa: SLF001


def test_tls_with_a_client_certificate_and_a_last_will(broker, tci, keys, tmp_path, monkeypatch):
    monkeypatch.setenv("TCI_MQTT_PASSWORD", SECRET)
    (tmp_path / "ca.crt").write_bytes(b"\xef\xbb\xbf" + (keys / "ca.crt").read_bytes().replace(b"\n", b"\r\n"))
    flags = f"--mqtt {broker.tls_url} --topic lab/one --username robot --cert robot.crt --key robot.key"
    line = [sys.executable, "-m", "tci_robot.example", *flags.split(), "--ca", tmp_path / "ca.crt"]
    with subprocess.Popen(line, cwd=keys) as child:
        try:
            tci.claim()
            assert tci.run("locate")["status"] == "finished"
        finally:
            child.kill()
    assert tci.expect("bye")["boot"] == tci.boot


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"password": "wrong"}, "refused the login"),
        ({"ca_file": ""}, "is not trusted"),
        ({"cert_file": "", "key_file": ""}, "client certificate"),
    ],
)
def test_a_refusal_is_explained(broker, keys, monkeypatch, change, words):
    monkeypatch.chdir(keys)
    good = {"password": SECRET, "ca_file": "ca.crt", "cert_file": "robot.crt", "key_file": "robot.key"}
    with pytest.raises(LinkError, match=words):
        MqttLink(broker.tls_url, "lab/one", username="robot", **good | change).open(print, dumps("bye"))


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--mqtt mqtt://{}", 4, "cannot be reached"),
        ("--mqtt mqtt://robot:hunter2@{}", 2, "put it in the environment"),
        ("--mqtt mqtt://robot:hunter2/x@{}", 2, "must be mqtt://"),
        ("--mqtt {}", 2, "must be mqtt://"),
        ("--mqtt mqtt://{} --topic lab/#", 2, "no wildcard"),
        ("--mqtt mqtt://{} --ca ca.crt", 2, "use mqtts://"),
        ("--mqtt mqtts://{} --ca none.crt", 2, "none.crt cannot be read"),
        ("--mqtt mqtts://{} --cert robot.crt --key broker.key", 2, "matching"),
        ("--mqtt mqtt://{} --password-env hunter2", 2, "is empty"),
    ],
)
@pytest.mark.usefixtures("in_keys")
def test_bad_flags_are_explained_without_the_secret(capsys, flags, status, words):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SystemExit, match=str(status)):
            main(Finger(), flags.format(f"127.0.0.1:{deaf.getsockname()[1]}").split())
    error = capsys.readouterr().err
    assert words in error
    assert "hunter2" not in error


@pytest.fixture
def in_keys(keys, monkeypatch):
    monkeypatch.chdir(keys)
