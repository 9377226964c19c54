from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClipLayer(_message.Message):
    __slots__ = ["clip", "offset", "subtree", "weight"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    SUBTREE_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    clip: str
    offset: float
    subtree: str
    weight: float
    def __init__(self, clip: _Optional[str] = ..., weight: _Optional[float] = ..., subtree: _Optional[str] = ..., offset: _Optional[float] = ...) -> None: ...

class Playback(_message.Message):
    __slots__ = ["clip", "end_time", "layers", "loop", "pins_muted", "playing", "posed", "posed_by", "speed", "start_time", "time"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    LOOP_FIELD_NUMBER: _ClassVar[int]
    PINS_MUTED_FIELD_NUMBER: _ClassVar[int]
    PLAYING_FIELD_NUMBER: _ClassVar[int]
    POSED_BY_FIELD_NUMBER: _ClassVar[int]
    POSED_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    clip: str
    end_time: float
    layers: _containers.RepeatedCompositeFieldContainer[ClipLayer]
    loop: bool
    pins_muted: bool
    playing: bool
    posed: bool
    posed_by: str
    speed: float
    start_time: float
    time: float
    def __init__(self, clip: _Optional[str] = ..., playing: bool = ..., time: _Optional[float] = ..., speed: _Optional[float] = ..., loop: bool = ..., start_time: _Optional[float] = ..., end_time: _Optional[float] = ..., layers: _Optional[_Iterable[_Union[ClipLayer, _Mapping]]] = ..., posed: bool = ..., posed_by: _Optional[str] = ..., pins_muted: bool = ...) -> None: ...

class Recording(_message.Message):
    __slots__ = ["clip", "full", "start_time", "user"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    clip: str
    full: bool
    start_time: _timestamp_pb2.Timestamp
    user: str
    def __init__(self, clip: _Optional[str] = ..., user: _Optional[str] = ..., start_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., full: bool = ...) -> None: ...
