from rigcast.v1 import ik_pb2 as _ik_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Pin(_message.Message):
    __slots__ = ["goal", "name", "user", "yielding"]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    YIELDING_FIELD_NUMBER: _ClassVar[int]
    goal: _ik_pb2.Goal
    name: str
    user: str
    yielding: bool
    def __init__(self, name: _Optional[str] = ..., goal: _Optional[_Union[_ik_pb2.Goal, _Mapping]] = ..., yielding: bool = ..., user: _Optional[str] = ...) -> None: ...
