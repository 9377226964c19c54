from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import shape_pb2 as _shape_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Collisions(_message.Message):
    __slots__ = ["margin", "obstacles"]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    OBSTACLES_FIELD_NUMBER: _ClassVar[int]
    margin: float
    obstacles: _containers.RepeatedCompositeFieldContainer[Obstacle]
    def __init__(self, obstacles: _Optional[_Iterable[_Union[Obstacle, _Mapping]]] = ..., margin: _Optional[float] = ...) -> None: ...

class Contact(_message.Message):
    __slots__ = ["clearance", "depth", "node", "normal", "obstacle", "other_node", "other_point", "point"]
    CLEARANCE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    NORMAL_FIELD_NUMBER: _ClassVar[int]
    OBSTACLE_FIELD_NUMBER: _ClassVar[int]
    OTHER_NODE_FIELD_NUMBER: _ClassVar[int]
    OTHER_POINT_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    clearance: float
    depth: float
    node: str
    normal: _geometry_pb2.Vector3
    obstacle: str
    other_node: str
    other_point: _geometry_pb2.Vector3
    point: _geometry_pb2.Vector3
    def __init__(self, node: _Optional[str] = ..., other_node: _Optional[str] = ..., obstacle: _Optional[str] = ..., depth: _Optional[float] = ..., clearance: _Optional[float] = ..., point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., other_point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., normal: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ...) -> None: ...

class Obstacle(_message.Message):
    __slots__ = ["name", "shape", "triangles", "vertices"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    shape: _shape_pb2.Shape
    triangles: _containers.RepeatedScalarFieldContainer[int]
    vertices: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, name: _Optional[str] = ..., shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., vertices: _Optional[_Iterable[float]] = ..., triangles: _Optional[_Iterable[int]] = ...) -> None: ...

class RowContact(_message.Message):
    __slots__ = ["contact", "row"]
    CONTACT_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    contact: Contact
    row: int
    def __init__(self, row: _Optional[int] = ..., contact: _Optional[_Union[Contact, _Mapping]] = ...) -> None: ...
