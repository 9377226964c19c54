from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import shape_pb2 as _shape_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetMarkerRequest(_message.Message):
    __slots__ = ["name", "rig"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    name: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class GetMarkerResponse(_message.Message):
    __slots__ = ["info", "marker"]
    INFO_FIELD_NUMBER: _ClassVar[int]
    MARKER_FIELD_NUMBER: _ClassVar[int]
    info: MarkerInfo
    marker: Marker
    def __init__(self, marker: _Optional[_Union[Marker, _Mapping]] = ..., info: _Optional[_Union[MarkerInfo, _Mapping]] = ...) -> None: ...

class ListMarkersRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListMarkersResponse(_message.Message):
    __slots__ = ["markers", "next_page_token"]
    MARKERS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    markers: _containers.RepeatedCompositeFieldContainer[MarkerInfo]
    next_page_token: str
    def __init__(self, markers: _Optional[_Iterable[_Union[MarkerInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Marker(_message.Message):
    __slots__ = ["color", "frames", "label", "lines", "name", "node", "points"]
    class Frames(_message.Message):
        __slots__ = ["poses", "size"]
        POSES_FIELD_NUMBER: _ClassVar[int]
        SIZE_FIELD_NUMBER: _ClassVar[int]
        poses: _containers.RepeatedScalarFieldContainer[float]
        size: float
        def __init__(self, poses: _Optional[_Iterable[float]] = ..., size: _Optional[float] = ...) -> None: ...
    class Label(_message.Message):
        __slots__ = ["position", "text"]
        POSITION_FIELD_NUMBER: _ClassVar[int]
        TEXT_FIELD_NUMBER: _ClassVar[int]
        position: _geometry_pb2.Vector3
        text: str
        def __init__(self, text: _Optional[str] = ..., position: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ...) -> None: ...
    class Lines(_message.Message):
        __slots__ = ["in_pairs", "positions"]
        IN_PAIRS_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        in_pairs: bool
        positions: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, positions: _Optional[_Iterable[float]] = ..., in_pairs: bool = ...) -> None: ...
    class Points(_message.Message):
        __slots__ = ["colors", "positions", "size"]
        COLORS_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        SIZE_FIELD_NUMBER: _ClassVar[int]
        colors: _containers.RepeatedScalarFieldContainer[int]
        positions: _containers.RepeatedScalarFieldContainer[float]
        size: float
        def __init__(self, positions: _Optional[_Iterable[float]] = ..., colors: _Optional[_Iterable[int]] = ..., size: _Optional[float] = ...) -> None: ...
    COLOR_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    color: _shape_pb2.Color
    frames: Marker.Frames
    label: Marker.Label
    lines: Marker.Lines
    name: str
    node: str
    points: Marker.Points
    def __init__(self, name: _Optional[str] = ..., points: _Optional[_Union[Marker.Points, _Mapping]] = ..., lines: _Optional[_Union[Marker.Lines, _Mapping]] = ..., frames: _Optional[_Union[Marker.Frames, _Mapping]] = ..., label: _Optional[_Union[Marker.Label, _Mapping]] = ..., node: _Optional[str] = ..., color: _Optional[_Union[_shape_pb2.Color, _Mapping]] = ...) -> None: ...

class MarkerInfo(_message.Message):
    __slots__ = ["count", "kind", "name", "user", "version"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    count: int
    kind: str
    name: str
    user: str
    version: int
    def __init__(self, name: _Optional[str] = ..., version: _Optional[int] = ..., user: _Optional[str] = ..., kind: _Optional[str] = ..., count: _Optional[int] = ...) -> None: ...

class UpdateMarkersRequest(_message.Message):
    __slots__ = ["clear", "remove", "rig", "set"]
    CLEAR_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    clear: bool
    remove: _containers.RepeatedScalarFieldContainer[str]
    rig: str
    set: _containers.RepeatedCompositeFieldContainer[Marker]
    def __init__(self, rig: _Optional[str] = ..., clear: bool = ..., remove: _Optional[_Iterable[str]] = ..., set: _Optional[_Iterable[_Union[Marker, _Mapping]]] = ...) -> None: ...

class UpdateMarkersResponse(_message.Message):
    __slots__ = ["revision", "rig_id", "sequence"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...
