from rigcast.v1 import deformation_pb2 as _deformation_pb2
from rigcast.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ALPHA_MODE_BLEND: AlphaMode
ALPHA_MODE_MASK: AlphaMode
ALPHA_MODE_OPAQUE: AlphaMode
ALPHA_MODE_UNSPECIFIED: AlphaMode
DESCRIPTOR: _descriptor.FileDescriptor
WRAP_CLAMP: Wrap
WRAP_MIRROR: Wrap
WRAP_UNSPECIFIED: Wrap

class Color(_message.Message):
    __slots__ = ["a", "b", "g", "r"]
    A_FIELD_NUMBER: _ClassVar[int]
    B_FIELD_NUMBER: _ClassVar[int]
    G_FIELD_NUMBER: _ClassVar[int]
    R_FIELD_NUMBER: _ClassVar[int]
    a: float
    b: float
    g: float
    r: float
    def __init__(self, r: _Optional[float] = ..., g: _Optional[float] = ..., b: _Optional[float] = ..., a: _Optional[float] = ...) -> None: ...

class Material(_message.Message):
    __slots__ = ["alpha_cutoff", "alpha_mode", "color", "cull_back_faces", "metallic", "name", "roughness", "texture"]
    ALPHA_CUTOFF_FIELD_NUMBER: _ClassVar[int]
    ALPHA_MODE_FIELD_NUMBER: _ClassVar[int]
    COLOR_FIELD_NUMBER: _ClassVar[int]
    CULL_BACK_FACES_FIELD_NUMBER: _ClassVar[int]
    METALLIC_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROUGHNESS_FIELD_NUMBER: _ClassVar[int]
    TEXTURE_FIELD_NUMBER: _ClassVar[int]
    alpha_cutoff: float
    alpha_mode: AlphaMode
    color: Color
    cull_back_faces: bool
    metallic: float
    name: str
    roughness: float
    texture: Texture
    def __init__(self, name: _Optional[str] = ..., color: _Optional[_Union[Color, _Mapping]] = ..., texture: _Optional[_Union[Texture, _Mapping]] = ..., alpha_mode: _Optional[_Union[AlphaMode, str]] = ..., alpha_cutoff: _Optional[float] = ..., metallic: _Optional[float] = ..., roughness: _Optional[float] = ..., cull_back_faces: bool = ...) -> None: ...

class Mesh(_message.Message):
    __slots__ = ["examples", "primitives"]
    class Example(_message.Message):
        __slots__ = ["name", "positions"]
        NAME_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        name: str
        positions: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, name: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ...) -> None: ...
    class MorphTarget(_message.Message):
        __slots__ = ["normals", "positions"]
        NORMALS_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        normals: _containers.RepeatedScalarFieldContainer[float]
        positions: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, positions: _Optional[_Iterable[float]] = ..., normals: _Optional[_Iterable[float]] = ...) -> None: ...
    class Primitive(_message.Message):
        __slots__ = ["colors", "file_vertices", "indices", "influences", "morph_targets", "normals", "positions", "skin_joints", "skin_weights", "uvs"]
        COLORS_FIELD_NUMBER: _ClassVar[int]
        FILE_VERTICES_FIELD_NUMBER: _ClassVar[int]
        INDICES_FIELD_NUMBER: _ClassVar[int]
        INFLUENCES_FIELD_NUMBER: _ClassVar[int]
        MORPH_TARGETS_FIELD_NUMBER: _ClassVar[int]
        NORMALS_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        SKIN_JOINTS_FIELD_NUMBER: _ClassVar[int]
        SKIN_WEIGHTS_FIELD_NUMBER: _ClassVar[int]
        UVS_FIELD_NUMBER: _ClassVar[int]
        colors: _containers.RepeatedScalarFieldContainer[float]
        file_vertices: _containers.RepeatedScalarFieldContainer[int]
        indices: _containers.RepeatedScalarFieldContainer[int]
        influences: int
        morph_targets: _containers.RepeatedCompositeFieldContainer[Mesh.MorphTarget]
        normals: _containers.RepeatedScalarFieldContainer[float]
        positions: _containers.RepeatedScalarFieldContainer[float]
        skin_joints: _containers.RepeatedScalarFieldContainer[int]
        skin_weights: _containers.RepeatedScalarFieldContainer[float]
        uvs: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, positions: _Optional[_Iterable[float]] = ..., normals: _Optional[_Iterable[float]] = ..., uvs: _Optional[_Iterable[float]] = ..., colors: _Optional[_Iterable[float]] = ..., indices: _Optional[_Iterable[int]] = ..., influences: _Optional[int] = ..., skin_joints: _Optional[_Iterable[int]] = ..., skin_weights: _Optional[_Iterable[float]] = ..., morph_targets: _Optional[_Iterable[_Union[Mesh.MorphTarget, _Mapping]]] = ..., file_vertices: _Optional[_Iterable[int]] = ...) -> None: ...
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    PRIMITIVES_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedCompositeFieldContainer[Mesh.Example]
    primitives: _containers.RepeatedCompositeFieldContainer[Mesh.Primitive]
    def __init__(self, primitives: _Optional[_Iterable[_Union[Mesh.Primitive, _Mapping]]] = ..., examples: _Optional[_Iterable[_Union[Mesh.Example, _Mapping]]] = ...) -> None: ...

class Shape(_message.Message):
    __slots__ = ["box", "capsule", "circle", "collision", "cone", "cylinder", "ellipsoid", "material", "mesh", "plane", "rectangle", "sphere", "transform"]
    class Box(_message.Message):
        __slots__ = ["size"]
        SIZE_FIELD_NUMBER: _ClassVar[int]
        size: _geometry_pb2.Vector3
        def __init__(self, size: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ...) -> None: ...
    class Capsule(_message.Message):
        __slots__ = ["length", "radius"]
        LENGTH_FIELD_NUMBER: _ClassVar[int]
        RADIUS_FIELD_NUMBER: _ClassVar[int]
        length: float
        radius: float
        def __init__(self, radius: _Optional[float] = ..., length: _Optional[float] = ...) -> None: ...
    class Circle(_message.Message):
        __slots__ = ["radius"]
        RADIUS_FIELD_NUMBER: _ClassVar[int]
        radius: float
        def __init__(self, radius: _Optional[float] = ...) -> None: ...
    class Cone(_message.Message):
        __slots__ = ["length", "radius"]
        LENGTH_FIELD_NUMBER: _ClassVar[int]
        RADIUS_FIELD_NUMBER: _ClassVar[int]
        length: float
        radius: float
        def __init__(self, radius: _Optional[float] = ..., length: _Optional[float] = ...) -> None: ...
    class Cylinder(_message.Message):
        __slots__ = ["length", "radius"]
        LENGTH_FIELD_NUMBER: _ClassVar[int]
        RADIUS_FIELD_NUMBER: _ClassVar[int]
        length: float
        radius: float
        def __init__(self, radius: _Optional[float] = ..., length: _Optional[float] = ...) -> None: ...
    class Ellipsoid(_message.Message):
        __slots__ = ["radii"]
        RADII_FIELD_NUMBER: _ClassVar[int]
        radii: _geometry_pb2.Vector3
        def __init__(self, radii: _Optional[_Union[_geometry_pb2.Vector3, _Mapping]] = ...) -> None: ...
    class MeshSource(_message.Message):
        __slots__ = ["examples", "file", "hash", "materials"]
        EXAMPLES_FIELD_NUMBER: _ClassVar[int]
        FILE_FIELD_NUMBER: _ClassVar[int]
        HASH_FIELD_NUMBER: _ClassVar[int]
        MATERIALS_FIELD_NUMBER: _ClassVar[int]
        examples: _deformation_pb2.MeshExamples
        file: str
        hash: str
        materials: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, file: _Optional[str] = ..., hash: _Optional[str] = ..., materials: _Optional[_Iterable[str]] = ..., examples: _Optional[_Union[_deformation_pb2.MeshExamples, _Mapping]] = ...) -> None: ...
    class Plane(_message.Message):
        __slots__ = []
        def __init__(self) -> None: ...
    class Rectangle(_message.Message):
        __slots__ = ["size"]
        SIZE_FIELD_NUMBER: _ClassVar[int]
        size: _geometry_pb2.Vector2
        def __init__(self, size: _Optional[_Union[_geometry_pb2.Vector2, _Mapping]] = ...) -> None: ...
    class Sphere(_message.Message):
        __slots__ = ["radius"]
        RADIUS_FIELD_NUMBER: _ClassVar[int]
        radius: float
        def __init__(self, radius: _Optional[float] = ...) -> None: ...
    BOX_FIELD_NUMBER: _ClassVar[int]
    CAPSULE_FIELD_NUMBER: _ClassVar[int]
    CIRCLE_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    CONE_FIELD_NUMBER: _ClassVar[int]
    CYLINDER_FIELD_NUMBER: _ClassVar[int]
    ELLIPSOID_FIELD_NUMBER: _ClassVar[int]
    MATERIAL_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    PLANE_FIELD_NUMBER: _ClassVar[int]
    RECTANGLE_FIELD_NUMBER: _ClassVar[int]
    SPHERE_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    box: Shape.Box
    capsule: Shape.Capsule
    circle: Shape.Circle
    collision: bool
    cone: Shape.Cone
    cylinder: Shape.Cylinder
    ellipsoid: Shape.Ellipsoid
    material: str
    mesh: Shape.MeshSource
    plane: Shape.Plane
    rectangle: Shape.Rectangle
    sphere: Shape.Sphere
    transform: _geometry_pb2.Transform
    def __init__(self, box: _Optional[_Union[Shape.Box, _Mapping]] = ..., sphere: _Optional[_Union[Shape.Sphere, _Mapping]] = ..., ellipsoid: _Optional[_Union[Shape.Ellipsoid, _Mapping]] = ..., cylinder: _Optional[_Union[Shape.Cylinder, _Mapping]] = ..., capsule: _Optional[_Union[Shape.Capsule, _Mapping]] = ..., cone: _Optional[_Union[Shape.Cone, _Mapping]] = ..., plane: _Optional[_Union[Shape.Plane, _Mapping]] = ..., rectangle: _Optional[_Union[Shape.Rectangle, _Mapping]] = ..., circle: _Optional[_Union[Shape.Circle, _Mapping]] = ..., mesh: _Optional[_Union[Shape.MeshSource, _Mapping]] = ..., transform: _Optional[_Union[_geometry_pb2.Transform, _Mapping]] = ..., material: _Optional[str] = ..., collision: bool = ...) -> None: ...

class Texture(_message.Message):
    __slots__ = ["file", "hash", "wrap_u", "wrap_v"]
    FILE_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    WRAP_U_FIELD_NUMBER: _ClassVar[int]
    WRAP_V_FIELD_NUMBER: _ClassVar[int]
    file: str
    hash: str
    wrap_u: Wrap
    wrap_v: Wrap
    def __init__(self, file: _Optional[str] = ..., hash: _Optional[str] = ..., wrap_u: _Optional[_Union[Wrap, str]] = ..., wrap_v: _Optional[_Union[Wrap, str]] = ...) -> None: ...

class Wrap(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class AlphaMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
