// Morphs, then skins or places, one vertex. The locations are those of gpu_surface.h.
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in mat3x4 instance_rows;  // Of render_from_surface.
layout(location = 7) in mat3 instance_normal_matrix;
layout(location = 10) in vec4 instance_tint;
layout(location = 11) in vec4 vertex_tangent;
layout(location = 12) in vec2 vertex_uv_1;
layout(location = 13) in vec2 vertex_uv_2;
layout(location = 14) in vec2 vertex_uv_3;
layout(location = 15) in vec2 vertex_uv_4;

uniform vec4 base_color;
uniform float handedness;  // -1 for a mirrored surface, else 1.

#ifdef DEFORMED
// From `first_joint`, three rows and a tint for each joint; then an index and a weight for each
// morph target in use.
uniform samplerBuffer deformations;
uniform int first_joint;
uniform int joint_count;
uniform int morph_count;
uniform samplerBuffer skin_weights;  // A joint and a weight for each influence of each vertex.
uniform int influences;
uniform samplerBuffer morph_offsets;  // Position and normal for each vertex of each target.
uniform int vertex_count;

void morph(inout vec3 position, inout vec3 normal) {
  for (int i = 0; i < morph_count; ++i) {
    vec2 target = texelFetch(deformations, first_joint + 4 * joint_count + i).xy;
    int texel = 2 * (int(target.x) * vertex_count + gl_VertexID);
    position += target.y * texelFetch(morph_offsets, texel).xyz;
    normal += target.y * texelFetch(morph_offsets, texel + 1).xyz;
  }
}

void skin(out mat3x4 rows, out mat3 normal_matrix, inout vec4 tint) {
  rows = mat3x4(0.0);
  vec4 joint_tint = vec4(0.0);
  for (int i = 0; i < influences; ++i) {
    vec2 influence = texelFetch(skin_weights, gl_VertexID * influences + i).xy;
    int texel = first_joint + 4 * min(int(influence.x), joint_count - 1);
    for (int row = 0; row < 3; ++row) {
      rows[row] += influence.y * texelFetch(deformations, texel + row);
    }
    joint_tint += influence.y * texelFetch(deformations, texel + 3);
  }
  if (joint_tint.a > tint.a) tint = joint_tint;

  // As normal_matrix() in surfaces/normals.h.
  mat3 linear = transpose(mat3(rows));
  linear /= max(length(linear[0]) + length(linear[1]) + length(linear[2]), 1e-30);
  normal_matrix = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                       cross(linear[0], linear[1]));
  if (determinant(linear) < 0.0) normal_matrix = -normal_matrix;
}
#endif

out Fragment {
#include "fragment.glsl"
} fragment;

// Each of these macros is the number of the set of coordinates that its texture uses.
void pass_on_uvs() {
  vec2 uvs[5] = vec2[](vertex_uv, vertex_uv_1, vertex_uv_2, vertex_uv_3, vertex_uv_4);
#ifdef BASE_UV
  fragment.base_uv = uvs[BASE_UV];
#endif
#ifdef METALLIC_ROUGHNESS_UV
  fragment.metallic_roughness_uv = uvs[METALLIC_ROUGHNESS_UV];
#endif
#ifdef NORMAL_UV
  fragment.normal_uv = uvs[NORMAL_UV];
#endif
#ifdef OCCLUSION_UV
  fragment.occlusion_uv = uvs[OCCLUSION_UV];
#endif
#ifdef EMISSIVE_UV
  fragment.emissive_uv = uvs[EMISSIVE_UV];
#endif
}

void main() {
  vec3 position = vertex_position;
  vec3 normal = vertex_normal;
  mat3x4 rows = instance_rows;
  mat3 normal_matrix = instance_normal_matrix;
  vec4 tint = instance_tint;  // Its colour is already multiplied by its share.
#ifdef DEFORMED
  morph(position, normal);
  if (joint_count > 0) skin(rows, normal_matrix, tint);
#endif

  position = vec4(position, 1.0) * rows;
  normal = normal_matrix * normal;
  vec4 color = base_color * vertex_color;
  fragment.position = position;
  fragment.normal = unit_or_zero(normal);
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
