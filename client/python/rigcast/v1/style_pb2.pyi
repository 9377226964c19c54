from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MapPoint(_message.Message):
    __slots__ = ["x", "y"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ...) -> None: ...

class StyleChoice(_message.Message):
    __slots__ = ["blend", "blend_latent", "blend_name", "latent", "map_point", "name"]
    BLEND_FIELD_NUMBER: _ClassVar[int]
    BLEND_LATENT_FIELD_NUMBER: _ClassVar[int]
    BLEND_NAME_FIELD_NUMBER: _ClassVar[int]
    LATENT_FIELD_NUMBER: _ClassVar[int]
    MAP_POINT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    blend: float
    blend_latent: _containers.RepeatedScalarFieldContainer[float]
    blend_name: str
    latent: _containers.RepeatedScalarFieldContainer[float]
    map_point: MapPoint
    name: str
    def __init__(self, name: _Optional[str] = ..., blend_name: _Optional[str] = ..., blend: _Optional[float] = ..., latent: _Optional[_Iterable[float]] = ..., blend_latent: _Optional[_Iterable[float]] = ..., map_point: _Optional[_Union[MapPoint, _Mapping]] = ...) -> None: ...

class StyleResult(_message.Message):
    __slots__ = ["blend_latent", "latent", "map_point"]
    BLEND_LATENT_FIELD_NUMBER: _ClassVar[int]
    LATENT_FIELD_NUMBER: _ClassVar[int]
    MAP_POINT_FIELD_NUMBER: _ClassVar[int]
    blend_latent: _containers.RepeatedScalarFieldContainer[float]
    latent: _containers.RepeatedScalarFieldContainer[float]
    map_point: MapPoint
    def __init__(self, latent: _Optional[_Iterable[float]] = ..., blend_latent: _Optional[_Iterable[float]] = ..., map_point: _Optional[_Union[MapPoint, _Mapping]] = ...) -> None: ...
