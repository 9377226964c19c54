"""Following a rig as it changes."""

import contextlib
import math
import queue
import time
from collections.abc import Generator, Iterator
from typing import Any

import grpc
import numpy as np

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._arrays import Array, read_numbers
from rigcast._connection import RETRY_PAUSE_SECONDS
from rigcast._errors import AbortedError, NotFoundError, UnavailableError
from rigcast._poses import ByName, unpack_joint
from rigcast._servers.endpoints import Endpoint
from rigcast._servers.failures import WORTH_RECONNECTING
from rigcast._servers.route import Route

# One message on its way while another is handled; more would only queue stale poses.
_CREDITS = 2
# These are sent only when they have changed.
_LASTING_FIELDS = [
    "snapshot", "pins", "presence", "drags", "deformations", "joint_streams", "markers",
]

Layouts = dict[str, v1.JointLayout]


class WatchedPose(ByName[Any]):
    """Each joint's value, by name, in the rig's order, with all else that watchers see."""

    def __init__(self, state: v1.WatchRigResponse, packed: Array, layouts: Layouts) -> None:
        super().__init__(state, layouts)
        self._layouts = layouts
        self.packed = packed
        """The whole pose, as a row of Rig.fk_batch."""
        self.time = state.publish_time.ToNanoseconds() / 1e9
        """When the server published it, as time.time() there."""
        self.structure_hash = state.snapshot.structure_hash
        """Changes when the rig is edited."""
        self.pins = {pin.name: pin for pin in state.pins.pins}
        self.drags = list(state.drags.drags)
        self.deformations = {mesh.node: mesh for mesh in state.deformations.meshes}
        """The handles and weights of meshes that are not at rest, by node."""
        self.streams = list(state.joint_streams.streams)
        """Who is streaming joint states, whether they have gone `quiet`, and so on."""
        self.markers = {marker.name: marker for marker in state.markers.markers}
        self.watchers = [user.name for user in state.presence.users]
        self.playback = state.playback if state.HasField("playback") else None
        self.recording = state.recording if state.HasField("recording") else None

    @property
    def names(self) -> list[str]:
        """The joints, in the rig's order."""
        return list(self._layouts)

    @property
    def vector(self) -> Array:
        """The same as `packed`."""
        return self.packed

    def _value_of(self, name: str) -> Any:
        return unpack_joint(self._layouts[name], self.packed)


def watch(rig: RigAddress, seconds: float | None, wait: bool) -> Generator[WatchedPose, None, None]:
    connection = rig.connection
    end = math.inf if seconds is None else time.monotonic() + seconds
    patience = math.inf if wait else connection.retry_for
    give_up_at = None
    while time.monotonic() < end:
        connection.require_open()
        route = Route(connection, end)
        if not (yield from _follow(rig, route, wait)):
            error = route.error()
            timed_out = error.code == "DEADLINE_EXCEEDED" or time.monotonic() >= end
            if connection.closed or (seconds is not None and timed_out):
                return
            if route.is_open or give_up_at is None:
                give_up_at = time.monotonic() + patience
            if error.code not in WORTH_RECONNECTING or time.monotonic() >= give_up_at:
                raise error
        time.sleep(RETRY_PAUSE_SECONDS)
        if connection.closed:
            return


def _follow(rig: RigAddress, route: Route, wait: bool) -> Generator[WatchedPose, None, bool]:
    """Returns whether the stream ended without an error."""
    for server in route:
        try:
            with _paced_stream(rig, server, wait, route.seconds_left()) as pieces:
                for pose in _poses(rig, pieces, wait):
                    route.note_open(server)
                    yield pose
            return True
        except grpc.RpcError as failure:
            route.failed(server, failure)
    return False


@contextlib.contextmanager
def _paced_stream(
    rig: RigAddress, server: Endpoint, wait: bool, timeout: float | None
) -> Iterator[Iterator[v1.WatchRigResponse]]:
    outbox: queue.SimpleQueue[v1.WatchRigRequest | None] = queue.SimpleQueue()
    outbox.put(v1.WatchRigRequest(rig=rig.name, credits=_CREDITS, wait=wait))
    requests = iter(outbox.get, None)
    call = rig.connection.start(server, v1.WatchRigRequest, v1.WatchRigResponse, requests, timeout)

    def pieces() -> Iterator[v1.WatchRigResponse]:
        for piece in call:
            yield piece
            outbox.put(v1.WatchRigRequest(credits=1))

    try:
        yield pieces()
    finally:
        call.cancel()
        outbox.put(None)


def _poses(
    rig: RigAddress, pieces: Iterator[v1.WatchRigResponse], wait: bool
) -> Iterator[WatchedPose]:
    before = v1.WatchRigResponse()
    layouts: Layouts | None = None
    for state in pieces:
        if state.deleted and not wait:
            raise NotFoundError(f"rig '{rig.name}' was deleted")
        if state.deleted:
            continue
        packed = _take_pose(state, pieces)
        if state.HasField("snapshot"):
            before, layouts = v1.WatchRigResponse(), None
        for name in _LASTING_FIELDS:
            if not state.HasField(name):
                getattr(state, name).CopyFrom(getattr(before, name))
        before = state
        if layouts is None:
            layouts = _layouts_of(rig, state.snapshot.structure_hash)
        if layouts is not None:
            yield WatchedPose(state, packed, layouts)


def _take_pose(state: v1.WatchRigResponse, pieces: Iterator[v1.WatchRigResponse]) -> Array:
    parts, piece = [read_numbers(state, "pose")], state
    while piece.more:
        piece = next(pieces)
        parts.append(read_numbers(piece, "pose"))
    state.ClearField("pose")
    return np.concatenate(parts)


def _layouts_of(rig: RigAddress, structure_hash: str) -> Layouts | None:
    """None if the rig has moved on or the server has gone. The stream will say which."""
    try:
        reply = rig.call(v1.DescribeRigRequest, v1.DescribeRigResponse)
    except (NotFoundError, AbortedError, UnavailableError):
        return None
    if reply.rig.structure_hash != structure_hash:
        return None
    return {node.layout.joint: node.layout for node in reply.nodes if node.layout.width}
