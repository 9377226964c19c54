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
    __slots__ = ["errors", "joint_names", "layout", "outcomes", "reached", "revision", "rig_id", "seconds", "sequence", "values"]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    REACHED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    errors: _containers.RepeatedScalarFieldContainer[float]
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    layout: _containers.RepeatedCompositeFieldContainer[_pose_pb2.JointLayout]
    outcomes: _containers.RepeatedScalarFieldContainer[_ik_pb2.Outcome]
    reached: _containers.RepeatedScalarFieldContainer[bool]
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., reached: _Optional[_Iterable[bool]] = ..., outcomes: _Optional[_Iterable[_Union[_ik_pb2.Outcome, str]]] = ..., errors: _Optional[_Iterable[float]] = ..., layout: _Optional[_Iterable[_Union[_pose_pb2.JointLayout, _Mapping]]] = ..., seconds: _Optional[float] = ...) -> None: ...

class SolveIkPathRequest(_message.Message):
    __slots__ = ["max_step", "problem", "targets"]
    MAX_STEP_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    max_step: float
    problem: SolveIkRequest
    targets: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, problem: _Optional[_Union[SolveIkRequest, _Mapping]] = ..., targets: _Optional[_Iterable[float]] = ..., max_step: _Optional[float] = ...) -> None: ...

class SolveIkPathResponse(_message.Message):
    __slots__ = ["breaks", "errors", "iterations", "joint_names", "layout", "outcomes", "reached", "revision", "rig_id", "seconds", "sequence", "values"]
    BREAKS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    REACHED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    breaks: _containers.RepeatedScalarFieldContainer[int]
    errors: _containers.RepeatedScalarFieldContainer[float]
    iterations: int
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    layout: _containers.RepeatedCompositeFieldContainer[_pose_pb2.JointLayout]
    outcomes: _containers.RepeatedScalarFieldContainer[_ik_pb2.Outcome]
    reached: _containers.RepeatedScalarFieldContainer[bool]
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., reached: _Optional[_Iterable[bool]] = ..., outcomes: _Optional[_Iterable[_Union[_ik_pb2.Outcome, str]]] = ..., errors: _Optional[_Iterable[float]] = ..., layout: _Optional[_Iterable[_Union[_pose_pb2.JointLayout, _Mapping]]] = ..., seconds: _Optional[float] = ..., breaks: _Optional[_Iterable[int]] = ..., iterations: _Optional[int] = ...) -> None: ...

class SolveIkRequest(_message.Message):
    __slots__ = ["goals", "joint_settings", "max_iterations", "max_slide", "max_solutions", "max_turn", "method", "position_tolerance", "posture", "rig", "root_motion", "rotation_tolerance", "search", "seed", "style", "with_trace"]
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
    GOALS_FIELD_NUMBER: _ClassVar[int]
    JOINT_SETTINGS_FIELD_NUMBER: _ClassVar[int]
    MAX_ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_SLIDE_FIELD_NUMBER: _ClassVar[int]
    MAX_SOLUTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_TURN_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    POSITION_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    POSTURE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    ROOT_MOTION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    WITH_TRACE_FIELD_NUMBER: _ClassVar[int]
    goals: _containers.RepeatedCompositeFieldContainer[_ik_pb2.Goal]
    joint_settings: _containers.MessageMap[str, _ik_pb2.JointSetting]
    max_iterations: int
    max_slide: float
    max_solutions: int
    max_turn: float
    method: _ik_pb2.IkMethod
    position_tolerance: float
    posture: _containers.MessageMap[str, _pose_pb2.JointValue]
    rig: str
    root_motion: bool
    rotation_tolerance: float
    search: _ik_pb2.Search
    seed: _containers.MessageMap[str, _pose_pb2.JointValue]
    style: _style_pb2.StyleChoice
    with_trace: bool
    def __init__(self, rig: _Optional[str] = ..., goals: _Optional[_Iterable[_Union[_ik_pb2.Goal, _Mapping]]] = ..., seed: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., search: _Optional[_Union[_ik_pb2.Search, str]] = ..., position_tolerance: _Optional[float] = ..., rotation_tolerance: _Optional[float] = ..., root_motion: bool = ..., method: _Optional[_Union[_ik_pb2.IkMethod, str]] = ..., max_iterations: _Optional[int] = ..., posture: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., joint_settings: _Optional[_Mapping[str, _ik_pb2.JointSetting]] = ..., max_turn: _Optional[float] = ..., max_slide: _Optional[float] = ..., max_solutions: _Optional[int] = ..., with_trace: bool = ..., style: _Optional[_Union[_style_pb2.StyleChoice, _Mapping]] = ...) -> None: ...

class SolveIkResponse(_message.Message):
    __slots__ = ["blocking_joints", "goals", "iterations", "joints", "outcome", "revision", "rig_id", "seconds", "sequence", "solutions", "style", "trace"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    BLOCKING_JOINTS_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SOLUTIONS_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    blocking_joints: _containers.RepeatedScalarFieldContainer[str]
    goals: _containers.RepeatedCompositeFieldContainer[_ik_pb2.GoalResult]
    iterations: int
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    outcome: _ik_pb2.Outcome
    revision: int
    rig_id: str
    seconds: float
    sequence: int
    solutions: _containers.RepeatedCompositeFieldContainer[_ik_pb2.IkSolution]
    style: _style_pb2.StyleResult
    trace: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., outcome: _Optional[_Union[_ik_pb2.Outcome, str]] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., goals: _Optional[_Iterable[_Union[_ik_pb2.GoalResult, _Mapping]]] = ..., blocking_joints: _Optional[_Iterable[str]] = ..., iterations: _Optional[int] = ..., seconds: _Optional[float] = ..., solutions: _Optional[_Iterable[_Union[_ik_pb2.IkSolution, _Mapping]]] = ..., trace: _Optional[_Iterable[float]] = ..., style: _Optional[_Union[_style_pb2.StyleResult, _Mapping]] = ...) -> None: ...
