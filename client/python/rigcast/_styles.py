"""Styles: how a rig holds itself, learned from its poses. docs/style.md explains them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rigcast import v1
from rigcast._address import Progress, Topic
from rigcast._arrays import Array, read_numbers
from rigcast._messages import Names, name_list


@dataclass(frozen=True, eq=False)
class StyleMap:
    """A square picture of a style's latent space. Each coordinate runs from 0 to 1 across it."""

    likelihood: Array
    """From 0 to 1, indexed [y, x]."""
    examples: Array
    """x y of each training pose."""


class Styles(Topic):
    """To pose by one, give any call that solves `style="name"`, or a Style."""

    def list(self) -> Sequence[v1.StyleInfo]:
        return [*self._rig.call(v1.ListStylesRequest, v1.ListStylesResponse).styles]

    def train(
        self,
        name: str,
        clips: Names | Mapping[str, tuple[float | None, float | None]] = (),
        *,
        poses: Names = (),
        latent_dimensions: int | None = None,
        active_poses: int | None = None,
        iterations: int | None = None,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> v1.StyleInfo:
        """Learns from clips, whole or as {clip: (start, end)} in seconds, and from named poses.

        `progress` counts to 100. An exception, such as Ctrl-C, cancels the training.
        """

        def report(reply: v1.TrainStyleResponse) -> None:
            if progress:
                progress(round(100 * reply.progress), 100)

        ranges: Iterable[Mapping[str, object]] = ({"name": clip} for clip in name_list(clips))
        if isinstance(clips, Mapping):
            ranges = ({"name": c, "start": start, "end": end} for c, (start, end) in clips.items())
        return self._rig.follow(
            v1.TrainStyleRequest,
            v1.TrainStyleResponse,
            report,
            name=name,
            clips=ranges,
            named_poses=poses,
            latent_dimensions=latent_dimensions,
            active_poses=active_poses,
            iterations=iterations,
            replace=replace,
        ).style

    def delete(self, name: str) -> int:
        return self._rig.call(v1.DeleteStyleRequest, v1.DeleteStyleResponse, name=name).revision

    def map(self, name: str, resolution: int | None = None) -> StyleMap:
        """Each place on it is a pose, which Style(name, map_point=[x, y]) takes up."""
        fields = {"name": name, "resolution": resolution}
        reply = self._rig.call(v1.GetStyleMapRequest, v1.GetStyleMapResponse, **fields)
        return StyleMap(
            likelihood=read_numbers(reply, "likelihood").reshape(reply.resolution, -1),
            examples=np.array([[point.x, point.y] for point in reply.examples]).reshape(-1, 2),
        )
