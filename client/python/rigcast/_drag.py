"""A stream of targets that becomes one change."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from types import TracebackType
from typing import TYPE_CHECKING, Any, TypeVar

import grpc

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._errors import (
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    warn_caller,
)
from rigcast._goals import Goals, goal_messages
from rigcast._messages import message
from rigcast._poses import JointsLike
from rigcast._servers.endpoints import Endpoint
from rigcast._servers.route import Route
from rigcast._solving import Answer, SolveOptions, problem
from rigcast._vectors import by_name

if TYPE_CHECKING:
    from typing_extensions import Unpack

Self = TypeVar("Self", bound="DragStream")

_CANCEL_GRACE_SECONDS = 5


class DragStream:
    """Leaving the `with` block commits the drag, and an exception discards it.

    It begins at the first server of the client's list that answers. After that, losing the server
    ends it with an error.
    """

    def __init__(self, rig: RigAddress) -> None:
        if rig.expected_revision is not None or rig.request_id is not None:
            raise InvalidArgumentError("a drag takes neither an expected revision nor a request id")
        self.committed = False
        """Once it has ended: whether it made a change."""
        self.revision: int | None = None
        """Once it has ended: the rig's revision."""
        self._rig = rig
        self._changed = threading.Condition()  # Guards the rest.
        self._steps = 0
        self._unsent: v1.DragRequest | None = None
        self._awaits_server = rig.connection.servers.has_several
        self._latest = v1.DragResponse()
        self._started = self._ending = self._done = self._abandoned = False
        self._error: Error | None = None
        self._call: Any = None
        self._attempt = 0  # Counts the connections that have ended.

    def __enter__(self: Self) -> Self:
        if self._started:
            raise FailedPreconditionError("a drag is used once; start another")
        self._rig.connection.reach()
        self._rig.connection.require_open()
        self._started = True
        threading.Thread(target=self._run, name="rigcast drag", daemon=True).start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self._end(cancel=False, timeout=self._rig.connection.timeout)
            else:
                self._end(cancel=True, timeout=_CANCEL_GRACE_SECONDS)
        except Error:
            if kind is None:
                raise
        finally:
            with self._changed:
                self._abandoned = True
                if self._call is not None:
                    self._call.cancel()

    def cancel(self) -> None:
        """Discards the drag now."""
        self._end(cancel=True, timeout=self._rig.connection.timeout)

    def _send(self, **fields: Any) -> None:
        step = message(v1.DragRequest, rig=self._rig.name, **fields)
        with self._changed:
            self._require_started()
            if self._ending:
                raise FailedPreconditionError("the drag has ended")
            self._steps += 1
            step.step = self._steps
            self._unsent = step
            self._changed.notify_all()

    def _await_reply(self) -> v1.DragResponse:
        with self._changed:
            self._require_started()
            if self._steps == 0 or self._ending:
                raise FailedPreconditionError("no step is under way; wait after a move")
            self._wait_for_step(self._steps, self._rig.connection.timeout)
            return self._latest

    def _end(self, cancel: bool, timeout: float | None) -> None:
        with self._changed:
            self._require_started()
            # Even a drag without steps has to name its rig.
            if not self._ending and (cancel or self._steps == 0):
                self._unsent = v1.DragRequest(rig=self._rig.name, cancel=cancel)
            self._ending = True
            self._changed.notify_all()
            self._wait_for_step(self._steps + 1, timeout)

    def _require_started(self) -> None:
        if not self._started:
            raise FailedPreconditionError("a drag works only in a `with` block")
        if self._error:
            raise self._error

    def _wait_for_step(self, step: int, timeout: float | None) -> None:
        """Or for the end of the stream."""
        if not self._changed.wait_for(lambda: self._done or self._latest.step >= step, timeout):
            raise DeadlineExceededError(f"the server did not answer the drag in {timeout} s")
        if self._error:
            raise self._error

    def _outbox(self, attempt: int) -> Iterator[v1.DragRequest]:
        """Runs on a thread of gRPC's, which asks for a step once the one before is written."""
        if self._rig.connection.servers.has_several:
            # A server stores a drag whose stream breaks, so a step that has been sent must not go
            # to a second one. An empty step stores nothing, and finds a server that answers.
            yield v1.DragRequest(rig=self._rig.name)
            with self._changed:
                self._changed.wait_for(lambda: not self._awaits_server or self._attempt != attempt)
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._unsent or self._ending or self._attempt != attempt
                )
                if self._attempt != attempt or self._unsent is None:
                    return
                step = self._unsent
                self._unsent = None
            yield step

    def _run(self) -> None:
        error = self._run_route()
        with self._changed:
            self._error, self._done = error, True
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
        return route.error()

    def _run_connection(self, route: Route, server: Endpoint) -> None:
        with self._changed:
            if self._abandoned:
                raise FailedPreconditionError("the drag has ended")
            steps = self._outbox(self._attempt)
            self._call = self._rig.connection.start(server, v1.DragRequest, v1.DragResponse, steps)
        try:
            for reply in self._call:
                route.note_open(server)
                self._take_reply(reply)
        finally:
            with self._changed:
                self._attempt += 1
                self._changed.notify_all()

    def _take_reply(self, reply: v1.DragResponse) -> None:
        with self._changed:
            if self._awaits_server:
                self._awaits_server = False
            elif reply.ended:
                self.committed, self.revision = reply.committed, reply.revision
            else:
                self._latest = reply
            self._changed.notify_all()


class Drag(DragStream):
    """Moves a rig toward goals that keep changing. Watchers see each step that is solved."""

    def __init__(self, rig: RigAddress, options: Mapping[str, Any], with_joints: bool) -> None:
        super().__init__(rig)
        self._options = options
        self._with_joints = with_joints
        self._warned: set[str] = set()

    def move(
        self,
        goals: Goals | None = None,
        *,
        joints: JointsLike | None = None,
        pins: Goals | None = None,
        **options: Unpack[SolveOptions],
    ) -> None:
        """Replaces the last step whole, and returns at once; a step that is overtaken is skipped.

        `joints` are held at those values. `pins` are moved or added, each named after its node.
        `options` override the drag's for this step. An error in an earlier step is raised here.
        """
        step = problem(self._rig, goal_messages(goals or {}), {**self._options, **options})
        moved = [v1.Pin(goal=goal) for goal in goal_messages(pins or {})]
        held = by_name(self._rig, joints, "joints")
        self._send(problem=step, joints=held, pins=moved, with_joints=self._with_joints)
        warn_caller(self._new_warnings(self._latest))

    def wait(self) -> Answer:
        """Waits for the answer to the last step. It has `joints` if the drag is `with_joints`."""
        reply = self._await_reply()
        answer = reply.answer if reply.HasField("answer") else _NOTHING_TO_SOLVE
        warn_caller(self._new_warnings(reply))
        return Answer(answer, reply)

    def _new_warnings(self, reply: v1.DragResponse) -> list[str]:
        new = [each for each in reply.answer.warnings if each not in self._warned]
        self._warned.update(new)
        return new


_NOTHING_TO_SOLVE = v1.SolveIkResponse(outcome=v1.OUTCOME_REACHED)
