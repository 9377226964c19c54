from rigcast.v1 import clip_pb2 as _clip_pb2
from rigcast.v1 import clip_service_pb2 as _clip_service_pb2
from rigcast.v1 import collision_service_pb2 as _collision_service_pb2
from rigcast.v1 import ik_service_pb2 as _ik_service_pb2
from rigcast.v1 import playback_pb2 as _playback_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BakeClipRequest(_message.Message):
    __slots__ = ["clip", "expected_revision", "fps", "name", "path", "plan", "replace", "request_id", "retime", "rig"]
    class PinnedClip(_message.Message):
        __slots__ = ["clip", "layers", "lock_feet"]
        CLIP_FIELD_NUMBER: _ClassVar[int]
        LAYERS_FIELD_NUMBER: _ClassVar[int]
        LOCK_FEET_FIELD_NUMBER: _ClassVar[int]
        clip: str
        layers: _containers.RepeatedCompositeFieldContainer[_playback_pb2.ClipLayer]
        lock_feet: bool
        def __init__(self, clip: _Optional[str] = ..., layers: _Optional[_Iterable[_Union[_playback_pb2.ClipLayer, _Mapping]]] = ..., lock_feet: bool = ...) -> None: ...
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
    PLAN_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RETIME_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: BakeClipRequest.PinnedClip
    expected_revision: int
    fps: float
    name: str
    path: BakeClipRequest.TimedPath
    plan: _collision_service_pb2.PlanMotionRequest
    replace: bool
    request_id: str
    retime: _ik_service_pb2.Retiming
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., path: _Optional[_Union[BakeClipRequest.TimedPath, _Mapping]] = ..., clip: _Optional[_Union[BakeClipRequest.PinnedClip, _Mapping]] = ..., plan: _Optional[_Union[_collision_service_pb2.PlanMotionRequest, _Mapping]] = ..., fps: _Optional[float] = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ..., retime: _Optional[_Union[_ik_service_pb2.Retiming, _Mapping]] = ...) -> None: ...

class BakeClipResponse(_message.Message):
    __slots__ = ["breaks", "clip", "foot_contacts", "frame_count", "frames_done", "frames_missed", "peak_speed", "revision", "warnings"]
    BREAKS_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    FOOT_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    FRAMES_DONE_FIELD_NUMBER: _ClassVar[int]
    FRAMES_MISSED_FIELD_NUMBER: _ClassVar[int]
    FRAME_COUNT_FIELD_NUMBER: _ClassVar[int]
    PEAK_SPEED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    breaks: int
    clip: _clip_service_pb2.ClipInfo
    foot_contacts: int
    frame_count: int
    frames_done: int
    frames_missed: int
    peak_speed: _ik_service_pb2.PeakSpeed
    revision: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, frames_done: _Optional[int] = ..., frame_count: _Optional[int] = ..., frames_missed: _Optional[int] = ..., breaks: _Optional[int] = ..., revision: _Optional[int] = ..., clip: _Optional[_Union[_clip_service_pb2.ClipInfo, _Mapping]] = ..., peak_speed: _Optional[_Union[_ik_service_pb2.PeakSpeed, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ..., foot_contacts: _Optional[int] = ...) -> None: ...

class ClipEdit(_message.Message):
    __slots__ = ["delete_keys", "move_keys", "paste_keys", "remove_pin", "rename", "set_interpolation", "set_keys", "set_pin", "shift_keys", "trim"]
    class DeleteKeys(_message.Message):
        __slots__ = ["end", "joints", "other_times", "time"]
        END_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        OTHER_TIMES_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        end: float
        joints: _containers.RepeatedScalarFieldContainer[str]
        other_times: _containers.RepeatedScalarFieldContainer[float]
        time: float
        def __init__(self, time: _Optional[float] = ..., end: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ..., other_times: _Optional[_Iterable[float]] = ...) -> None: ...
    class MoveKeys(_message.Message):
        __slots__ = ["joints", "new_time", "time"]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        NEW_TIME_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        joints: _containers.RepeatedScalarFieldContainer[str]
        new_time: float
        time: float
        def __init__(self, time: _Optional[float] = ..., new_time: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ...) -> None: ...
    class SetInterpolation(_message.Message):
        __slots__ = ["interpolation", "joints"]
        INTERPOLATION_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        interpolation: _clip_pb2.Interpolation
        joints: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, interpolation: _Optional[_Union[_clip_pb2.Interpolation, str]] = ..., joints: _Optional[_Iterable[str]] = ...) -> None: ...
    class SetKeys(_message.Message):
        __slots__ = ["hold_pins", "interpolation", "joints", "time"]
        HOLD_PINS_FIELD_NUMBER: _ClassVar[int]
        INTERPOLATION_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        TIME_FIELD_NUMBER: _ClassVar[int]
        hold_pins: bool
        interpolation: _clip_pb2.Interpolation
        joints: _containers.RepeatedScalarFieldContainer[str]
        time: float
        def __init__(self, time: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ..., interpolation: _Optional[_Union[_clip_pb2.Interpolation, str]] = ..., hold_pins: bool = ...) -> None: ...
    class SetPin(_message.Message):
        __slots__ = ["pin", "position_only"]
        PIN_FIELD_NUMBER: _ClassVar[int]
        POSITION_ONLY_FIELD_NUMBER: _ClassVar[int]
        pin: _clip_pb2.ClipPin
        position_only: bool
        def __init__(self, pin: _Optional[_Union[_clip_pb2.ClipPin, _Mapping]] = ..., position_only: bool = ...) -> None: ...
    class ShiftKeys(_message.Message):
        __slots__ = ["copy", "joints", "shift", "times"]
        COPY_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        SHIFT_FIELD_NUMBER: _ClassVar[int]
        TIMES_FIELD_NUMBER: _ClassVar[int]
        copy: bool
        joints: _containers.RepeatedScalarFieldContainer[str]
        shift: float
        times: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, times: _Optional[_Iterable[float]] = ..., shift: _Optional[float] = ..., joints: _Optional[_Iterable[str]] = ..., copy: bool = ...) -> None: ...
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
    PASTE_KEYS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_PIN_FIELD_NUMBER: _ClassVar[int]
    RENAME_FIELD_NUMBER: _ClassVar[int]
    SET_INTERPOLATION_FIELD_NUMBER: _ClassVar[int]
    SET_KEYS_FIELD_NUMBER: _ClassVar[int]
    SET_PIN_FIELD_NUMBER: _ClassVar[int]
    SHIFT_KEYS_FIELD_NUMBER: _ClassVar[int]
    TRIM_FIELD_NUMBER: _ClassVar[int]
    delete_keys: ClipEdit.DeleteKeys
    move_keys: ClipEdit.MoveKeys
    paste_keys: _clip_pb2.Motion
    remove_pin: str
    rename: str
    set_interpolation: ClipEdit.SetInterpolation
    set_keys: ClipEdit.SetKeys
    set_pin: ClipEdit.SetPin
    shift_keys: ClipEdit.ShiftKeys
    trim: ClipEdit.Trim
    def __init__(self, rename: _Optional[str] = ..., trim: _Optional[_Union[ClipEdit.Trim, _Mapping]] = ..., set_keys: _Optional[_Union[ClipEdit.SetKeys, _Mapping]] = ..., move_keys: _Optional[_Union[ClipEdit.MoveKeys, _Mapping]] = ..., delete_keys: _Optional[_Union[ClipEdit.DeleteKeys, _Mapping]] = ..., shift_keys: _Optional[_Union[ClipEdit.ShiftKeys, _Mapping]] = ..., paste_keys: _Optional[_Union[_clip_pb2.Motion, _Mapping]] = ..., set_interpolation: _Optional[_Union[ClipEdit.SetInterpolation, _Mapping]] = ..., set_pin: _Optional[_Union[ClipEdit.SetPin, _Mapping]] = ..., remove_pin: _Optional[str] = ...) -> None: ...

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
    __slots__ = ["clip", "revision", "truncated", "warnings"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    clip: _clip_service_pb2.ClipInfo
    revision: int
    truncated: bool
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., clip: _Optional[_Union[_clip_service_pb2.ClipInfo, _Mapping]] = ..., truncated: bool = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...
