// A studio: a warm key light that casts the shadows, a fill light beside the camera, and a sky.
// All in linear light; the framebuffer encodes sRGB after blending.
in Fragment {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec4 color;
  float texture_share;
} fragment;

uniform sampler2D base_texture;
uniform sampler2DShadow shadow_map;
uniform float alpha_cutoff;
uniform float metallic;
uniform float roughness;
uniform float shadow_blur;  // In texture coordinates.

out vec4 color;

const vec3 kKeyColor = vec3(0.70, 0.67, 0.62);
const vec3 kFillColor = vec3(0.20, 0.205, 0.215);
const vec3 kSkyColor = vec3(0.29, 0.31, 0.35);
const vec3 kBounceColor = vec3(0.13, 0.13, 0.135);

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

// The GGX distribution with Kelemen's visibility term, times pi.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light) {
  vec3 halfway = normalize(to_eye + to_light);
  float alpha = max(roughness * roughness, 0.06);
  float cosine = dot(normal, halfway);
  float spread = alpha / (cosine * cosine * (alpha * alpha - 1.0) + 1.0);
  float slant = dot(to_light, halfway);
  return spread * spread / (4.0 * max(slant * slant, 0.1));
}

// Leaves colours alone up to a knee, then eases toward white's level without changing their hue.
vec3 roll_off(vec3 light) {
  const float kKnee = 0.75;
  float peak = max(max(light.r, light.g), max(light.b, kKnee));
  float excess = peak - kKnee;
  return light * (kKnee + (1.0 - kKnee) * excess / (excess + 1.0 - kKnee)) / peak;
}

vec3 shade(vec3 base, vec3 normal) {
  vec3 to_eye = normalize(eye.xyz - eye.w * fragment.position);
  vec3 diffuse = base * (1.0 - metallic);
  vec3 specular = mix(vec3(0.04), base, metallic);

  vec3 key = kKeyColor * max(dot(normal, to_key_light.xyz), 0.0) * key_light_share(normal);
  vec3 fill = kFillColor * max(dot(normal, to_fill_light.xyz), 0.0);
  vec3 sky = mix(kBounceColor, kSkyColor, 0.5 + 0.5 * normal.z);

  // Metals show only what they reflect, so they get the bright room that the backdrop suggests.
  float mirrored_z = mix(reflect(-to_eye, normal).z, normal.z, roughness);
  vec3 room = 2.0 * mix(kBounceColor, kSkyColor, smoothstep(-0.6, 0.6, mirrored_z)) + fill;
  float grazing = 1.0 - min(abs(dot(normal, to_eye)), 1.0);
  float sheen = 0.5 * (1.0 - roughness) * (grazing * grazing) * (grazing * grazing);

  return roll_off(diffuse * (key + fill + sky) + (specular + sheen) * room +
                  specular * key * highlight(normal, to_eye, to_key_light.xyz));
}

vec3 linear_from_srgb(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

void main() {
  vec4 base = fragment.color;
#ifdef TEXTURED
  vec4 texel = texture(base_texture, fragment.uv);
  base *= vec4(mix(vec3(1.0), texel.rgb, fragment.texture_share), texel.a);
#endif
#ifdef MASKED
  if (base.a < alpha_cutoff) discard;
#endif
#ifndef BLENDED
  base.a = 1.0;
#endif

  vec3 normal = fragment.normal * inversesqrt(max(dot(fragment.normal, fragment.normal), 1e-12));
  if (!gl_FrontFacing) normal = -normal;
#if defined(FROM_LIGHT)
  color = vec4(0.0);
#elif defined(EDGES)
  color = vec4(0.015, 0.025, 0.05, 0.6);
#elif defined(NORMALS)
  color = vec4(linear_from_srgb(0.5 + 0.5 * (mat3(world_from_render_axes) * normal)), base.a);
#else
  color = vec4(shade(base.rgb, normal), base.a);
#endif
}
