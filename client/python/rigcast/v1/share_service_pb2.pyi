from google.protobuf import timestamp_pb2 as _timestamp_pb2
from rigcast.v1 import admin_service_pb2 as _admin_service_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CreateShareRequest(_message.Message):
    __slots__ = ["host", "lifetime", "name", "rig", "role"]
    HOST_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    host: str
    lifetime: int
    name: str
    rig: str
    role: _admin_service_pb2.Role
    def __init__(self, rig: _Optional[str] = ..., role: _Optional[_Union[_admin_service_pb2.Role, str]] = ..., name: _Optional[str] = ..., lifetime: _Optional[int] = ..., host: _Optional[str] = ...) -> None: ...

class CreateShareResponse(_message.Message):
    __slots__ = ["link", "loopback_only", "share", "token"]
    LINK_FIELD_NUMBER: _ClassVar[int]
    LOOPBACK_ONLY_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    link: str
    loopback_only: bool
    share: Share
    token: str
    def __init__(self, link: _Optional[str] = ..., share: _Optional[_Union[Share, _Mapping]] = ..., token: _Optional[str] = ..., loopback_only: bool = ...) -> None: ...

class ListSharesRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "rig"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    rig: str
    def __init__(self, rig: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListSharesResponse(_message.Message):
    __slots__ = ["next_page_token", "shares"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SHARES_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    shares: _containers.RepeatedCompositeFieldContainer[Share]
    def __init__(self, shares: _Optional[_Iterable[_Union[Share, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class RevokeShareRequest(_message.Message):
    __slots__ = ["id"]
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class RevokeShareResponse(_message.Message):
    __slots__ = ["share"]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    share: Share
    def __init__(self, share: _Optional[_Union[Share, _Mapping]] = ...) -> None: ...

class Share(_message.Message):
    __slots__ = ["creator", "expire_time", "id", "name", "rig", "role"]
    CREATOR_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    creator: str
    expire_time: _timestamp_pb2.Timestamp
    id: str
    name: str
    rig: str
    role: _admin_service_pb2.Role
    def __init__(self, id: _Optional[str] = ..., rig: _Optional[str] = ..., role: _Optional[_Union[_admin_service_pb2.Role, str]] = ..., name: _Optional[str] = ..., creator: _Optional[str] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
