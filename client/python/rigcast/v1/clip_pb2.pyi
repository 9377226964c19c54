from rigcast.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CHANNEL_ROTATION: Channel
CHANNEL_SCALE: Channel
CHANNEL_TRANSLATION: Channel
CHANNEL_UNSPECIFIED: Channel
CHANNEL_WEIGHTS: Channel
DESCRIPTOR: _descriptor.FileDescriptor
INTERPOLATION_CUBIC: Interpolation
INTERPOLATION_LINEAR: Interpolation
INTERPOLATION_SMOOTH: Interpolation
INTERPOLATION_STEP: Interpolation
INTERPOLATION_UNSPECIFIED: Interpolation

class Clip(_message.Message):
    __slots__ = ["hash", "name", "pins", "shapes", "tracks"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    hash: str
    name: str
    pins: _containers.RepeatedCompositeFieldContainer[ClipPin]
    shapes: _containers.RepeatedCompositeFieldContainer[ShapeTrack]
    tracks: _containers.RepeatedCompositeFieldContainer[Track]
    def __init__(self, name: _Optional[str] = ..., tracks: _Optional[_Iterable[_Union[Track, _Mapping]]] = ..., hash: _Optional[str] = ..., pins: _Optional[_Iterable[_Union[ClipPin, _Mapping]]] = ..., shapes: _Optional[_Iterable[_Union[ShapeTrack, _Mapping]]] = ...) -> None: ...

class ClipPin(_message.Message):
    __slots__ = ["ease_in", "ease_out", "end", "name", "node", "point", "position", "relative_to", "rotation", "start"]
    EASE_IN_FIELD_NUMBER: _ClassVar[int]
    EASE_OUT_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_TO_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    ease_in: float
    ease_out: float
    end: float
    name: str
    node: str
    point: _geometry_pb2.Vector3
    position: _geometry_pb2.Vector3
    relative_to: str
    rotation: _geometry_pb2.Quaternion
    start: float
    def __init__(self, name: _Optional[str] = ..., node: _Optional[str] = ..., position: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., rotation: _Optional[_Union[_geometry_pb2.Quaternion, _Mapping]] = ..., point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., relative_to: _Optional[str] = ..., start: _Optional[float] = ..., end: _Optional[float] = ..., ease_in: _Optional[float] = ..., ease_out: _Optional[float] = ...) -> None: ...

class Motion(_message.Message):
    __slots__ = ["pins", "shapes", "tracks"]
    PINS_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    pins: _containers.RepeatedCompositeFieldContainer[ClipPin]
    shapes: _containers.RepeatedCompositeFieldContainer[ShapeTrack]
    tracks: _containers.RepeatedCompositeFieldContainer[Track]
    def __init__(self, tracks: _Optional[_Iterable[_Union[Track, _Mapping]]] = ..., pins: _Optional[_Iterable[_Union[ClipPin, _Mapping]]] = ..., shapes: _Optional[_Iterable[_Union[ShapeTrack, _Mapping]]] = ...) -> None: ...

class ShapeTrack(_message.Message):
    __slots__ = ["handles", "keys"]
    class Handle(_message.Message):
        __slots__ = ["name", "rigid", "vertices"]
        NAME_FIELD_NUMBER: _ClassVar[int]
        RIGID_FIELD_NUMBER: _ClassVar[int]
        VERTICES_FIELD_NUMBER: _ClassVar[int]
        name: str
        rigid: bool
        vertices: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, name: _Optional[str] = ..., vertices: _Optional[_Iterable[int]] = ..., rigid: bool = ...) -> None: ...
    HANDLES_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    handles: _containers.RepeatedCompositeFieldContainer[ShapeTrack.Handle]
    keys: Track
    def __init__(self, keys: _Optional[_Union[Track, _Mapping]] = ..., handles: _Optional[_Iterable[_Union[ShapeTrack.Handle, _Mapping]]] = ...) -> None: ...

class Track(_message.Message):
    __slots__ = ["channel", "in_tangents", "interpolation", "joint", "out_tangents", "times", "values"]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    INTERPOLATION_FIELD_NUMBER: _ClassVar[int]
    IN_TANGENTS_FIELD_NUMBER: _ClassVar[int]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    OUT_TANGENTS_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    channel: Channel
    in_tangents: _containers.RepeatedScalarFieldContainer[float]
    interpolation: Interpolation
    joint: str
    out_tangents: _containers.RepeatedScalarFieldContainer[float]
    times: _containers.RepeatedScalarFieldContainer[float]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, joint: _Optional[str] = ..., channel: _Optional[_Union[Channel, str]] = ..., interpolation: _Optional[_Union[Interpolation, str]] = ..., times: _Optional[_Iterable[float]] = ..., values: _Optional[_Iterable[float]] = ..., in_tangents: _Optional[_Iterable[float]] = ..., out_tangents: _Optional[_Iterable[float]] = ...) -> None: ...

class Channel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Interpolation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
