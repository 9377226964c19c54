// Colours one pixel of a glTF material, in linear light; the framebuffer encodes sRGB after
// blending. material_binding.cpp chooses the variant.
#include "studio.glsl"

in Fragment {
#include "fragment.glsl"
} fragment;

uniform sampler2D base_texture;
uniform sampler2D metallic_roughness_texture;
uniform sampler2D normal_texture;
uniform sampler2D occlusion_texture;
uniform sampler2D emissive_texture;
uniform sampler2DShadow shadow_map;
uniform float alpha_cutoff;
uniform float metallic;
uniform float roughness;
uniform float normal_scale;
uniform float occlusion_strength;
uniform vec4 emissive;
uniform float shadow_blur;  // In texture coordinates.

out vec4 color;

float key_light_share(vec3 normal) {
#ifdef SHADOW_TAPS
  // Stepping off the surface by more than the blur keeps it from shadowing itself.
  vec3 lifted = fragment.position + (1.4 * shadow_blur * shadow_width) * normal;
  vec3 place = (shadow_from_render * vec4(lifted, 1.0)).xyz;
  place.z = min(place.z, 0.9999);
  float lit = 0.0;
  for (int i = 0; i < SHADOW_TAPS; ++i) {
    float angle = kGoldenAngle * float(i);
    vec2 offset = sqrt(float(i) / float(SHADOW_TAPS)) * vec2(cos(angle), sin(angle));
    lit += texture(shadow_map, vec3(place.xy + shadow_blur * offset, place.z));
  }
  return lit / float(SHADOW_TAPS);
#else
  return 1.0;
#endif
}

#ifdef NORMAL_UV
// The directions on the surface that point right and up in the normal texture.
mat2x3 texture_axes(vec3 normal) {
#ifdef TANGENTS
  vec3 right = fragment.tangent.xyz;
  float side = fragment.tangent.w;
#else
  // They follow from how the position and the coordinates change between pixels. v runs down.
  mat2x3 position_steps = mat2x3(dFdx(fragment.position), dFdy(fragment.position));
  vec2 uv_x = dFdx(fragment.normal_uv);
  vec2 uv_y = dFdy(fragment.normal_uv);
  float turn = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
  vec3 right = position_steps * (turn * vec2(uv_y.y, -uv_x.y));
  float side = -turn * dot(cross(position_steps[0], position_steps[1]), normal);
#endif
  right = unit_or_zero(right - normal * dot(normal, right));
  return mat2x3(right, cross(normal, right) * (side < 0.0 ? -1.0 : 1.0));
}
#endif

vec3 with_normal_texture(vec3 normal) {
#ifdef NORMAL_UV
  vec3 texel = 2.0 * texture(normal_texture, fragment.normal_uv).xyz - 1.0;
  return unit_or_zero(texture_axes(normal) * (normal_scale * texel.xy) + normal * texel.z);
#else
  return normal;
#endif
}

// Shadows are looked up from the mesh's own normal, since the bumps of a texture cast none.
vec3 shade(vec3 base, vec3 normal, vec3 mesh_normal) {
  Finish finish = Finish(base, metallic, roughness, 1.0);
#ifdef METALLIC_ROUGHNESS_UV
  vec4 factors = texture(metallic_roughness_texture, fragment.metallic_roughness_uv);
  finish.metallic *= factors.b;
  finish.roughness *= factors.g;
#endif
#ifdef OCCLUSION_UV
  float openness = texture(occlusion_texture, fragment.occlusion_uv).r;
  finish.openness = mix(1.0, openness, occlusion_strength);
#endif
  vec3 to_eye = normalize(eye.xyz - eye.w * fragment.position);
  vec3 light = reflected_light(finish, normal, to_eye, key_light_share(mesh_normal));
#ifdef EMISSIVE
  vec3 glow = emissive.rgb * fragment.texture_share;
#ifdef EMISSIVE_UV
  glow *= texture(emissive_texture, fragment.emissive_uv).rgb;
#endif
  light += glow;
#endif
  return roll_off(light);
}

void main() {
  vec4 base = fragment.color;
#ifdef BASE_UV
  vec4 texel = texture(base_texture, fragment.base_uv);
  base *= vec4(mix(vec3(1.0), texel.rgb, fragment.texture_share), texel.a);
#endif
  float facing = gl_FrontFacing ? 1.0 : -1.0;
  vec3 mesh_normal = unit_or_zero(fragment.normal);
  vec3 normal = facing * with_normal_texture(mesh_normal);

#if defined(FROM_LIGHT)
  color = vec4(0.0);
#elif defined(EDGES)
  color = vec4(0.015, 0.025, 0.05, 0.6);
#elif defined(NORMALS)
  color = vec4(linear_from_srgb(0.5 + 0.5 * (mat3(world_from_render_axes) * normal)), 1.0);
#elif defined(UNLIT)
  color = vec4(base.rgb, 1.0);
#else
  color = vec4(shade(base.rgb, normal, facing * mesh_normal), 1.0);
#endif
#ifdef BLENDED
  color.a = base.a;
#endif
#ifdef MASKED
  // This comes last because textures need the neighbours of a pixel, even those that are cut out.
  if (base.a < alpha_cutoff) discard;
#endif
}
