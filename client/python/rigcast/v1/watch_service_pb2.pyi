from google.protobuf import timestamp_pb2 as _timestamp_pb2
from rigcast.v1 import deformation_pb2 as _deformation_pb2
from rigcast.v1 import ik_pb2 as _ik_pb2
from rigcast.v1 import marker_service_pb2 as _marker_service_pb2
from rigcast.v1 import pin_pb2 as _pin_pb2
from rigcast.v1 import playback_pb2 as _playback_pb2
from rigcast.v1 import rig_service_pb2 as _rig_service_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DeformationList(_message.Message):
    __slots__ = ["meshes"]
    MESHES_FIELD_NUMBER: _ClassVar[int]
    meshes: _containers.RepeatedCompositeFieldContainer[_deformation_pb2.MeshDeformation]
    def __init__(self, meshes: _Optional[_Iterable[_Union[_deformation_pb2.MeshDeformation, _Mapping]]] = ...) -> None: ...

class DragList(_message.Message):
    __slots__ = ["drags"]
    class Drag(_message.Message):
        __slots__ = ["goals", "id", "joints", "meshes", "pins", "user"]
        GOALS_FIELD_NUMBER: _ClassVar[int]
        ID_FIELD_NUMBER: _ClassVar[int]
        JOINTS_FIELD_NUMBER: _ClassVar[int]
        MESHES_FIELD_NUMBER: _ClassVar[int]
        PINS_FIELD_NUMBER: _ClassVar[int]
        USER_FIELD_NUMBER: _ClassVar[int]
        goals: _containers.RepeatedCompositeFieldContainer[_ik_pb2.Goal]
        id: int
        joints: _containers.RepeatedScalarFieldContainer[str]
        meshes: _containers.RepeatedScalarFieldContainer[str]
        pins: _containers.RepeatedScalarFieldContainer[str]
        user: str
        def __init__(self, id: _Optional[int] = ..., user: _Optional[str] = ..., goals: _Optional[_Iterable[_Union[_ik_pb2.Goal, _Mapping]]] = ..., joints: _Optional[_Iterable[str]] = ..., pins: _Optional[_Iterable[str]] = ..., meshes: _Optional[_Iterable[str]] = ...) -> None: ...
    DRAGS_FIELD_NUMBER: _ClassVar[int]
    drags: _containers.RepeatedCompositeFieldContainer[DragList.Drag]
    def __init__(self, drags: _Optional[_Iterable[_Union[DragList.Drag, _Mapping]]] = ...) -> None: ...

class JointStreamList(_message.Message):
    __slots__ = ["streams"]
    class Stream(_message.Message):
        __slots__ = ["id", "joints_beyond_limits", "quiet", "user"]
        ID_FIELD_NUMBER: _ClassVar[int]
        JOINTS_BEYOND_LIMITS_FIELD_NUMBER: _ClassVar[int]
        QUIET_FIELD_NUMBER: _ClassVar[int]
        USER_FIELD_NUMBER: _ClassVar[int]
        id: int
        joints_beyond_limits: _containers.RepeatedScalarFieldContainer[str]
        quiet: bool
        user: str
        def __init__(self, id: _Optional[int] = ..., user: _Optional[str] = ..., quiet: bool = ..., joints_beyond_limits: _Optional[_Iterable[str]] = ...) -> None: ...
    STREAMS_FIELD_NUMBER: _ClassVar[int]
    streams: _containers.RepeatedCompositeFieldContainer[JointStreamList.Stream]
    def __init__(self, streams: _Optional[_Iterable[_Union[JointStreamList.Stream, _Mapping]]] = ...) -> None: ...

class MarkerList(_message.Message):
    __slots__ = ["markers"]
    MARKERS_FIELD_NUMBER: _ClassVar[int]
    markers: _containers.RepeatedCompositeFieldContainer[_marker_service_pb2.MarkerInfo]
    def __init__(self, markers: _Optional[_Iterable[_Union[_marker_service_pb2.MarkerInfo, _Mapping]]] = ...) -> None: ...

class PinList(_message.Message):
    __slots__ = ["pins"]
    PINS_FIELD_NUMBER: _ClassVar[int]
    pins: _containers.RepeatedCompositeFieldContainer[_pin_pb2.Pin]
    def __init__(self, pins: _Optional[_Iterable[_Union[_pin_pb2.Pin, _Mapping]]] = ...) -> None: ...

class Presence(_message.Message):
    __slots__ = ["users"]
    class User(_message.Message):
        __slots__ = ["name", "watches"]
        NAME_FIELD_NUMBER: _ClassVar[int]
        WATCHES_FIELD_NUMBER: _ClassVar[int]
        name: str
        watches: int
        def __init__(self, name: _Optional[str] = ..., watches: _Optional[int] = ...) -> None: ...
    USERS_FIELD_NUMBER: _ClassVar[int]
    users: _containers.RepeatedCompositeFieldContainer[Presence.User]
    def __init__(self, users: _Optional[_Iterable[_Union[Presence.User, _Mapping]]] = ...) -> None: ...

class WatchRigRequest(_message.Message):
    __slots__ = ["credits", "rig", "wait"]
    CREDITS_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    credits: int
    rig: str
    wait: bool
    def __init__(self, rig: _Optional[str] = ..., credits: _Optional[int] = ..., wait: bool = ...) -> None: ...

class WatchRigResponse(_message.Message):
    __slots__ = ["deformations", "deleted", "drags", "joint_streams", "markers", "more", "pins", "playback", "pose", "pose_offset", "presence", "publish_time", "recording", "revision", "rig_id", "sequence", "snapshot"]
    DEFORMATIONS_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    DRAGS_FIELD_NUMBER: _ClassVar[int]
    JOINT_STREAMS_FIELD_NUMBER: _ClassVar[int]
    MARKERS_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    PINS_FIELD_NUMBER: _ClassVar[int]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    POSE_OFFSET_FIELD_NUMBER: _ClassVar[int]
    PRESENCE_FIELD_NUMBER: _ClassVar[int]
    PUBLISH_TIME_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    RIG_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    deformations: DeformationList
    deleted: bool
    drags: DragList
    joint_streams: JointStreamList
    markers: MarkerList
    more: bool
    pins: PinList
    playback: _playback_pb2.Playback
    pose: _containers.RepeatedScalarFieldContainer[float]
    pose_offset: int
    presence: Presence
    publish_time: _timestamp_pb2.Timestamp
    recording: _playback_pb2.Recording
    revision: int
    rig_id: str
    sequence: int
    snapshot: _rig_service_pb2.RigInfo
    def __init__(self, revision: _Optional[int] = ..., rig_id: _Optional[str] = ..., sequence: _Optional[int] = ..., publish_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., snapshot: _Optional[_Union[_rig_service_pb2.RigInfo, _Mapping]] = ..., deleted: bool = ..., pose: _Optional[_Iterable[float]] = ..., pose_offset: _Optional[int] = ..., more: bool = ..., pins: _Optional[_Union[PinList, _Mapping]] = ..., presence: _Optional[_Union[Presence, _Mapping]] = ..., drags: _Optional[_Union[DragList, _Mapping]] = ..., deformations: _Optional[_Union[DeformationList, _Mapping]] = ..., joint_streams: _Optional[_Union[JointStreamList, _Mapping]] = ..., markers: _Optional[_Union[MarkerList, _Mapping]] = ..., playback: _Optional[_Union[_playback_pb2.Playback, _Mapping]] = ..., recording: _Optional[_Union[_playback_pb2.Recording, _Mapping]] = ...) -> None: ...
