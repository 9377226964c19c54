"""One rig on a server."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Generator, Mapping
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from rigcast import _batches, _watch, v1
from rigcast._address import Progress, RigAddress
from rigcast._arrays import Array, read_numbers
from rigcast._bodies import Body
from rigcast._clips import Clips
from rigcast._collisions import Check, Checks, ClipCheck, CollisionsLike, collisions_message
from rigcast._connection import FilePath
from rigcast._drag import Drag
from rigcast._edits import Edits
from rigcast._errors import InvalidArgumentError, warn_caller
from rigcast._files.saving import export_rig
from rigcast._files.transfer import FilePaths, download_asset, import_options
from rigcast._frames import FrameBatch, Frames
from rigcast._goals import Goals, goal_messages, goals_and_rows
from rigcast._markers import Markers
from rigcast._meshes import Mesh
from rigcast._messages import Names, name_list
from rigcast._plans import Plan
from rigcast._playback import Playback
from rigcast._poses import Joint, JointsLike, Pose, joints_of
from rigcast._posing import Grabs, NamedPoses, Pins
from rigcast._sharing.links import create_share
from rigcast._sharing.notebook import live_view
from rigcast._solving import (
    Answer,
    Answers,
    PathAnswers,
    Retiming,
    SolveOptions,
    as_retiming,
    problem,
)
from rigcast._stream import JointStream
from rigcast._styles import Styles
from rigcast._vectors import by_name
from rigcast._watch import WatchedPose

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Rig:
    """A name on a server, from Client.rig or Client.load. It keeps no copy of the rig.

    Angles are radians, lengths are in the rig's own unit, and quaternions are x y z w. Joints that
    a call leaves out keep the rig's current values. A method that returns an int returns the
    revision that its change made.
    """

    def __init__(self, address: RigAddress) -> None:
        self._rig = address
        self.name = address.name
        self.pins = Pins(address)
        self.poses = NamedPoses(address)
        self.grabs = Grabs(address)
        self.clips = Clips(address)
        self.playback = Playback(address)
        self.styles = Styles(address)
        self.markers = Markers(address)
        self.body = Body(address)

    def __repr__(self) -> str:
        return f"<Rig {self.name!r} at {self._rig.connection.server}>"

    def _repr_html_(self) -> str:
        """Jupyter calls this, and shows the rig live."""
        return live_view(self._rig)

    def share(
        self,
        *,
        edit: bool = False,
        expires: float | timedelta | None = None,
        guest: str | None = None,
    ) -> v1.CreateShareResponse:
        """Makes a `link` that opens the rig in a browser, for `expires` seconds or until revoked.

        `guest` is whom it is for, as history shows. On a server without tokens the link is plain,
        and whoever can reach it may edit every rig.
        """
        return create_share(self._rig, edit, expires, guest)

    def expecting(self, revision: int) -> Rig:
        """The same rig, whose changes raise AbortedError unless it is still at this revision."""
        return Rig(dataclasses.replace(self._rig, expected_revision=revision))

    def once(self, request_id: str) -> Rig:
        """The same rig, for one change that applies once however often it is made with this id."""
        return Rig(dataclasses.replace(self._rig, request_id=request_id))

    # Structure.

    def info(self) -> v1.RigInfo:
        request = self._rig.request(v1.DescribeRigRequest, page_size=1)
        return self._rig.connection.call(request, v1.DescribeRigResponse).rig

    def nodes(self) -> dict[str, v1.NodeInfo]:
        """By name, parents first."""
        reply = self._rig.call(v1.DescribeRigRequest, v1.DescribeRigResponse)
        return {node.name: node for node in reply.nodes}

    def joints(self) -> dict[str, Joint]:
        """Those that have values of their own, by name, in the order of a packed pose."""
        return joints_of(self.nodes().values())

    def loops(self) -> dict[str, v1.Loop]:
        """The closed loops, by name."""
        request = self._rig.request(v1.DescribeRigRequest, page_size=1)
        reply = self._rig.connection.call(request, v1.DescribeRigResponse)
        return {loop.name: loop for loop in reply.loops}

    def description(self) -> v1.Rig:
        """The structure as it is stored. Client.load takes it back."""
        description = v1.Rig()
        content = download_asset(self._rig.connection, self.info().structure_hash)
        description.ParseFromString(content)
        return description

    def edit(
        self,
        *,
        part: str | None = None,
        folder: FilePath = ".",
        package_paths: FilePaths = (),
        safety_limits: bool = False,
        keep_gltf_axes: bool = False,
    ) -> Edits:
        """For a `with` block that edits the rig, or a `part` for all its instances.

        Files that the edits name are relative to `folder`, and are read as by Client.load.
        """
        options = import_options(safety_limits, keep_gltf_axes)
        return Edits(self._rig, part, folder, package_paths, options)

    def delete(self) -> int:
        return self._rig.call(v1.DeleteRigRequest, v1.DeleteRigResponse).revision

    def export(
        self,
        file: FilePath,
        *,
        clips: Names | None = None,
        rest_pose: bool = False,
        frame_rate: float | None = None,
        keep_axes: bool = False,
        rotation_order: str | None = None,
        degrees: bool = False,
    ) -> list[Path]:
        """Writes the format that the extension names, and returns the files, the main one last.

        It is .rig, .urdf, .glb, .bvh or .csv. The first two put their meshes in a folder beside.
        `clips` defaults to all, and an empty list leaves out all. docs/export.md has the rest.
        """
        chosen = None if clips is None else name_list(clips)
        request = self._rig.request(
            v1.ExportRigRequest,
            clips=chosen,
            no_clips=chosen == [],
            rest_pose=rest_pose,
            frame_rate=frame_rate,
            keep_axes=keep_axes,
            rotation_order=rotation_order,
            degrees=degrees,
        )
        written, warnings = export_rig(self._rig.connection, request, Path(file))
        warn_caller(warnings)
        return written

    # The pose.

    def pose(self) -> Pose:
        """What watchers see, drags and playback included."""
        return Pose(self._rig.call(v1.GetPoseRequest, v1.GetPoseResponse, with_joint_names=True))

    def set_pose(self, joints: JointsLike, *, clamp: bool = False) -> int:
        """A value beyond its joint's limits is an error, unless `clamp`."""
        return self._update_pose(joints=by_name(self._rig, joints, "joints"), clamp=clamp)

    def reset(self, *joints: str) -> int:
        """Returns those joints to rest, or all."""
        return self._update_pose(reset=not joints, reset_joints=joints)

    def watch(
        self, *, seconds: float | None = None, wait: bool = False
    ) -> Generator[WatchedPose, None, None]:
        """The current pose, then each newer one. A slow loop skips poses, but gets the last.

        It ends after `seconds`, or when the client is closed. A deleted rig is a NotFoundError, and
        a server that stays away an UnavailableError; with `wait`, it waits for them to come back.
        """
        return _watch.watch(self._rig, seconds, wait)

    def stream(self) -> JointStream:
        """For a `with` block that mirrors a live robot. It stores nothing unless told to keep."""
        return JointStream(self._rig)

    # Forward kinematics. These ignore limits and change nothing.

    def fk(
        self,
        joints: JointsLike | None = None,
        nodes: Names | None = None,
        *,
        clip: str | None = None,
        time: float = 0,
        point: ArrayLike | None = None,
        relative_to: str | None = None,
        jacobian: bool = False,
        center_of_mass: bool = False,
    ) -> Frames:
        """Where those nodes are, or all, with `joints` laid over the pose or a moment of a clip.

        `point`, in each node's own coordinates, stands in for its origin.
        """
        reply = self._rig.call(
            v1.ComputeFkRequest,
            v1.ComputeFkResponse,
            joints=by_name(self._rig, joints, "joints"),
            nodes=nodes,
            clip=_moment(clip, time),
            point=point,
            relative_to=relative_to,
            with_matrix=True,
            with_jacobian=jacobian,
            with_center_of_mass=center_of_mass,
        )
        return Frames(reply)

    def fk_batch(
        self,
        joints: Mapping[str, ArrayLike] | ArrayLike,
        nodes: Names | None = None,
        *,
        progress: Progress | None = None,
    ) -> FrameBatch:
        """FK for any number of rows: each joint's column or columns, or whole packed poses."""
        return _batches.fk_batch(self._rig, joints, nodes, progress)

    def vertices(
        self,
        node: str | None = None,
        *,
        joints: JointsLike | None = None,
        clip: str | None = None,
        time: float = 0,
        shape: int | None = None,
        primitive: int = 0,
    ) -> Array:
        """A mesh's morphed, skinned or deformed vertices in the world, one a row."""
        reply = self._rig.call(
            v1.ComputeVerticesRequest,
            v1.ComputeVerticesResponse,
            node=node,
            joints=by_name(self._rig, joints, "joints"),
            clip=_moment(clip, time),
            shape=shape,
            primitive=primitive,
        )
        return read_numbers(reply, "positions").reshape(-1, 3)

    # Inverse kinematics.

    def solve_ik(self, goals: Goals, **options: Unpack[SolveOptions]) -> Answer:
        """Finds joint values that meet the goals. It changes nothing, and ignores pins."""
        request = problem(self._rig, goal_messages(goals), options)
        answer = Answer(self._rig.connection.call(request, v1.SolveIkResponse))
        warn_caller(answer.warnings)
        return answer

    def apply_ik(
        self, goals: Goals, *, only_if_reached: bool = False, **options: Unpack[SolveOptions]
    ) -> Answer:
        """Solves, honouring the rig's pins, and makes the answer its pose, in one step."""
        reply = self._rig.call(
            v1.ApplyIkRequest,
            v1.ApplyIkResponse,
            problem=problem(self._rig, goal_messages(goals), options),
            only_if_reached=only_if_reached,
        )
        warn_caller(reply.answer.warnings)
        return Answer(reply.answer, reply)

    def solve_ik_batch(
        self,
        goals: Goals,
        *,
        seeds: ArrayLike | None = None,
        progress: Progress | None = None,
        **options: Unpack[SolveOptions],
    ) -> Answers:
        """Solves any number of rows of targets, each by itself. A target of one row serves all.

        `seeds` has a row for each, laid out like Answers.values.
        """
        answers = _batches.solve_ik_batch(self._rig, goals, seeds, options, progress)
        warn_caller(answers.warnings)
        return answers

    def solve_ik_path(
        self,
        goals: Goals,
        *,
        max_step: float | None = None,
        times: ArrayLike | None = None,
        retime: float | Retiming | None = None,
        **options: Unpack[SolveOptions],
    ) -> PathAnswers:
        """Solves each row from the one before. `breaks` lists jumps, and turns past `max_step`.

        With `times` it reports the peak speed. `retime`, an acceleration, asks for times that keep
        the speed limits.
        """
        messages, targets = goals_and_rows(goals)
        reply = self._rig.call(
            v1.SolveIkPathRequest,
            v1.SolveIkPathResponse,
            problem=problem(self._rig, messages, options),
            targets=targets,
            max_step=max_step,
            times=times,
            retime=as_retiming(retime),
        )
        warn_caller(reply.warnings)
        return PathAnswers(reply, len(messages))

    def drag(self, *, with_joints: bool = False, **options: Unpack[SolveOptions]) -> Drag:
        """For a `with` block that moves the rig step by step, as one change."""
        return Drag(self._rig, options, with_joints)

    # Collisions. These change nothing.

    def check_collisions(
        self,
        joints: JointsLike | None = None,
        collisions: CollisionsLike = True,
        *,
        clip: str | None = None,
        time: float = 0,
        max_contacts: int | None = None,
    ) -> Check:
        """Checks the pose, or a moment of a clip, with `joints` laid over it."""
        reply = self._rig.call(
            v1.CheckCollisionsRequest,
            v1.CheckCollisionsResponse,
            joints=by_name(self._rig, joints, "joints"),
            collisions=collisions_message(collisions),
            clip=_moment(clip, time),
            max_contacts=max_contacts,
        )
        warn_caller(reply.warnings)
        return Check(reply)

    def check_collisions_batch(
        self,
        joints: Mapping[str, ArrayLike] | ArrayLike,
        collisions: CollisionsLike = True,
        *,
        with_contacts: bool = False,
        progress: Progress | None = None,
    ) -> Checks:
        """Checks any number of rows, given as for `fk_batch`."""
        checks = _batches.check_collisions_batch(
            self._rig, joints, collisions, with_contacts, progress
        )
        warn_caller(checks.warnings)
        return checks

    def check_clip(self, clip: str, collisions: CollisionsLike = True) -> ClipCheck:
        """Checks a clip at its keys and everywhere between them."""
        fields = {"clip": clip, "collisions": collisions_message(collisions)}
        reply = self._rig.call(v1.CheckClipRequest, v1.CheckClipResponse, **fields)
        warn_caller(reply.warnings)
        return ClipCheck(reply)

    def exclusions(self) -> list[tuple[str, str]]:
        """The pairs of nodes that checks leave out."""
        reply = self._rig.call(v1.ListExclusionsRequest, v1.ListExclusionsResponse)
        return [(each.node, each.other_node) for each in reply.exclusions]

    def plan_motion(
        self,
        goal: JointsLike | str | None = None,
        *,
        ik_goals: Goals | None = None,
        start: JointsLike | None = None,
        retime: float | Retiming | None = None,
        max_draws: int | None = None,
        **options: Unpack[SolveOptions],
    ) -> Plan:
        """Finds a free motion to joint values, to a named pose, or to `ik_goals`.

        `collisions` gives obstacles and a margin; the other options are for `ik_goals`. `retime` is
        an acceleration. It gives up after `max_draws` random poses.
        """
        collisions = collisions_message(options.pop("collisions", None))
        if options and ik_goals is None:
            raise InvalidArgumentError(f"'{next(iter(options))}' is an option for `ik_goals`")
        request = self._rig.request(
            v1.PlanMotionRequest,
            start=by_name(self._rig, start, "start"),
            goal=None if isinstance(goal, str) else by_name(self._rig, goal, "goal"),
            goal_pose=goal if isinstance(goal, str) else None,
            problem=problem(self._rig, goal_messages(ik_goals), options) if ik_goals else None,
            collisions=collisions,
            retime=as_retiming(retime),
            max_iterations=max_draws,
        )
        plan = Plan(self._rig, request)
        warn_caller(plan.warnings)
        return plan

    # Deformable meshes.

    def meshes(self) -> list[v1.MeshInfo]:
        return list(self._rig.call(v1.ListMeshesRequest, v1.ListMeshesResponse).meshes)

    def mesh(self, node: str | None = None) -> Mesh:
        """That node's deformable mesh, or the rig's only one."""
        return Mesh(self._rig, node)

    # History.

    def history(self, limit: int | None = None) -> list[v1.Change]:
        """Newest first."""
        request = self._rig.request(v1.ListHistoryRequest, page_size=limit)
        pages = self._rig.connection.pages(request, v1.ListHistoryResponse)
        return list(itertools.islice((each for page in pages for each in page.changes), limit))

    def undo(self) -> v1.Change:
        """Reverts the caller's own last change, and leaves other people's alone."""
        return self._rig.call(v1.UndoRequest, v1.UndoResponse).change

    def redo(self) -> v1.Change:
        return self._rig.call(v1.RedoRequest, v1.RedoResponse).change

    def restore(self, revision: int) -> v1.Change:
        """Makes the whole rig as it was at a revision."""
        return self._rig.call(
            v1.RestoreRevisionRequest, v1.RestoreRevisionResponse, revision=revision
        ).change

    def restore_last_sound(self) -> v1.Change:
        """Mends a damaged rig: makes it as it was at the newest revision that can be read whole."""
        return self._rig.call(
            v1.RestoreRevisionRequest, v1.RestoreRevisionResponse, last_sound=True
        ).change

    def _update_pose(self, **fields: object) -> int:
        return self._rig.call(v1.UpdatePoseRequest, v1.UpdatePoseResponse, **fields).revision


def _moment(clip: str | None, time: float) -> v1.ClipTime | None:
    if clip is None and time:
        raise InvalidArgumentError("a time is a moment of a clip; give `clip` too")
    return None if clip is None else v1.ClipTime(name=clip, time=time)
