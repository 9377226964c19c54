from rigcast.v1 import geometry_pb2 as _geometry_pb2
from rigcast.v1 import joint_pb2 as _joint_pb2
from rigcast.v1 import rig_pb2 as _rig_pb2
from rigcast.v1 import shape_pb2 as _shape_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Edit(_message.Message):
    __slots__ = ["add_node", "change_joint", "change_node", "exclude_overlapping", "exclude_pair", "include_pair", "part", "remove_loop", "remove_material", "remove_node", "remove_part", "reparent_node", "set_bones", "set_limits", "set_loop", "set_material", "set_part"]
    class ChangeJoint(_message.Message):
        __slots__ = ["joint", "max_slide_speed", "max_speed", "passive"]
        JOINT_FIELD_NUMBER: _ClassVar[int]
        MAX_SLIDE_SPEED_FIELD_NUMBER: _ClassVar[int]
        MAX_SPEED_FIELD_NUMBER: _ClassVar[int]
        PASSIVE_FIELD_NUMBER: _ClassVar[int]
        joint: str
        max_slide_speed: float
        max_speed: float
        passive: bool
        def __init__(self, joint: _Optional[str] = ..., max_speed: _Optional[float] = ..., max_slide_speed: _Optional[float] = ..., passive: bool = ...) -> None: ...
    class ChangeNode(_message.Message):
        __slots__ = ["center_of_mass", "joint", "keep_materials", "mass", "material", "node", "part", "remove_joint", "shapes", "transform"]
        class Shapes(_message.Message):
            __slots__ = ["shapes"]
            SHAPES_FIELD_NUMBER: _ClassVar[int]
            shapes: _containers.RepeatedCompositeFieldContainer[_shape_pb2.Shape]
            def __init__(self, shapes: _Optional[_Iterable[_Union[_shape_pb2.Shape, _Mapping]]] = ...) -> None: ...
        CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
        JOINT_FIELD_NUMBER: _ClassVar[int]
        KEEP_MATERIALS_FIELD_NUMBER: _ClassVar[int]
        MASS_FIELD_NUMBER: _ClassVar[int]
        MATERIAL_FIELD_NUMBER: _ClassVar[int]
        NODE_FIELD_NUMBER: _ClassVar[int]
        PART_FIELD_NUMBER: _ClassVar[int]
        REMOVE_JOINT_FIELD_NUMBER: _ClassVar[int]
        SHAPES_FIELD_NUMBER: _ClassVar[int]
        TRANSFORM_FIELD_NUMBER: _ClassVar[int]
        center_of_mass: _geometry_pb2.Vector3
        joint: _joint_pb2.Joint
        keep_materials: bool
        mass: float
        material: str
        node: str
        part: str
        remove_joint: bool
        shapes: Edit.ChangeNode.Shapes
        transform: _geometry_pb2.Transform
        def __init__(self, node: _Optional[str] = ..., transform: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ..., joint: _Optional[_Union[_joint_pb2.Joint, _Mapping]] = ..., remove_joint: bool = ..., shapes: _Optional[_Union[Edit.ChangeNode.Shapes, _Mapping]] = ..., material: _Optional[str] = ..., part: _Optional[str] = ..., mass: _Optional[float] = ..., center_of_mass: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ..., keep_materials: bool = ...) -> None: ...
    class ExcludeOverlapping(_message.Message):
        __slots__ = ["in_current_pose"]
        IN_CURRENT_POSE_FIELD_NUMBER: _ClassVar[int]
        in_current_pose: bool
        def __init__(self, in_current_pose: bool = ...) -> None: ...
    class RemoveNode(_message.Message):
        __slots__ = ["node"]
        NODE_FIELD_NUMBER: _ClassVar[int]
        node: str
        def __init__(self, node: _Optional[str] = ...) -> None: ...
    class ReparentNode(_message.Message):
        __slots__ = ["keep_world", "node", "parent"]
        KEEP_WORLD_FIELD_NUMBER: _ClassVar[int]
        NODE_FIELD_NUMBER: _ClassVar[int]
        PARENT_FIELD_NUMBER: _ClassVar[int]
        keep_world: bool
        node: str
        parent: str
        def __init__(self, node: _Optional[str] = ..., parent: _Optional[str] = ..., keep_world: bool = ...) -> None: ...
    class SetBones(_message.Message):
        __slots__ = ["bones", "reset"]
        BONES_FIELD_NUMBER: _ClassVar[int]
        RESET_FIELD_NUMBER: _ClassVar[int]
        bones: _containers.RepeatedCompositeFieldContainer[_rig_pb2.Bone]
        reset: bool
        def __init__(self, bones: _Optional[_Iterable[_Union[_rig_pb2.Bone, _Mapping]]] = ..., reset: bool = ...) -> None: ...
    class SetLimits(_message.Message):
        __slots__ = ["joint", "limits", "rotation_limits"]
        JOINT_FIELD_NUMBER: _ClassVar[int]
        LIMITS_FIELD_NUMBER: _ClassVar[int]
        ROTATION_LIMITS_FIELD_NUMBER: _ClassVar[int]
        joint: str
        limits: _containers.RepeatedCompositeFieldContainer[_joint_pb2.Range]
        rotation_limits: _joint_pb2.RotationLimits
        def __init__(self, joint: _Optional[str] = ..., limits: _Optional[_Iterable[_Union[_joint_pb2.Range, _Mapping]]] = ..., rotation_limits: _Optional[_Union[_joint_pb2.RotationLimits, _Mapping]] = ...) -> None: ...
    ADD_NODE_FIELD_NUMBER: _ClassVar[int]
    CHANGE_JOINT_FIELD_NUMBER: _ClassVar[int]
    CHANGE_NODE_FIELD_NUMBER: _ClassVar[int]
    EXCLUDE_OVERLAPPING_FIELD_NUMBER: _ClassVar[int]
    EXCLUDE_PAIR_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_PAIR_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    REMOVE_LOOP_FIELD_NUMBER: _ClassVar[int]
    REMOVE_MATERIAL_FIELD_NUMBER: _ClassVar[int]
    REMOVE_NODE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_PART_FIELD_NUMBER: _ClassVar[int]
    REPARENT_NODE_FIELD_NUMBER: _ClassVar[int]
    SET_BONES_FIELD_NUMBER: _ClassVar[int]
    SET_LIMITS_FIELD_NUMBER: _ClassVar[int]
    SET_LOOP_FIELD_NUMBER: _ClassVar[int]
    SET_MATERIAL_FIELD_NUMBER: _ClassVar[int]
    SET_PART_FIELD_NUMBER: _ClassVar[int]
    add_node: _rig_pb2.Node
    change_joint: Edit.ChangeJoint
    change_node: Edit.ChangeNode
    exclude_overlapping: Edit.ExcludeOverlapping
    exclude_pair: _rig_pb2.Exclusion
    include_pair: _rig_pb2.Exclusion
    part: str
    remove_loop: str
    remove_material: str
    remove_node: Edit.RemoveNode
    remove_part: str
    reparent_node: Edit.ReparentNode
    set_bones: Edit.SetBones
    set_limits: Edit.SetLimits
    set_loop: _rig_pb2.Loop
    set_material: _shape_pb2.Material
    set_part: _rig_pb2.Part
    def __init__(self, part: _Optional[str] = ..., add_node: _Optional[_Union[_rig_pb2.Node, _Mapping]] = ..., remove_node: _Optional[_Union[Edit.RemoveNode, _Mapping]] = ..., reparent_node: _Optional[_Union[Edit.ReparentNode, _Mapping]] = ..., change_node: _Optional[_Union[Edit.ChangeNode, _Mapping]] = ..., set_limits: _Optional[_Union[Edit.SetLimits, _Mapping]] = ..., set_material: _Optional[_Union[_shape_pb2.Material, _Mapping]] = ..., remove_material: _Optional[str] = ..., set_part: _Optional[_Union[_rig_pb2.Part, _Mapping]] = ..., remove_part: _Optional[str] = ..., change_joint: _Optional[_Union[Edit.ChangeJoint, _Mapping]] = ..., set_loop: _Optional[_Union[_rig_pb2.Loop, _Mapping]] = ..., remove_loop: _Optional[str] = ..., exclude_pair: _Optional[_Union[_rig_pb2.Exclusion, _Mapping]] = ..., include_pair: _Optional[_Union[_rig_pb2.Exclusion, _Mapping]] = ..., exclude_overlapping: _Optional[_Union[Edit.ExcludeOverlapping, _Mapping]] = ..., set_bones: _Optional[_Union[Edit.SetBones, _Mapping]] = ...) -> None: ...
