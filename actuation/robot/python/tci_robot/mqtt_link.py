"""The MQTT transport, on paho-mqtt 1.6 or 2."""

import contextlib
import logging
import queue
import secrets
import socket
import ssl
from collections.abc import Callable, Sequence
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from paho.mqtt import client as mqtt

from tci_robot.framing import seal, unseal
from tci_robot.link import Deliver, LinkError

_log = logging.getLogger("tci_robot")

_PORTS = {"mqtt": 1883, "tcp": 1883, "mqtts": 8883, "ssl": 8883}
_CONNECT_SECONDS = 5
_KEEPALIVE_SECONDS = 5
_RETRY_SECONDS = 0.1, 1  # The first wait, and the longest.
_LOGIN_REFUSED = 4, 5, 134, 135  # As paho 1 numbers them, and then as paho 2 does.
_SUBSCRIPTION_REFUSED = 128
_HUNG_UP = "closed the connection; check the scheme, and whether it needs a client certificate"


class MqttLink:
    """One robot's topics on a broker at mqtt://HOST:PORT or mqtts://HOST:PORT.

    ca_file replaces the system's authorities. cert_file and key_file are a client certificate. All are PEM.
    """

    def __init__(  # noqa: PLR0913 - Each is a named option.
        self,
        url: str,
        topic: str,
        *,
        username: str = "",
        password: str = "",
        ca_file: str = "",
        cert_file: str = "",
        key_file: str = "",
    ) -> None:
        self._host, self._port, secure, url_user = _parse(url)
        if not topic or topic.endswith("/") or topic.startswith("$") or set(topic) & set("+#\0"):
            raise ValueError(f"the topic is {topic!r}; use a prefix such as tci/robot, with no wildcard or last /")
        self._topic, self._name = topic, f"the broker at {self._host}:{self._port}"
        self._client = _new_client()
        if username := username or url_user:
            self._client.username_pw_set(username, password or None)
        elif password:
            raise ValueError("there is an MQTT password but no user name; give one")
        if secure:
            self._client.tls_set_context(_tls(ca_file, cert_file, key_file))
        elif ca_file or cert_file or key_file:
            raise ValueError("certificates were given for a broker without TLS; use mqtts://")
        self._opened = self._online = False
        self._first_try: queue.Queue[str] = queue.Queue()  # Its trouble, or "".
        self._trouble = ""

    def open(self, deliver: Deliver, will: bytes) -> None:
        """Connects and subscribes, which must work the first time."""
        client, self._deliver, self._will = self._client, deliver, will
        client.will_set(f"{self._topic}/from_robot", seal(will))
        client.reconnect_delay_set(*_RETRY_SECONDS)  # type: ignore[arg-type]  # It takes fractions too.
        client.on_socket_open = _send_at_once
        client.on_connect, client.on_subscribe = self._on_connect, self._on_subscribe
        client.on_message, client.on_disconnect = self._on_message, self._on_disconnect
        try:
            client.connect(self._host, self._port, _KEEPALIVE_SECONDS)
        except ssl.SSLCertVerificationError as error:
            raise LinkError(f"{self._name} is not trusted ({error.verify_message}); give its CA file") from error
        except (ssl.SSLError, ConnectionResetError, BrokenPipeError) as error:
            raise LinkError(f"{self._name} {_HUNG_UP} ({error})") from error
        except OSError as error:
            raise LinkError(f"{self._name} cannot be reached ({error}); check the address and scheme") from error
        client.loop_start()
        try:
            trouble = self._first_try.get(timeout=_CONNECT_SECONDS)
        except queue.Empty:
            trouble = f"did not answer in {_CONNECT_SECONDS} s; check that it speaks MQTT on that port"
        if trouble:
            self.close()
            raise LinkError(f"{self._name} {trouble}")
        self._opened = True

    def send(self, data: bytes) -> None:
        """Publishes at QoS 0. While the broker is away, the message is lost, and not kept for later."""
        if self._online:
            self._client.publish(f"{self._topic}/from_robot", seal(data))

    def close(self) -> None:
        """Says bye, since the broker sends no will after a clean end."""
        self._opened = False
        self.send(self._will)
        self._client.disconnect()
        self._client.loop_stop()

    def _on_connect(self, client: mqtt.Client, _data: object, _flags: object, code: object, *_: object) -> None:
        if (number := _number(code)) in _LOGIN_REFUSED:
            self._report("refused the login; check the user name, the password and the client certificate")
        elif number:
            self._report(f"refused the connection (code {number}); see its log")
        else:  # A clean session has no subscriptions, also after a reconnect.
            self._online = True
            client.subscribe([(f"{self._topic}/stop", 0), (f"{self._topic}/to_robot", 0)])

    def _on_subscribe(self, _client: object, _data: object, _id: int, codes: Sequence[object], *_: object) -> None:
        refused = any(_number(code) >= _SUBSCRIPTION_REFUSED for code in codes)
        self._report(f"refused the topics under {self._topic}; allow them in its access list" if refused else "")

    def _on_message(self, _client: object, _data: object, published: mqtt.MQTTMessage) -> None:
        if not published.retain and (message := unseal(bytes(published.payload))):
            self._deliver([message])

    def _on_disconnect(self, *_: object) -> None:
        was_online, self._online = self._online, False
        if not self._opened:
            self._report(_HUNG_UP)
        elif was_online:
            self._report("has gone; trying again")

    def _report(self, trouble: str) -> None:
        if not self._opened:
            self._first_try.put(trouble)
        elif trouble != self._trouble:
            self._trouble = trouble
            _log.warning("%s %s", self._name, trouble or "is back")


def _parse(url: str) -> tuple[str, int, bool, str]:
    """The host, the port, whether to use TLS, and the user. No error quotes the URL, which may hold a secret."""
    try:
        parts = urlsplit(url)
        port = parts.port or _PORTS[parts.scheme]
        valid = parts.scheme in _PORTS and parts.path in ("", "/") and not parts.query and not parts.fragment
    except (ValueError, KeyError):
        valid = False
    if not valid or not parts.hostname:
        raise ValueError("the broker's address must be mqtt://HOST:PORT or mqtts://HOST:PORT")
    if parts.password is not None:
        raise ValueError("the broker's address holds a password, which others could see; put it in the environment")
    return parts.hostname, port, parts.scheme in ("mqtts", "ssl"), unquote(parts.username or "")


def _new_client() -> mqtt.Client:
    name = f"tci-robot-{secrets.token_hex(6)}"  # Clients that share an id evict each other.
    if versions := getattr(mqtt, "CallbackAPIVersion", None):
        return mqtt.Client(versions.VERSION2, client_id=name, clean_session=True)
    return _OldClient(client_id=name, clean_session=True)


class _OldClient(mqtt.Client):
    """In paho 1.6, a TLS or routing error ends the network thread for good. Here it only loses the connection."""

    def loop_read(self, max_packets: int = 1) -> Any:  # noqa: ANN401 - Its type is new in paho 2.
        return self._survive(super().loop_read, max_packets)

    def loop_write(self) -> Any:  # noqa: ANN401
        return self._survive(super().loop_write)

    def _survive(self, step: Callable[..., int], *arguments: int) -> int:
        try:
            return step(*arguments)
        except OSError:
            cast("Callable[[], None]", self.on_disconnect)()
            return mqtt.MQTT_ERR_CONN_LOST


def _tls(ca_file: str, cert_file: str, key_file: str) -> ssl.SSLContext:
    if key_file and not cert_file:
        raise ValueError("there is a key but no client certificate; give both")
    try:
        context = ssl.create_default_context(cafile=ca_file or None)
    except OSError as error:
        raise ValueError(f"{ca_file} cannot be read as a PEM certificate ({error})") from error
    try:
        if cert_file:  # Without a password, OpenSSL would stop to ask for one.
            context.load_cert_chain(cert_file, key_file or None, password="")
    except OSError as error:
        raise ValueError(f"{cert_file} and its key must be a matching, unencrypted PEM pair ({error})") from error
    return context


def _send_at_once(_client: object, _data: object, connection: object) -> None:
    """Without this, Nagle's algorithm can hold a small message back for 40 ms."""
    if isinstance(connection, socket.socket):
        with contextlib.suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _number(code: object) -> int:
    """A reason code is a number in paho 1, and an object in paho 2."""
    return code if isinstance(code, int) else int(getattr(code, "value"))  # noqa: B009 - Its class is new in paho 2.
