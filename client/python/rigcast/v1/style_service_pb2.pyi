from google.protobuf import timestamp_pb2 as _timestamp_pb2
from rigcast.v1 import style_pb2 as _style_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClipRange(_message.Message):
    __slots__ = ["end", "name", "start"]
    END_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    end: float
    name: str
    start: float
    def __init__(self, name: _Optional[str] = ..., start: _Optional[float] = ..., end: _Optional[float] = ...) -> None: ...

class DeleteStyleRequest(_message.Message):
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

class DeleteStyleResponse(_message.Message):
    __slots__ = ["revision"]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    revision: int
    def __init__(self, revision: _Optional[int] = ...) -> None: ...

class GetStyleMapRequest(_message.Message):
    __slots__ = ["name", "resolution", "rig"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    name: str
    resolution: int
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., resolution: _Optional[int] = ...) -> None: ...

class GetStyleMapResponse(_message.Message):
    __slots__ = ["examples", "likelihood", "resolution", "style"]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    LIKELIHOOD_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedCompositeFieldContainer[_style_pb2.MapPoint]
    likelihood: _containers.RepeatedScalarFieldContainer[float]
    resolution: int
    style: StyleInfo
    def __init__(self, style: _Optional[_Union[StyleInfo, _Mapping]] = ..., resolution: _Optional[int] = ..., likelihood: _Optional[_Iterable[float]] = ..., examples: _Optional[_Iterable[_Union[_style_pb2.MapPoint, _Mapping]]] = ...) -> None: ...

class ListStylesRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListStylesResponse(_message.Message):
    __slots__ = ["next_page_token", "styles"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STYLES_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    styles: _containers.RepeatedCompositeFieldContainer[StyleInfo]
    def __init__(self, styles: _Optional[_Iterable[_Union[StyleInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class StyleInfo(_message.Message):
    __slots__ = ["clips", "hash", "joint_count", "latent_dimensions", "name", "named_pose_count", "pose_count", "time", "user"]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    JOINT_COUNT_FIELD_NUMBER: _ClassVar[int]
    LATENT_DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    NAMED_POSE_COUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POSE_COUNT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    clips: _containers.RepeatedCompositeFieldContainer[ClipRange]
    hash: str
    joint_count: int
    latent_dimensions: int
    name: str
    named_pose_count: int
    pose_count: int
    time: _timestamp_pb2.Timestamp
    user: str
    def __init__(self, name: _Optional[str] = ..., user: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., clips: _Optional[_Iterable[_Union[ClipRange, _Mapping]]] = ..., named_pose_count: _Optional[int] = ..., pose_count: _Optional[int] = ..., joint_count: _Optional[int] = ..., latent_dimensions: _Optional[int] = ..., hash: _Optional[str] = ...) -> None: ...

class TrainStyleRequest(_message.Message):
    __slots__ = ["active_poses", "all_named_poses", "clips", "expected_revision", "iterations", "latent_dimensions", "name", "named_poses", "replace", "request_id", "rig"]
    ACTIVE_POSES_FIELD_NUMBER: _ClassVar[int]
    ALL_NAMED_POSES_FIELD_NUMBER: _ClassVar[int]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    LATENT_DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    NAMED_POSES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    active_poses: int
    all_named_poses: bool
    clips: _containers.RepeatedCompositeFieldContainer[ClipRange]
    expected_revision: int
    iterations: int
    latent_dimensions: int
    name: str
    named_poses: _containers.RepeatedScalarFieldContainer[str]
    replace: bool
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., clips: _Optional[_Iterable[_Union[ClipRange, _Mapping]]] = ..., named_poses: _Optional[_Iterable[str]] = ..., all_named_poses: bool = ..., latent_dimensions: _Optional[int] = ..., active_poses: _Optional[int] = ..., iterations: _Optional[int] = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class TrainStyleResponse(_message.Message):
    __slots__ = ["progress", "revision", "style"]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    progress: float
    revision: int
    style: StyleInfo
    def __init__(self, progress: _Optional[float] = ..., revision: _Optional[int] = ..., style: _Optional[_Union[StyleInfo, _Mapping]] = ...) -> None: ...
