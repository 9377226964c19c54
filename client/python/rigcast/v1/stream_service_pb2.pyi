from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class StreamJointStatesRequest(_message.Message):
    __slots__ = ["keep", "names", "positions", "rig"]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    keep: bool
    names: _containers.RepeatedScalarFieldContainer[str]
    positions: _containers.RepeatedScalarFieldContainer[float]
    rig: str
    def __init__(self, rig: _Optional[str] = ..., names: _Optional[_Iterable[str]] = ..., positions: _Optional[_Iterable[float]] = ..., keep: bool = ...) -> None: ...

class StreamJointStatesResponse(_message.Message):
    __slots__ = ["kept", "revision", "rig_id", "sequence", "warnings"]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    kept: bool
    revision: int
    rig_id: str
    sequence: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ..., kept: bool = ...) -> None: ...
