from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DatabaseInfo(_message.Message):
    __slots__ = ["asynchronous_standbys", "synchronous_standbys"]
    ASYNCHRONOUS_STANDBYS_FIELD_NUMBER: _ClassVar[int]
    SYNCHRONOUS_STANDBYS_FIELD_NUMBER: _ClassVar[int]
    asynchronous_standbys: int
    synchronous_standbys: int
    def __init__(self, synchronous_standbys: _Optional[int] = ..., asynchronous_standbys: _Optional[int] = ...) -> None: ...

class ListServersRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListServersResponse(_message.Message):
    __slots__ = ["database", "next_page_token", "rigs", "servers"]
    DATABASE_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIGS_FIELD_NUMBER: _ClassVar[int]
    SERVERS_FIELD_NUMBER: _ClassVar[int]
    database: DatabaseInfo
    next_page_token: str
    rigs: _containers.RepeatedCompositeFieldContainer[RigOwner]
    servers: _containers.RepeatedCompositeFieldContainer[ServerInfo]
    def __init__(self, servers: _Optional[_Iterable[_Union[ServerInfo, _Mapping]]] = ..., rigs: _Optional[_Iterable[_Union[RigOwner, _Mapping]]] = ..., database: _Optional[_Union[DatabaseInfo, _Mapping]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class RigOwner(_message.Message):
    __slots__ = ["rig", "server_id"]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SERVER_ID_FIELD_NUMBER: _ClassVar[int]
    rig: str
    server_id: int
    def __init__(self, rig: _Optional[str] = ..., server_id: _Optional[int] = ...) -> None: ...

class ServerInfo(_message.Message):
    __slots__ = ["address", "answering", "id", "join_time", "rig_count", "server_version"]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    ANSWERING_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    JOIN_TIME_FIELD_NUMBER: _ClassVar[int]
    RIG_COUNT_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    address: str
    answering: bool
    id: int
    join_time: _timestamp_pb2.Timestamp
    rig_count: int
    server_version: str
    def __init__(self, id: _Optional[int] = ..., address: _Optional[str] = ..., server_version: _Optional[str] = ..., join_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., rig_count: _Optional[int] = ..., answering: bool = ...) -> None: ...
