from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import pose_service_pb2 as _pose_service_pb2
from rigcast.v1 import style_pb2 as _style_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
GRAB_MOTION_PULL: GrabMotion
GRAB_MOTION_SLIDE: GrabMotion
GRAB_MOTION_TURN: GrabMotion
GRAB_MOTION_UNSPECIFIED: GrabMotion

class GetGripsRequest(_message.Message):
    __slots__ = ["rig"]
    RIG_FIELD_NUMBER: _ClassVar[int]
    rig: str
    def __init__(self, rig: _Optional[str] = ...) -> None: ...

class GetGripsResponse(_message.Message):
    __slots__ = ["grips", "revision", "rig_id", "sequence"]
    GRIPS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    grips: _containers.RepeatedCompositeFieldContainer[Grip]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., grips: _Optional[_Iterable[_Union[Grip, _Mapping]]] = ...) -> None: ...

class Grip(_message.Message):
    __slots__ = ["detail_length", "node"]
    DETAIL_LENGTH_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    detail_length: float
    node: str
    def __init__(self, node: _Optional[str] = ..., detail_length: _Optional[float] = ...) -> None: ...

class PlanGrabRequest(_message.Message):
    __slots__ = ["motion", "natural", "node", "on_floor", "pin", "point", "rig", "style"]
    MOTION_FIELD_NUMBER: _ClassVar[int]
    NATURAL_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    ON_FLOOR_FIELD_NUMBER: _ClassVar[int]
    PIN_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    motion: GrabMotion
    natural: bool
    node: str
    on_floor: bool
    pin: str
    point: _geometry_pb2.Vector3
    rig: str
    style: _style_pb2.StyleChoice
    def __init__(self, rig: _Optional[str] = ..., node: _Optional[str] = ..., point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., motion: _Optional[_Union[GrabMotion, str]] = ..., pin: _Optional[str] = ..., natural: bool = ..., on_floor: bool = ..., style: _Optional[_Union[_style_pb2.StyleChoice, _Mapping]] = ...) -> None: ...

class PlanGrabResponse(_message.Message):
    __slots__ = ["leading_goal", "revision", "rig_id", "sequence", "step"]
    LEADING_GOAL_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    leading_goal: int
    revision: int
    rig_id: str
    sequence: int
    step: _pose_service_pb2.DragRequest
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., step: _Optional[_Union[_pose_service_pb2.DragRequest, _Mapping]] = ..., leading_goal: _Optional[int] = ...) -> None: ...

class GrabMotion(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
