from rigcast.v1 import deformation_pb2 as _deformation_pb2
from rigcast.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ApplyMeshRequest(_message.Message):
    __slots__ = ["expected_revision", "problem", "request_id", "rig", "with_vertices"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    WITH_VERTICES_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    problem: _deformation_pb2.MeshProblem
    request_id: str
    rig: str
    with_vertices: bool
    def __init__(self, rig: _Optional[str] = ..., problem: _Optional[_Union[_deformation_pb2.MeshProblem, _Mapping]] = ..., with_vertices: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class ApplyMeshResponse(_message.Message):
    __slots__ = ["answer", "revision", "rig_id", "sequence", "vertices"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    answer: _deformation_pb2.MeshAnswer
    revision: int
    rig_id: str
    sequence: int
    vertices: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., answer: _Optional[_Union[_deformation_pb2.MeshAnswer, _Mapping]] = ..., vertices: _Optional[_Iterable[float]] = ...) -> None: ...

class GetMeshRequest(_message.Message):
    __slots__ = ["node", "rig"]
    NODE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    node: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., node: _Optional[str] = ...) -> None: ...

class GetMeshResponse(_message.Message):
    __slots__ = ["deformation", "mesh", "revision", "rig_id", "sequence", "vertices"]
    DEFORMATION_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    deformation: _deformation_pb2.MeshDeformation
    mesh: MeshInfo
    revision: int
    rig_id: str
    sequence: int
    vertices: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., mesh: _Optional[_Union[MeshInfo, _Mapping]] = ..., deformation: _Optional[_Union[_deformation_pb2.MeshDeformation, _Mapping]] = ..., vertices: _Optional[_Iterable[float]] = ...) -> None: ...

class ListMeshesRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListMeshesResponse(_message.Message):
    __slots__ = ["meshes", "next_page_token"]
    MESHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    meshes: _containers.RepeatedCompositeFieldContainer[MeshInfo]
    next_page_token: str
    def __init__(self, meshes: _Optional[_Iterable[_Union[MeshInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class MeshInfo(_message.Message):
    __slots__ = ["examples", "hash", "node", "transform", "triangle_count", "vertex_count"]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    TRIANGLE_COUNT_FIELD_NUMBER: _ClassVar[int]
    VERTEX_COUNT_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedScalarFieldContainer[str]
    hash: str
    node: str
    transform: _geometry_pb2.Transform
    triangle_count: int
    vertex_count: int
    def __init__(self, node: _Optional[str] = ..., hash: _Optional[str] = ..., vertex_count: _Optional[int] = ..., triangle_count: _Optional[int] = ..., examples: _Optional[_Iterable[str]] = ..., transform: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ...) -> None: ...

class ResetMeshRequest(_message.Message):
    __slots__ = ["expected_revision", "node", "request_id", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    node: str
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., node: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class ResetMeshResponse(_message.Message):
    __slots__ = ["revision", "rig_id", "sequence"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    rig_id: str
    sequence: int
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...

class SolveMeshRequest(_message.Message):
    __slots__ = ["problem", "rig"]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    problem: _deformation_pb2.MeshProblem
    rig: str
    def __init__(self, rig: _Optional[str] = ..., problem: _Optional[_Union[_deformation_pb2.MeshProblem, _Mapping]] = ...) -> None: ...

class SolveMeshResponse(_message.Message):
    __slots__ = ["answer", "revision", "rig_id", "sequence", "vertices"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    answer: _deformation_pb2.MeshAnswer
    revision: int
    rig_id: str
    sequence: int
    vertices: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., answer: _Optional[_Union[_deformation_pb2.MeshAnswer, _Mapping]] = ..., vertices: _Optional[_Iterable[float]] = ...) -> None: ...
