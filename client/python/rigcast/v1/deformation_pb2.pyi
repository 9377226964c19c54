from rigcast.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MeshAnswer(_message.Message):
    __slots__ = ["converged", "deformation", "iterations", "residual", "seconds"]
    CONVERGED_FIELD_NUMBER: _ClassVar[int]
    DEFORMATION_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    RESIDUAL_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    converged: bool
    deformation: MeshDeformation
    iterations: int
    residual: float
    seconds: float
    def __init__(self, deformation: _Optional[_Union[MeshDeformation, _Mapping]] = ..., residual: _Optional[float] = ..., iterations: _Optional[int] = ..., converged: bool = ..., seconds: _Optional[float] = ...) -> None: ...

class MeshDeformation(_message.Message):
    __slots__ = ["handles", "node", "weights"]
    HANDLES_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    handles: _containers.RepeatedCompositeFieldContainer[MeshHandle]
    node: str
    weights: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, node: _Optional[str] = ..., handles: _Optional[_Iterable[_Union[MeshHandle, _Mapping]]] = ..., weights: _Optional[_Iterable[float]] = ...) -> None: ...

class MeshExamples(_message.Message):
    __slots__ = ["clips", "files", "morph_targets"]
    class ClipPoses(_message.Message):
        __slots__ = ["count", "name", "times"]
        COUNT_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        TIMES_FIELD_NUMBER: _ClassVar[int]
        count: int
        name: str
        times: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, name: _Optional[str] = ..., times: _Optional[_Iterable[float]] = ..., count: _Optional[int] = ...) -> None: ...
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    MORPH_TARGETS_FIELD_NUMBER: _ClassVar[int]
    clips: _containers.RepeatedCompositeFieldContainer[MeshExamples.ClipPoses]
    files: _containers.RepeatedScalarFieldContainer[str]
    morph_targets: bool
    def __init__(self, files: _Optional[_Iterable[str]] = ..., clips: _Optional[_Iterable[_Union[MeshExamples.ClipPoses, _Mapping]]] = ..., morph_targets: bool = ...) -> None: ...

class MeshHandle(_message.Message):
    __slots__ = ["name", "position", "rotation", "vertices"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    VERTICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    position: _geometry_pb2.Vector3
    rotation: _geometry_pb2.Quaternion
    vertices: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, name: _Optional[str] = ..., vertices: _Optional[_Iterable[int]] = ..., position: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., rotation: _Optional[_Union[_geometry_pb2.Quaternion, _Mapping]] = ...) -> None: ...

class MeshProblem(_message.Message):
    __slots__ = ["handles", "keep_handles", "local", "node", "release", "weights"]
    HANDLES_FIELD_NUMBER: _ClassVar[int]
    KEEP_HANDLES_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    handles: _containers.RepeatedCompositeFieldContainer[MeshHandle]
    keep_handles: bool
    local: bool
    node: str
    release: _containers.RepeatedScalarFieldContainer[str]
    weights: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, node: _Optional[str] = ..., handles: _Optional[_Iterable[_Union[MeshHandle, _Mapping]]] = ..., keep_handles: bool = ..., release: _Optional[_Iterable[str]] = ..., weights: _Optional[_Iterable[float]] = ..., local: bool = ...) -> None: ...
