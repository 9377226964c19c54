// The sky, and the ground with its grid and shadow. They lie behind everything, so the ground never
// hides the rig or flickers against a floor of the rig's own.
uniform sampler2D ground_shadow;

in vec2 ndc;
out vec4 color;

const vec3 kTopColor = vec3(0.38, 0.45, 0.555);
const vec3 kBottomColor = vec3(0.575, 0.61, 0.665);
const vec3 kGridFilter = vec3(0.62, 0.65, 0.70);
const vec3 kShadowFilter = vec3(0.40, 0.44, 0.52);

// Lines about a pixel wide, which fade before they crowd into a moire.
float grid_lines(vec2 cell, vec2 cells_per_pixel) {
  vec2 pixels_to_line = abs(fract(cell + 0.5) - 0.5) / cells_per_pixel;
  vec2 line = max(1.0 - 0.85 * pixels_to_line, 0.0) * max(1.0 - 5.0 * cells_per_pixel, 0.0);
  return max(line.x, line.y);
}

void main() {
  vec3 light = mix(kBottomColor, kTopColor, smoothstep(-0.7, 1.3, ndc.y));

  vec3 origin = mat3(ray_origin_from_ndc) * vec3(ndc, 1.0);
  vec3 direction = mat3(ray_direction_from_ndc) * vec3(ndc, 1.0);
  bool level = abs(direction.z) < 1e-5;
  float travel = (ground_z - origin.z) / (level ? 1.0 : direction.z);
  vec2 ground = origin.xy + travel * direction.xy;
  float on_ground = !level && (travel > 0.0 || eye.w == 0.0) ? 1.0 : 0.0;

#ifdef GRID
  vec2 cell = (ground + grid_offset) / grid_spacing;
  vec2 cells_per_pixel = max(fwidth(cell), 1e-6);
  float lines = max(0.5 * grid_lines(cell, cells_per_pixel),
                    grid_lines(0.2 * cell, 0.2 * cells_per_pixel));
  float fade = max(1.0 - dot(ground, ground) / (grid_radius * grid_radius), 0.0);
  light *= mix(vec3(1.0), kGridFilter, lines * fade * fade * on_ground);
#endif

#ifdef SHADOWS
  vec2 uv = (shadow_from_render * vec4(ground, ground_z, 1.0)).xy;
  float shade = direction.z < 0.0 ? textureLod(ground_shadow, uv, 0.0).r : 0.0;
  light *= mix(vec3(1.0), kShadowFilter, shade * on_ground);
#endif

  color = vec4(light, 1.0);
}
