"""One exception for each status that a caller may want to handle."""

import warnings
from collections.abc import Iterable


class Error(Exception):
    """A failed call. Its text is the server's message, if the server was reached."""

    code = "UNKNOWN"
    """The name of the gRPC status."""

    @property
    def message(self) -> str:
        return str(self)


class InvalidArgumentError(Error, ValueError):
    """A malformed file or request, NaN, or a value beyond a joint's limits."""

    code = "INVALID_ARGUMENT"


class NotFoundError(Error, LookupError):
    """No such file, rig, node, joint, clip or the like."""

    code = "NOT_FOUND"


class AlreadyExistsError(Error):
    """The name is taken, and `replace` was not given."""

    code = "ALREADY_EXISTS"


class AbortedError(Error):
    """Someone else changed it first: read again, then retry."""

    code = "ABORTED"


class FailedPreconditionError(Error):
    """Nothing to undo, nothing playing, or the like."""

    code = "FAILED_PRECONDITION"


class ResourceExhaustedError(Error):
    """One of the server's limits, or its disk is full."""

    code = "RESOURCE_EXHAUSTED"


class UnauthenticatedError(Error):
    """No valid token."""

    code = "UNAUTHENTICATED"


class PermissionDeniedError(Error):
    """The token may only view."""

    code = "PERMISSION_DENIED"


class UnavailableError(Error, ConnectionError):
    """The server is stopping or out of reach."""

    code = "UNAVAILABLE"


class ServerFaultError(UnavailableError):
    """The server is running, but its storage or its machine has failed it."""


class DataLossError(Error):
    """What the server has stored is damaged."""

    code = "DATA_LOSS"


class DeadlineExceededError(Error, TimeoutError):
    """The client's `timeout` has passed."""

    code = "DEADLINE_EXCEEDED"


class RigWarning(UserWarning):
    """Something wrong but not fatal, such as a missing mesh."""


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def error_for(code: str, message: str) -> Error:
    error = _BY_CODE.get(code, Error)(message)
    error.code = code
    return error


def warn_caller(messages: Iterable[str]) -> None:
    """Issues warnings at the line that called the function that calls this."""
    for message in messages:
        warnings.warn(message, RigWarning, stacklevel=3)
