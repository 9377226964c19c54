from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
ROLE_EDIT: Role
ROLE_UNSPECIFIED: Role
ROLE_VIEW: Role

class BackupRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class BackupResponse(_message.Message):
    __slots__ = ["data", "total_size"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    total_size: int
    def __init__(self, data: _Optional[bytes] = ..., total_size: _Optional[int] = ...) -> None: ...

class StorageDamage(_message.Message):
    __slots__ = ["description", "rig"]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    description: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., description: _Optional[str] = ...) -> None: ...

class VerifyStorageRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class VerifyStorageResponse(_message.Message):
    __slots__ = ["asset_count", "damage", "revision_count", "rig_count"]
    ASSET_COUNT_FIELD_NUMBER: _ClassVar[int]
    DAMAGE_FIELD_NUMBER: _ClassVar[int]
    REVISION_COUNT_FIELD_NUMBER: _ClassVar[int]
    RIG_COUNT_FIELD_NUMBER: _ClassVar[int]
    asset_count: int
    damage: _containers.RepeatedCompositeFieldContainer[StorageDamage]
    revision_count: int
    rig_count: int
    def __init__(self, damage: _Optional[_Iterable[_Union[StorageDamage, _Mapping]]] = ..., rig_count: _Optional[int] = ..., revision_count: _Optional[int] = ..., asset_count: _Optional[int] = ...) -> None: ...

class WhoAmIRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class WhoAmIResponse(_message.Message):
    __slots__ = ["authenticated", "expire_time", "name", "rigs", "role", "server_version"]
    AUTHENTICATED_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RIGS_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    authenticated: bool
    expire_time: _timestamp_pb2.Timestamp
    name: str
    rigs: _containers.RepeatedScalarFieldContainer[str]
    role: Role
    server_version: str
    def __init__(self, name: _Optional[str] = ..., role: _Optional[_Union[Role, str]] = ..., authenticated: bool = ..., server_version: _Optional[str] = ..., rigs: _Optional[_Iterable[str]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
