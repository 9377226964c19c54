"""Points, lines, frames and labels for a rig's viewers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import Topic
from rigcast._arrays import Array, append_numbers, as_array, as_rows
from rigcast._errors import InvalidArgumentError
from rigcast._frames import Frame, FrameRows
from rigcast._messages import message
from rigcast._transforms import split_matrices


class Markers(Topic):
    """They make no revision, and go when the server stops. Each replaces the one of its name.

    Positions are in the coordinates of `node`, with which the marker moves, or else in the world.
    Colours are sRGB, r g b or r g b a, from 0 to 1.
    """

    def points(
        self,
        name: str,
        positions: ArrayLike,
        *,
        color: ArrayLike | None = None,
        size: float | None = None,
        node: str | None = None,
    ) -> None:
        """`color` may have a row for each point. `size` is their diameter."""
        points = message(v1.Marker.Points, size=size)
        append_numbers(points, "positions", as_rows(positions, 3, "'positions'"))
        if color is not None and (colors := as_array(color, "'color'")).ndim == 2:
            append_numbers(points, "colors", _packed_colors(colors))
            color = None
        self._set(name=name, points=points, color=color, node=node)

    def lines(
        self,
        name: str,
        positions: ArrayLike,
        *,
        in_pairs: bool = False,
        color: ArrayLike | None = None,
        node: str | None = None,
    ) -> None:
        """Joins each point to the next, or the points `in_pairs`."""
        lines = v1.Marker.Lines(in_pairs=in_pairs)
        append_numbers(lines, "positions", as_rows(positions, 3, "'positions'"))
        self._set(name=name, lines=lines, color=color, node=node)

    def frames(
        self,
        name: str,
        poses: ArrayLike | Frame | FrameRows,
        *,
        size: float | None = None,
        node: str | None = None,
    ) -> None:
        """Takes x y z qx qy qz qw, 4x4 matrices, or what FK gave. `size` is the axes' length."""
        frames = message(v1.Marker.Frames, size=size)
        append_numbers(frames, "poses", _pose_rows(poses))
        self._set(name=name, frames=frames, node=node)

    def label(
        self,
        name: str,
        text: str,
        position: ArrayLike | None = None,
        *,
        color: ArrayLike | None = None,
        node: str | None = None,
    ) -> None:
        self._set(name=name, label={"text": text, "position": position}, color=color, node=node)

    def list(self) -> Sequence[v1.MarkerInfo]:
        return [*self._rig.call(v1.ListMarkersRequest, v1.ListMarkersResponse).markers]

    def get(self, name: str) -> v1.Marker:
        return self._rig.call(v1.GetMarkerRequest, v1.GetMarkerResponse, name=name).marker

    def remove(self, *names: str) -> None:
        """One that is not there is passed over."""
        self._update(remove=names)

    def clear(self) -> None:
        self._update(clear=True)

    def _set(self, **marker: object) -> None:
        self._update(set=marker)

    def _update(self, **fields: object) -> None:
        self._rig.call(v1.UpdateMarkersRequest, v1.UpdateMarkersResponse, **fields)


def _packed_colors(colors: Array) -> Array:
    if colors.shape[1] not in (3, 4) or not ((colors >= 0) & (colors <= 1)).all():
        raise InvalidArgumentError("'color' takes rows of r g b or r g b a, each from 0 to 1")
    rgba = np.ones((len(colors), 4))
    rgba[:, :colors.shape[1]] = colors
    packed: Array = np.round(255 * rgba) @ np.array([2**24, 2**16, 2**8, 1])
    return packed


def _pose_rows(poses: ArrayLike | Frame | FrameRows) -> Array:
    if isinstance(poses, (Frame, FrameRows)):
        return np.hstack([poses.position, poses.rotation])
    numbers = as_array(poses, "'poses'")
    if numbers.shape[-2:] == (4, 4):
        numbers = np.hstack(split_matrices(numbers, "'poses'"))
    return as_rows(numbers, 7, "'poses'")
