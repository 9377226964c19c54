"""Obstacles, and what collision checks find. docs/collisions.md explains both."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rigcast import v1
from rigcast._arrays import Array, as_array
from rigcast._errors import InvalidArgumentError
from rigcast._messages import message, vector
from rigcast._poses import FromState


@dataclass(frozen=True, eq=False)
class Obstacle:
    """Something fixed in the world for one call.

    The functions below place one at a `position`, with a `rotation` of x y z w. Solids are centred
    there, with their axis on z.
    """

    name: str
    shape: Mapping[str, Any] | v1.Shape
    """The fields of v1.Shape, its `transform` included."""
    vertices: Sequence[float] = field(default=(), repr=False)
    triangles: Sequence[int] = field(default=(), repr=False)

    @staticmethod
    def box(
        name: str, size: ArrayLike, position: ArrayLike, rotation: ArrayLike | None = None
    ) -> Obstacle:
        return Obstacle(name, _placed(position, rotation, box={"size": size}))

    @staticmethod
    def sphere(name: str, radius: float, position: ArrayLike) -> Obstacle:
        return Obstacle(name, _placed(position, None, sphere={"radius": radius}))

    @staticmethod
    def cylinder(
        name: str,
        radius: float,
        length: float,
        position: ArrayLike,
        rotation: ArrayLike | None = None,
    ) -> Obstacle:
        sizes = {"radius": radius, "length": length}
        return Obstacle(name, _placed(position, rotation, cylinder=sizes))

    @staticmethod
    def plane(
        name: str, position: ArrayLike | None = None, rotation: ArrayLike | None = None
    ) -> Obstacle:
        """A floor or a wall: all below its own z = 0 is solid."""
        return Obstacle(name, _placed(position, rotation, plane={}))

    @staticmethod
    def mesh(
        name: str,
        vertices: ArrayLike,
        triangles: ArrayLike,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
    ) -> Obstacle:
        """Rows of x y z, and rows of three indices into those. A closed mesh is solid."""
        points, corners = as_array(vertices, "'vertices'"), np.asarray(triangles)
        if points.shape[1:] != (3,) or corners.shape[1:] != (3,):
            raise InvalidArgumentError(f"obstacle '{name}': vertices and triangles are rows of 3")
        shape = _placed(position, rotation)
        return Obstacle(name, shape, points.ravel().tolist(), corners.ravel().tolist())


@dataclass(frozen=True, eq=False)
class Collisions:
    """What to check besides the rig itself."""

    obstacles: Iterable[Obstacle] = ()
    margin: float = 0
    """A length. Shapes this near each other count as colliding."""

    def __post_init__(self) -> None:
        # A generator would be empty the second time, and every pose then free.
        object.__setattr__(self, "obstacles", tuple(self.obstacles))


# True is the rig against itself and its scene. A list is obstacles, with no margin.
CollisionsLike = bool | Collisions | v1.Collisions | Obstacle | Sequence[Obstacle]


def collisions_message(given: CollisionsLike | None) -> v1.Collisions | None:
    if given is None or isinstance(given, v1.Collisions):
        return given
    if isinstance(given, (bool, np.bool_)):
        return v1.Collisions() if given else None
    if isinstance(given, Collisions):
        return message(v1.Collisions, obstacles=given.obstacles, margin=given.margin)
    if isinstance(given, Mapping):
        return message(v1.Collisions, **given)
    return message(v1.Collisions, obstacles=[given] if isinstance(given, Obstacle) else given)


@dataclass(frozen=True, eq=False)
class Contact:
    """Two things that collide or are near. Points and directions are in the world."""

    node: str
    other: str
    """A node or, if `is_obstacle`, an obstacle."""
    is_obstacle: bool = field(repr=False)
    depth: float
    """How far `node` must move along `normal` to come free. 0 if they are apart."""
    clearance: float
    """The distance between them. 0 if they overlap."""
    point: Array = field(repr=False)
    other_point: Array = field(repr=False)
    normal: Array = field(repr=False)


def read_contact(contact: v1.Contact) -> Contact:
    return Contact(
        node=contact.node,
        other=contact.obstacle or contact.other_node,
        is_obstacle=contact.HasField("obstacle"),
        depth=contact.depth,
        clearance=contact.clearance,
        point=vector(contact.point),
        other_point=vector(contact.other_point),
        normal=vector(contact.normal),
    )


class _Verdict(FromState):
    def __init__(self, reply: v1.CheckCollisionsResponse | v1.CheckClipResponse) -> None:
        super().__init__(reply)
        self.colliding = reply.colliding
        self.incomplete = reply.incomplete
        """A shape was left out, so it may collide although `colliding` is false."""
        self.free = not (reply.colliding or reply.incomplete)
        self.contacts = [read_contact(each) for each in reply.contacts]
        """The pairs that collide, deepest first."""
        self.warnings = list(reply.warnings)

    def __bool__(self) -> bool:
        raise TypeError("a check is neither true nor false; look at its `free` or `colliding`")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(free={self.free}, contacts={self.contacts})"


class Check(_Verdict):
    """Of one pose."""

    def __init__(self, reply: v1.CheckCollisionsResponse) -> None:
        super().__init__(reply)
        self.more_contacts = reply.more_contacts
        self.nearest = read_contact(reply.nearest) if reply.HasField("nearest") else None
        """Unless it collides: the nearest pair."""


class ClipCheck(_Verdict):
    """Of a clip, at its keys and between them."""

    def __init__(self, reply: v1.CheckClipResponse) -> None:
        super().__init__(reply)
        self.time = reply.time if reply.colliding else None
        """When it first collides, in seconds."""


class Checks(FromState):
    """Of a batch, as arrays with an entry for each row."""

    def __init__(self, pieces: Sequence[v1.BatchCheckCollisionsResponse]) -> None:
        super().__init__(pieces[0])
        rows = [np.array(each.colliding[:], dtype=bool) for each in pieces]
        self.colliding: NDArray[np.bool_] = np.concatenate(rows)
        self.incomplete = any(each.incomplete for each in pieces)
        """A shape was left out, so no row is known to be free."""
        self.free: NDArray[np.bool_] = ~(self.colliding | self.incomplete)
        self.contacts = [read_contact(contact) for each in pieces for contact in each.contacts]
        """On request: each row's deepest pair or, if it is free, its nearest."""
        self.warnings = list(pieces[0].warnings)

    def __len__(self) -> int:
        return len(self.colliding)

    def __repr__(self) -> str:
        return f"Checks({self.colliding.sum()} of {len(self)} colliding)"


def _placed(
    position: ArrayLike | None, rotation: ArrayLike | None, **geometry: Any
) -> dict[str, Any]:
    return {**geometry, "transform": {"translation": position, "rotation": rotation}}
