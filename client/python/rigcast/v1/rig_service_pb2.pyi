from rigcast.v1 import asset_service_pb2 as _asset_service_pb2
from rigcast.v1 import deformation_pb2 as _deformation_pb2
from rigcast.v1 import edit_pb2 as _edit_pb2
from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import joint_pb2 as _joint_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from rigcast.v1 import rig_pb2 as _rig_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DeleteRigRequest(_message.Message):
    __slots__ = ["expected_revision", "request_id", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteRigResponse(_message.Message):
    __slots__ = ["revision"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    revision: int
    def __init__(self, revision: _Optional[int] = ...) -> None: ...

class DescribeRigRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class DescribeRigResponse(_message.Message):
    __slots__ = ["loops", "next_page_token", "nodes", "rig"]
    LOOPS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    loops: _containers.RepeatedCompositeFieldContainer[_rig_pb2.Loop]
    next_page_token: str
    nodes: _containers.RepeatedCompositeFieldContainer[NodeInfo]
    rig: RigInfo
    def __init__(self, rig: _Optional[_Union[RigInfo, _Mapping]] = ..., nodes: _Optional[_Iterable[_Union[NodeInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., loops: _Optional[_Iterable[_Union[_rig_pb2.Loop, _Mapping]]] = ...) -> None: ...

class EditRigRequest(_message.Message):
    __slots__ = ["edits", "expected_revision", "files", "options", "request_id", "rig"]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    edits: _containers.RepeatedCompositeFieldContainer[_edit_pb2.Edit]
    expected_revision: int
    files: _containers.RepeatedCompositeFieldContainer[_asset_service_pb2.SourceFile]
    options: _asset_service_pb2.ImportOptions
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., edits: _Optional[_Iterable[_Union[_edit_pb2.Edit, _Mapping]]] = ..., files: _Optional[_Iterable[_Union[_asset_service_pb2.SourceFile, _Mapping]]] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ..., options: _Optional[_Union[_asset_service_pb2.ImportOptions, _Mapping]] = ...) -> None: ...

class EditRigResponse(_message.Message):
    __slots__ = ["needed_files", "rig", "warnings"]
    NEEDED_FILES_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    needed_files: _containers.RepeatedScalarFieldContainer[str]
    rig: RigInfo
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, needed_files: _Optional[_Iterable[str]] = ..., rig: _Optional[_Union[RigInfo, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ListRigsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListRigsResponse(_message.Message):
    __slots__ = ["next_page_token", "rigs"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIGS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    rigs: _containers.RepeatedCompositeFieldContainer[RigInfo]
    def __init__(self, rigs: _Optional[_Iterable[_Union[RigInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class LoadRigRequest(_message.Message):
    __slots__ = ["description", "examples", "expected_revision", "file", "files", "floating", "keep_work", "options", "replace", "request_id", "rig", "srdf"]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FLOATING_FIELD_NUMBER: _ClassVar[int]
    KEEP_WORK_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SRDF_FIELD_NUMBER: _ClassVar[int]
    description: _rig_pb2.Rig
    examples: _deformation_pb2.MeshExamples
    expected_revision: int
    file: str
    files: _containers.RepeatedCompositeFieldContainer[_asset_service_pb2.SourceFile]
    floating: bool
    keep_work: bool
    options: _asset_service_pb2.ImportOptions
    replace: bool
    request_id: str
    rig: str
    srdf: _containers.RepeatedCompositeFieldContainer[_asset_service_pb2.SourceFile]
    def __init__(self, rig: _Optional[str] = ..., file: _Optional[str] = ..., description: _Optional[_Union[_rig_pb2.Rig, _Mapping]] = ..., files: _Optional[_Iterable[_Union[_asset_service_pb2.SourceFile, _Mapping]]] = ..., floating: bool = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ..., examples: _Optional[_Union[_deformation_pb2.MeshExamples, _Mapping]] = ..., srdf: _Optional[_Iterable[_Union[_asset_service_pb2.SourceFile, _Mapping]]] = ..., keep_work: bool = ..., options: _Optional[_Union[_asset_service_pb2.ImportOptions, _Mapping]] = ...) -> None: ...

class LoadRigResponse(_message.Message):
    __slots__ = ["needed_files", "rig", "warnings"]
    NEEDED_FILES_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    needed_files: _containers.RepeatedScalarFieldContainer[str]
    rig: RigInfo
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, needed_files: _Optional[_Iterable[str]] = ..., rig: _Optional[_Union[RigInfo, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class NodeInfo(_message.Message):
    __slots__ = ["joint", "keep_materials", "layout", "mass", "material", "name", "parent", "part", "shape_count", "transform"]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    KEEP_MATERIALS_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    MATERIAL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    SHAPE_COUNT_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    joint: _joint_pb2.Joint
    keep_materials: bool
    layout: _pose_pb2.JointLayout
    mass: float
    material: str
    name: str
    parent: str
    part: str
    shape_count: int
    transform: _geometry_pb2.Transform
    def __init__(self, name: _Optional[str] = ..., parent: _Optional[str] = ..., transform: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ..., joint: _Optional[_Union[_joint_pb2.Joint, _Mapping]] = ..., layout: _Optional[_Union[_pose_pb2.JointLayout, _Mapping]] = ..., part: _Optional[str] = ..., material: _Optional[str] = ..., shape_count: _Optional[int] = ..., mass: _Optional[float] = ..., keep_materials: bool = ...) -> None: ...

class RigInfo(_message.Message):
    __slots__ = ["clip_count", "damage", "dof_count", "joint_count", "name", "node_count", "pose_size", "revision", "rig_id", "sequence", "size", "structure_hash", "up_axis"]
    CLIP_COUNT_FIELD_NUMBER: _ClassVar[int]
    DAMAGE_FIELD_NUMBER: _ClassVar[int]
    DOF_COUNT_FIELD_NUMBER: _ClassVar[int]
    JOINT_COUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NODE_COUNT_FIELD_NUMBER: _ClassVar[int]
    POSE_SIZE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    STRUCTURE_HASH_FIELD_NUMBER: _ClassVar[int]
    UP_AXIS_FIELD_NUMBER: _ClassVar[int]
    clip_count: int
    damage: str
    dof_count: int
    joint_count: int
    name: str
    node_count: int
    pose_size: int
    revision: int
    rig_id: str
    sequence: int
    size: float
    structure_hash: str
    up_axis: _rig_pb2.UpAxis
    def __init__(self, name: _Optional[str] = ..., rig_id: _Optional[str] = ..., revision: _Optional[int] = ..., sequence: _Optional[int] = ..., structure_hash: _Optional[str] = ..., up_axis: _Optional[_Union[_rig_pb2.UpAxis, str]] = ..., size: _Optional[float] = ..., node_count: _Optional[int] = ..., joint_count: _Optional[int] = ..., dof_count: _Optional[int] = ..., pose_size: _Optional[int] = ..., clip_count: _Optional[int] = ..., damage: _Optional[str] = ...) -> None: ...
