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
    __slots__ = ["hash", "name", "tracks"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    hash: str
    name: str
    tracks: _containers.RepeatedCompositeFieldContainer[Track]
    def __init__(self, name: _Optional[str] = ..., tracks: _Optional[_Iterable[_Union[Track, _Mapping]]] = ..., hash: _Optional[str] = ...) -> None: ...

class Motion(_message.Message):
    __slots__ = ["tracks"]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    tracks: _containers.RepeatedCompositeFieldContainer[Track]
    def __init__(self, tracks: _Optional[_Iterable[_Union[Track, _Mapping]]] = ...) -> None: ...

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
