from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Joint(_message.Message):
    __slots__ = ["ball", "character", "continuous", "fixed", "free", "max_slide_speed", "max_speed", "mimic", "motion_root", "name", "passive", "planar", "prismatic", "rest", "revolute", "universal"]
    class Ball(_message.Message):
        __slots__ = ["limits"]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        limits: RotationLimits
        def __init__(self, limits: _Optional[_Union[RotationLimits, _Mapping]] = ...) -> None: ...
    class Character(_message.Message):
        __slots__ = ["limits"]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        limits: RotationLimits
        def __init__(self, limits: _Optional[_Union[RotationLimits, _Mapping]] = ...) -> None: ...
    class Continuous(_message.Message):
        __slots__ = ["axis"]
        AXIS_FIELD_NUMBER: _ClassVar[int]
        axis: _geometry_pb2.Vector3
        def __init__(self, axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ...) -> None: ...
    class Fixed(_message.Message):
        __slots__ = []
        def __init__(self) -> None: ...
    class Free(_message.Message):
        __slots__ = ["limits"]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        limits: RotationLimits
        def __init__(self, limits: _Optional[_Union[RotationLimits, _Mapping]] = ...) -> None: ...
    class Planar(_message.Message):
        __slots__ = ["normal", "turn_limits", "x_axis", "x_limits", "y_limits"]
        NORMAL_FIELD_NUMBER: _ClassVar[int]
        TURN_LIMITS_FIELD_NUMBER: _ClassVar[int]
        X_AXIS_FIELD_NUMBER: _ClassVar[int]
        X_LIMITS_FIELD_NUMBER: _ClassVar[int]
        Y_LIMITS_FIELD_NUMBER: _ClassVar[int]
        normal: _geometry_pb2.Vector3
        turn_limits: Range
        x_axis: _geometry_pb2.Vector3
        x_limits: Range
        y_limits: Range
        def __init__(self, normal: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., x_axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., x_limits: _Optional[_Union[Range, _Mapping]] = ..., y_limits: _Optional[_Union[Range, _Mapping]] = ..., turn_limits: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...
    class Prismatic(_message.Message):
        __slots__ = ["axis", "limits"]
        AXIS_FIELD_NUMBER: _ClassVar[int]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        axis: _geometry_pb2.Vector3
        limits: Range
        def __init__(self, axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., limits: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...
    class Revolute(_message.Message):
        __slots__ = ["axis", "limits"]
        AXIS_FIELD_NUMBER: _ClassVar[int]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        axis: _geometry_pb2.Vector3
        limits: Range
        def __init__(self, axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., limits: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...
    class Universal(_message.Message):
        __slots__ = ["axis", "limits", "second_axis", "second_limits"]
        AXIS_FIELD_NUMBER: _ClassVar[int]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        SECOND_AXIS_FIELD_NUMBER: _ClassVar[int]
        SECOND_LIMITS_FIELD_NUMBER: _ClassVar[int]
        axis: _geometry_pb2.Vector3
        limits: Range
        second_axis: _geometry_pb2.Vector3
        second_limits: Range
        def __init__(self, axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., second_axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., limits: _Optional[_Union[Range, _Mapping]] = ..., second_limits: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...
    BALL_FIELD_NUMBER: _ClassVar[int]
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    CONTINUOUS_FIELD_NUMBER: _ClassVar[int]
    FIXED_FIELD_NUMBER: _ClassVar[int]
    FREE_FIELD_NUMBER: _ClassVar[int]
    MAX_SLIDE_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_SPEED_FIELD_NUMBER: _ClassVar[int]
    MIMIC_FIELD_NUMBER: _ClassVar[int]
    MOTION_ROOT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PASSIVE_FIELD_NUMBER: _ClassVar[int]
    PLANAR_FIELD_NUMBER: _ClassVar[int]
    PRISMATIC_FIELD_NUMBER: _ClassVar[int]
    REST_FIELD_NUMBER: _ClassVar[int]
    REVOLUTE_FIELD_NUMBER: _ClassVar[int]
    UNIVERSAL_FIELD_NUMBER: _ClassVar[int]
    ball: Joint.Ball
    character: Joint.Character
    continuous: Joint.Continuous
    fixed: Joint.Fixed
    free: Joint.Free
    max_slide_speed: float
    max_speed: float
    mimic: Mimic
    motion_root: bool
    name: str
    passive: bool
    planar: Joint.Planar
    prismatic: Joint.Prismatic
    rest: _pose_pb2.JointValue
    revolute: Joint.Revolute
    universal: Joint.Universal
    def __init__(self, name: _Optional[str] = ..., fixed: _Optional[_Union[Joint.Fixed, _Mapping]] = ..., revolute: _Optional[_Union[Joint.Revolute, _Mapping]] = ..., continuous: _Optional[_Union[Joint.Continuous, _Mapping]] = ..., prismatic: _Optional[_Union[Joint.Prismatic, _Mapping]] = ..., universal: _Optional[_Union[Joint.Universal, _Mapping]] = ..., ball: _Optional[_Union[Joint.Ball, _Mapping]] = ..., planar: _Optional[_Union[Joint.Planar, _Mapping]] = ..., free: _Optional[_Union[Joint.Free, _Mapping]] = ..., character: _Optional[_Union[Joint.Character, _Mapping]] = ..., mimic: _Optional[_Union[Mimic, _Mapping]] = ..., rest: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ..., motion_root: bool = ..., max_speed: _Optional[float] = ..., max_slide_speed: _Optional[float] = ..., passive: bool = ...) -> None: ...

class Mimic(_message.Message):
    __slots__ = ["leader", "multiplier", "offset"]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    MULTIPLIER_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    leader: str
    multiplier: float
    offset: float
    def __init__(self, leader: _Optional[str] = ..., multiplier: _Optional[float] = ..., offset: _Optional[float] = ...) -> None: ...

class Range(_message.Message):
    __slots__ = ["lower", "upper"]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    lower: float
    upper: float
    def __init__(self, lower: _Optional[float] = ..., upper: _Optional[float] = ...) -> None: ...

class RotationLimits(_message.Message):
    __slots__ = ["swing", "twist", "twist_axis"]
    SWING_FIELD_NUMBER: _ClassVar[int]
    TWIST_AXIS_FIELD_NUMBER: _ClassVar[int]
    TWIST_FIELD_NUMBER: _ClassVar[int]
    swing: float
    twist: Range
    twist_axis: _geometry_pb2.Vector3
    def __init__(self, twist_axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., swing: _Optional[float] = ..., twist: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...
