"""HTTP to one daemon. It follows no redirect and uses no proxy, so the token goes to that address alone."""

import contextlib
import http.client
import json
import ssl
import time
from urllib.parse import urlsplit

from tci_robot.client.errors import AuthError, DownError, TciError, error_of
from tci_robot.client.results import Json

_TRIES, _RETRY_SECONDS = 3, 0.5
_MOST_BYTES = 32 << 20


class Transport:
    """Each call has a connection of its own, so a stop never waits behind another thread's."""

    def __init__(self, url: str, token: str, ca: str | None, timeout: float) -> None:
        self._url, self._parts, self._timeout = url, urlsplit(url), timeout
        if self._parts.scheme not in ("http", "https") or not self._parts.hostname or "@" in url or "?" in url:
            raise ValueError("url must be the daemon's address, such as http://127.0.0.1:8420, with no login or query")
        if not (token.isascii() and token.isprintable()):  # http.client's own error would quote it.
            raise ValueError("the token must be one line of ASCII")
        self._address = self._parts.hostname, self._parts.port or (443 if self._parts.scheme == "https" else 80)
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._tls = ssl.create_default_context(cafile=ca) if self._parts.scheme == "https" else None

    def call(self, method: str, path: str, body: Json | None = None, tries: int = _TRIES) -> Json:
        """Repeats a call that got no answer."""
        for _ in range(tries - 1):
            with contextlib.suppress(DownError):
                return self._once(method, path, body)
            time.sleep(_RETRY_SECONDS)
        return self._once(method, path, body)

    def _once(self, method: str, path: str, body: Json | None) -> Json:
        connection = (
            http.client.HTTPSConnection(*self._address, timeout=self._timeout, context=self._tls)
            if self._tls
            else http.client.HTTPConnection(*self._address, timeout=self._timeout)
        )
        sent = None if body is None else json.dumps(body).encode()
        try:
            with contextlib.closing(connection):
                connection.request(method, self._parts.path.rstrip("/") + path, sent, self._headers)
                response = connection.getresponse()
                data = response.read(_MOST_BYTES)
                if response.length and len(data) < _MOST_BYTES:
                    raise http.client.IncompleteRead(data)
        except ssl.SSLCertVerificationError as error:
            raise AuthError(f"{self._url} is not trusted ({error.verify_message}); give its ca", "untrusted") from error
        except (OSError, http.client.HTTPException) as error:
            words = f"the daemon at {self._url} does not answer ({error}); start it with `tci serve`"
            raise DownError(words, "down") from error
        with contextlib.suppress(ValueError, TypeError, KeyError):
            answer = json.loads(data)
            if response.status >= http.HTTPStatus.MULTIPLE_CHOICES:
                raise error_of(answer["code"], answer["error"])
            return dict(answer)
        raise TciError(f"{self._url} answered with status {response.status}, and not as tci serve does; check the url")
