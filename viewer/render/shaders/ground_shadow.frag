// How much of the key light each point of the ground loses. Every texel of the shadow map spreads
// its shadow over a disc that widens with its height, so that shadows are crisp at the feet and soft
// further off. Working this out once, at low resolution, leaves the ground one look-up a pixel.
uniform sampler2D shadow_map;
uniform int taps;
uniform float least_blur;  // These are in texture coordinates.
uniform float most_blur;

in vec2 ndc;
out float shade;

void main() {
  mat2 turn = mat2(cos(kGoldenAngle), sin(kGoldenAngle), -sin(kGoldenAngle), cos(kGoldenAngle));
  vec2 direction = vec2(1.0, 0.0);
  float sum = 0.0;
  for (int i = 0; i < taps; ++i) {
    float radius = most_blur * (float(i) + 0.5) / float(taps);
    float depth = textureLod(shadow_map, 0.5 * ndc + 0.5 + radius * direction, 0.0).r;
    float height = clamp(1.0 - depth * shadow_depth / shadow_top, 0.0, 1.0);
    float blur = mix(least_blur, most_blur, height);
    float falloff = max(0.0, 1.0 - radius * radius / (blur * blur));
    // A kernel of unit area, times the area of the ring that this tap stands for.
    float weight = 6.0 * falloff * falloff / (blur * blur) * radius * most_blur / float(taps);
    sum += depth < 1.0 ? weight * (1.0 - 0.3 * height) : 0.0;
    direction = turn * direction;
  }
  shade = min(sum, 1.0);
}
