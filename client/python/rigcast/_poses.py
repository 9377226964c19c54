"""The values of joints, by name and packed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._arrays import Array
from rigcast._errors import FailedPreconditionError
from rigcast._messages import quaternion, short_names, vector

V = TypeVar("V")

# By joint name. What a value is depends on the joint, so it has no static type: a float for one
# axis, an array for a universal or planar joint, and a JointValue for the rest. A request also
# takes a dict of JointValue's fields, or a joint's packed numbers.
Joints = Mapping[str, Any]
# The same, or every joint's packed numbers in the rig's order, as in Pose.vector.
JointsLike = Joints | ArrayLike

_KINDS = short_names(v1.JointLayout, "kind")


@dataclass(frozen=True, eq=False)
class JointValue:
    """The values of a ball, free or character joint. In a request, None keeps the current one."""

    translation: ArrayLike | None = None
    rotation: ArrayLike | None = None
    """A quaternion, x y z w."""
    scale: ArrayLike | None = None
    weights: ArrayLike | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JointValue) and all(
            np.array_equal(mine, vars(other)[name]) for name, mine in vars(self).items()
        )


@dataclass(frozen=True, eq=False)
class Joint:
    """A joint that has values of its own."""

    name: str
    node: str
    kind: str
    """'revolute', 'ball' and so on."""
    columns: slice
    """Where its numbers lie in a packed pose."""
    lower: Array
    upper: Array
    """A bound for each number, infinite where there is none. Swing and twist are in Rig.nodes()."""
    max_speed: float = np.inf
    """Radians a second, or for a prismatic joint a length a second."""
    passive: bool = False
    """Whether it has no motor, and moves as its closed loops make it."""


class StateReply(Protocol):
    revision: int
    rig_id: str
    sequence: int


class FromState:
    """Says which state of the rig a result is about."""

    def __init__(self, reply: StateReply) -> None:
        self.revision = reply.revision
        self.rig_id = reply.rig_id
        self.sequence = reply.sequence


class ByName(FromState, Mapping[str, V]):
    """A result that reads as a dict. Each value is made when it is asked for."""

    def __init__(self, reply: StateReply, names: Mapping[str, object]) -> None:
        super().__init__(reply)
        self._names = names

    def __getitem__(self, name: str) -> V:
        # Looking up a missing key in a protobuf map would add it.
        if name not in self:
            raise KeyError(name)
        return self._value_of(name)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict(self)})"

    def _value_of(self, name: str) -> V:
        raise NotImplementedError


class Pose(ByName[Any]):
    """Each joint's value, by name. It iterates alphabetically; `names` and `vector` do not."""

    def __init__(self, reply: v1.GetPoseResponse) -> None:
        super().__init__(reply, dict.fromkeys(sorted(reply.joints)))
        self._reply = reply  # A whole message can be pickled, and its map alone cannot.

    @property
    def names(self) -> list[str]:
        """The joints, in the rig's order."""
        return _in_rig_order(self, self._reply.joint_names)

    @property
    def vector(self) -> Array:
        """The packed numbers of `names`, one joint after another."""
        return _pack(self, self.names)

    def _value_of(self, name: str) -> Any:
        return _read_joint(self._reply.joints[name])


class SolvedJoints(dict[str, Any]):
    """The joints that a solve may move. Only `names` and `vector` are sure to be in rig order."""

    def __init__(self, values: Joints = {}, order: Iterable[str] = ()) -> None:
        super().__init__(values)
        self._order = list(order)

    @property
    def names(self) -> list[str]:
        """The joints, in the rig's order."""
        return _in_rig_order(self, self._order)

    @property
    def vector(self) -> Array:
        """The packed numbers of `names`, one joint after another."""
        return _pack(self, self.names)


def _in_rig_order(joints: Joints, order: Iterable[str]) -> list[str]:
    names = [name for name in order if name in joints]
    if len(names) != len(joints):
        raise FailedPreconditionError(
            "the order of these joints is unknown: some were added, or the server is too old to say"
        )
    return names


def _pack(joints: Joints, names: Iterable[str]) -> Array:
    parts: list[Any] = [[]]
    for value in (joints[name] for name in names):
        parts += vars(value).values() if isinstance(value, JointValue) else [value]
    return np.hstack([part for part in parts if part is not None])


def read_joints(joints: Mapping[str, v1.JointValue]) -> dict[str, Any]:
    return {name: _read_joint(joints[name]) for name in sorted(joints)}


def unpack_joint(layout: v1.JointLayout, packed: Array) -> Any:
    numbers = packed[columns_of(layout)]
    if layout.kind == v1.JOINT_KIND_BALL:
        return JointValue(rotation=numbers)
    if layout.kind in (v1.JOINT_KIND_FREE, v1.JOINT_KIND_CHARACTER):
        return JointValue(*(part if part.size else None for part in np.split(numbers, [3, 7, 10])))
    return numbers.item() if layout.width == 1 else numbers


def columns_of(layout: v1.JointLayout) -> slice:
    return slice(layout.offset, layout.offset + layout.width)


def joints_of(nodes: Iterable[v1.NodeInfo]) -> dict[str, Joint]:
    movable = sorted((node for node in nodes if node.layout.width), key=lambda n: n.layout.offset)
    return {node.layout.joint: _joint_of(node) for node in movable}


def _joint_of(node: v1.NodeInfo) -> Joint:
    joint, layout = node.joint, node.layout
    ranges = {
        "revolute": [joint.revolute.limits],
        "prismatic": [joint.prismatic.limits],
        "universal": [joint.universal.limits, joint.universal.second_limits],
        "planar": [joint.planar.x_limits, joint.planar.y_limits, joint.planar.turn_limits],
    }.get(joint.WhichOneof("kind") or "", [v1.Range()] * layout.width)
    return Joint(
        name=layout.joint,
        node=node.name,
        kind=_KINDS.get(layout.kind, "unknown"),
        columns=columns_of(layout),
        lower=np.array([each.lower if each.HasField("lower") else -np.inf for each in ranges]),
        upper=np.array([each.upper if each.HasField("upper") else np.inf for each in ranges]),
        max_speed=joint.max_speed or np.inf,
        passive=joint.passive,
    )


def _read_joint(value: v1.JointValue) -> Any:
    if value.HasField("value"):
        return value.value
    if value.values:
        return np.array(value.values)
    return JointValue(
        translation=vector(value.translation) if value.HasField("translation") else None,
        rotation=quaternion(value.rotation) if value.HasField("rotation") else None,
        scale=vector(value.scale) if value.HasField("scale") else None,
        weights=np.array(value.weights) if value.weights else None,
    )
