from rigcast.v1 import clip_pb2 as _clip_pb2
from rigcast.v1 import deformation_pb2 as _deformation_pb2
from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import joint_pb2 as _joint_pb2
from rigcast.v1 import pose_pb2 as _pose_pb2
from rigcast.v1 import shape_pb2 as _shape_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
UP_AXIS_UNSPECIFIED: UpAxis
UP_AXIS_X: UpAxis
UP_AXIS_Y: UpAxis
UP_AXIS_Z: UpAxis

class Bone(_message.Message):
    __slots__ = ["node", "role"]
    NODE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    node: str
    role: str
    def __init__(self, role: _Optional[str] = ..., node: _Optional[str] = ...) -> None: ...

class Exclusion(_message.Message):
    __slots__ = ["node", "other_node"]
    NODE_FIELD_NUMBER: _ClassVar[int]
    OTHER_NODE_FIELD_NUMBER: _ClassVar[int]
    node: str
    other_node: str
    def __init__(self, node: _Optional[str] = ..., other_node: _Optional[str] = ...) -> None: ...

class Loop(_message.Message):
    __slots__ = ["frames", "name", "node", "other_node", "points"]
    class Frames(_message.Message):
        __slots__ = ["frame", "other_frame"]
        FRAME_FIELD_NUMBER: _ClassVar[int]
        OTHER_FRAME_FIELD_NUMBER: _ClassVar[int]
        frame: _geometry_pb2.Transform
        other_frame: _geometry_pb2.Transform
        def __init__(self, frame: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ..., other_frame: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ...) -> None: ...
    class Points(_message.Message):
        __slots__ = ["other_point", "point"]
        OTHER_POINT_FIELD_NUMBER: _ClassVar[int]
        POINT_FIELD_NUMBER: _ClassVar[int]
        other_point: _geometry_pb2.Vector3
        point: _geometry_pb2.Vector3
        def __init__(self, point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., other_point: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ...) -> None: ...
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    OTHER_NODE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    frames: Loop.Frames
    name: str
    node: str
    other_node: str
    points: Loop.Points
    def __init__(self, name: _Optional[str] = ..., node: _Optional[str] = ..., other_node: _Optional[str] = ..., points: _Optional[_Union[Loop.Points, _Mapping]] = ..., frames: _Optional[_Union[Loop.Frames, _Mapping]] = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ["center_of_mass", "extras", "joint", "keep_materials", "mass", "material", "name", "parent", "part", "shapes", "skin", "transform"]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    EXTRAS_FIELD_NUMBER: _ClassVar[int]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    KEEP_MATERIALS_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    MATERIAL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    SKIN_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    center_of_mass: _geometry_pb2.Vector3
    extras: str
    joint: _joint_pb2.Joint
    keep_materials: bool
    mass: float
    material: str
    name: str
    parent: str
    part: str
    shapes: _containers.RepeatedCompositeFieldContainer[_shape_pb2.Shape]
    skin: str
    transform: _geometry_pb2.Transform
    def __init__(self, name: _Optional[str] = ..., parent: _Optional[str] = ..., transform: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ..., joint: _Optional[_Union[_joint_pb2.Joint, _Mapping]] = ..., shapes: _Optional[_Iterable[_Union[_shape_pb2.Shape, _Mapping]]] = ..., material: _Optional[str] = ..., part: _Optional[str] = ..., skin: _Optional[str] = ..., mass: _Optional[float] = ..., center_of_mass: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., keep_materials: bool = ..., extras: _Optional[str] = ...) -> None: ...

class Part(_message.Message):
    __slots__ = ["clips", "exclusions", "file", "loops", "name", "nodes", "skins"]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIONS_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LOOPS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    SKINS_FIELD_NUMBER: _ClassVar[int]
    clips: _containers.RepeatedCompositeFieldContainer[_clip_pb2.Clip]
    exclusions: _containers.RepeatedCompositeFieldContainer[Exclusion]
    file: str
    loops: _containers.RepeatedCompositeFieldContainer[Loop]
    name: str
    nodes: _containers.RepeatedCompositeFieldContainer[Node]
    skins: _containers.RepeatedCompositeFieldContainer[Skin]
    def __init__(self, name: _Optional[str] = ..., file: _Optional[str] = ..., nodes: _Optional[_Iterable[_Union[Node, _Mapping]]] = ..., skins: _Optional[_Iterable[_Union[Skin, _Mapping]]] = ..., clips: _Optional[_Iterable[_Union[_clip_pb2.Clip, _Mapping]]] = ..., loops: _Optional[_Iterable[_Union[Loop, _Mapping]]] = ..., exclusions: _Optional[_Iterable[_Union[Exclusion, _Mapping]]] = ...) -> None: ...

class Rig(_message.Message):
    __slots__ = ["asset_extras", "bones", "clips", "copyright", "deformations", "exclusions", "extras", "loops", "materials", "metres_per_unit", "nodes", "parts", "pose", "scene_extras", "size", "skins", "up_axis", "version"]
    class PoseEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _pose_pb2.JointValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_pose_pb2.JointValue, _Mapping]] = ...) -> None: ...
    ASSET_EXTRAS_FIELD_NUMBER: _ClassVar[int]
    BONES_FIELD_NUMBER: _ClassVar[int]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    COPYRIGHT_FIELD_NUMBER: _ClassVar[int]
    DEFORMATIONS_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIONS_FIELD_NUMBER: _ClassVar[int]
    EXTRAS_FIELD_NUMBER: _ClassVar[int]
    LOOPS_FIELD_NUMBER: _ClassVar[int]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    METRES_PER_UNIT_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    SCENE_EXTRAS_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    SKINS_FIELD_NUMBER: _ClassVar[int]
    UP_AXIS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    asset_extras: str
    bones: _containers.RepeatedCompositeFieldContainer[Bone]
    clips: _containers.RepeatedCompositeFieldContainer[_clip_pb2.Clip]
    copyright: str
    deformations: _containers.RepeatedCompositeFieldContainer[_deformation_pb2.MeshDeformation]
    exclusions: _containers.RepeatedCompositeFieldContainer[Exclusion]
    extras: str
    loops: _containers.RepeatedCompositeFieldContainer[Loop]
    materials: _containers.RepeatedCompositeFieldContainer[_shape_pb2.Material]
    metres_per_unit: float
    nodes: _containers.RepeatedCompositeFieldContainer[Node]
    parts: _containers.RepeatedCompositeFieldContainer[Part]
    pose: _containers.MessageMap[str, _pose_pb2.JointValue]
    scene_extras: str
    size: float
    skins: _containers.RepeatedCompositeFieldContainer[Skin]
    up_axis: UpAxis
    version: int
    def __init__(self, version: _Optional[int] = ..., up_axis: _Optional[_Union[UpAxis, str]] = ..., metres_per_unit: _Optional[float] = ..., size: _Optional[float] = ..., materials: _Optional[_Iterable[_Union[_shape_pb2.Material, _Mapping]]] = ..., parts: _Optional[_Iterable[_Union[Part, _Mapping]]] = ..., nodes: _Optional[_Iterable[_Union[Node, _Mapping]]] = ..., skins: _Optional[_Iterable[_Union[Skin, _Mapping]]] = ..., clips: _Optional[_Iterable[_Union[_clip_pb2.Clip, _Mapping]]] = ..., pose: _Optional[_Mapping[str, _pose_pb2.JointValue]] = ..., deformations: _Optional[_Iterable[_Union[_deformation_pb2.MeshDeformation, _Mapping]]] = ..., loops: _Optional[_Iterable[_Union[Loop, _Mapping]]] = ..., exclusions: _Optional[_Iterable[_Union[Exclusion, _Mapping]]] = ..., bones: _Optional[_Iterable[_Union[Bone, _Mapping]]] = ..., copyright: _Optional[str] = ..., extras: _Optional[str] = ..., asset_extras: _Optional[str] = ..., scene_extras: _Optional[str] = ...) -> None: ...

class Skin(_message.Message):
    __slots__ = ["inverse_binds", "name", "nodes"]
    INVERSE_BINDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    inverse_binds: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Transform]
    name: str
    nodes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., nodes: _Optional[_Iterable[str]] = ..., inverse_binds: _Optional[_Iterable[_Union[_geometry_pb2.Transform, _Mapping]]] = ...) -> None: ...

class UpAxis(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
