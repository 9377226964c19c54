// Morphs, then skins or places, one vertex, for the desktop viewer's surface.frag. Its surface.vert
// cannot serve here, since WebGL has no buffer textures. Each NAME_UV macro names an attribute.
in vec3 vertex_position;
in vec3 vertex_normal;
in vec4 vertex_color;
in vec4 vertex_tangent;
in vec2 vertex_uv_0;
in vec2 vertex_uv_1;
in vec2 vertex_uv_2;
in vec2 vertex_uv_3;
in vec2 vertex_uv_4;
in vec4 instance_row_0;  // Of stage_from_surface; see frame.ts.
in vec4 instance_row_1;
in vec4 instance_row_2;
in vec4 instance_tint;  // Its colour is already multiplied by its share.

uniform vec3 stage_origin;  // In render space.
uniform vec4 base_color;
uniform float handedness;  // -1 for a mirrored surface, else 1.

#ifdef DEFORMED
// Three rows and a tint for each joint; then an index and a weight for each morph target in use.
uniform sampler2D deformations;
uniform int joint_count;
uniform int morph_count;
uniform sampler2D skin_weights;  // A joint and a weight for each influence of each vertex.
uniform int influences;
uniform sampler2D morph_offsets;  // Position and normal for each vertex of each target.
uniform int vertex_count;

vec4 entry(sampler2D table, int index) {
  int width = textureSize(table, 0).x;
  return texelFetch(table, ivec2(index % width, index / width), 0);
}

void morph(inout vec3 position, inout vec3 normal) {
  for (int i = 0; i < morph_count; ++i) {
    vec2 target = entry(deformations, 4 * joint_count + i).xy;
    int at = 2 * (int(target.x) * vertex_count + gl_VertexID);
    position += target.y * entry(morph_offsets, at).xyz;
    normal += target.y * entry(morph_offsets, at + 1).xyz;
  }
}

void skin(out mat3x4 rows, inout vec4 tint) {
  rows = mat3x4(0.0);
  vec4 joint_tint = vec4(0.0);
  for (int i = 0; i < influences; ++i) {
    vec2 influence = entry(skin_weights, gl_VertexID * influences + i).xy;
    int at = 4 * int(influence.x);
    rows += influence.y * mat3x4(entry(deformations, at), entry(deformations, at + 1),
                                 entry(deformations, at + 2));
    joint_tint += influence.y * entry(deformations, at + 3);
  }
  if (joint_tint.a > tint.a) tint = joint_tint;
}
#endif

// The cofactors turn normals rightly under shear, and even for a shape that is squashed flat.
mat3 normal_matrix(mat3x4 rows) {
  mat3 linear = transpose(mat3(rows));
  linear /= max(length(linear[0]) + length(linear[1]) + length(linear[2]), 1e-30);
  mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                        cross(linear[0], linear[1]));
  return handedness * cofactors;
}

out Fragment {
#include "fragment.glsl"
} fragment;

void pass_on_uvs() {
#ifdef BASE_UV
  fragment.base_uv = BASE_UV;
#endif
#ifdef METALLIC_ROUGHNESS_UV
  fragment.metallic_roughness_uv = METALLIC_ROUGHNESS_UV;
#endif
#ifdef NORMAL_UV
  fragment.normal_uv = NORMAL_UV;
#endif
#ifdef OCCLUSION_UV
  fragment.occlusion_uv = OCCLUSION_UV;
#endif
#ifdef EMISSIVE_UV
  fragment.emissive_uv = EMISSIVE_UV;
#endif
}

void main() {
  vec3 position = vertex_position;
  vec3 normal = vertex_normal;
  mat3x4 rows = mat3x4(instance_row_0, instance_row_1, instance_row_2);
  vec4 tint = instance_tint;
#ifdef DEFORMED
  morph(position, normal);
  if (joint_count > 0) skin(rows, tint);
#endif

  position = vec4(position, 1.0) * rows + stage_origin;
  vec4 color = base_color;
#ifdef COLORS
  color *= vertex_color;
#endif
  fragment.position = position;
  fragment.normal = unit_or_zero(normal_matrix(rows) * normal);
  pass_on_uvs();
#ifdef TANGENTS
  fragment.tangent =
      vec4(unit_or_zero(vec4(vertex_tangent.xyz, 0.0) * rows), handedness * vertex_tangent.w);
#endif
  fragment.color = vec4(color.rgb * (1.0 - tint.a) + tint.rgb, color.a);
  fragment.texture_share = 1.0 - tint.a;
#ifdef FROM_LIGHT
  gl_Position = vec4(2.0 * (shadow_from_render * vec4(position, 1.0)).xyz - 1.0, 1.0);
#else
  gl_Position = clip_from_render * vec4(position, 1.0);
#endif
}
