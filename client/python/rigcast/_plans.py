"""Motions that are proved free of collisions."""

import numpy as np

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._arrays import Array, read_numbers
from rigcast._collisions import read_contact
from rigcast._errors import FailedPreconditionError
from rigcast._messages import short_names
from rigcast._poses import FromState, SolvedJoints, columns_of, unpack_joint

_OUTCOMES = short_names(v1.PlanMotionResponse, "outcome")


class Plan(FromState):
    """A timed motion, or why there is none. It is true only if one was found."""

    def __init__(self, rig: RigAddress, request: v1.PlanMotionRequest) -> None:
        reply = rig.connection.call(request, v1.PlanMotionResponse)
        super().__init__(reply)
        self._rig = rig
        self._layout = list(reply.layout)
        self.found = reply.found
        self.outcome = _OUTCOMES.get(reply.outcome, "unknown")
        """'found', 'start_collides', 'goal_collides', 'goal_not_reached' or 'no_way_found'."""
        self.reason = reply.reason
        self.contacts = [read_contact(each) for each in reply.contacts]
        """What is in the way of a start or a goal that collides."""
        self.names = list(reply.joint_names)
        """The joints that may move, in the rig's order."""
        self.times: Array = read_numbers(reply, "times")
        """Seconds from 0, for each row."""
        width = sum(each.width for each in self._layout)
        self.values: Array = read_numbers(reply, "values").reshape(len(self.times), width)
        """The packed numbers of `names`. Straight lines from row to row are free."""
        self.joints: dict[str, Array] = {
            each.joint: self.values[:, each.offset if each.width == 1 else columns_of(each)]
            for each in self._layout
        }
        """Each joint's columns of `values`."""
        self.length = reply.length
        """Radians, in joint space."""
        self.peak_speed = reply.peak_speed if reply.HasField("peak_speed") else None
        self.incomplete = reply.incomplete
        """A shape was left out, so the motion may collide after all."""
        self.warnings = list(reply.warnings)
        self.iterations = reply.iterations
        self.seconds = reply.seconds

    def pose(self, row: int) -> SolvedJoints:
        """One row's joints, as Rig.set_pose takes them. -1 is the goal."""
        values = {each.joint: unpack_joint(each, self.values[row]) for each in self._layout}
        return SolvedJoints(values, self.names)

    def keep(self, clip: str, *, replace: bool = False) -> v1.ClipInfo:
        """Stores these very rows as a clip, which Playback.play then plays."""
        if not self.found:
            raise FailedPreconditionError(f"there is no motion to keep: {self.reason}")
        tracks = [
            {"joint": joint.joint, "channel": channel, "times": self.times, "values": values}
            for joint in self._layout
            for channel, values in _channels(joint, self.values[:, columns_of(joint)])
        ]
        fields = {"name": clip, "tracks": tracks, "replace": replace}
        return self._rig.call(v1.CreateClipRequest, v1.CreateClipResponse, **fields).clip

    def __bool__(self) -> bool:
        return self.found

    def __len__(self) -> int:
        return len(self.times)

    def __repr__(self) -> str:
        if not self.found:
            return f"Plan(outcome={self.outcome!r}, reason={self.reason!r})"
        return f"Plan({len(self)} rows, {self.times[-1]:.3g} s, joints={self.names})"


def _channels(joint: v1.JointLayout, columns: Array) -> list[tuple[str | None, Array]]:
    """A joint's numbers, as the tracks that a clip holds them in."""
    if joint.kind == v1.JOINT_KIND_BALL:
        return [("rotation", columns)]
    if joint.kind not in (v1.JOINT_KIND_FREE, v1.JOINT_KIND_CHARACTER):
        return [(None, columns)]
    parts = np.split(columns, [3, 7, 10], axis=1)
    names = ["translation", "rotation", "scale", "weights"]
    return [(name, part) for name, part in zip(names, parts) if part.size]
