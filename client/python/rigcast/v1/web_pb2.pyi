from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClientFrame(_message.Message):
    __slots__ = ["call", "cancel", "half_close", "hello", "message", "method"]
    CALL_FIELD_NUMBER: _ClassVar[int]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    HALF_CLOSE_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    call: int
    cancel: bool
    half_close: bool
    hello: WebHello
    message: bytes
    method: str
    def __init__(self, hello: _Optional[_Union[WebHello, _Mapping]] = ..., call: _Optional[int] = ..., method: _Optional[str] = ..., message: _Optional[bytes] = ..., half_close: bool = ..., cancel: bool = ...) -> None: ...

class ServerFrame(_message.Message):
    __slots__ = ["call", "message", "status"]
    CALL_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    call: int
    message: bytes
    status: WebStatus
    def __init__(self, call: _Optional[int] = ..., message: _Optional[bytes] = ..., status: _Optional[_Union[WebStatus, _Mapping]] = ...) -> None: ...

class WebHello(_message.Message):
    __slots__ = ["token", "user"]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    token: str
    user: str
    def __init__(self, token: _Optional[str] = ..., user: _Optional[str] = ...) -> None: ...

class WebStatus(_message.Message):
    __slots__ = ["code", "message", "server_fault"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SERVER_FAULT_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    server_fault: bool
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ..., server_fault: bool = ...) -> None: ...
