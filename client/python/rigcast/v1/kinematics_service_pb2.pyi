from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BatchComputeFkRequest(_message.Message):
    __slots__ = ["joint_names", "nodes", "rig", "values"]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    nodes: _containers.RepeatedScalarFieldContainer[str]
    rig: str
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, rig: _Optional[str] = ..., joint_names: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ..., nodes: _Optional[_Iterable[str]] = ...) -> None: ...

class BatchComputeFkResponse(_message.Message):
    __slots__ = ["frames", "nodes", "revision", "rig_id", "sequence"]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    frames: _containers.RepeatedScalarFieldContainer[float]
    nodes: _containers.RepeatedScalarFieldContainer[str]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., nodes: _Optional[_Iterable[str]] = ..., frames: _Optional[_Iterable[float]] = ...) -> None: ...

class ComputeFkRequest(_message.Message):
    __slots__ = ["clip", "joints", "nodes", "page_size", "page_token", "point", "relative_to", "rig", "with_center_of_mass", "with_jacobian", "with_matrix"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    CLIP_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_TO_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    WITH_CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    WITH_JACOBIAN_FIELD_NUMBER: _ClassVar[int]
    WITH_MATRIX_FIELD_NUMBER: _ClassVar[int]
    clip: _pose_pb2.ClipTime
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    nodes: _containers.RepeatedScalarFieldContainer[str]
    page_size: int
    page_token: str
    point: _geometry_pb2.Vector3
    relative_to: str
    rig: str
    with_center_of_mass: bool
    with_jacobian: bool
    with_matrix: bool
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[_Union[_pose_pb2.ClipTime, _Mapping]] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., nodes: _Optional[_Iterable[str]] = ..., with_matrix: bool = ..., point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., relative_to: _Optional[str] = ..., with_jacobian: bool = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., with_center_of_mass: bool = ...) -> None: ...

class ComputeFkResponse(_message.Message):
    __slots__ = ["center_of_mass", "frames", "mass", "next_page_token", "revision", "rig_id", "sequence"]
    class FramesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Frame
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Frame, _Mapping]] = ...) -> None: ...
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    center_of_mass: _geometry_pb2.Vector3
    frames: _containers.MessageMap[str, Frame]
    mass: float
    next_page_token: str
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., frames: _Optional[_Mapping[str, Frame]] = ..., next_page_token: _Optional[str] = ..., center_of_mass: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., mass: _Optional[float] = ...) -> None: ...

class ComputeVerticesRequest(_message.Message):
    __slots__ = ["clip", "joints", "node", "page_size", "page_token", "primitive", "rig", "shape"]
    class JointsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    CLIP_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PRIMITIVE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    clip: _pose_pb2.ClipTime
    joints: _containers.MessageMap[str, _pose_pb2.JointValue]
    node: str
    page_size: int
    page_token: str
    primitive: int
    rig: str
    shape: int
    def __init__(self, rig: _Optional[str] = ..., clip: _Optional[_Union[_pose_pb2.ClipTime, _Mapping]] = ..., joints: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., node: _Optional[str] = ..., shape: _Optional[int] = ..., primitive: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ComputeVerticesResponse(_message.Message):
    __slots__ = ["next_page_token", "node", "positions", "primitive_count", "revision", "rig_id", "sequence", "vertex_count"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PRIMITIVE_COUNT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VERTEX_COUNT_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    node: str
    positions: _containers.RepeatedScalarFieldContainer[float]
    primitive_count: int
    revision: int
    rig_id: str
    sequence: int
    vertex_count: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., node: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ..., vertex_count: _Optional[int] = ..., primitive_count: _Optional[int] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ["jacobian", "matrix", "position", "rotation"]
    JACOBIAN_FIELD_NUMBER: _ClassVar[int]
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    jacobian: Jacobian
    matrix: _containers.RepeatedScalarFieldContainer[float]
    position: _geometry_pb2.Vector3
    rotation: _geometry_pb2.Quaternion
    def __init__(self, position: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., rotation: _Optional[_Union[_geometry_pb2.Quaternion, _Mapping]] = ..., matrix: _Optional[_Iterable[float]] = ..., jacobian: _Optional[_Union[Jacobian, _Mapping]] = ...) -> None: ...

class Jacobian(_message.Message):
    __slots__ = ["joints", "values"]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    joints: _containers.RepeatedScalarFieldContainer[str]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, joints: _Optional[_Iterable[str]] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...
