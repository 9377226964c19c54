from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DownloadAssetRequest(_message.Message):
    __slots__ = ["hash"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    hash: str
    def __init__(self, hash: _Optional[str] = ...) -> None: ...

class DownloadAssetResponse(_message.Message):
    __slots__ = ["data", "total_size"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    total_size: int
    def __init__(self, data: _Optional[bytes] = ..., total_size: _Optional[int] = ...) -> None: ...

class ImportOptions(_message.Message):
    __slots__ = ["keep_gltf_axes", "safety_limits"]
    KEEP_GLTF_AXES_FIELD_NUMBER: _ClassVar[int]
    SAFETY_LIMITS_FIELD_NUMBER: _ClassVar[int]
    keep_gltf_axes: bool
    safety_limits: bool
    def __init__(self, safety_limits: bool = ..., keep_gltf_axes: bool = ...) -> None: ...

class SourceFile(_message.Message):
    __slots__ = ["content", "hash", "missing", "name"]
    class Missing(_message.Message):
        __slots__ = ["tried"]
        TRIED_FIELD_NUMBER: _ClassVar[int]
        tried: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, tried: _Optional[_Iterable[str]] = ...) -> None: ...
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    content: bytes
    hash: str
    missing: SourceFile.Missing
    name: str
    def __init__(self, name: _Optional[str] = ..., hash: _Optional[str] = ..., content: _Optional[bytes] = ..., missing: _Optional[_Union[SourceFile.Missing, _Mapping]] = ...) -> None: ...

class UploadAssetRequest(_message.Message):
    __slots__ = ["data"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class UploadAssetResponse(_message.Message):
    __slots__ = ["hash"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    hash: str
    def __init__(self, hash: _Optional[str] = ...) -> None: ...
