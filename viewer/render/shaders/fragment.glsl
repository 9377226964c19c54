// The members of the block that surface.vert hands to surface.frag. A software renderer pays for
// each at every pixel, so a variant has only those that it reads.
vec3 position;
vec3 normal;
vec4 color;
float texture_share;  // What a tint leaves of the material's own look.
#ifdef BASE_UV
vec2 base_uv;
#endif
#ifdef METALLIC_ROUGHNESS_UV
vec2 metallic_roughness_uv;
#endif
#ifdef NORMAL_UV
vec2 normal_uv;
#endif
#ifdef OCCLUSION_UV
vec2 occlusion_uv;
#endif
#ifdef EMISSIVE_UV
vec2 emissive_uv;
#endif
#ifdef TANGENTS
vec4 tangent;
#endif
