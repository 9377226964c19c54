// Follows a desktop shader, whose main() is renamed, with what only the page needs.
#ifdef DIMMABLE
uniform float brightness;
#endif

void main() {
  desktop_main();
#ifdef DIMMABLE
  color.rgb *= brightness;
#endif
#ifdef FROM_LIGHT
  // The ground's shadow needs plain depths, which a texture that compares cannot give.
  color = vec4(gl_FragCoord.z);
#endif
}
