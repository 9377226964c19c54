from rigcast.v1 import playback_pb2 as _playback_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetPlaybackRequest(_message.Message):
    __slots__ = ["rig"]
    RIG_FIELD_NUMBER: _ClassVar[int]
    rig: str
    def __init__(self, rig: _Optional[str] = ...) -> None: ...

class GetPlaybackResponse(_message.Message):
    __slots__ = ["playback", "recording", "revision", "rig_id", "sequence"]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    playback: _playback_pb2.Playback
    recording: _playback_pb2.Recording
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., playback: _Optional[_Union[_playback_pb2.Playback, _Mapping]] = ..., recording: _Optional[_Union[_playback_pb2.Recording, _Mapping]] = ...) -> None: ...

class PlayRequest(_message.Message):
    __slots__ = ["clip", "fade", "layers", "loop", "mute_pins", "paused", "rig", "speed", "time"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    FADE_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    LOOP_FIELD_NUMBER: _ClassVar[int]
    MUTE_PINS_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    clip: str
    fade: float
    layers: _containers.RepeatedCompositeFieldContainer[_playback_pb2.ClipLayer]
    loop: bool
    mute_pins: bool
    paused: bool
    rig: str
    speed: float
    time: float
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[str] = ..., time: _Optional[float] = ..., speed: _Optional[float] = ..., loop: bool = ..., fade: _Optional[float] = ..., layers: _Optional[_Iterable[_Union[_playback_pb2.ClipLayer, _Mapping]]] = ..., paused: bool = ..., mute_pins: bool = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ["playback", "revision", "rig_id", "sequence"]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    playback: _playback_pb2.Playback
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., playback: _Optional[_Union[_playback_pb2.Playback, _Mapping]] = ...) -> None: ...

class StopPlaybackRequest(_message.Message):
    __slots__ = ["rig"]
    RIG_FIELD_NUMBER: _ClassVar[int]
    rig: str
    def __init__(self, rig: _Optional[str] = ...) -> None: ...

class StopPlaybackResponse(_message.Message):
    __slots__ = ["revision", "rig_id", "sequence"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...

class UpdatePlaybackRequest(_message.Message):
    __slots__ = ["layers", "loop", "mute_pins", "playing", "rig", "speed", "time"]
    class Layers(_message.Message):
        __slots__ = ["layers"]
        LAYERS_FIELD_NUMBER: _ClassVar[int]
        layers: _containers.RepeatedCompositeFieldContainer[_playback_pb2.ClipLayer]
        def __init__(self, layers: _Optional[_Iterable[_Union[_playback_pb2.ClipLayer, _Mapping]]] = ...) -> None: ...
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    LOOP_FIELD_NUMBER: _ClassVar[int]
    MUTE_PINS_FIELD_NUMBER: _ClassVar[int]
    PLAYING_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    layers: UpdatePlaybackRequest.Layers
    loop: bool
    mute_pins: bool
    playing: bool
    rig: str
    speed: float
    time: float
    def __init__(self, rig: _Optional[str] = ..., playing: bool = ..., time: _Optional[float] = ..., speed: _Optional[float] = ..., loop: bool = ..., layers: _Optional[_Union[UpdatePlaybackRequest.Layers, _Mapping]] = ..., mute_pins: bool = ...) -> None: ...

class UpdatePlaybackResponse(_message.Message):
    __slots__ = ["playback", "revision", "rig_id", "sequence"]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    playback: _playback_pb2.Playback
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., playback: _Optional[_Union[_playback_pb2.Playback, _Mapping]] = ...) -> None: ...
