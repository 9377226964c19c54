"""IK goals, and the forms in which callers may give them. docs/ik.md explains each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._arrays import Array, as_array, as_rows, side_by_side
from rigcast._errors import InvalidArgumentError
from rigcast._frames import Frame, FrameRows
from rigcast._messages import message
from rigcast._transforms import quaternions_of, split_matrices


@dataclass(frozen=True, eq=False, kw_only=True)
class Goal:
    """What every kind of goal has. In a batch or a path, a target may have a row for each step."""

    relative_to: str | None = None
    """The node in whose coordinates the target is given. Default: the world."""
    stop_at: str | None = None
    """An ancestor: the goal calls on neither its joint nor any above it."""
    weight: float | None = None
    """Against goals of the same priority. Default: 1."""
    priority: int = 0
    """A goal never worsens one with a smaller number."""

    # Its field in v1.Goal, and how many numbers each of its targets takes in a row of a batch.
    _KIND: ClassVar[str]
    _TARGETS: ClassVar[dict[str, int]]


@dataclass(frozen=True, eq=False)
class PoseGoal(Goal):
    """Puts a `point` of the node at `position`, gives the node `rotation`, or both.

    A rotation is x y z w, or a 3x3 matrix.
    A slack is one number or one for each axis, and `math.inf` leaves an axis free.
    """

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    point: ArrayLike | None = None
    position_slack: ArrayLike | None = None
    rotation_slack: ArrayLike | None = None
    _KIND = "pose"
    _TARGETS = {"position": 3, "rotation": 4}


@dataclass(frozen=True, eq=False)
class AimGoal(Goal):
    """Points an `axis` of the node (default: z), from its `point`, at `target`."""

    target: ArrayLike
    axis: ArrayLike | None = None
    point: ArrayLike | None = None
    slack: float = 0
    _KIND = "aim"
    _TARGETS = {"target": 3}


@dataclass(frozen=True, eq=False)
class AlignGoal(Goal):
    """Lays an `axis` of the node (default: z) along `direction`, and leaves the spin free."""

    direction: ArrayLike
    axis: ArrayLike | None = None
    slack: float = 0
    _KIND = "align"
    _TARGETS = {"direction": 3}


@dataclass(frozen=True, eq=False)
class PoleGoal(Goal):
    """Swings the node, an elbow or knee, about the line between its limb's ends toward `target`."""

    target: ArrayLike
    upper_node: str | None = None
    lower_node: str | None = None
    slack: float = 0
    _KIND = "pole"
    _TARGETS = {"target": 3}


@dataclass(frozen=True, eq=False)
class CenterOfMassGoal(Goal):
    """Places the centre of mass of the node's subtree, or under the name "" the whole rig's."""

    position: ArrayLike
    slack: ArrayLike | None = None
    _KIND = "center_of_mass"
    _TARGETS = {"position": 3}


# A Goal, a frame from FK, x y z, x y z qx qy qz qw, or a 4x4 matrix.
GoalLike = Goal | Frame | FrameRows | ArrayLike
# By node name. A node may have a list of Goals.
Goals = Mapping[str, GoalLike | Sequence[Goal]]


def goal_messages(goals: Goals) -> list[v1.Goal]:
    return [_to_message(node, goal) for node, goal in _listed(goals)]


def goals_and_rows(goals: Goals) -> tuple[list[v1.Goal], Array]:
    """For a batch: goals that say which targets there are, and the targets in rows."""
    messages, blocks = [], {}
    for number, (node, goal) in enumerate(_listed(goals), 1):
        placeholders: dict[str, Any] = {}
        for name, width in goal._TARGETS.items():
            if (target := getattr(goal, name)) is not None:
                what = f"the {name} of goal {number} ('{node}')"
                blocks[what] = as_rows(target, width, what)
                placeholders[name] = [1] * width
        messages.append(_to_message(node, replace(goal, **placeholders)))
    if not blocks:
        raise InvalidArgumentError("rows of targets need at least one goal with a target")
    return messages, side_by_side(blocks)


def _listed(goals: Goals) -> list[tuple[str, Goal]]:
    if not isinstance(goals, Mapping):
        raise InvalidArgumentError("goals are a dict by node name, such as {'hand': [x, y, z]}")
    listed = []
    for node, given in goals.items():
        if isinstance(given, (list, tuple)) and given and isinstance(given[0], Goal):
            listed += [(node, _as_goal(node, each)) for each in given]
        else:
            listed.append((node, _as_goal(node, given)))
    return listed


def _as_goal(node: str, given: object) -> Goal:
    what = f"the goal of '{node}'"
    if isinstance(given, PoseGoal) and _is_matrix(given.rotation):
        return replace(given, rotation=quaternions_of(as_array(given.rotation, what), what))
    if isinstance(given, Goal):
        return given
    if isinstance(given, (Frame, FrameRows)):
        return PoseGoal(given.position, given.rotation)
    numbers = as_array(given, what)
    if numbers.shape[-2:] == (4, 4):
        return PoseGoal(*split_matrices(numbers, what))
    if numbers.shape[-1:] == (7,):
        return PoseGoal(numbers[..., :3], numbers[..., 3:])
    if numbers.shape[-1:] in [(3,), (0,)]:
        return PoseGoal(numbers)
    raise InvalidArgumentError(
        f"{what} has the shape {numbers.shape}; give x y z, x y z qx qy qz qw, a 4x4 matrix, or a "
        "goal such as PoseGoal(rotation=...)"
    )


def _is_matrix(rotation: object) -> bool:
    listed = isinstance(rotation, (np.ndarray, list, tuple))
    return listed and as_array(rotation, "'rotation'").shape[-2:] == (3, 3)


_SHARED_FIELDS = [each.name for each in fields(Goal)]


def _to_message(node: str, goal: Goal) -> v1.Goal:
    own = dict(vars(goal))
    shared = {name: own.pop(name) for name in _SHARED_FIELDS}
    try:
        return message(v1.Goal, node=node, **shared, **{goal._KIND: own})
    except InvalidArgumentError as error:
        raise InvalidArgumentError(f"the goal of '{node}': {error}") from None
