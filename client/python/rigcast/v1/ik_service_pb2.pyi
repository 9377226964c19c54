from rigcast.v1 import collision_pb2 as _collision_pb2
from rigcast.v1 import ik_pb2 as _ik_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from rigcast.v1 import style_pb2 as _style_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BatchSolveIkRequest(_message.Message):
    __slots__ = ["problem", "seeds", "targets"]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    SEEDS_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    problem: SolveIkRequest
    seeds: _containers.RepeatedScalarFieldContainer[float]
    targets: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, problem: _Optional[_Union[SolveIkRequest, _Mapping]] = ..., targets: _Optional[_Iterable[float]] = ..., seeds: _Optional[_Iterable[float]] = ...) -> None: ...

class BatchSolveIkResponse(_message.Message):
    __slots__ = ["contacts", "errors", "incomplete", "joint_names", "layout", "outcomes", "reached", "revision", "rig_id", "seconds", "sequence", "values", "warnings"]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    REACHED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.RowContact]
    errors: _containers.RepeatedScalarFieldContainer[float]
    incomplete: bool
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    layout: _containers.RepeatedCompositeFieldContainer[_pose_pb2.JointLayout]
    outcomes: _containers.RepeatedScalarFieldContainer[_ik_pb2.Outcome]
    reached: _containers.RepeatedScalarFieldContainer[bool]
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    values: _containers.RepeatedScalarFieldContainer[float]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., reached: _Optional[_Iterable[bool]] = ..., outcomes: _Optional[_Iterable[_Union[_ik_pb2.Outcome, str]]] = ..., errors: _Optional[_Iterable[float]] = ..., layout: _Optional[_Iterable[_Union[_pose_pb2.JointLayout, _Mapping]]] = ..., seconds: _Optional[float] = ..., warnings: _Optional[_Iterable[str]] = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.RowContact, _Mapping]]] = ..., incomplete: bool = ...) -> None: ...

class PeakSpeed(_message.Message):
    __slots__ = ["joint", "limit", "speed", "time"]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    joint: str
    limit: float
    speed: float
    time: float
    def __init__(self, joint: _Optional[str] = ..., speed: _Optional[float] = ..., limit: _Optional[float] = ..., time: _Optional[float] = ...) -> None: ...

class Retiming(_message.Message):
    __slots__ = ["max_acceleration", "max_slide_acceleration", "speed_share"]
    MAX_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    MAX_SLIDE_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    SPEED_SHARE_FIELD_NUMBER: _ClassVar[int]
    max_acceleration: float
    max_slide_acceleration: float
    speed_share: float
    def __init__(self, max_acceleration: _Optional[float] = ..., max_slide_acceleration: _Optional[float] = ..., speed_share: _Optional[float] = ...) -> None: ...

class SolveIkPathRequest(_message.Message):
    __slots__ = ["max_step", "problem", "retime", "targets", "times"]
    MAX_STEP_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    RETIME_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    max_step: float
    problem: SolveIkRequest
    retime: Retiming
    targets: _containers.RepeatedScalarFieldContainer[float]
    times: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, problem: _Optional[_Union[SolveIkRequest, _Mapping]] = ..., targets: _Optional[_Iterable[float]] = ..., max_step: _Optional[float] = ..., times: _Optional[_Iterable[float]] = ..., retime: _Optional[_Union[Retiming, _Mapping]] = ...) -> None: ...

class SolveIkPathResponse(_message.Message):
    __slots__ = ["breaks", "contacts", "errors", "incomplete", "iterations", "joint_names", "layout", "min_time_step", "outcomes", "peak_speed", "reached", "revision", "rig_id", "seconds", "sequence", "times", "values", "warnings"]
    BREAKS_FIELD_NUMBER: _ClassVar[int]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    MIN_TIME_STEP_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    PEAK_SPEED_FIELD_NUMBER: _ClassVar[int]
    REACHED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    breaks: _containers.RepeatedScalarFieldContainer[int]
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.RowContact]
    errors: _containers.RepeatedScalarFieldContainer[float]
    incomplete: bool
    iterations: int
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    layout: _containers.RepeatedCompositeFieldContainer[_pose_pb2.JointLayout]
    min_time_step: float
    outcomes: _containers.RepeatedScalarFieldContainer[_ik_pb2.Outcome]
    peak_speed: PeakSpeed
    reached: _containers.RepeatedScalarFieldContainer[bool]
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    times: _containers.RepeatedScalarFieldContainer[float]
    values: _containers.RepeatedScalarFieldContainer[float]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., reached: _Optional[_Iterable[bool]] = ..., outcomes: _Optional[_Iterable[_Union[_ik_pb2.Outcome, str]]] = ..., errors: _Optional[_Iterable[float]] = ..., layout: _Optional[_Iterable[_Union[_pose_pb2.JointLayout, _Mapping]]] = ..., seconds: _Optional[float] = ..., breaks: _Optional[_Iterable[int]] = ..., iterations: _Optional[int] = ..., times: _Optional[_Iterable[float]] = ..., peak_speed: _Optional[_Union[PeakSpeed, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ..., min_time_step: _Optional[float] = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.RowContact, _Mapping]]] = ..., incomplete: bool = ...) -> None: ...

class SolveIkRequest(_message.Message):
    __slots__ = ["collisions", "floor", "goals", "joint_settings", "max_iterations", "max_slide", "max_solutions", "max_turn", "method", "natural", "position_tolerance", "posture", "rig", "root_motion", "rotation_tolerance", "search", "seed", "style", "time_step", "with_joint_names", "with_trace"]
    class JointSettingsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _ik_pb2.JointSetting
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_ik_pb2.JointSetting, _Mapping]] = ...) -> None: ...
    class PostureEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    class SeedEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    COLLISIONS_FIELD_NUMBER: _ClassVar[int]
    FLOOR_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    JOINT_SETTINGS_FIELD_NUMBER: _ClassVar[int]
    MAX_ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_SLIDE_FIELD_NUMBER: _ClassVar[int]
    MAX_SOLUTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_TURN_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    NATURAL_FIELD_NUMBER: _ClassVar[int]
    POSITION_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    POSTURE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    ROOT_MOTION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    TIME_STEP_FIELD_NUMBER: _ClassVar[int]
    WITH_JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    WITH_TRACE_FIELD_NUMBER: _ClassVar[int]
    collisions: _collision_pb2.Collisions
    floor: float
    goals: _containers.RepeatedCompositeFieldContainer[_ik_pb2.Goal]
    joint_settings: _containers.MessageMap[str, _ik_pb2.JointSetting]
    max_iterations: int
    max_slide: float
    max_solutions: int
    max_turn: float
    method: _ik_pb2.IkMethod
    natural: bool
    position_tolerance: float
    posture: _containers.MessageMap[str, _pose_pb2.JointValue]
    rig: str
    root_motion: bool
    rotation_tolerance: float
    search: _ik_pb2.Search
    seed: _containers.MessageMap[str, _pose_pb2.JointValue]
    style: _style_pb2.StyleChoice
    time_step: float
    with_joint_names: bool
    with_trace: bool
    def __init__(self, rig: _Optional[str] = ..., goals: _Optional[_Iterable[_Union[_ik_pb2.Goal, _Mapping]]] = ..., seed: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., search: _Optional[_Union[_ik_pb2.Search, str]] = ..., position_tolerance: _Optional[float] = ..., rotation_tolerance: _Optional[float] = ..., root_motion: bool = ..., method: _Optional[_Union[_ik_pb2.IkMethod, str]] = ..., max_iterations: _Optional[int] = ..., posture: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., joint_settings: _Optional[_Mapping[str, _ik_pb2.JointSetting]] = ..., max_turn: _Optional[float] = ..., max_slide: _Optional[float] = ..., max_solutions: _Optional[int] = ..., with_trace: bool = ..., style: _Optional[_Union[_style_pb2.StyleChoice, _Mapping]] = ..., time_step: _Optional[float] = ..., with_joint_names: bool = ..., collisions: _Optional[_Union[_collision_pb2.Collisions, _Mapping]] = ..., natural: bool = ..., floor: _Optional[float] = ...) -> None: ...

class SolveIkResponse(_message.Message):
    __slots__ = ["blocking_joints", "colliding", "contacts", "goals", "incomplete", "iterations", "joint_names", "joints", "open_loops", "outcome", "revision", "rig_id", "seconds", "sequence", "solutions", "style", "trace", "warnings"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    BLOCKING_JOINTS_FIELD_NUMBER: _ClassVar[int]
    COLLIDING_FIELD_NUMBER: _ClassVar[int]
    CONTACTS_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    OPEN_LOOPS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SOLUTIONS_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    blocking_joints: _containers.RepeatedScalarFieldContainer[str]
    colliding: bool
    contacts: _containers.RepeatedCompositeFieldContainer[_collision_pb2.Contact]
    goals: _containers.RepeatedCompositeFieldContainer[_ik_pb2.GoalResult]
    incomplete: bool
    iterations: int
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    open_loops: _containers.RepeatedScalarFieldContainer[str]
    outcome: _ik_pb2.Outcome
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    solutions: _containers.RepeatedCompositeFieldContainer[_ik_pb2.IkSolution]
    style: _style_pb2.StyleResult
    trace: _containers.RepeatedScalarFieldContainer[float]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., outcome: _Optional[_Union[_ik_pb2.Outcome, str]] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., goals: _Optional[_Iterable[_Union[_ik_pb2.GoalResult, _Mapping]]] = ..., blocking_joints: _Optional[_Iterable[str]] = ..., iterations: _Optional[int] = ..., seconds: _Optional[float] = ..., solutions: _Optional[_Iterable[_Union[_ik_pb2.IkSolution, _Mapping]]] = ..., trace: _Optional[_Iterable[float]] = ..., style: _Optional[_Union[_style_pb2.StyleResult, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ..., open_loops: _Optional[_Iterable[str]] = ..., joint_names: _Optional[_Iterable[str]] = ..., colliding: bool = ..., contacts: _Optional[_Iterable[_Union[_collision_pb2.Contact, _Mapping]]] = ..., incomplete: bool = ...) -> None: ...
