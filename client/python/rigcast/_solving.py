"""IK problems and their answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rigcast import v1
from rigcast._arrays import Array, read_numbers
from rigcast._messages import Names, message, name_list, short_names, unknown_name
from rigcast._poses import FromState, Joints, columns_of, read_joints, unpack_joint

_OUTCOMES = short_names(v1.GoalResult, "outcome")


@dataclass(frozen=True, eq=False)
class Style:
    """A trained style, or a blend of two, and where in them to start."""

    name: str
    blend_name: str | None = None
    blend: float | None = None
    """The second style's share, from 0 to 1. Default: 0.5."""
    latent: ArrayLike | None = None
    """As an Answer gave it; the pose then starts from the seed. Default: the best training pose."""
    blend_latent: ArrayLike | None = None
    map_point: ArrayLike | None = None
    """In place of `latent`: takes the pose at this x y on the map, as far as the goals allow."""


class SolveOptions(TypedDict, total=False):
    """The keyword arguments of every call that solves. None stands for the default."""

    seed: Joints | None
    """Where to start. Default: the rig's current pose."""
    search: Literal["local", "nearest", "fastest"] | None
    method: Literal["damped_least_squares", "jacobian_transpose", "pseudo_inverse"] | None
    position_tolerance: float | None
    """A length. Default: 1e-5 of the rig's size."""
    rotation_tolerance: float | None
    """Radians. Default: 1e-5."""
    root_motion: bool | None
    """Whether the joint that carries a whole body moves."""
    posture: Joints | None
    """Preferred values, served with the freedom that the goals leave."""
    style: str | Style | None
    """Of the poses that serve the goals, takes the likeliest under a trained style."""
    lock: Names | None
    """Joints that keep the seed's values."""
    stiffness: Mapping[str, float] | None
    """The cost of each joint's motion. Default: 1."""
    max_turn: float | Mapping[str, float] | None
    """Radians from the seed, for all joints or by name."""
    max_slide: float | Mapping[str, float] | None
    """A length from the seed, for all joints or by name."""
    max_iterations: int | None
    max_solutions: int | None
    """Asks for up to this many distinct Answer.solutions."""
    with_trace: bool | None


def problem(rig: str, goals: Sequence[v1.Goal], options: Mapping[str, Any]) -> v1.SolveIkRequest:
    for name in options.keys() - SolveOptions.__annotations__.keys():
        raise TypeError(unknown_name("there is no IK option", name, SolveOptions.__annotations__))
    fields = {name: value for name, value in options.items() if value is not None}
    if isinstance(fields.get("style"), str):
        fields["style"] = Style(fields["style"])
    settings: dict[str, dict[str, Any]] = {
        joint: {"locked": True} for joint in name_list(fields.pop("lock", ()))
    }
    for name in ("stiffness", "max_turn", "max_slide"):
        if isinstance(fields.get(name), Mapping):
            for joint, value in fields.pop(name).items():
                settings.setdefault(joint, {})[name] = value
    return message(v1.SolveIkRequest, rig=rig, goals=goals, joint_settings=settings, **fields)


@dataclass(frozen=True)
class GoalResult:
    """What is left of a goal, beyond its slack, by FK on the pose returned."""

    reached: bool
    outcome: str
    position_error: float
    rotation_error: float
    """Radians."""


class Answer(FromState):
    """The best pose found. A goal that cannot be met is no error: look at `reached`."""

    def __init__(
        self, reply: v1.SolveIkResponse, outer: v1.ApplyIkResponse | v1.DragResponse | None = None
    ) -> None:
        super().__init__(reply if outer is None else outer)
        results = [
            GoalResult(g.reached, _outcome(g.outcome), g.position_error, g.rotation_error)
            for g in reply.goals
        ]
        pins = [] if outer is None else list(outer.pins)
        own = len(results) - len(pins)
        self.reached: bool = reply.outcome == v1.OUTCOME_REACHED
        self.outcome = _outcome(reply.outcome)
        """'reached', or why not: 'out_of_reach', 'blocked_by_limits' and so on."""
        self.joints = read_joints(reply.joints)
        """Every joint that the solver may move."""
        self.goals = results[:own]
        """In the order given."""
        self.pins = dict(zip(pins, results[own:]))
        """The pins that took part, by name."""
        self.applied = isinstance(outer, v1.ApplyIkResponse) and outer.applied
        """Whether it was stored as the rig's pose."""
        self.blocking_joints = list(reply.blocking_joints)
        self.solutions = [read_joints(each.joints) for each in reply.solutions]
        self.trace: Array = np.array(reply.trace[:])
        style, place = reply.style, reply.style.map_point
        self.latent: Array = np.array(style.latent[:])
        """With a style: where in it the solve ended. Style takes these three back."""
        self.blend_latent: Array = np.array(style.blend_latent[:])
        self.map_point: Array = np.array([place.x, place.y] if style.latent else [])
        self.iterations = reply.iterations
        self.seconds = reply.seconds

    def __bool__(self) -> bool:
        return self.reached

    def __repr__(self) -> str:
        return f"Answer(outcome={self.outcome!r}, joints={self.joints})"


class Answers(FromState):
    """The answers of a batch or a path, as arrays with one row for each row of targets."""

    def __init__(
        self, pieces: Sequence[v1.BatchSolveIkResponse | v1.SolveIkPathResponse], goal_count: int
    ) -> None:
        super().__init__(pieces[0])
        self._layout = list(pieces[0].layout)
        codes = np.concatenate([np.array(each.outcomes[:], dtype=int) for each in pieces])
        names = np.array([_outcome(code) for code in range(codes.max(initial=0) + 1)])

        def rows_of(field: str, *shape: int) -> Array:
            numbers = np.concatenate([read_numbers(each, field) for each in pieces])
            return numbers.reshape(len(codes), *shape)

        self.reached: NDArray[np.bool_] = codes == v1.OUTCOME_REACHED
        self.outcomes: NDArray[np.str_] = names[codes]
        self.values = rows_of("values", sum(each.width for each in self._layout))
        """The packed numbers of `joints`, side by side."""
        self.joints: dict[str, Array] = {
            each.joint: self.values[:, each.offset if each.width == 1 else columns_of(each)]
            for each in self._layout
        }
        """Each moving joint's columns of `values`. Rig.fk_batch takes them as they are."""
        errors = rows_of("errors", goal_count, 2)
        self.position_errors: Array = errors[..., 0]
        """Of the shape (rows, goals)."""
        self.rotation_errors: Array = errors[..., 1]
        """Radians, of the shape (rows, goals)."""
        self.breaks: list[int] = list(getattr(pieces[0], "breaks", ()))
        """The steps of a path that do not follow on from the one before."""
        self.seconds = sum(each.seconds for each in pieces)

    def pose(self, row: int) -> dict[str, Any]:
        """One row's joints, as Rig.set_pose takes them."""
        return {each.joint: unpack_joint(each, self.values[row]) for each in self._layout}

    def __len__(self) -> int:
        return len(self.reached)

    def __repr__(self) -> str:
        return f"Answers({self.reached.sum()} of {len(self)} reached, joints={list(self.joints)})"


def _outcome(code: int) -> str:
    return _OUTCOMES.get(code, "unknown")
