from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CHANGE_KIND_CLIP: ChangeKind
CHANGE_KIND_DELETE: ChangeKind
CHANGE_KIND_DRAG: ChangeKind
CHANGE_KIND_EDIT: ChangeKind
CHANGE_KIND_IK: ChangeKind
CHANGE_KIND_LOAD: ChangeKind
CHANGE_KIND_MESH: ChangeKind
CHANGE_KIND_NAMED_POSE: ChangeKind
CHANGE_KIND_PINS: ChangeKind
CHANGE_KIND_POSE: ChangeKind
CHANGE_KIND_REDO: ChangeKind
CHANGE_KIND_RESTORE: ChangeKind
CHANGE_KIND_STYLE: ChangeKind
CHANGE_KIND_UNDO: ChangeKind
CHANGE_KIND_UNSPECIFIED: ChangeKind
DESCRIPTOR: _descriptor.FileDescriptor

class Change(_message.Message):
    __slots__ = ["kind", "revision", "summary", "target_revision", "time", "user"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TARGET_REVISION_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    kind: ChangeKind
    revision: int
    summary: str
    target_revision: int
    time: _timestamp_pb2.Timestamp
    user: str
    def __init__(self, revision: _Optional[int] = ..., user: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., kind: _Optional[_Union[ChangeKind, str]] = ..., summary: _Optional[str] = ..., target_revision: _Optional[int] = ...) -> None: ...

class ListHistoryRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListHistoryResponse(_message.Message):
    __slots__ = ["changes", "next_page_token"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[Change]
    next_page_token: str
    def __init__(self, changes: _Optional[_Iterable[_Union[Change, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class RedoRequest(_message.Message):
    __slots__ = ["expected_revision", "request_id", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class RedoResponse(_message.Message):
    __slots__ = ["change"]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    change: Change
    def __init__(self, change: _Optional[_Union[Change, _Mapping]] = ...) -> None: ...

class RestoreRevisionRequest(_message.Message):
    __slots__ = ["expected_revision", "last_sound", "request_id", "revision", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    LAST_SOUND_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    last_sound: bool
    request_id: str
    revision: int
    rig: str
    def __init__(self, rig: _Optional[str] = ..., revision: _Optional[int] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ..., last_sound: bool = ...) -> None: ...

class RestoreRevisionResponse(_message.Message):
    __slots__ = ["change"]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    change: Change
    def __init__(self, change: _Optional[_Union[Change, _Mapping]] = ...) -> None: ...

class UndoRequest(_message.Message):
    __slots__ = ["expected_revision", "request_id", "rig"]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    expected_revision: int
    request_id: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., expected_revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class UndoResponse(_message.Message):
    __slots__ = ["change"]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    change: Change
    def __init__(self, change: _Optional[_Union[Change, _Mapping]] = ...) -> None: ...

class ChangeKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
