from rigcast.v1 import asset_service_pb2 as _asset_service_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddClipRequest(_message.Message):
    __slots__ = ["expected_revision", "file", "files", "name", "replace", "request_id", "retarget", "rig", "source_clip", "source_rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RETARGET_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SOURCE_CLIP_FIELD_NUMBER: _ClassVar[int]
    SOURCE_RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    file: str
    files: _containers.RepeatedCompositeFieldContainer[_asset_service_pb2.SourceFile]
    name: str
    replace: bool
    request_id: str
    retarget: bool
    rig: str
    source_clip: str
    source_rig: str
    def __init__(self, rig: _Optional[str] = ..., name: _Optional[str] = ..., file: _Optional[str] = ..., files: _Optional[_Iterable[_Union[_asset_service_pb2.SourceFile, _Mapping]]] = ..., replace: bool = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ..., retarget: bool = ..., source_rig: _Optional[str] = ..., source_clip: _Optional[str] = ...) -> None: ...

class AddClipResponse(_message.Message):
    __slots__ = ["clip", "needed_files", "revision", "warnings"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    NEEDED_FILES_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    clip: ClipInfo
    needed_files: _containers.RepeatedScalarFieldContainer[str]
    revision: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, needed_files: _Optional[_Iterable[str]] = ..., revision: _Optional[int] = ..., clip: _Optional[_Union[ClipInfo, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ClipInfo(_message.Message):
    __slots__ = ["end_time", "hash", "key_count", "name", "pin_count", "shape_track_count", "start_time", "track_count"]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    KEY_COUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PIN_COUNT_FIELD_NUMBER: _ClassVar[int]
    SHAPE_TRACK_COUNT_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    TRACK_COUNT_FIELD_NUMBER: _ClassVar[int]
    end_time: float
    hash: str
    key_count: int
    name: str
    pin_count: int
    shape_track_count: int
    start_time: float
    track_count: int
    def __init__(self, name: _Optional[str] = ..., start_time: _Optional[float] = ..., end_time: _Optional[float] = ..., track_count: _Optional[int] = ..., key_count: _Optional[int] = ..., hash: _Optional[str] = ..., pin_count: _Optional[int] = ..., shape_track_count: _Optional[int] = ...) -> None: ...

class ListClipsRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListClipsResponse(_message.Message):
    __slots__ = ["clips", "next_page_token"]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    clips: _containers.RepeatedCompositeFieldContainer[ClipInfo]
    next_page_token: str
    def __init__(self, clips: _Optional[_Iterable[_Union[ClipInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
