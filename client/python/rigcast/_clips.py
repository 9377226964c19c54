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
from rigcast._goals import Goals, goals_and_rows
from rigcast._messages import Names, message, short_names, unknown_name
from rigcast._playback import Layer
from rigcast._solving import SolveOptions, problem
from rigcast._transfer import CHUNK_BYTES, FileSender, download_asset, upload_asset

if TYPE_CHECKING:
    from typing_extensions import Unpack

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
        """The whole clip, in numpy arrays."""
        content = download_asset(self._rig.connection, self.info(clip).hash)
        return [_read_track(track) for track in v1.Motion.FromString(content).tracks]

    def add(self, file: FilePath, name: str | None = None, *, replace: bool = False) -> v1.ClipInfo:
        """Adds the motion in a file, such as a BVH or CSV, named after the file by default."""
        sender = FileSender(self._rig.connection, Path(file).parent, ())
        main = sender.add_model(Path(file))
        request = self._rig.request(v1.AddClipRequest, name=name, file=main, replace=replace)
        reply = sender.call(request, v1.AddClipResponse)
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
        interpolation: Literal["linear", "step", "smooth"] | None = None,
    ) -> v1.ClipInfo:
        """Keys the pose that is showing."""
        keys = {"time": time, "joints": joints, "interpolation": interpolation}
        return self._edit(clip, set_keys=keys)

    def move_key(
        self, clip: str, time: float, new_time: float, joints: Names | None = None
    ) -> v1.ClipInfo:
        return self._edit(clip, move_keys={"time": time, "new_time": new_time, "joints": joints})

    def delete_key(
        self, clip: str, time: float, joints: Names | None = None, *, end: float | None = None
    ) -> v1.ClipInfo:
        """Deletes the keys at `time`, or all from there to `end`."""
        return self._edit(clip, delete_keys={"time": time, "end": end, "joints": joints})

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
        replace: bool = False,
        progress: Progress | None = None,
        **options: Unpack[SolveOptions],
    ) -> v1.BakeClipResponse:
        """Makes a clip in which goals move in straight lines through timed waypoints.

        The goals have a row for each time. Look at the reply's `frames_missed` and `breaks`.
        """
        messages, targets = goals_and_rows(goals)
        solve = problem(self._rig.name, messages, options)
        path = {"problem": solve, "times": times, "targets": targets}
        return self._bake(progress, name=name, path=path, fps=fps, replace=replace)

    def bake(
        self,
        clip: str,
        name: str,
        *,
        layers: Sequence[Layer] = (),
        fps: float | None = None,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> v1.BakeClipResponse:
        """Makes a clip of what playing one would show, with its layers and the rig's pins."""
        source = {"clip": clip, "layers": layers}
        return self._bake(progress, name=name, clip=source, fps=fps, replace=replace)

    def _create(self, **fields: object) -> v1.ClipInfo:
        return self._rig.call(v1.CreateClipRequest, v1.CreateClipResponse, **fields).clip

    def _edit(self, clip: str, **edit: object) -> v1.ClipInfo:
        return self._rig.call(v1.EditClipRequest, v1.EditClipResponse, clip=clip, edits=edit).clip

    def _bake(self, progress: Progress | None, **fields: object) -> v1.BakeClipResponse:
        def report(reply: v1.BakeClipResponse) -> None:
            if progress:
                progress(reply.frames_done, reply.frame_count)

        return self._rig.follow(v1.BakeClipRequest, v1.BakeClipResponse, report, **fields)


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
