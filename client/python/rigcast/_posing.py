"""What posing uses besides the pose: pins, named poses, and the rules of a grab."""

from collections.abc import Sequence
from typing import Literal

from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import Topic
from rigcast._frames import Frames
from rigcast._goals import GoalLike, goal_messages
from rigcast._messages import Names
from rigcast._poses import Pose
from rigcast._solving import Style


class Pins(Topic):
    """Goals that every applied solve and every drag honours. Changes return the new revision."""

    def list(self) -> Sequence[v1.Pin]:
        return [*self._rig.call(v1.ListPinsRequest, v1.ListPinsResponse).pins]

    def set(
        self,
        node: str,
        goal: GoalLike | None = None,
        *,
        name: str | None = None,
        yielding: bool = False,
        solve: bool = False,
    ) -> int:
        """Adds or replaces a pin, named after its node by default. With no goal, holds it as it is.

        A `yielding` pin ranks below the goals of a solve. `solve` also moves the rig to meet it.
        """
        if goal is None:
            here = {"nodes": node, "with_matrix": True}
            goal = Frames(self._rig.call(v1.ComputeFkRequest, v1.ComputeFkResponse, **here))[node]
        goals = goal_messages({node: goal})
        pins = [v1.Pin(name=name, goal=each, yielding=yielding) for each in goals]
        return self._update(set=pins, solve=solve)

    def remove(self, *names: str) -> int:
        return self._update(remove=names)

    def clear(self) -> int:
        return self._update(clear=True)

    def _update(self, **fields: object) -> int:
        return self._rig.call(v1.UpdatePinsRequest, v1.UpdatePinsResponse, **fields).revision


class NamedPoses(Topic):
    """Poses kept under a name. Changes return the new revision."""

    def list(self) -> Sequence[v1.NamedPoseInfo]:
        return [*self._rig.call(v1.ListNamedPosesRequest, v1.ListNamedPosesResponse).poses]

    def save(self, name: str, joints: Names | None = None, *, replace: bool = False) -> int:
        """Keeps the current values of those joints, or of all."""
        return self._rig.call(
            v1.SaveNamedPoseRequest,
            v1.SaveNamedPoseResponse,
            name=name,
            joints=joints,
            replace=replace,
        ).revision

    def get(self, name: str) -> Pose:
        """The whole pose, as `apply` would leave it."""
        fields = {"named_pose": name, "with_joint_names": True}
        return Pose(self._rig.call(v1.GetPoseRequest, v1.GetPoseResponse, **fields))

    def apply(self, name: str, subtrees: Names | None = None) -> int:
        """With `subtrees`, only what lies at and below those nodes takes the pose."""
        fields = {"name": name, "subtrees": subtrees}
        reply = self._rig.call(v1.ApplyNamedPoseRequest, v1.ApplyNamedPoseResponse, **fields)
        return reply.revision

    def delete(self, name: str) -> int:
        reply = self._rig.call(v1.DeleteNamedPoseRequest, v1.DeleteNamedPoseResponse, name=name)
        return reply.revision


class Grabs(Topic):
    """The viewers' rules for taking hold of a rig with a pointer. They change nothing."""

    def grips(self) -> Sequence[v1.Grip]:
        """A humanoid's hands, feet, head and hips. Any other rig has none."""
        return [*self._rig.call(v1.GetGripsRequest, v1.GetGripsResponse).grips]

    def plan(
        self,
        node: str | None = None,
        point: ArrayLike | None = None,
        *,
        motion: Literal["pull", "slide", "turn"] = "pull",
        pin: str | None = None,
        natural: bool = False,
        on_floor: bool = False,
        style: str | Style | None = None,
    ) -> v1.PlanGrabResponse:
        """The goals and locks with which a viewer would drag a point of a node, or a pin."""
        return self._rig.call(
            v1.PlanGrabRequest,
            v1.PlanGrabResponse,
            node=node,
            point=point,
            motion=motion,
            pin=pin,
            natural=natural,
            on_floor=on_floor,
            style=Style(style) if isinstance(style, str) else style,
        )
