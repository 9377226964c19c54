// The light on a surface, in linear units. A warm key light casts the shadows. Around it is a room
// that lights from every side: a sky, a floor, two lamps that stand about a third of a turn either
// way from the key, and a fill lamp beside the camera. The room is a formula, which spares a
// software renderer the look-ups of a cube map.

struct Finish {
  vec3 base;
  float metallic;
  float roughness;
  float openness;  // The share of the room's light that reaches the surface.
};

const vec3 kKeyColor = vec3(0.66, 0.63, 0.58);
const vec3 kFillColor = vec3(0.16, 0.165, 0.175);
const vec3 kSkyColor = vec3(0.24, 0.26, 0.30);
const vec3 kBounceColor = vec3(0.10, 0.10, 0.10);
const vec3 kToRightLamp = vec3(-0.225, 0.940, 0.256);
const vec3 kRightLampColor = vec3(0.11, 0.12, 0.14);
const vec3 kToLeftLamp = vec3(-0.560, -0.730, 0.392);
const vec3 kLeftLampColor = vec3(0.27, 0.255, 0.235);

// The room is dimmer for matt surfaces than it looks in a mirror, so that shadows stay clear.
const float kMirroredGain = 1.2;

// What the room gives a matt surface. It changes with the normal on every side, so none looks flat.
vec3 room_irradiance(vec3 normal) {
  return mix(kBounceColor, kSkyColor, 0.5 + 0.5 * normal.z) +
         kFillColor * max(dot(normal, to_fill_light.xyz), 0.0) +
         kRightLampColor * max(dot(normal, kToRightLamp), 0.0) +
         kLeftLampColor * max(dot(normal, kToLeftLamp), 0.0);
}

#ifdef GLOSSY
// The room as a mirror of this roughness shows it along `ray`: a horizon, and the lamps as discs.
vec3 room_radiance(vec3 ray, float roughness) {
  float blur = 0.008 + roughness * roughness;
  float above = clamp(0.5 + 0.35 * ray.z / blur, 0.0, 1.0);
  vec3 floor_light = vec3(1.0, 0.97, 0.93) * (0.09 - 0.22 * min(ray.z, 0.0));
  vec3 sky_light = vec3(0.88, 0.94, 1.06) * (0.62 - 0.27 * ray.z);

  // A blurred disc is wider and dimmer, and gives the same light in all. Its size is 1 minus the
  // cosine of its angular radius.
  const float kDiscSize = 0.06;
  float reach = kDiscSize + blur;
  float rim = min(2.0 * blur, reach);
  vec3 cosines = ray * mat3(to_fill_light.xyz, kToRightLamp, kToLeftLamp);
  vec3 lamps = clamp((cosines - 1.0 + reach) / rim, 0.0, 1.0);
  lamps *= lamps * (3.0 - 2.0 * lamps) * 0.5 / (reach - 0.5 * rim);
  return mix(floor_light, sky_light, above) +
         mat3(kFillColor, kRightLampColor, kLeftLampColor) * lamps;
}
#endif

// The GGX distribution with Kelemen's visibility term, times pi.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
  vec3 halfway = normalize(to_eye + to_light);
  float alpha = max(roughness * roughness, 0.06);
  float cosine = dot(normal, halfway);
  float spread = alpha / (cosine * cosine * (alpha * alpha - 1.0) + 1.0);
  float slant = dot(to_light, halfway);
  return spread * spread / (4.0 * max(slant * slant, 0.1));
}

// `key_share` is how much of the key light is not in shadow.
vec3 reflected_light(Finish finish, vec3 normal, vec3 to_eye, float key_share) {
  vec3 key = kKeyColor * (max(dot(normal, to_key_light.xyz), 0.0) * key_share);
  vec3 room = finish.openness * room_irradiance(normal);
#ifdef GLOSSY
  vec3 diffuse = finish.base * (1.0 - finish.metallic);
  vec3 specular = mix(vec3(0.04), finish.base, finish.metallic);
  // A rough surface gathers light from all round its normal, as a matt one does.
  vec3 mirrored = mix(finish.openness * room_radiance(reflect(-to_eye, normal), finish.roughness),
                      kMirroredGain * room, finish.roughness * finish.roughness);
#else
  vec3 diffuse = finish.base;
  vec3 specular = vec3(0.04);
  vec3 mirrored = kMirroredGain * room;
#endif
  // Fresnel's effect: any smooth surface is a mirror when seen edge on.
  float grazing = 1.0 - min(abs(dot(normal, to_eye)), 1.0);
  float sheen = 0.5 * (1.0 - finish.roughness) * (grazing * grazing) * (grazing * grazing);
  return diffuse * (key + room) + mix(specular, vec3(1.0), sheen) * mirrored +
         specular * key * highlight(normal, to_eye, to_key_light.xyz, finish.roughness);
}

// Leaves colours alone up to a knee, then eases toward white's level without changing their hue.
vec3 roll_off(vec3 light) {
  const float kKnee = 0.75;
  float peak = max(max(light.r, light.g), max(light.b, kKnee));
  float excess = peak - kKnee;
  return light * ((kKnee + (1.0 - kKnee) * excess / (excess + 1.0 - kKnee)) / peak);
}
