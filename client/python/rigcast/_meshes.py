"""Meshes that are posed from example shapes, without a skeleton. docs/mesh-ik.md explains them."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._arrays import Array, as_array, read_numbers
from rigcast._drag import DragStream
from rigcast._errors import InvalidArgumentError
from rigcast._files.transfer import download_asset
from rigcast._messages import Names, message, name_list, quaternion, unknown_name, vector
from rigcast._poses import FromState, StateReply


@dataclass(frozen=True, eq=False)
class Handle:
    """Holds the mean of one vertex or a group at `position`. A `rotation` holds a group rigid."""

    vertices: int | Iterable[int]
    position: ArrayLike
    rotation: ArrayLike | None = None


# A position by a vertex's number or a tuple of them, or a Handle by its name. A position by name
# moves that handle of the mesh, and implies `keep`.
Handles = Mapping[Any, ArrayLike | Handle]
# One for each of Mesh.examples, or some by name, in which case the rest shape takes what is left.
Weights = Mapping[str, float] | ArrayLike


class Deformation(FromState):
    """A shape of a mesh. Positions are in the mesh's own coordinates."""

    def __init__(self, state: StateReply, answer: v1.MeshAnswer, vertices: Array) -> None:
        super().__init__(state)
        self.vertices = vertices.reshape(-1, 3)
        """In the order of the mesh's file. A drag's answer has none: Mesh.shape() gives them."""
        self.weights: Array = np.array(answer.deformation.weights[:])
        """One for each of Mesh.examples. They sum to 1."""
        self.handles = {each.name: _read_handle(each) for each in answer.deformation.handles}
        self.residual = answer.residual
        """After a solve, how far the triangles are from the blend: 0.01 is a strain of 1%."""
        self.converged = answer.converged
        self.iterations = answer.iterations
        self.seconds = answer.seconds

    def __repr__(self) -> str:
        return f"Deformation(weights={self.weights}, handles={list(self.handles)})"


class Mesh:
    """A deformable mesh, from Rig.mesh. Vertices count from 0 in the order of its file.

    Without `weights`, a solve finds those that suit the handles. `keep` also holds the handles that
    the mesh has now, and `release` all of those but the ones named. `local` searches only near the
    present shape.
    """

    def __init__(self, rig: RigAddress, node: str | None) -> None:
        self._rig = rig
        self.info = rig.call(v1.GetMeshRequest, v1.GetMeshResponse, node=node).mesh
        self.node = self.info.node
        self.examples = list(self.info.examples)
        """A name for each weight. The first is "rest"."""

    def __repr__(self) -> str:
        return f"<Mesh {self.node!r} of rig {self._rig.name!r}, examples {self.examples}>"

    def shape(self) -> Deformation:
        """What watchers see, drags in progress included."""
        reply = self._rig.call(v1.GetMeshRequest, v1.GetMeshResponse, node=self.node)
        answer = v1.MeshAnswer(deformation=reply.deformation, converged=True)
        return Deformation(reply, answer, read_numbers(reply, "vertices"))

    def triangles(self) -> NDArray[np.uint32]:
        """Three vertices a row, counter-clockwise seen from outside."""
        mesh = v1.Mesh.FromString(download_asset(self._rig.connection, self.info.hash))
        corners = [np.take(each.file_vertices[:], each.indices[:]) for each in mesh.primitives]
        return np.array(np.concatenate(corners), dtype=np.uint32).reshape(-1, 3)

    def solve(
        self,
        handles: Handles | None = None,
        *,
        weights: Weights | None = None,
        keep: bool = False,
        release: Names = (),
        local: bool = False,
    ) -> Deformation:
        """Changes nothing."""
        problem = self._problem(handles, weights, keep, release, local)
        reply = self._rig.call(v1.SolveMeshRequest, v1.SolveMeshResponse, problem=problem)
        return Deformation(reply, reply.answer, read_numbers(reply, "vertices"))

    def apply(
        self,
        handles: Handles | None = None,
        *,
        weights: Weights | None = None,
        keep: bool = False,
        release: Names = (),
        local: bool = False,
    ) -> Deformation:
        """Solves, and makes the answer the mesh's shape. The handles stay on the mesh."""
        problem = self._problem(handles, weights, keep, release, local)
        fields = {"problem": problem, "with_vertices": True}
        reply = self._rig.call(v1.ApplyMeshRequest, v1.ApplyMeshResponse, **fields)
        return Deformation(reply, reply.answer, read_numbers(reply, "vertices"))

    def drag(self, *, keep: bool = False, release: Names = ()) -> "MeshDrag":
        """For a `with` block that moves the mesh step by step, as one change."""
        return MeshDrag(self, keep, name_list(release))

    def reset(self) -> int:
        """Back to the rest shape, without handles. Returns the new revision."""
        return self._rig.call(v1.ResetMeshRequest, v1.ResetMeshResponse, node=self.node).revision

    def _problem(
        self, handles: Handles | None, weights: Weights | None, keep: bool, free: Names, local: bool
    ) -> v1.MeshProblem:
        released = name_list(free)
        held = [_handle_fields(*each) for each in (handles or {}).items()]
        return message(
            v1.MeshProblem,
            node=self.node,
            handles=held,
            weights=self._weight_list(weights) if isinstance(weights, Mapping) else weights,
            keep_handles=keep or bool(released) or any("vertices" not in each for each in held),
            release=released,
            local=local,
        )

    def _weight_list(self, by_name: Mapping[str, float]) -> Array:
        for name in by_name.keys() - set(self.examples):
            raise unknown_name(f"mesh '{self.node}' has no example", name, self.examples)
        weights = as_array([by_name.get(name, 0) for name in self.examples], "'weights'")
        if self.examples[0] not in by_name:
            weights[0] = 1 - weights.sum()
        return weights


class MeshDrag(DragStream):
    """Moves a mesh's handles step by step. Watchers see each step that is solved."""

    def __init__(self, mesh: Mesh, keep: bool, release: list[str]) -> None:
        super().__init__(mesh._rig)
        self._mesh = mesh
        self._keep = keep
        self._release = release

    def move(self, handles: Handles | None = None, *, weights: Weights | None = None) -> None:
        """Replaces the last step whole, and returns at once. A step may be overtaken."""
        self._send(meshes=self._mesh._problem(handles, weights, self._keep, self._release, True))

    def wait(self) -> Deformation:
        """Waits for the answer to the last step."""
        reply = self._await_reply()
        return Deformation(reply, reply.meshes[0], np.empty(0))


def _handle_fields(key: object, given: object) -> dict[str, object]:
    if isinstance(given, Handle):
        return {"name": str(key), **vars(given)}
    if isinstance(key, (numbers.Integral, tuple, range)):
        return {"vertices": key, "position": given}
    if isinstance(key, str):
        return {"name": key, "position": given}
    raise InvalidArgumentError(f"a handle's key is a vertex, a tuple of them or a name: {key!r}")


def _read_handle(handle: v1.MeshHandle) -> Handle:
    rotation = quaternion(handle.rotation) if handle.HasField("rotation") else None
    return Handle(list(handle.vertices), vector(handle.position), rotation)
