from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
MIRRORING_FLIP: Mirroring
MIRRORING_LEFT_TO_RIGHT: Mirroring
MIRRORING_RIGHT_TO_LEFT: Mirroring
MIRRORING_UNSPECIFIED: Mirroring
RECOGNITION_BY_CORRECTIONS: Recognition
RECOGNITION_BY_NAMES: Recognition
RECOGNITION_BY_SHAPE: Recognition
RECOGNITION_UNSPECIFIED: Recognition

class ApplyRetargetedPoseRequest(_message.Message):
    __slots__ = ["expected_revision", "pose", "request_id"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    pose: ComputeRetargetedPoseRequest
    request_id: str
    def __init__(self, pose: _Optional[_Union[ComputeRetargetedPoseRequest, _Mapping]] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class ApplyRetargetedPoseResponse(_message.Message):
    __slots__ = ["revision", "warnings"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    revision: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ComputeRetargetedPoseRequest(_message.Message):
    __slots__ = ["clip", "joints", "rig", "seed", "source_floor", "source_rig", "time_step"]
    class JointsEntry(_message.Message):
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
    CLIP_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FLOOR_FIELD_NUMBER: _ClassVar[int]
    SOURCE_RIG_FIELD_NUMBER: _ClassVar[int]
    TIME_STEP_FIELD_NUMBER: _ClassVar[int]
    clip: _pose_pb2.ClipTime
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    rig: str
    seed: _containers.MessageMap[str, _pose_pb2.JointValue]
    source_floor: float
    source_rig: str
    time_step: float
    def __init__(self, rig: _Optional[str] = ..., source_rig: _Optional[str] = ..., clip: _Optional[_Union[_pose_pb2.ClipTime, _Mapping]] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., source_floor: _Optional[float] = ..., seed: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., time_step: _Optional[float] = ...) -> None: ...

class ComputeRetargetedPoseResponse(_message.Message):
    __slots__ = ["joints", "revision", "rig_id", "sequence", "source_floor", "warnings"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FLOOR_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    revision: int
    rig_id: str
    sequence: int
    source_floor: float
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., source_floor: _Optional[float] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetBoneMapRequest(_message.Message):
    __slots__ = ["rig"]
    RIG_FIELD_NUMBER: _ClassVar[int]
    rig: str
    def __init__(self, rig: _Optional[str] = ...) -> None: ...

class GetBoneMapResponse(_message.Message):
    __slots__ = ["bones", "forward", "humanoid", "leg_length", "neck", "reason", "recognition", "rest_floor", "revision", "rig_id", "sequence", "spine", "up"]
    BONES_FIELD_NUMBER: _ClassVar[int]
    FORWARD_FIELD_NUMBER: _ClassVar[int]
    HUMANOID_FIELD_NUMBER: _ClassVar[int]
    LEG_LENGTH_FIELD_NUMBER: _ClassVar[int]
    NECK_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RECOGNITION_FIELD_NUMBER: _ClassVar[int]
    REST_FLOOR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SPINE_FIELD_NUMBER: _ClassVar[int]
    UP_FIELD_NUMBER: _ClassVar[int]
    bones: _containers.RepeatedCompositeFieldContainer[MappedBone]
    forward: _geometry_pb2.Vector3
    humanoid: bool
    leg_length: float
    neck: _containers.RepeatedScalarFieldContainer[str]
    reason: str
    recognition: Recognition
    rest_floor: float
    revision: int
    rig_id: str
    sequence: int
    spine: _containers.RepeatedScalarFieldContainer[str]
    up: _geometry_pb2.Vector3
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., humanoid: bool = ..., reason: _Optional[str] = ..., recognition: _Optional[_Union[Recognition, str]] = ..., bones: _Optional[_Iterable[_Union[MappedBone, _Mapping]]] = ..., spine: _Optional[_Iterable[str]] = ..., neck: _Optional[_Iterable[str]] = ..., up: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., forward: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., leg_length: _Optional[float] = ..., rest_floor: _Optional[float] = ...) -> None: ...

class MappedBone(_message.Message):
    __slots__ = ["corrected", "node", "required", "role"]
    CORRECTED_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    corrected: bool
    node: str
    required: bool
    role: str
    def __init__(self, role: _Optional[str] = ..., node: _Optional[str] = ..., corrected: bool = ..., required: bool = ...) -> None: ...

class MirrorPoseRequest(_message.Message):
    __slots__ = ["expected_revision", "mirroring", "request_id", "rig", "subtree"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    MIRRORING_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SUBTREE_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    mirroring: Mirroring
    request_id: str
    rig: str
    subtree: str
    def __init__(self, rig: _Optional[str] = ..., mirroring: _Optional[_Union[Mirroring, str]] = ..., subtree: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class MirrorPoseResponse(_message.Message):
    __slots__ = ["revision", "warnings"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    revision: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Recognition(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Mirroring(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
