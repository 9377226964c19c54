from rigcast.v1 import collision_pb2 as _collision_pb2
from rigcast.v1 import ik_pb2 as _ik_pb2
from rigcast.v1 import ik_service_pb2 as _ik_service_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from rigcast.v1 import rig_pb2 as _rig_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
PLAN_OUTCOME_FOUND: PlanOutcome
PLAN_OUTCOME_GOAL_COLLIDES: PlanOutcome
PLAN_OUTCOME_GOAL_NOT_REACHED: PlanOutcome
PLAN_OUTCOME_NO_WAY_FOUND: PlanOutcome
PLAN_OUTCOME_START_COLLIDES: PlanOutcome
PLAN_OUTCOME_UNSPECIFIED: PlanOutcome

class BatchCheckCollisionsRequest(_message.Message):
    __slots__ = ["collisions", "joint_names", "rig", "values", "with_contacts"]
    COLLISIONS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    WITH_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    collisions: _collision_pb2.Collisions
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    rig: str
    values: _containers.RepeatedScalarFieldContainer[float]
    with_contacts: bool
    def __init__(self, rig: _Optional[str] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., collisions: _Optional[_Union[_collision_pb2.Collisions, _Mapping]] = ..., with_contacts: bool = ...) -> None: ...

class BatchCheckCollisionsResponse(_message.Message):
    __slots__ = ["colliding", "contacts", "incomplete", "revision", "rig_id", "sequence", "warnings"]
    COLLIDING_FIELD_NUMBER: _ClassVar[int]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    colliding: _containers.RepeatedScalarFieldContainer[bool]
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.Contact]
    incomplete: bool
    revision: int
    rig_id: str
    sequence: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., colliding: _Optional[_Iterable[bool]] = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.Contact, _Mapping]]] = ..., incomplete: bool = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class CheckClipRequest(_message.Message):
    __slots__ = ["clip", "collisions", "rig"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    COLLISIONS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: str
    collisions: _collision_pb2.Collisions
    rig: str
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[str] = ..., collisions: _Optional[_Union[_collision_pb2.Collisions, _Mapping]] = ...) -> None: ...

class CheckClipResponse(_message.Message):
    __slots__ = ["colliding", "contacts", "incomplete", "revision", "rig_id", "sequence", "time", "warnings"]
    COLLIDING_FIELD_NUMBER: _ClassVar[int]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    colliding: bool
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.Contact]
    incomplete: bool
    revision: int
    rig_id: str
    sequence: int
    time: float
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., colliding: bool = ..., time: _Optional[float] = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.Contact, _Mapping]]] = ..., incomplete: bool = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class CheckCollisionsRequest(_message.Message):
    __slots__ = ["clip", "collisions", "joints", "max_contacts", "rig"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    CLIP_FIELD_NUMBER: _ClassVar[int]
    COLLISIONS_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clip: _pose_pb2.ClipTime
    collisions: _collision_pb2.Collisions
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    max_contacts: int
    rig: str
    def __init__(self, rig: _Optional[str] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., collisions: _Optional[_Union[_collision_pb2.Collisions, _Mapping]] = ..., clip: _Optional[_Union[_pose_pb2.ClipTime, _Mapping]] = ..., max_contacts: _Optional[int] = ...) -> None: ...

class CheckCollisionsResponse(_message.Message):
    __slots__ = ["colliding", "contacts", "incomplete", "more_contacts", "nearest", "revision", "rig_id", "sequence", "warnings"]
    COLLIDING_FIELD_NUMBER: _ClassVar[int]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    MORE_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    NEAREST_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    colliding: bool
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.Contact]
    incomplete: bool
    more_contacts: bool
    nearest: _collision_pb2.Contact
    revision: int
    rig_id: str
    sequence: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., colliding: bool = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.Contact, _Mapping]]] = ..., more_contacts: bool = ..., nearest: _Optional[_Union[_collision_pb2.Contact, _Mapping]] = ..., incomplete: bool = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ListExclusionsRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListExclusionsResponse(_message.Message):
    __slots__ = ["exclusions", "next_page_token"]
    EXCLUSIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    exclusions: _containers.RepeatedCompositeFieldContainer[_rig_pb2.Exclusion]
    next_page_token: str
    def __init__(self, exclusions: _Optional[_Iterable[_Union[_rig_pb2.Exclusion, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class PlanMotionRequest(_message.Message):
    __slots__ = ["collisions", "goal", "goal_pose", "max_iterations", "problem", "retime", "rig", "start"]
    class GoalEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    class StartEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    COLLISIONS_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    GOAL_POSE_FIELD_NUMBER: _ClassVar[int]
    MAX_ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    RETIME_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    collisions: _collision_pb2.Collisions
    goal: _containers.MessageMap[str, _pose_pb2.JointValue]
    goal_pose: str
    max_iterations: int
    problem: _ik_service_pb2.SolveIkRequest
    retime: _ik_service_pb2.Retiming
    rig: str
    start: _containers.MessageMap[str, _pose_pb2.JointValue]
    def __init__(self, rig: _Optional[str] = ..., start: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., goal: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., collisions: _Optional[_Union[_collision_pb2.Collisions, _Mapping]] = ..., goal_pose: _Optional[str] = ..., problem: _Optional[_Union[_ik_service_pb2.SolveIkRequest, _Mapping]] = ..., retime: _Optional[_Union[_ik_service_pb2.Retiming, _Mapping]] = ..., max_iterations: _Optional[int] = ...) -> None: ...

class PlanMotionResponse(_message.Message):
    __slots__ = ["contacts", "found", "ik_outcome", "incomplete", "iterations", "joint_names", "layout", "length", "outcome", "peak_speed", "reason", "revision", "rig_id", "seconds", "sequence", "times", "values", "warnings"]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    IK_OUTCOME_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    PEAK_SPEED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.Contact]
    found: bool
    ik_outcome: _ik_pb2.Outcome
    incomplete: bool
    iterations: int
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    layout: _containers.RepeatedCompositeFieldContainer[_pose_pb2.JointLayout]
    length: float
    outcome: PlanOutcome
    peak_speed: _ik_service_pb2.PeakSpeed
    reason: str
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    times: _containers.RepeatedScalarFieldContainer[float]
    values: _containers.RepeatedScalarFieldContainer[float]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., found: bool = ..., outcome: _Optional[_Union[PlanOutcome, str]] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., times: _Optional[_Iterable[float]] = ..., layout: _Optional[_Iterable[_Union[_pose_pb2.JointLayout, _Mapping]]] = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.Contact, _Mapping]]] = ..., reason: _Optional[str] = ..., ik_outcome: _Optional[_Union[_ik_pb2.Outcome, str]] = ..., length: _Optional[float] = ..., peak_speed: _Optional[_Union[_ik_service_pb2.PeakSpeed, _Mapping]] = ..., iterations: _Optional[int] = ..., seconds: _Optional[float] = ..., incomplete: bool = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class PlanOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
