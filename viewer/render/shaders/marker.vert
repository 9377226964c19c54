// Places one point of a marker or, with SEGMENTS, one corner of the strip that draws a segment.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color_srgb;
layout(location = 2) in vec3 other_position;

uniform mat4 render_from_marker;
uniform vec4 picture;    // Its width and height in pixels.
uniform float diameter;  // Of a point, in render space.

out vec4 marker_color;

vec4 project(vec3 point) { return clip_from_render * render_from_marker * vec4(point, 1.0); }

void main() {
  marker_color = vec4(linear_from_srgb(color_srgb.rgb), color_srgb.a);
#ifdef SEGMENTS
  vec4 a = project(position);
  vec4 b = project(other_position);
  // An end behind the eye has no place in the picture, so it is moved to the near plane.
  float depth_a = a.z + a.w;
  float depth_b = b.z + b.w;
  if (depth_a < 0.0 && depth_b > 0.0) a = mix(a, b, depth_a / (depth_a - depth_b));
  if (depth_b < 0.0 && depth_a > 0.0) b = mix(b, a, depth_b / (depth_b - depth_a));
  vec2 along = (b.xy / b.w - a.xy / a.w) * picture.xy;
  along *= inversesqrt(max(dot(along, along), 1e-20));
  float width_pixels = max(1.5, picture.y / 300.0);
  float side = gl_VertexID % 2 == 0 ? 1.0 : -1.0;
  gl_Position = gl_VertexID < 2 ? a : b;
  gl_Position.xy += side * vec2(-along.y, along.x) * width_pixels / picture.xy * gl_Position.w;
#else
  gl_Position = project(position);
  float ndc_per_length = length(transpose(clip_from_render)[1].xyz) / gl_Position.w;
  gl_PointSize = max(1.5, 0.5 * picture.y * ndc_per_length * diameter);
#endif
}
