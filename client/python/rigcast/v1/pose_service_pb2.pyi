from google.protobuf import timestamp_pb2 as _timestamp_pb2
from rigcast.v1 import deformation_pb2 as _deformation_pb2
from rigcast.v1 import ik_service_pb2 as _ik_service_pb2
from rigcast.v1 import pin_pb2 as _pin_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ApplyIkRequest(_message.Message):
    __slots__ = ["expected_revision", "only_if_reached", "problem", "request_id"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    ONLY_IF_REACHED_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    only_if_reached: bool
    problem: _ik_service_pb2.SolveIkRequest
    request_id: str
    def __init__(self, problem: _Optional[_Union[_ik_service_pb2.SolveIkRequest, _Mapping]] = ..., only_if_reached: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class ApplyIkResponse(_message.Message):
    __slots__ = ["answer", "applied", "pins", "revision", "rig_id", "sequence"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    answer: _ik_service_pb2.SolveIkResponse
    applied: bool
    pins: _containers.RepeatedScalarFieldContainer[str]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., applied: bool = ..., answer: _Optional[_Union[_ik_service_pb2.SolveIkResponse, _Mapping]] = ..., pins: _Optional[_Iterable[str]] = ...) -> None: ...

class ApplyNamedPoseRequest(_message.Message):
    __slots__ = ["expected_revision", "name", "request_id", "rig", "subtrees"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SUBTREES_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    name: str
    request_id: str
    rig: str
    subtrees: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ..., subtrees: _Optional[_Iterable[str]] = ...) -> None: ...

class ApplyNamedPoseResponse(_message.Message):
    __slots__ = ["revision", "rig_id", "sequence"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...

class DeleteNamedPoseRequest(_message.Message):
    __slots__ = ["expected_revision", "name", "request_id", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    name: str
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteNamedPoseResponse(_message.Message):
    __slots__ = ["revision"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    revision: int
    def __init__(self, revision: _Optional[int] = ...) -> None: ...

class DragRequest(_message.Message):
    __slots__ = ["cancel", "joints", "meshes", "pins", "problem", "rig", "step", "with_joints"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    MESHES_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WITH_JOINTS_FIELD_NUMBER: _ClassVar[int]
    cancel: bool
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    meshes: _containers.RepeatedCompositeFieldContainer[_deformation_pb2.MeshProblem]
    pins: _containers.RepeatedCompositeFieldContainer[_pin_pb2.Pin]
    problem: _ik_service_pb2.SolveIkRequest
    rig: str
    step: int
    with_joints: bool
    def __init__(self, rig: _Optional[str] = ..., step: _Optional[int] = ..., problem: _Optional[_Union[_ik_service_pb2.SolveIkRequest, _Mapping]] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., pins: _Optional[_Iterable[_Union[_pin_pb2.Pin, _Mapping]]] = ..., cancel: bool = ..., meshes: _Optional[_Iterable[_Union[_deformation_pb2.MeshProblem, _Mapping]]] = ..., with_joints: bool = ...) -> None: ...

class DragResponse(_message.Message):
    __slots__ = ["answer", "committed", "drag_id", "ended", "meshes", "pins", "revision", "rig_id", "sequence", "step"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    COMMITTED_FIELD_NUMBER: _ClassVar[int]
    DRAG_ID_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    MESHES_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    answer: _ik_service_pb2.SolveIkResponse
    committed: bool
    drag_id: int
    ended: bool
    meshes: _containers.RepeatedCompositeFieldContainer[_deformation_pb2.MeshAnswer]
    pins: _containers.RepeatedScalarFieldContainer[str]
    revision: int
    rig_id: str
    sequence: int
    step: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., step: _Optional[int] = ..., drag_id: _Optional[int] = ..., answer: _Optional[_Union[_ik_service_pb2.SolveIkResponse, _Mapping]] = ..., pins: _Optional[_Iterable[str]] = ..., ended: bool = ..., committed: bool = ..., meshes: _Optional[_Iterable[_Union[_deformation_pb2.MeshAnswer, _Mapping]]] = ...) -> None: ...

class GetPoseRequest(_message.Message):
    __slots__ = ["named_pose", "page_size", "page_token", "rig", "with_joint_names"]
    NAMED_POSE_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    WITH_JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    named_pose: str
    page_size: int
    page_token: str
    rig: str
    with_joint_names: bool
    def __init__(self, rig: _Optional[str] = ..., named_pose: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., with_joint_names: bool = ...) -> None: ...

class GetPoseResponse(_message.Message):
    __slots__ = ["joint_names", "joints", "next_page_token", "revision", "rig_id", "sequence"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    next_page_token: str
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., next_page_token: _Optional[str] = ..., joint_names: _Optional[_Iterable[str]] = ...) -> None: ...

class ListNamedPosesRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListNamedPosesResponse(_message.Message):
    __slots__ = ["next_page_token", "poses"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    poses: _containers.RepeatedCompositeFieldContainer[NamedPoseInfo]
    def __init__(self, poses: _Optional[_Iterable[_Union[NamedPoseInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListPinsRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListPinsResponse(_message.Message):
    __slots__ = ["next_page_token", "pins"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    pins: _containers.RepeatedCompositeFieldContainer[_pin_pb2.Pin]
    def __init__(self, pins: _Optional[_Iterable[_Union[_pin_pb2.Pin, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class NamedPoseInfo(_message.Message):
    __slots__ = ["joint_count", "name", "time", "user"]
    JOINT_COUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    joint_count: int
    name: str
    time: _timestamp_pb2.Timestamp
    user: str
    def __init__(self, name: _Optional[str] = ..., user: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., joint_count: _Optional[int] = ...) -> None: ...

class SaveNamedPoseRequest(_message.Message):
    __slots__ = ["expected_revision", "joints", "name", "replace", "request_id", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    joints: _containers.RepeatedScalarFieldContainer[str]
    name: str
    replace: bool
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., joints: _Optional[_Iterable[str]] = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class SaveNamedPoseResponse(_message.Message):
    __slots__ = ["revision"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    revision: int
    def __init__(self, revision: _Optional[int] = ...) -> None: ...

class UpdatePinsRequest(_message.Message):
    __slots__ = ["clear", "expected_revision", "remove", "request_id", "rig", "set", "solve"]
    CLEAR_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    SOLVE_FIELD_NUMBER: _ClassVar[int]
    clear: bool
    expected_revision: int
    remove: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    rig: str
    set: _containers.RepeatedCompositeFieldContainer[_pin_pb2.Pin]
    solve: bool
    def __init__(self, rig: _Optional[str] = ..., clear: bool = ..., remove: _Optional[_Iterable[str]] = ..., set: _Optional[_Iterable[_Union[_pin_pb2.Pin, _Mapping]]] = ..., solve: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdatePinsResponse(_message.Message):
    __slots__ = ["revision", "rig_id", "sequence"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...

class UpdatePoseRequest(_message.Message):
    __slots__ = ["clamp", "expected_revision", "joints", "request_id", "reset", "reset_joints", "rig"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    CLAMP_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    RESET_JOINTS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    clamp: bool
    expected_revision: int
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    request_id: str
    reset: bool
    reset_joints: _containers.RepeatedScalarFieldContainer[str]
    rig: str
    def __init__(self, rig: _Optional[str] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., clamp: bool = ..., reset: bool = ..., reset_joints: _Optional[_Iterable[str]] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdatePoseResponse(_message.Message):
    __slots__ = ["revision", "rig_id", "sequence"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...
