// Morphs and skins one vertex. DEPTH_ONLY is for the shadow map, which needs its position alone.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 bones;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec3 colour;
layout(location = 5) in vec2 uv;
layout(location = 6) in vec2 morph_range;  // its first entry in `morphs`, and the one past its last

uniform samplerBuffer skeleton;  // for each bone: the three rows of its matrix, and its tint
uniform samplerBuffer morphs;  // for each entry: the vertex's move and the expression's number, and the normal's move
uniform samplerBuffer face;  // the weight of each expression
uniform mat4 to_picture;
uniform mat4 to_light;
uniform mat3 to_camera;
uniform float contour;  // metres by which the CONTOUR pass swells the surface

#ifndef DEPTH_ONLY
out vec3 facing;
out vec3 paint;
#ifdef TEXTURED
out vec2 place;
out vec4 tint;
#endif
#ifdef SHADOWS
out vec3 from_light;
#endif
#endif

vec4 blended(int row) {
    ivec4 at = 4 * ivec4(bones) + row;
    return weights.x * texelFetch(skeleton, at.x)
#ifndef RIGID
        + weights.y * texelFetch(skeleton, at.y)
        + weights.z * texelFetch(skeleton, at.z)
        + weights.w * texelFetch(skeleton, at.w)
#endif
        ;
}

void main() {
    vec3 position = vertex, direction = normal;
#ifdef MORPHS
    for (int entry = int(morph_range.x); entry < int(morph_range.y); entry++) {
        vec4 move = texelFetch(morphs, 2 * entry);
        float weight = texelFetch(face, int(move.w)).x;
        position += weight * move.xyz;
        direction += weight * texelFetch(morphs, 2 * entry + 1).xyz;
    }
#endif
    mat3x4 skin = mat3x4(blended(0), blended(1), blended(2));
    position = vec4(position, 1.0) * skin;
    direction = normalize(vec4(direction, 0.0) * skin);
#ifdef CONTOUR
    position += contour * direction;
#endif
    gl_Position = to_picture * vec4(position, 1.0);
#ifndef DEPTH_ONLY
    facing = to_camera * direction;
    vec4 bone_tint = texelFetch(skeleton, 4 * int(bones.x) + 3);
#ifdef TEXTURED
    paint = colour;
    place = uv;
    tint = bone_tint;
#else
    paint = mix(colour, bone_tint.rgb, bone_tint.a);
#endif
#ifdef SHADOWS
    from_light = (to_light * vec4(position + 0.004 * direction, 1.0)).xyz * 0.5 + 0.5;  // lifted off its own shadow
#endif
#endif
}
