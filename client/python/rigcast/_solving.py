"""IK problems and their answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._arrays import Array, read_numbers
from rigcast._collisions import CollisionsLike, Contact, collisions_message, read_contact
from rigcast._messages import Names, fill, message, name_list, short_names, unknown_name
from rigcast._poses import (
    FromState,
    JointsLike,
    SolvedJoints,
    columns_of,
    read_joints,
    unpack_joint,
)
from rigcast._vectors import by_name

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

    seed: JointsLike | None
    """Where to start; a vector may hold just the moving joints. Default: the current pose."""
    search: Literal["local", "nearest", "fastest"] | None
    method: Literal["damped_least_squares", "jacobian_transpose", "pseudo_inverse"] | None
    position_tolerance: float | None
    """A length. Default: 1e-5 of the rig's size."""
    rotation_tolerance: float | None
    """Radians. Default: 1e-5."""
    root_motion: bool | None
    """Whether the joint that carries a whole body moves."""
    posture: JointsLike | None
    """Preferred values, served with the freedom that the goals leave."""
    natural: bool | None
    """A humanoid poses as a person would. It needs no goal."""
    floor: float | None
    """A height that a humanoid's soles stay at or above."""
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
    time_step: float | None
    """Seconds. No joint moves further from the seed than its speed limit allows in this time."""
    collisions: CollisionsLike | None
    """True, obstacles, or a Collisions. "Reached" then also means free."""
    max_iterations: int | None
    max_solutions: int | None
    """Asks for up to this many distinct Answer.solutions."""
    with_trace: bool | None


@dataclass(frozen=True)
class Retiming:
    """Slows a motion down to fit the joints' speed limits, starting and stopping at rest."""

    max_acceleration: float
    """Radians a second squared."""
    max_slide_acceleration: float | None = None
    """A length a second squared. Default: the same number."""
    speed_share: float | None = None
    """How much of each speed limit to use. Default: 1."""


def as_retiming(given: float | Retiming | None) -> Retiming | None:
    return given if given is None or isinstance(given, Retiming) else Retiming(given)


def problem(
    rig: RigAddress, goals: Sequence[v1.Goal], options: Mapping[str, Any]
) -> v1.SolveIkRequest:
    for name in options.keys() - SolveOptions.__annotations__.keys():
        raise TypeError(unknown_name("there is no IK option", name, SolveOptions.__annotations__))
    fields = {name: value for name, value in options.items() if value is not None}
    if isinstance(fields.get("style"), str):
        fields["style"] = Style(fields["style"])
    fields["collisions"] = collisions_message(fields.get("collisions"))
    settings: dict[str, dict[str, Any]] = {
        joint: {"locked": True} for joint in name_list(fields.pop("lock", ()))
    }
    for name in ("stiffness", "max_turn", "max_slide"):
        if isinstance(fields.get(name), Mapping):
            for joint, value in fields.pop(name).items():
                settings.setdefault(joint, {})[name] = value
    poses = {name: fields.pop(name, None) for name in ("posture", "seed")}
    request = message(
        v1.SolveIkRequest,
        rig=rig.name,
        goals=goals,
        joint_settings=settings,
        with_joint_names=True,
        **fields,
    )
    for name, given in poses.items():
        fill(request, {name: by_name(rig, given, name, request)})
    return request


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
        self.joints = SolvedJoints(read_joints(reply.joints), reply.joint_names)
        """Every joint that the solver may move."""
        self.goals = results[:own]
        """In the order given."""
        self.pins = dict(zip(pins, results[own:]))
        """The pins that took part, by name."""
        self.applied = isinstance(outer, v1.ApplyIkResponse) and outer.applied
        """Whether it was stored as the rig's pose."""
        self.blocking_joints = list(reply.blocking_joints)
        self.open_loops = list(reply.open_loops)
        """With the outcome 'loop_open': the loops that could not be closed."""
        self.contacts = [read_contact(each) for each in reply.contacts]
        """With the outcome 'collision': the pairs that are in the way."""
        self.colliding = reply.colliding
        """With `collisions`: `joints` collide, which happens only if the seed does."""
        self.incomplete = reply.incomplete
        """With `collisions`: a shape was left out, so `joints` may collide after all."""
        self.warnings = list(reply.warnings)
        self.solutions = [
            SolvedJoints(read_joints(each.joints), reply.joint_names) for each in reply.solutions
        ]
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
        self.names = list(self.joints)
        """The moving joints, in the rig's order."""
        firsts = np.cumsum([0, *(len(each.outcomes) for each in pieces)]).tolist()
        self.contacts: dict[int, Contact] = {
            first + named.row: read_contact(named.contact)
            for first, each in zip(firsts, pieces)
            for named in each.contacts
        }
        """What is in the way, by row. A long batch names it for only some of its rows."""
        self.incomplete = pieces[0].incomplete
        self.warnings = list(pieces[0].warnings)
        self.seconds = sum(each.seconds for each in pieces)

    def pose(self, row: int) -> SolvedJoints:
        """One row's joints, as Rig.set_pose takes them."""
        values = {each.joint: unpack_joint(each, self.values[row]) for each in self._layout}
        return SolvedJoints(values, self.names)

    def __len__(self) -> int:
        return len(self.reached)

    def __repr__(self) -> str:
        return f"Answers({self.reached.sum()} of {len(self)} reached, joints={list(self.joints)})"


class PathAnswers(Answers):
    """The answers of a path. It is true only if every step reached."""

    def __init__(self, reply: v1.SolveIkPathResponse, goal_count: int) -> None:
        super().__init__([reply], goal_count)
        self.times: Array = read_numbers(reply, "times")
        """Seconds for each step: as retimed, else as given. Empty if the path has none."""
        self.peak_speed = reply.peak_speed if reply.HasField("peak_speed") else None
        """At those times: the `joint` nearest to or furthest over its `limit`, and its `speed`."""
        self.min_time_step = reply.min_time_step
        """The seconds by which even steps must lie apart to keep the speed limits."""

    def __bool__(self) -> bool:
        return bool(self.reached.all())


def _outcome(code: int) -> str:
    return _OUTCOMES.get(code, "unknown")
