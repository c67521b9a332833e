"""Why a call to the daemon failed. A goal that was pursued and not met is no error."""


class TciError(Exception):
    """The daemon's refusal, with its code."""

    def __init__(self, message: str, code: str = "internal") -> None:
        super().__init__(message)
        self.code = code
        self.id = ""
        """The request's, if the call was about one. Start it again under this id, and it cannot run twice."""


class DownError(TciError):
    """The daemon did not answer. What was sent may have arrived all the same."""


class AuthError(TciError):
    """The token is missing or wrong, or the daemon is not the one that was trusted."""


class BusyError(TciError):
    """The robot is at another goal, and this one has moved nothing."""


class InvalidError(TciError):
    """The request is at fault, and nothing was started."""


def error_of(code: str, message: str) -> TciError:
    """The error for a refusal's code."""
    kinds: dict[str, type[TciError]] = {"busy": BusyError, "unauthorized": AuthError, "forbidden": AuthError}
    kinds |= dict.fromkeys(("invalid", "conflict", "too_large", "not_found"), InvalidError)
    return kinds.get(code, TciError)(message, code)
