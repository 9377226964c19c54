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
FILTER_NEAREST: Filter
FILTER_UNSPECIFIED: Filter
MIPMAPS_NEAREST: Mipmaps
MIPMAPS_NONE: Mipmaps
MIPMAPS_UNSPECIFIED: Mipmaps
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
    __slots__ = ["alpha_cutoff", "alpha_mode", "color", "cull_back_faces", "emissive", "emissive_strength", "emissive_texture", "extras", "metallic", "metallic_roughness_texture", "name", "normal_scale", "normal_texture", "occlusion_strength", "occlusion_texture", "roughness", "texture", "unlit"]
    ALPHA_CUTOFF_FIELD_NUMBER: _ClassVar[int]
    ALPHA_MODE_FIELD_NUMBER: _ClassVar[int]
    COLOR_FIELD_NUMBER: _ClassVar[int]
    CULL_BACK_FACES_FIELD_NUMBER: _ClassVar[int]
    EMISSIVE_FIELD_NUMBER: _ClassVar[int]
    EMISSIVE_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    EMISSIVE_TEXTURE_FIELD_NUMBER: _ClassVar[int]
    EXTRAS_FIELD_NUMBER: _ClassVar[int]
    METALLIC_FIELD_NUMBER: _ClassVar[int]
    METALLIC_ROUGHNESS_TEXTURE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NORMAL_SCALE_FIELD_NUMBER: _ClassVar[int]
    NORMAL_TEXTURE_FIELD_NUMBER: _ClassVar[int]
    OCCLUSION_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    OCCLUSION_TEXTURE_FIELD_NUMBER: _ClassVar[int]
    ROUGHNESS_FIELD_NUMBER: _ClassVar[int]
    TEXTURE_FIELD_NUMBER: _ClassVar[int]
    UNLIT_FIELD_NUMBER: _ClassVar[int]
    alpha_cutoff: float
    alpha_mode: AlphaMode
    color: Color
    cull_back_faces: bool
    emissive: Color
    emissive_strength: float
    emissive_texture: Texture
    extras: str
    metallic: float
    metallic_roughness_texture: Texture
    name: str
    normal_scale: float
    normal_texture: Texture
    occlusion_strength: float
    occlusion_texture: Texture
    roughness: float
    texture: Texture
    unlit: bool
    def __init__(self, name: _Optional[str] = ..., color: _Optional[_Union[Color, _Mapping]] = ..., texture: _Optional[_Union[Texture, _Mapping]] = ..., alpha_mode: _Optional[_Union[AlphaMode, str]] = ..., alpha_cutoff: _Optional[float] = ..., metallic: _Optional[float] = ..., roughness: _Optional[float] = ..., cull_back_faces: bool = ..., metallic_roughness_texture: _Optional[_Union[Texture, _Mapping]] = ..., normal_texture: _Optional[_Union[Texture, _Mapping]] = ..., normal_scale: _Optional[float] = ..., occlusion_texture: _Optional[_Union[Texture, _Mapping]] = ..., occlusion_strength: _Optional[float] = ..., emissive: _Optional[_Union[Color, _Mapping]] = ..., emissive_texture: _Optional[_Union[Texture, _Mapping]] = ..., emissive_strength: _Optional[float] = ..., unlit: bool = ..., extras: _Optional[str] = ...) -> None: ...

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
        __slots__ = ["normals", "positions", "tangents"]
        NORMALS_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        TANGENTS_FIELD_NUMBER: _ClassVar[int]
        normals: _containers.RepeatedScalarFieldContainer[float]
        positions: _containers.RepeatedScalarFieldContainer[float]
        tangents: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, positions: _Optional[_Iterable[float]] = ..., normals: _Optional[_Iterable[float]] = ..., tangents: _Optional[_Iterable[float]] = ...) -> None: ...
    class Primitive(_message.Message):
        __slots__ = ["colors", "extras", "file_vertices", "indices", "influences", "more_uvs", "morph_targets", "normals", "positions", "skin_joints", "skin_weights", "tangents", "uvs"]
        COLORS_FIELD_NUMBER: _ClassVar[int]
        EXTRAS_FIELD_NUMBER: _ClassVar[int]
        FILE_VERTICES_FIELD_NUMBER: _ClassVar[int]
        INDICES_FIELD_NUMBER: _ClassVar[int]
        INFLUENCES_FIELD_NUMBER: _ClassVar[int]
        MORE_UVS_FIELD_NUMBER: _ClassVar[int]
        MORPH_TARGETS_FIELD_NUMBER: _ClassVar[int]
        NORMALS_FIELD_NUMBER: _ClassVar[int]
        POSITIONS_FIELD_NUMBER: _ClassVar[int]
        SKIN_JOINTS_FIELD_NUMBER: _ClassVar[int]
        SKIN_WEIGHTS_FIELD_NUMBER: _ClassVar[int]
        TANGENTS_FIELD_NUMBER: _ClassVar[int]
        UVS_FIELD_NUMBER: _ClassVar[int]
        colors: _containers.RepeatedScalarFieldContainer[float]
        extras: str
        file_vertices: _containers.RepeatedScalarFieldContainer[int]
        indices: _containers.RepeatedScalarFieldContainer[int]
        influences: int
        more_uvs: _containers.RepeatedCompositeFieldContainer[Mesh.UvSet]
        morph_targets: _containers.RepeatedCompositeFieldContainer[Mesh.MorphTarget]
        normals: _containers.RepeatedScalarFieldContainer[float]
        positions: _containers.RepeatedScalarFieldContainer[float]
        skin_joints: _containers.RepeatedScalarFieldContainer[int]
        skin_weights: _containers.RepeatedScalarFieldContainer[float]
        tangents: _containers.RepeatedScalarFieldContainer[float]
        uvs: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, positions: _Optional[_Iterable[float]] = ..., normals: _Optional[_Iterable[float]] = ..., uvs: _Optional[_Iterable[float]] = ..., colors: _Optional[_Iterable[float]] = ..., indices: _Optional[_Iterable[int]] = ..., influences: _Optional[int] = ..., skin_joints: _Optional[_Iterable[int]] = ..., skin_weights: _Optional[_Iterable[float]] = ..., morph_targets: _Optional[_Iterable[_Union[Mesh.MorphTarget, _Mapping]]] = ..., file_vertices: _Optional[_Iterable[int]] = ..., tangents: _Optional[_Iterable[float]] = ..., more_uvs: _Optional[_Iterable[_Union[Mesh.UvSet, _Mapping]]] = ..., extras: _Optional[str] = ...) -> None: ...
    class UvSet(_message.Message):
        __slots__ = ["uvs"]
        UVS_FIELD_NUMBER: _ClassVar[int]
        uvs: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, uvs: _Optional[_Iterable[float]] = ...) -> None: ...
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
        __slots__ = ["examples", "extras", "file", "hash", "materials", "morph_names", "name"]
        EXAMPLES_FIELD_NUMBER: _ClassVar[int]
        EXTRAS_FIELD_NUMBER: _ClassVar[int]
        FILE_FIELD_NUMBER: _ClassVar[int]
        HASH_FIELD_NUMBER: _ClassVar[int]
        MATERIALS_FIELD_NUMBER: _ClassVar[int]
        MORPH_NAMES_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        examples: _deformation_pb2.MeshExamples
        extras: str
        file: str
        hash: str
        materials: _containers.RepeatedScalarFieldContainer[str]
        morph_names: _containers.RepeatedScalarFieldContainer[str]
        name: str
        def __init__(self, file: _Optional[str] = ..., hash: _Optional[str] = ..., materials: _Optional[_Iterable[str]] = ..., examples: _Optional[_Union[_deformation_pb2.MeshExamples, _Mapping]] = ..., name: _Optional[str] = ..., morph_names: _Optional[_Iterable[str]] = ..., extras: _Optional[str] = ...) -> None: ...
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
    __slots__ = ["file", "hash", "mag_filter", "min_filter", "mipmaps", "uv_set", "wrap_u", "wrap_v"]
    FILE_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    MAG_FILTER_FIELD_NUMBER: _ClassVar[int]
    MIN_FILTER_FIELD_NUMBER: _ClassVar[int]
    MIPMAPS_FIELD_NUMBER: _ClassVar[int]
    UV_SET_FIELD_NUMBER: _ClassVar[int]
    WRAP_U_FIELD_NUMBER: _ClassVar[int]
    WRAP_V_FIELD_NUMBER: _ClassVar[int]
    file: str
    hash: str
    mag_filter: Filter
    min_filter: Filter
    mipmaps: Mipmaps
    uv_set: int
    wrap_u: Wrap
    wrap_v: Wrap
    def __init__(self, file: _Optional[str] = ..., hash: _Optional[str] = ..., wrap_u: _Optional[_Union[Wrap, str]] = ..., wrap_v: _Optional[_Union[Wrap, str]] = ..., mag_filter: _Optional[_Union[Filter, str]] = ..., min_filter: _Optional[_Union[Filter, str]] = ..., mipmaps: _Optional[_Union[Mipmaps, str]] = ..., uv_set: _Optional[int] = ...) -> None: ...

class Wrap(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class AlphaMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Filter(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Mipmaps(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
