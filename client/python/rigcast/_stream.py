"""Mirroring a live robot's joint states."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from types import TracebackType
from typing import Any, Protocol

import grpc
import numpy as np
from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._arrays import as_array
from rigcast._connection import RETRY_PAUSE_SECONDS
from rigcast._errors import (
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    warn_caller,
)
from rigcast._servers.endpoints import Endpoint
from rigcast._servers.failures import WORTH_RECONNECTING
from rigcast._servers.route import Route

_GRACE_SECONDS = 5
# The server's limits. It would end the stream for a state beyond them.
_MAX_MAGNITUDE = 1e12
_MAX_NAME_BYTES = 1024


class JointState(Protocol):
    """What is read of a ROS sensor_msgs/JointState."""

    name: Any
    position: Any


class JointStream:
    """Its joint states lie over the rig's pose until the `with` block ends.

    A lost connection is remade for as long as it takes, and every joint's last position is sent
    again. Any other failure ends the stream, and the next call raises it. Any thread may send.
    """

    def __init__(self, rig: RigAddress) -> None:
        if rig.expected_revision is not None or rig.request_id is not None:
            raise InvalidArgumentError(
                "a stream takes neither an expected revision nor a request id"
            )
        self.connected = False
        """False while the server is away."""
        self._rig = rig
        self._changed = threading.Condition()  # Guards the rest.
        self._positions: dict[str, float] = {}
        self._states = 0
        self._keeps_asked = self._keeps_done = self._kept_revision = 0
        self._warnings: dict[str, bool] = {}  # Whether each has been passed on.
        self._started = self._opened = self._ending = self._done = False
        self._error: Error | None = None
        self._call: Any = None
        self._attempt = 0  # Counts the connections that have ended.

    def __enter__(self) -> JointStream:
        if self._started:
            raise FailedPreconditionError("a stream is used once; start another")
        self._started = True
        self._rig.connection.reach()
        threading.Thread(target=self._run, name="rigcast stream", daemon=True).start()
        with self._changed:
            timeout = self._rig.connection.timeout
            if not self._changed.wait_for(lambda: self._opened or self._done, timeout):
                self._end(grace_seconds=0)
                raise DeadlineExceededError(f"the server did not answer the stream in {timeout} s")
            self._require_open()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._end(_GRACE_SECONDS)
        if kind is None and self._error:
            raise self._error
        warn_caller(self._new_warnings())

    def send(
        self,
        joints: Sequence[str] | Mapping[str, float] | JointState,
        positions: ArrayLike | None = None,
    ) -> None:
        """Takes names and their positions, a dict by name, or a ROS JointState.

        It never waits for the network, and nothing queues: states that are not yet sent are merged.
        A bad state raises and changes nothing.
        """
        state = _as_state(joints, positions)
        with self._changed:
            self._require_open()
            self._positions.update(state)
            self._states += 1
            self._changed.notify_all()
        warn_caller(self._new_warnings())

    def keep(self) -> int:
        """Stores the latest values, moved within their limits, and returns the revision."""
        with self._changed:
            self._require_open()
            self._keeps_asked += 1
            ticket = self._keeps_asked
            self._changed.notify_all()
            patience = self._rig.connection.timeout or self._rig.connection.retry_for
            self._changed.wait_for(
                lambda: self._keeps_done >= ticket or self._done, max(patience, _GRACE_SECONDS)
            )
            if self._keeps_done < ticket:
                self._keeps_done = ticket  # Or it would be stored at some later, unknown moment.
                self._require_open()
                raise DeadlineExceededError("the server did not say whether it kept the state")
        warn_caller(self._new_warnings())
        return self._kept_revision

    def _end(self, grace_seconds: float) -> None:
        with self._changed:
            self._ending = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._done, grace_seconds)
            if self._call is not None:
                self._call.cancel()

    def _require_open(self) -> None:
        if self._error:
            raise self._error
        if not self._started or self._ending:
            raise FailedPreconditionError("a stream works only in a `with` block")

    def _new_warnings(self) -> list[str]:
        with self._changed:
            new = [text for text, passed_on in self._warnings.items() if not passed_on]
            self._warnings.update(dict.fromkeys(new, True))
        return new

    def _run(self) -> None:
        while (error := self._run_route()) and not self._ending:
            # A restarted server may not have the rig yet.
            if not self._opened or error.code not in {*WORTH_RECONNECTING, "NOT_FOUND"}:
                break
            time.sleep(RETRY_PAUSE_SECONDS)
        with self._changed:
            lost_at_the_end = error and self._ending and error.code in WORTH_RECONNECTING
            self._error, self._done = None if lost_at_the_end else error, True
            self._changed.notify_all()

    def _run_route(self) -> Error | None:
        route = Route(self._rig.connection)
        for server in route:
            try:
                self._run_connection(route, server)
                return None
            except grpc.RpcError as failure:
                route.failed(server, failure)
            except Error as error:
                return error
            if self._ending:
                break
        return route.error()

    def _run_connection(self, route: Route, server: Endpoint) -> None:
        tickets: list[int] = []  # Of the keeps that are on their way.
        try:
            self._call = self._rig.connection.start(
                server,
                v1.StreamJointStatesRequest,
                v1.StreamJointStatesResponse,
                self._outbox(self._attempt, tickets),
            )
            for reply in self._call:
                route.note_open(server)
                self._take_reply(reply, tickets)
        finally:
            with self._changed:
                self.connected = False
                self._attempt += 1
                self._changed.notify_all()

    def _take_reply(self, reply: v1.StreamJointStatesResponse, tickets: list[int]) -> None:
        with self._changed:
            self.connected = self._opened = True
            for text in reply.warnings:
                self._warnings.setdefault(text, False)
            if reply.kept:
                self._keeps_done = max(self._keeps_done, tickets.pop(0))
                self._kept_revision = reply.revision
            self._changed.notify_all()

    def _outbox(self, attempt: int, tickets: list[int]) -> Iterator[v1.StreamJointStatesRequest]:
        """Runs on a thread of gRPC's, which asks for a message once the one before is written."""
        yield v1.StreamJointStatesRequest(rig=self._rig.name)
        states_sent = names_sent = 0

        def keep_is_due() -> bool:
            return self._keeps_asked > max([self._keeps_done, *tickets])

        def has_news() -> bool:
            return self._states > states_sent or keep_is_due()

        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: has_news() or self._ending or self._attempt != attempt
                )
                if self._attempt != attempt or not has_news():
                    return
                request = v1.StreamJointStatesRequest(keep=keep_is_due())
                if request.keep:
                    tickets.append(self._keeps_asked)
                if len(self._positions) > names_sent:
                    request.names.extend(self._positions)
                if self._states > states_sent:
                    request.positions.extend(self._positions.values())
                states_sent, names_sent = self._states, len(self._positions)
            yield request


def _as_state(joints: Any, positions: ArrayLike | None) -> dict[str, float]:
    if positions is None and isinstance(joints, Mapping):
        joints, positions = joints.keys(), list(joints.values())
    elif positions is None and hasattr(joints, "position"):
        joints, positions = joints.name, joints.position
    if positions is None or isinstance(joints, str):
        raise InvalidArgumentError("a state is names and positions, a dict, or a JointState")
    names, numbers = list(joints), as_array(positions, "'positions'")
    if numbers.shape != (len(names),):
        raise InvalidArgumentError(
            f"a state needs one position for each of its {len(names)} names, not the shape "
            f"{numbers.shape}"
        )
    if not (np.abs(numbers) <= _MAX_MAGNITUDE).all():
        raise InvalidArgumentError(f"a position must be finite, and within {_MAX_MAGNITUDE:g}")
    if not all(map(_is_name, names)) or len(set(names)) < len(names):
        raise InvalidArgumentError(f"these are not joint names, each given once: {names!r:.200}")
    return dict(zip(names, numbers.tolist()))


def _is_name(name: object) -> bool:
    if not isinstance(name, str) or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", name):
        return False
    return 0 < len(name.encode()) <= _MAX_NAME_BYTES
