"""Taking one call or stream to a server that can serve it."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import grpc

from rigcast._errors import (
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    ServerFaultError,
    UnavailableError,
)
from rigcast._servers.endpoints import Endpoint
from rigcast._servers.failures import (
    WORTH_RECONNECTING,
    explain_failure,
    is_server_fault,
    why_unconnected,
)
from rigcast._servers.health import first_to_answer

if TYPE_CHECKING:
    from rigcast._connection import Connection

_SECONDS_FOR_ANY_SERVER = 10
# Once one has failed the call, a silent one is not worth a long wait: the first may have mended.
_SECONDS_FOR_ANOTHER = 2


class Route:
    """Gives each server at most once, until one does not fail the call:

        for server in route:
            try:
                return attempt(server)
            except grpc.RpcError as failure:
                route.failed(server, failure)
        raise route.error()

    `deadline` is by time.monotonic(). `first_choice` is tried before the client's current server.
    """

    def __init__(
        self,
        connection: Connection,
        deadline: float = math.inf,
        first_choice: Endpoint | None = None,
    ) -> None:
        self.is_open = False
        self._connection = connection
        self._servers = connection.servers
        self._deadline = deadline
        self._untried = sorted(self._servers.in_order(), key=lambda each: each is not first_choice)
        # What went wrong at each server. None stands for a failure to connect.
        self._failures: dict[Endpoint, str | None] = {}
        self._has_fault = self._is_late = False
        self._error: Error | None = None  # One server's, which no other could mend.

    def __iter__(self) -> Iterator[Endpoint]:
        if not self._servers.has_several:
            yield self._servers.current
            return
        patience = _SECONDS_FOR_ANY_SERVER
        while self._error is None and not self._is_late and not self._connection.closed:
            server = self._take_connected(min(patience, self._deadline - time.monotonic()))
            if server is None:
                return
            self._connection.reached = True
            yield server
            patience = _SECONDS_FOR_ANOTHER

    def seconds_left(self) -> float | None:
        return None if self._deadline == math.inf else self._deadline - time.monotonic()

    def note_open(self, server: Endpoint) -> None:
        """For each reply of a watch, a drag or a joint stream.

        What happens if such a stream breaks once it is open is for its owner to say, so the route
        then gives no other server.
        """
        server.note_sign_of_life()
        self.is_open = True

    def failed(self, server: Endpoint, failure: grpc.RpcError) -> None:
        if self._connection.closed:
            return
        code, is_fault = failure.code().name, is_server_fault(failure)
        is_late = code == "DEADLINE_EXCEEDED"
        is_lost = code in WORTH_RECONNECTING and not is_fault
        if not is_lost and not is_late:
            self._connection.reached = True
            server.note_sign_of_life()
        elif code == "UNAVAILABLE":
            server.reopen()
        is_cancelled_here = isinstance(failure, grpc.Future) and failure.cancelled()
        is_cancelled_there = code == "CANCELLED" and not is_cancelled_here
        if not self._servers.has_several and is_cancelled_there and not self.is_open:
            # gRPC cancels the calls that reach a server as it shuts down.
            message = f"lost the server at {server.address}: it cancelled the call"
            self._connection.reached, self._error = True, UnavailableError(message)
            return
        if not self._servers.has_several or not (is_lost or is_late or is_fault):
            self._error = explain_failure(server, failure, self._connection.reached)
            return

        detail = failure.details() or code
        if is_cancelled_here:
            detail = "it stopped answering"  # It was the watchdog that cancelled it.
        # A sound server ends its streams too, when a rig's owner changes. That is no reason to go.
        if is_fault or not self.is_open:
            self._servers.demote(server)
        self._failures[server] = detail
        self._has_fault, self._is_late = self._has_fault or is_fault, is_late
        if self.is_open and is_lost:
            self._error = UnavailableError(f"lost the server at {server.address}: {detail}")
        elif self.is_open:
            self._error = explain_failure(server, failure, reached=True)

    def error(self) -> Error:
        """Why it ran out of servers."""
        if self._connection.closed:
            return FailedPreconditionError("the client has been closed")
        if self._error is not None:
            return self._error
        tried = ", ".join(
            f"{server.address} ({self._failures[server] or why_unconnected(server)})"
            for server in self._servers.listed
            if server in self._failures
        )
        if self._is_late or (not self._has_fault and time.monotonic() >= self._deadline):
            return DeadlineExceededError(f"no server answered in time; tried {tried}")
        kind = ServerFaultError if self._has_fault else UnavailableError
        return kind(f"no server could take the call; tried {tried}")

    def _take_connected(self, seconds: float) -> Endpoint | None:
        """Those that it overtakes stay untried, but go last."""
        winner, unconnected = first_to_answer(self._untried, seconds)
        place = len(self._untried) if winner is None else self._untried.index(winner)
        losers = self._untried[:place]
        for server in losers:
            self._failures[server] = None if server in unconnected else "no answer"
        # Even if none connects, the next call should not start with the same one.
        for server in losers[:1] if winner is None else losers:
            self._servers.demote(server)
        self._untried = self._untried[place + 1:] + losers
        return winner
