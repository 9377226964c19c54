from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
EXPORT_FORMAT_BVH: ExportFormat
EXPORT_FORMAT_CSV: ExportFormat
EXPORT_FORMAT_GLB: ExportFormat
EXPORT_FORMAT_RIG: ExportFormat
EXPORT_FORMAT_UNSPECIFIED: ExportFormat

class ExportRigRequest(_message.Message):
    __slots__ = ["clips", "degrees", "extension", "file_stem", "format", "frame_rate", "keep_axes", "no_clips", "rest_pose", "rig", "rotation_order"]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    DEGREES_FIELD_NUMBER: _ClassVar[int]
    EXTENSION_FIELD_NUMBER: _ClassVar[int]
    FILE_STEM_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    FRAME_RATE_FIELD_NUMBER: _ClassVar[int]
    KEEP_AXES_FIELD_NUMBER: _ClassVar[int]
    NO_CLIPS_FIELD_NUMBER: _ClassVar[int]
    REST_POSE_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    ROTATION_ORDER_FIELD_NUMBER: _ClassVar[int]
    clips: _containers.RepeatedScalarFieldContainer[str]
    degrees: bool
    extension: str
    file_stem: str
    format: ExportFormat
    frame_rate: float
    keep_axes: bool
    no_clips: bool
    rest_pose: bool
    rig: str
    rotation_order: str
    def __init__(self, rig: _Optional[str] = ..., format: _Optional[_Union[ExportFormat, str]] = ..., file_stem: _Optional[str] = ..., clips: _Optional[_Iterable[str]] = ..., no_clips: bool = ..., rest_pose: bool = ..., frame_rate: _Optional[float] = ..., keep_axes: bool = ..., rotation_order: _Optional[str] = ..., degrees: bool = ..., extension: _Optional[str] = ...) -> None: ...

class ExportRigResponse(_message.Message):
    __slots__ = ["data", "file", "revision", "rig_id", "sequence", "warnings"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    file: ExportedFile
    revision: int
    rig_id: str
    sequence: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ..., file: _Optional[_Union[ExportedFile, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class ExportedFile(_message.Message):
    __slots__ = ["name", "size"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    name: str
    size: int
    def __init__(self, name: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class ExportFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
