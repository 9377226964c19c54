"""Reading, making and changing a rig's clips."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import Progress, Topic
from rigcast._arrays import Array, read_numbers
from rigcast._connection import FilePath
from rigcast._errors import Error, NotFoundError, warn_caller
from rigcast._files.transfer import (
    CHUNK_BYTES,
    FilePaths,
    FileSender,
    download_asset,
    upload_asset,
)
from rigcast._goals import Goals, goals_and_rows
from rigcast._messages import Names, message, short_names, unknown_name
from rigcast._playback import Layer
from rigcast._solving import Retiming, SolveOptions, as_retiming, problem

if TYPE_CHECKING:
    from typing_extensions import Unpack

Interpolation = Literal["linear", "step", "smooth"]

_CHANNELS = short_names(v1.Track, "channel")
_INTERPOLATIONS = short_names(v1.Track, "interpolation")


@dataclass(frozen=True, eq=False)
class Track:
    """The keys of one channel of one joint."""

    joint: str
    times: ArrayLike
    """Seconds, strictly increasing."""
    values: ArrayLike
    """A number, or a row of them, for each key."""
    channel: str | None = None
    """'translation', 'rotation', 'scale' or 'weights', for a ball, free or character joint."""
    interpolation: str = "linear"
    """Or 'step', 'smooth', or 'cubic' with tangents."""
    in_tangents: ArrayLike | None = None
    out_tangents: ArrayLike | None = None


class Clips(Topic):
    """Times are seconds on a clip's own axis. Each change is durable, and one step of undo."""

    def list(self) -> Sequence[v1.ClipInfo]:
        return [*self._rig.call(v1.ListClipsRequest, v1.ListClipsResponse).clips]

    def info(self, clip: str) -> v1.ClipInfo:
        clips = {each.name: each for each in self.list()}
        if clip not in clips:
            raise NotFoundError(*unknown_name(f"rig '{self._rig.name}': no clip", clip, clips).args)
        return clips[clip]

    def tracks(self, clip: str) -> Sequence[Track]:
        """The keys of the joints, in numpy arrays."""
        return [_read_track(track) for track in self._motion(clip).tracks]

    def add(
        self,
        file: FilePath,
        name: str | None = None,
        *,
        clip: str | None = None,
        retarget: bool = False,
        replace: bool = False,
        package_paths: FilePaths = (),
    ) -> v1.ClipInfo:
        """Adds the motion in a file, such as a BVH, FBX or CSV, named after the file by default.

        `clip` chooses among several. `retarget` carries it over from another humanoid's body.
        """
        sender = FileSender(self._rig.connection, Path(file).parent, package_paths)
        fields = {"name": name, "source_clip": clip, "retarget": retarget, "replace": replace}
        request = self._rig.request(v1.AddClipRequest, file=sender.add_model(Path(file)), **fields)
        reply = sender.call(request, v1.AddClipResponse)
        warn_caller(reply.warnings)
        return reply.clip

    def add_from(
        self,
        rig: str,
        name: str | None = None,
        *,
        clip: str | None = None,
        retarget: bool = False,
        replace: bool = False,
    ) -> v1.ClipInfo:
        """As `add`, from another rig on the server."""
        fields = {"name": name, "source_clip": clip, "retarget": retarget, "replace": replace}
        reply = self._rig.call(v1.AddClipRequest, v1.AddClipResponse, source_rig=rig, **fields)
        warn_caller(reply.warnings)
        return reply.clip

    def create(
        self, name: str, tracks: Sequence[Track] = (), *, replace: bool = False
    ) -> v1.ClipInfo:
        motion = message(v1.Motion, tracks=tracks)
        if motion.ByteSize() <= CHUNK_BYTES:
            return self._create(name=name, replace=replace, tracks=motion.tracks)
        asset_hash = upload_asset(self._rig.connection, motion.SerializeToString())
        return self._create(name=name, replace=replace, hash=asset_hash)

    def copy(self, clip: str, name: str, *, replace: bool = False) -> v1.ClipInfo:
        return self._create(name=name, replace=replace, copy_of=clip)

    def delete(self, clip: str) -> int:
        return self._rig.call(v1.DeleteClipRequest, v1.DeleteClipResponse, clip=clip).revision

    def rename(self, clip: str, name: str) -> v1.ClipInfo:
        return self._edit(clip, rename=name)

    def trim(
        self,
        clip: str,
        start: float | None = None,
        end: float | None = None,
        *,
        keep_times: bool = False,
    ) -> v1.ClipInfo:
        """Keeps a stretch of the clip, and moves it to start at 0 unless `keep_times`."""
        return self._edit(clip, trim={"start": start, "end": end, "keep_times": keep_times})

    def keys(self, clip: str, joints: Names | None = None) -> Array:
        """The times at which any of the joints has a key."""
        reply = self._rig.call(v1.ListKeysRequest, v1.ListKeysResponse, clip=clip, joints=joints)
        return read_numbers(reply, "times")

    def set_key(
        self,
        clip: str,
        time: float,
        joints: Names | None = None,
        *,
        interpolation: Interpolation | None = None,
        hold_pins: bool = False,
    ) -> v1.ClipInfo:
        """Keys the pose that is showing, and the shapes of deformable meshes.

        `hold_pins` puts the rig's pins into the clip, between the keys that they hold at.
        """
        keys = {"time": time, "joints": joints, "interpolation": interpolation}
        return self._edit(clip, set_keys=dict(keys, hold_pins=hold_pins))

    def set_interpolation(
        self, clip: str, interpolation: Interpolation, joints: Names | None = None
    ) -> v1.ClipInfo:
        return self._edit(
            clip, set_interpolation={"interpolation": interpolation, "joints": joints}
        )

    def shift_keys(
        self,
        clip: str,
        times: ArrayLike,
        shift: float,
        joints: Names | None = None,
        *,
        copy: bool = False,
    ) -> v1.ClipInfo:
        """Moves or copies the keys at several times by `shift` seconds."""
        keys = {"times": times, "shift": shift, "joints": joints, "copy": copy}
        return self._edit(clip, shift_keys=keys)

    def move_key(
        self, clip: str, time: float, new_time: float, joints: Names | None = None
    ) -> v1.ClipInfo:
        return self._edit(clip, move_keys={"time": time, "new_time": new_time, "joints": joints})

    def delete_key(
        self, clip: str, time: float, joints: Names | None = None, *, end: float | None = None
    ) -> v1.ClipInfo:
        """Deletes the keys at `time`, or all from there to `end`."""
        return self._edit(clip, delete_keys={"time": time, "end": end, "joints": joints})

    def pins(self, clip: str) -> Sequence[v1.ClipPin]:
        return [*self._motion(clip).pins]

    def pin(
        self,
        clip: str,
        node: str,
        start: float,
        end: float,
        *,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        position_only: bool = False,
        relative_to: str | None = None,
        ease: float | None = None,
        name: str | None = None,
    ) -> v1.ClipInfo:
        """Holds a node in place from `start` to `end`, wherever the clip is played or exported.

        With no position and no rotation, it is held as the clip has it at `start`.
        """
        target = {"position": position, "rotation": rotation, "relative_to": relative_to}
        span = {"start": start, "end": end, "ease_in": ease, "ease_out": ease}
        pin = message(v1.ClipPin, name=name, node=node, **target, **span)
        return self._edit(clip, set_pin={"pin": pin, "position_only": position_only})

    def unpin(self, clip: str, name: str) -> v1.ClipInfo:
        return self._edit(clip, remove_pin=name)

    @contextlib.contextmanager
    def record(
        self, name: str, joints: Names | None = None, *, replace: bool = False
    ) -> Iterator[None]:
        """Makes a clip of what the rig shows during a `with` block. An exception discards it."""
        self.start_recording(name, joints, replace=replace)
        try:
            yield
        except BaseException:
            with contextlib.suppress(Error):
                self.discard_recording()
            raise
        self.stop_recording()

    def start_recording(
        self, name: str, joints: Names | None = None, *, replace: bool = False
    ) -> None:
        fields = {"name": name, "joints": joints, "replace": replace}
        self._rig.call(v1.StartRecordingRequest, v1.StartRecordingResponse, **fields)

    def stop_recording(self, name: str | None = None) -> v1.ClipInfo:
        reply = self._rig.call(v1.StopRecordingRequest, v1.StopRecordingResponse, name=name)
        if reply.truncated:
            warn_caller(["the recording reached the size limit, and the clip ends there"])
        warn_caller(reply.warnings)
        return reply.clip

    def discard_recording(self) -> None:
        self._rig.call(v1.StopRecordingRequest, v1.StopRecordingResponse, discard=True)

    def bake_path(
        self,
        name: str,
        times: ArrayLike,
        goals: Goals,
        *,
        fps: float | None = None,
        retime: float | Retiming | None = None,
        replace: bool = False,
        progress: Progress | None = None,
        **options: Unpack[SolveOptions],
    ) -> v1.BakeClipResponse:
        """Makes a clip in which goals move in straight lines through timed waypoints.

        The goals have a row for each time. Look at the reply's `frames_missed`, `breaks` and
        `peak_speed`. `retime`, an acceleration, slows the clip down to fit the speed limits.
        """
        messages, targets = goals_and_rows(goals)
        solve = problem(self._rig, messages, options)
        path = {"problem": solve, "times": times, "targets": targets}
        reply = self._bake(progress, retime, name=name, path=path, fps=fps, replace=replace)
        warn_caller(_bake_warnings(reply))
        return reply

    def bake(
        self,
        clip: str,
        name: str,
        *,
        layers: Sequence[Layer] = (),
        lock_feet: bool = False,
        fps: float | None = None,
        retime: float | Retiming | None = None,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> v1.BakeClipResponse:
        """Makes a clip of what playing one would show, with its layers and the rig's pins.

        `lock_feet` holds a humanoid's feet still wherever they are on the ground.
        """
        source = {"clip": clip, "layers": layers, "lock_feet": lock_feet}
        reply = self._bake(progress, retime, name=name, clip=source, fps=fps, replace=replace)
        warn_caller(_bake_warnings(reply))
        return reply

    def _motion(self, clip: str) -> v1.Motion:
        motion = v1.Motion()
        motion.ParseFromString(download_asset(self._rig.connection, self.info(clip).hash))
        return motion

    def _create(self, **fields: object) -> v1.ClipInfo:
        return self._rig.call(v1.CreateClipRequest, v1.CreateClipResponse, **fields).clip

    def _edit(self, clip: str, **edit: object) -> v1.ClipInfo:
        return self._rig.call(v1.EditClipRequest, v1.EditClipResponse, clip=clip, edits=edit).clip

    def _bake(
        self, progress: Progress | None, retime: float | Retiming | None, **fields: object
    ) -> v1.BakeClipResponse:
        def report(reply: v1.BakeClipResponse) -> None:
            if progress:
                progress(reply.frames_done, reply.frame_count)

        fields["retime"] = as_retiming(retime)
        return self._rig.follow(v1.BakeClipRequest, v1.BakeClipResponse, report, **fields)


def _bake_warnings(reply: v1.BakeClipResponse) -> Iterator[str]:
    if reply.frames_missed:
        yield (
            f"a goal or pin was not reached in {reply.frames_missed} of {reply.frame_count} frames"
        )
    yield from reply.warnings


def _read_track(track: v1.Track) -> Track:
    times = read_numbers(track, "times")

    def by_key(field: str) -> Array:
        rows = read_numbers(track, field).reshape(len(times), -1)
        return rows[:, 0] if rows.shape[1] == 1 else rows

    return Track(
        joint=track.joint,
        times=times,
        values=by_key("values"),
        channel=_CHANNELS[track.channel] if track.channel else None,
        interpolation=_INTERPOLATIONS[track.interpolation or v1.INTERPOLATION_LINEAR],
        in_tangents=by_key("in_tangents") if track.in_tangents else None,
        out_tangents=by_key("out_tangents") if track.out_tangents else None,
    )
