// Comes before every other shader. Positions are in the render space of frame_uniforms.h, whose
// FrameUniforms has these members in this order.
layout(std140) uniform Frame {
  mat4 clip_from_render;
  mat4 shadow_from_render;
  mat4 world_from_render_axes;
  mat4 ray_origin_from_ndc;
  mat4 ray_direction_from_ndc;
  vec4 eye;
  vec4 to_key_light;
  vec4 to_fill_light;
  vec2 grid_offset;
  float grid_spacing;
  float grid_radius;
  float ground_z;
  float shadow_width;
  float shadow_top;
  float shadow_depth;
};

const float kPi = 3.14159265;
const float kGoldenAngle = 2.39996323;

vec3 linear_from_srgb(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 unit_or_zero(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }
