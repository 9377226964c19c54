from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
IK_METHOD_DAMPED_LEAST_SQUARES: IkMethod
IK_METHOD_JACOBIAN_TRANSPOSE: IkMethod
IK_METHOD_PSEUDO_INVERSE: IkMethod
IK_METHOD_UNSPECIFIED: IkMethod
OUTCOME_BLOCKED_BY_LIMITS: Outcome
OUTCOME_COLLISION: Outcome
OUTCOME_LOOP_OPEN: Outcome
OUTCOME_OUT_OF_ITERATIONS: Outcome
OUTCOME_OUT_OF_REACH: Outcome
OUTCOME_PRIORITY_CONFLICT: Outcome
OUTCOME_REACHED: Outcome
OUTCOME_STALLED: Outcome
OUTCOME_UNSPECIFIED: Outcome
SEARCH_FASTEST: Search
SEARCH_LOCAL: Search
SEARCH_NEAREST: Search
SEARCH_UNSPECIFIED: Search

class AimGoal(_message.Message):
    __slots__ = ["axis", "point", "slack", "target"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    SLACK_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    axis: _geometry_pb2.Vector3
    point: _geometry_pb2.Vector3
    slack: float
    target: _geometry_pb2.Vector3
    def __init__(self, target: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., slack: _Optional[float] = ...) -> None: ...

class AlignGoal(_message.Message):
    __slots__ = ["axis", "direction", "slack"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    SLACK_FIELD_NUMBER: _ClassVar[int]
    axis: _geometry_pb2.Vector3
    direction: _geometry_pb2.Vector3
    slack: float
    def __init__(self, direction: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., axis: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., slack: _Optional[float] = ...) -> None: ...

class CenterOfMassGoal(_message.Message):
    __slots__ = ["position", "slack"]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SLACK_FIELD_NUMBER: _ClassVar[int]
    position: _geometry_pb2.Vector3
    slack: Slack
    def __init__(self, position: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., slack: _Optional[_Union[Slack, _Mapping]] = ...) -> None: ...

class Goal(_message.Message):
    __slots__ = ["aim", "align", "center_of_mass", "node", "pole", "pose", "priority", "relative_to", "stop_at", "weight"]
    AIM_FIELD_NUMBER: _ClassVar[int]
    ALIGN_FIELD_NUMBER: _ClassVar[int]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    POLE_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_TO_FIELD_NUMBER: _ClassVar[int]
    STOP_AT_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    aim: AimGoal
    align: AlignGoal
    center_of_mass: CenterOfMassGoal
    node: str
    pole: PoleGoal
    pose: PoseGoal
    priority: int
    relative_to: str
    stop_at: str
    weight: float
    def __init__(self, node: _Optional[str] = ..., pose: _Optional[_Union[PoseGoal, _Mapping]] = ..., aim: _Optional[_Union[AimGoal, _Mapping]] = ..., align: _Optional[_Union[AlignGoal, _Mapping]] = ..., pole: _Optional[_Union[PoleGoal, _Mapping]] = ..., center_of_mass: _Optional[_Union[CenterOfMassGoal, _Mapping]] = ..., relative_to: _Optional[str] = ..., stop_at: _Optional[str] = ..., weight: _Optional[float] = ..., priority: _Optional[int] = ...) -> None: ...

class GoalResult(_message.Message):
    __slots__ = ["outcome", "position_error", "reached", "rotation_error"]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    POSITION_ERROR_FIELD_NUMBER: _ClassVar[int]
    REACHED_FIELD_NUMBER: _ClassVar[int]
    ROTATION_ERROR_FIELD_NUMBER: _ClassVar[int]
    outcome: Outcome
    position_error: float
    reached: bool
    rotation_error: float
    def __init__(self, reached: bool = ..., position_error: _Optional[float] = ..., rotation_error: _Optional[float] = ..., outcome: _Optional[_Union[Outcome, str]] = ...) -> None: ...

class IkSolution(_message.Message):
    __slots__ = ["joints"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    def __init__(self, joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ...) -> None: ...

class JointSetting(_message.Message):
    __slots__ = ["locked", "max_slide", "max_turn", "stiffness"]
    LOCKED_FIELD_NUMBER: _ClassVar[int]
    MAX_SLIDE_FIELD_NUMBER: _ClassVar[int]
    MAX_TURN_FIELD_NUMBER: _ClassVar[int]
    STIFFNESS_FIELD_NUMBER: _ClassVar[int]
    locked: bool
    max_slide: float
    max_turn: float
    stiffness: float
    def __init__(self, locked: bool = ..., stiffness: _Optional[float] = ..., max_turn: _Optional[float] = ..., max_slide: _Optional[float] = ...) -> None: ...

class PoleGoal(_message.Message):
    __slots__ = ["lower_node", "slack", "target", "upper_node"]
    LOWER_NODE_FIELD_NUMBER: _ClassVar[int]
    SLACK_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    UPPER_NODE_FIELD_NUMBER: _ClassVar[int]
    lower_node: str
    slack: float
    target: _geometry_pb2.Vector3
    upper_node: str
    def __init__(self, target: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., upper_node: _Optional[str] = ..., lower_node: _Optional[str] = ..., slack: _Optional[float] = ...) -> None: ...

class PoseGoal(_message.Message):
    __slots__ = ["point", "position", "position_slack", "rotation", "rotation_slack"]
    POINT_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    POSITION_SLACK_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_SLACK_FIELD_NUMBER: _ClassVar[int]
    point: _geometry_pb2.Vector3
    position: _geometry_pb2.Vector3
    position_slack: Slack
    rotation: _geometry_pb2.Quaternion
    rotation_slack: Slack
    def __init__(self, position: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., rotation: _Optional[_Union[_geometry_pb2.Quaternion, _Mapping]] = ..., point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., position_slack: _Optional[_Union[Slack, _Mapping]] = ..., rotation_slack: _Optional[_Union[Slack, _Mapping]] = ...) -> None: ...

class Slack(_message.Message):
    __slots__ = ["free_x", "free_y", "free_z", "x", "y", "z"]
    FREE_X_FIELD_NUMBER: _ClassVar[int]
    FREE_Y_FIELD_NUMBER: _ClassVar[int]
    FREE_Z_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    free_x: bool
    free_y: bool
    free_z: bool
    x: float
    y: float
    z: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ..., free_x: bool = ..., free_y: bool = ..., free_z: bool = ...) -> None: ...

class Search(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class IkMethod(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
