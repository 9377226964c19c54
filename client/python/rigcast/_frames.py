"""Where nodes are."""

from dataclasses import dataclass, field

import numpy as np

from rigcast import v1
from rigcast._arrays import Array
from rigcast._messages import quaternion, vector
from rigcast._poses import ByName


@dataclass(frozen=True, eq=False)
class Frame:
    """A node's place in the reference's coordinates."""

    position: Array
    rotation: Array
    """A quaternion, x y z w."""
    matrix: Array = field(repr=False)
    """4x4, from the node's coordinates to the reference's, with any scale and shear."""
    jacobian: Array = field(repr=False)
    """On request. Six rows, velocity then angular velocity, and a column for each freedom."""
    jacobian_joints: list[str] = field(repr=False)
    """The joint of each column."""


@dataclass(frozen=True, eq=False)
class FrameRows:
    """A node's place in the world in each row of a batch."""

    position: Array
    """Of the shape (rows, 3)."""
    rotation: Array
    """Of the shape (rows, 4): x y z w."""


class Frames(ByName[Frame]):
    """Each node's Frame, by name, in alphabetical order."""

    def __init__(self, reply: v1.ComputeFkResponse) -> None:
        super().__init__(reply, dict.fromkeys(sorted(reply.frames)))
        self._reply = reply
        has_center = reply.HasField("center_of_mass")
        self.center_of_mass = vector(reply.center_of_mass) if has_center else None
        """On request: of the whole rig, in the reference's coordinates."""
        self.mass = reply.mass if has_center else None
        """With `center_of_mass`: kilograms."""

    def _value_of(self, name: str) -> Frame:
        frame = self._reply.frames[name]
        return Frame(
            position=vector(frame.position),
            rotation=quaternion(frame.rotation),
            matrix=np.array(frame.matrix[:]).reshape(4, 4).T,
            jacobian=np.array(frame.jacobian.values[:]).reshape(-1, 6).T,
            jacobian_joints=list(frame.jacobian.joints),
        )


class FrameBatch(ByName[FrameRows]):
    """Each node's FrameRows, by name, in the order asked for."""

    def __init__(self, reply: v1.BatchComputeFkResponse, array: Array) -> None:
        self._places = {node: i for i, node in enumerate(reply.nodes)}
        super().__init__(reply, self._places)
        self.array = array
        """Of the shape (rows, nodes, 7): x y z qx qy qz qw."""

    def _value_of(self, name: str) -> FrameRows:
        rows = self.array[:, self._places[name]]
        return FrameRows(position=rows[:, :3], rotation=rows[:, 3:])
