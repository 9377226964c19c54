from rigcast.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
JOINT_KIND_BALL: JointKind
JOINT_KIND_CHARACTER: JointKind
JOINT_KIND_CONTINUOUS: JointKind
JOINT_KIND_FIXED: JointKind
JOINT_KIND_FREE: JointKind
JOINT_KIND_PLANAR: JointKind
JOINT_KIND_PRISMATIC: JointKind
JOINT_KIND_REVOLUTE: JointKind
JOINT_KIND_UNIVERSAL: JointKind
JOINT_KIND_UNSPECIFIED: JointKind

class ClipTime(_message.Message):
    __slots__ = ["name", "time"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    name: str
    time: float
    def __init__(self, name: _Optional[str] = ..., time: _Optional[float] = ...) -> None: ...

class JointLayout(_message.Message):
    __slots__ = ["joint", "kind", "offset", "width"]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    joint: str
    kind: JointKind
    offset: int
    width: int
    def __init__(self, joint: _Optional[str] = ..., kind: _Optional[_Union[JointKind, str]] = ..., offset: _Optional[int] = ..., width: _Optional[int] = ...) -> None: ...

class JointValue(_message.Message):
    __slots__ = ["rotation", "scale", "translation", "value", "values", "weights"]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    TRANSLATION_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    rotation: _geometry_pb2.Quaternion
    scale: _geometry_pb2.Vector3
    translation: _geometry_pb2.Vector3
    value: float
    values: _containers.RepeatedScalarFieldContainer[float]
    weights: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, value: _Optional[float] = ..., values: _Optional[_Iterable[float]] = ..., translation: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., rotation: _Optional[_Union[_geometry_pb2.Quaternion, _Mapping]] = ..., scale: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., weights: _Optional[_Iterable[float]] = ...) -> None: ...

class JointKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
