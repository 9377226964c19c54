"""Humanoids: their bone map, mirroring, and posing one as another."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from rigcast import v1
from rigcast._address import Topic
from rigcast._arrays import Array
from rigcast._errors import InvalidArgumentError, warn_caller
from rigcast._messages import short_names
from rigcast._poses import FromState, Joints, read_joints

_RECOGNITIONS = short_names(v1.GetBoneMapResponse, "recognition")
_MIRRORINGS = {None: "flip", "left": "left_to_right", "right": "right_to_left"}


def bones_edit(nodes: Mapping[str, str | None], reset: bool) -> dict[str, object]:
    return {"bones": [{"role": role, "node": node} for role, node in nodes.items()], "reset": reset}


class BoneMap(FromState):
    """Which node is which bone. It is true only for a humanoid."""

    def __init__(self, reply: v1.GetBoneMapResponse) -> None:
        super().__init__(reply)
        self.humanoid = reply.humanoid
        self.reason = reply.reason
        """Why it is not one."""
        self.recognition = _RECOGNITIONS.get(reply.recognition) if reply.humanoid else None
        """'by_names', 'by_shape' or 'by_corrections'."""
        self.nodes: dict[str, str | None] = {bone.role: bone.node or None for bone in reply.bones}
        """By role, such as 'left_hand'. None where the body has no such bone."""
        self.corrected = [bone.role for bone in reply.bones if bone.corrected]
        self.spine = list(reply.spine)
        self.neck = list(reply.neck)
        self.up: Array = np.array([reply.up.x, reply.up.y, reply.up.z])
        self.forward: Array = np.array([reply.forward.x, reply.forward.y, reply.forward.z])
        self.leg_length = reply.leg_length
        self.rest_floor = reply.rest_floor
        """The height of the soles at rest, along `up`."""

    def __getitem__(self, role: str) -> str:
        node = self.nodes[role]
        if node is None:
            raise KeyError(f"the body has no {role}" if self else f"no humanoid: {self.reason}")
        return node

    def __bool__(self) -> bool:
        return self.humanoid

    def __repr__(self) -> str:
        return f"BoneMap({self.nodes})" if self else f"BoneMap(reason={self.reason!r})"


class RetargetedPose(FromState):
    """Joint values that pose a rig as another one is posed, on a floor at height 0."""

    def __init__(self, reply: v1.ComputeRetargetedPoseResponse) -> None:
        super().__init__(reply)
        self.joints = read_joints(reply.joints)
        self.source_floor = reply.source_floor
        """The height that was taken for the source's floor."""
        self.warnings = list(reply.warnings)


class Body(Topic):
    """A rig as a human body. Changes return the new revision."""

    def bones(self) -> BoneMap:
        return BoneMap(self._rig.call(v1.GetBoneMapRequest, v1.GetBoneMapResponse))

    def correct(self, nodes: Mapping[str, str | None] = {}, *, reset: bool = False) -> int:
        """Says which node has a role, or that none has. `reset` forgets earlier corrections."""
        edit = {"set_bones": bones_edit(nodes, reset)}
        return self._rig.call(v1.EditRigRequest, v1.EditRigResponse, edits=edit).rig.revision

    def mirror(
        self, from_side: Literal["left", "right"] | None = None, *, subtree: str | None = None
    ) -> int:
        """Flips the stored pose, or copies one side to the other."""
        if from_side not in _MIRRORINGS:
            raise InvalidArgumentError(f"from_side takes 'left' or 'right', not {from_side!r:.80}")
        fields = {"mirroring": _MIRRORINGS[from_side], "subtree": subtree}
        reply = self._rig.call(v1.MirrorPoseRequest, v1.MirrorPoseResponse, **fields)
        warn_caller(reply.warnings)
        return reply.revision

    def retarget(
        self,
        source: str,
        joints: Joints | None = None,
        *,
        clip: str | None = None,
        time: float = 0,
        source_floor: float | None = None,
        after: RetargetedPose | None = None,
        time_step: float | None = None,
    ) -> RetargetedPose:
        """The pose of the rig `source`, with `joints` laid over it, for this one. Stores nothing.

        To follow a moving body, pass the last result as `after` and the seconds since as
        `time_step`: the floor is then kept, and a robot's joints do not jump.
        """
        request = self._pose_request(source, joints, clip, time, source_floor, after, time_step)
        reply = self._rig.connection.call(request, v1.ComputeRetargetedPoseResponse)
        return RetargetedPose(reply)

    def take_pose(
        self,
        source: str,
        joints: Joints | None = None,
        *,
        clip: str | None = None,
        time: float = 0,
        source_floor: float | None = None,
    ) -> int:
        """As `retarget`, but stores the pose."""
        pose = self._pose_request(source, joints, clip, time, source_floor, None, None)
        reply = self._rig.call(
            v1.ApplyRetargetedPoseRequest, v1.ApplyRetargetedPoseResponse, pose=pose
        )
        warn_caller(reply.warnings)
        return reply.revision

    def _pose_request(
        self,
        source: str,
        joints: Joints | None,
        clip: str | None,
        time: float,
        source_floor: float | None,
        after: RetargetedPose | None,
        time_step: float | None,
    ) -> v1.ComputeRetargetedPoseRequest:
        if after is not None and source_floor is None:
            source_floor = after.source_floor
        return self._rig.request(
            v1.ComputeRetargetedPoseRequest,
            source_rig=source,
            joints=joints,
            clip=None if clip is None else {"name": clip, "time": time},
            source_floor=source_floor,
            seed=None if after is None else after.joints,
            time_step=time_step,
        )
