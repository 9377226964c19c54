from rigcast.v1 import clip_pb2 as _clip_pb2
from rigcast.v1 import clip_service_pb2 as _clip_service_pb2
from rigcast.v1 import ik_service_pb2 as _ik_service_pb2
from rigcast.v1 import playback_pb2 as _playback_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BakeClipRequest(_message.Message):
    __slots__ = ["clip", "expected_revision", "fps", "name", "path", "replace", "request_id", "rig"]
    class PinnedClip(_message.Message):
        __slots__ = ["clip", "layers"]
        CLIP_FIELD_NUMBER: _ClassVar[int]
        LAYERS_FIELD_NUMBER: _ClassVar[int]
        clip: str
        layers: _containers.RepeatedCompositeFieldContainer[_playback_pb2.ClipLayer]
        def __init__(self, clip: _Optional[str] = ..., layers: _Optional[_Iterable[_Union[_playback_pb2.ClipLayer, _Mapping]]] = ...) -> None: ...
    class TimedPath(_message.Message):
        __slots__ = ["problem", "targets", "times"]
        PROBLEM_FIELD_NUMBER: _ClassVar[int]
        TARGETS_FIELD_NUMBER: _ClassVar[int]
        TIMES_FIELD_NUMBER: _ClassVar[int]
        problem: _ik_service_pb2.SolveIkRequest
        targets: _containers.RepeatedScalarFieldContainer[float]
        times: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, problem: _Optional[_Union[_ik_service_pb2.SolveIkRequest, _Mapping]] = ..., times: _Optional[_Iterable[float]] = ..., targets: _Optional[_Iterable[float]] = ...) -> None: ...
    CLIP_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    FPS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: BakeClipRequest.PinnedClip
    expected_revision: int
    fps: float
    name: str
    path: BakeClipRequest.TimedPath
    replace: bool
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., path: _Optional[_Union[BakeClipRequest.TimedPath, _Mapping]] = ..., clip: _Optional[_Union[BakeClipRequest.PinnedClip, _Mapping]] = ..., fps: _Optional[float] = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class BakeClipResponse(_message.Message):
    __slots__ = ["breaks", "clip", "frame_count", "frames_done", "frames_missed", "revision"]
    BREAKS_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    FRAMES_DONE_FIELD_NUMBER: _ClassVar[int]
    FRAMES_MISSED_FIELD_NUMBER: _ClassVar[int]
    FRAME_COUNT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    breaks: int
    clip: _clip_service_pb2.ClipInfo
    frame_count: int
    frames_done: int
    frames_missed: int
    revision: int
    def __init__(self, frames_done: _Optional[int] = ..., frame_count: _Optional[int] = ..., frames_missed: _Optional[int] = ..., breaks: _Optional[int] = ..., revision: _Optional[int] = ..., clip: _Optional[_Union[_clip_service_pb2.ClipInfo, _Mapping]] = ...) -> None: ...

class ClipEdit(_message.Message):
    __slots__ = ["delete_keys", "move_keys", "rename", "set_keys", "trim"]
    class DeleteKeys(_message.Message):
        __slots__ = ["end", "joints", "time"]
        END_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        end: float
        joints: _containers.RepeatedScalarFieldContainer[str]
        time: float
        def __init__(self, time: _Optional[float] = ..., end: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ...) -> None: ...
    class MoveKeys(_message.Message):
        __slots__ = ["joints", "new_time", "time"]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        NEW_TIME_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        joints: _containers.RepeatedScalarFieldContainer[str]
        new_time: float
        time: float
        def __init__(self, time: _Optional[float] = ..., new_time: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ...) -> None: ...
    class SetKeys(_message.Message):
        __slots__ = ["interpolation", "joints", "time"]
        INTERPOLATION_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        interpolation: _clip_pb2.Interpolation
        joints: _containers.RepeatedScalarFieldContainer[str]
        time: float
        def __init__(self, time: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ..., interpolation: _Optional[_Union[_clip_pb2.Interpolation, str]] = ...) -> None: ...
    class Trim(_message.Message):
        __slots__ = ["end", "keep_times", "start"]
        END_FIELD_NUMBER: _ClassVar[int]
        KEEP_TIMES_FIELD_NUMBER: _ClassVar[int]
        START_FIELD_NUMBER: _ClassVar[int]
        end: float
        keep_times: bool
        start: float
        def __init__(self, start: _Optional[float] = ..., end: _Optional[float] = ..., keep_times: bool = ...) -> None: ...
    DELETE_KEYS_FIELD_NUMBER: _ClassVar[int]
    MOVE_KEYS_FIELD_NUMBER: _ClassVar[int]
    RENAME_FIELD_NUMBER: _ClassVar[int]
    SET_KEYS_FIELD_NUMBER: _ClassVar[int]
    TRIM_FIELD_NUMBER: _ClassVar[int]
    delete_keys: ClipEdit.DeleteKeys
    move_keys: ClipEdit.MoveKeys
    rename: str
    set_keys: ClipEdit.SetKeys
    trim: ClipEdit.Trim
    def __init__(self, rename: _Optional[str] = ..., trim: _Optional[_Union[ClipEdit.Trim, _Mapping]] = ..., set_keys: _Optional[_Union[ClipEdit.SetKeys, _Mapping]] = ..., move_keys: _Optional[_Union[ClipEdit.MoveKeys, _Mapping]] = ..., delete_keys: _Optional[_Union[ClipEdit.DeleteKeys, _Mapping]] = ...) -> None: ...

class CreateClipRequest(_message.Message):
    __slots__ = ["copy_of", "expected_revision", "hash", "name", "replace", "request_id", "rig", "tracks"]
    COPY_OF_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    copy_of: str
    expected_revision: int
    hash: str
    name: str
    replace: bool
    request_id: str
    rig: str
    tracks: _containers.RepeatedCompositeFieldContainer[_clip_pb2.Track]
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., tracks: _Optional[_Iterable[_Union[_clip_pb2.Track, _Mapping]]] = ..., hash: _Optional[str] = ..., copy_of: _Optional[str] = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class CreateClipResponse(_message.Message):
    __slots__ = ["clip", "revision"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    clip: _clip_service_pb2.ClipInfo
    revision: int
    def __init__(self, revision: _Optional[int] = ..., clip: _Optional[_Union[_clip_service_pb2.ClipInfo, _Mapping]] = ...) -> None: ...

class DeleteClipRequest(_message.Message):
    __slots__ = ["clip", "expected_revision", "request_id", "rig"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: str
    expected_revision: int
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteClipResponse(_message.Message):
    __slots__ = ["revision"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    revision: int
    def __init__(self, revision: _Optional[int] = ...) -> None: ...

class EditClipRequest(_message.Message):
    __slots__ = ["clip", "edits", "expected_revision", "request_id", "rig"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: str
    edits: _containers.RepeatedCompositeFieldContainer[ClipEdit]
    expected_revision: int
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[str] = ..., edits: _Optional[_Iterable[_Union[ClipEdit, _Mapping]]] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class EditClipResponse(_message.Message):
    __slots__ = ["clip", "revision"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    clip: _clip_service_pb2.ClipInfo
    revision: int
    def __init__(self, revision: _Optional[int] = ..., clip: _Optional[_Union[_clip_service_pb2.ClipInfo, _Mapping]] = ...) -> None: ...

class ListKeysRequest(_message.Message):
    __slots__ = ["clip", "joints", "page_size", "page_token", "rig"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: str
    joints: _containers.RepeatedScalarFieldContainer[str]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[str] = ..., joints: _Optional[_Iterable[str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListKeysResponse(_message.Message):
    __slots__ = ["next_page_token", "times"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    times: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, times: _Optional[_Iterable[float]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class StartRecordingRequest(_message.Message):
    __slots__ = ["joints", "name", "replace", "rig"]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    joints: _containers.RepeatedScalarFieldContainer[str]
    name: str
    replace: bool
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., joints: _Optional[_Iterable[str]] = ..., replace: bool = ...) -> None: ...

class StartRecordingResponse(_message.Message):
    __slots__ = ["recording"]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    recording: _playback_pb2.Recording
    def __init__(self, recording: _Optional[_Union[_playback_pb2.Recording, _Mapping]] = ...) -> None: ...

class StopRecordingRequest(_message.Message):
    __slots__ = ["discard", "expected_revision", "name", "request_id", "rig"]
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    discard: bool
    expected_revision: int
    name: str
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., discard: bool = ..., name: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class StopRecordingResponse(_message.Message):
    __slots__ = ["clip", "revision", "truncated"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    clip: _clip_service_pb2.ClipInfo
    revision: int
    truncated: bool
    def __init__(self, revision: _Optional[int] = ..., clip: _Optional[_Union[_clip_service_pb2.ClipInfo, _Mapping]] = ..., truncated: bool = ...) -> None: ...
