"""Changes to a rig's structure."""

from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import Any

from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._bodies import bones_edit
from rigcast._connection import FilePath
from rigcast._errors import FailedPreconditionError, InvalidArgumentError, warn_caller
from rigcast._files.transfer import FilePaths, FileSender
from rigcast._files.xacro import XacroArgs, xacro_words
from rigcast._messages import message


class Edits:
    """Gathers edits, and applies them as one change when its `with` block ends without error.

    Keyword arguments are the fields of the message named, in any form that `rigcast.message` takes.
    """

    def __init__(
        self,
        rig: RigAddress,
        part: str | None,
        folder: FilePath,
        package_paths: FilePaths,
        options: v1.ImportOptions | None = None,
    ) -> None:
        self.revision: int | None = None
        """Once they are applied: the revision that they made."""
        self._rig = rig
        self._part = part
        self._folder = Path(folder)
        self._options = options
        self._sender = FileSender(rig.connection, folder, package_paths)
        self._edits: list[v1.Edit] | None = None

    def __enter__(self) -> "Edits":
        self._edits = []
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        edits, self._edits = self._edits, None
        if kind is None and edits:
            request = self._rig.request(v1.EditRigRequest, edits=edits, options=self._options)
            reply = self._sender.call(request, v1.EditRigResponse)
            self.revision = reply.rig.revision
            warn_caller(reply.warnings)

    def add(self, edit: v1.Edit) -> None:
        if self._edits is None:
            raise FailedPreconditionError("edits work only in a block: `with rig.edit() as edit:`")
        self._edits.append(edit)

    def add_node(self, name: str, parent: str | None = None, **fields: Any) -> None:
        """Takes the fields of v1.Node: transform, joint, shapes, material, part, mass and so on."""
        self._add(add_node={"name": name, "parent": parent, **fields})

    def change_node(self, node: str, *, shapes: Any = None, **fields: Any) -> None:
        """Takes the fields of v1.Edit.ChangeNode. Those left out stay as they are."""
        all_shapes = None if shapes is None else {"shapes": shapes}
        self._add(change_node={"node": node, "shapes": all_shapes, **fields})

    def reparent_node(self, node: str, parent: str | None, *, keep_world: bool = False) -> None:
        self._add(reparent_node={"node": node, "parent": parent, "keep_world": keep_world})

    def remove_node(self, node: str) -> None:
        """With all below it."""
        self._add(remove_node={"node": node})

    def set_limits(self, joint: str, *ranges: Any, **rotation_limits: Any) -> None:
        """Takes (lower, upper) for each axis, or swing, twist and twist_axis. None removes them."""
        limits = {"joint": joint, "limits": ranges, "rotation_limits": rotation_limits or None}
        self._add(set_limits=limits)

    def change_joint(
        self,
        joint: str,
        *,
        max_speed: float | None = None,
        max_slide_speed: float | None = None,
        passive: bool | None = None,
    ) -> None:
        """Speeds are radians or lengths a second, and 0 is no limit. What is left out stays."""
        speeds = {"max_speed": max_speed, "max_slide_speed": max_slide_speed}
        self._add(change_joint={"joint": joint, "passive": passive, **speeds})

    def set_loop(
        self,
        node: str,
        other_node: str | None = None,
        *,
        name: str | None = None,
        point: ArrayLike | None = None,
        other_point: ArrayLike | None = None,
        frame: Any = None,
        other_frame: Any = None,
    ) -> None:
        """Keeps a point of each node together or, given frames, welds those. None is the world."""
        kind: dict[str, Any] = {"points": {"point": point, "other_point": other_point}}
        if frame is not None or other_frame is not None:
            if point is not None or other_point is not None:
                raise InvalidArgumentError("a loop takes points or frames, not both")
            kind = {"frames": {"frame": frame, "other_frame": other_frame}}
        self._add(set_loop={"name": name, "node": node, "other_node": other_node, **kind})

    def remove_loop(self, name: str) -> None:
        self._add(remove_loop=name)

    def exclude_pair(self, node: str, other_node: str) -> None:
        """Leaves two nodes out of collision checks."""
        self._add(exclude_pair={"node": node, "other_node": other_node})

    def include_pair(self, node: str, other_node: str) -> None:
        self._add(include_pair={"node": node, "other_node": other_node})

    def exclude_overlapping(self, *, in_current_pose: bool = False) -> None:
        """Excludes the pairs that overlap at rest, or now, in the rig as it is before the block."""
        self._add(exclude_overlapping={"in_current_pose": in_current_pose})

    def set_bones(self, nodes: Mapping[str, str | None] = {}, *, reset: bool = False) -> None:
        """Corrects a humanoid's bone map, as Body.correct does."""
        self._add(set_bones=bones_edit(nodes, reset))

    def set_material(self, name: str, **fields: Any) -> None:
        """Takes the fields of v1.Material: color, texture, metallic, roughness and so on."""
        self._add(set_material={"name": name, **fields})

    def remove_material(self, name: str) -> None:
        self._add(remove_material=name)

    def set_part(
        self, name: str, file: FilePath | None = None, *, xacro_args: XacroArgs = (), **fields: Any
    ) -> None:
        """From any model file, as Client.load reads it, or from the fields of v1.Part."""
        if file is None:
            xacro_words(xacro_args, None)
        else:
            self._sender.allow_xacro(self._folder / file, xacro_args)
        self._add(set_part={"name": name, "file": file, **fields})

    def remove_part(self, name: str) -> None:
        self._add(remove_part=name)

    def _add(self, **action: Any) -> None:
        self.add(message(v1.Edit, part=self._part, **action))
