// Copies the finished picture to the canvas, which does not encode sRGB by itself.
uniform sampler2D picture;

out vec4 color;

void main() {
  vec3 light = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
  vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
  color = vec4(mix(12.92 * light, curved, step(0.0031308, light)), 1.0);
}
