in vec4 marker_color;

out vec4 color;

void main() {
  color = marker_color;
#ifndef SEGMENTS
  // Shading each point as a ball lets the eye tell the points of a dense cloud apart.
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float rim = dot(offset, offset);
  if (rim > 1.0) discard;
  color.rgb *= 0.55 + 0.5 * max(dot(vec3(offset, sqrt(1.0 - rim)), vec3(-0.3, -0.45, 0.84)), 0.0);
#endif
}
