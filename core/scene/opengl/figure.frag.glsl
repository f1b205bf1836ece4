// Studio lighting that moves with the camera. Squaring a colour stands in for decoding sRGB.
#ifdef DEPTH_ONLY
void main() {}
#else
in vec3 facing;
in vec3 paint;
#ifdef TEXTURED
in vec2 place;
in vec4 tint;
uniform sampler2D picture;
#endif
#ifdef SHADOWS
in vec3 from_light;
uniform sampler2DShadow shadow_map;
#endif
uniform vec3 key_light;
uniform float gloss;
uniform float opacity;
out vec4 pixel;

const vec3 FILL_LIGHT = vec3(0.74, -0.1, 0.66);

float unshadowed() {
#ifdef SHADOWS
    const vec3 aside = vec3(0.0009, 0.0005, 0.0);
    return 0.5 * (texture(shadow_map, from_light + aside) + texture(shadow_map, from_light - aside));
#else
    return 1.0;
#endif
}

void main() {
    vec4 surface = vec4(max(paint, 0.0), 1.0);  // multisampling reads it a little outside its triangle
#ifdef TEXTURED
    surface *= texture(picture, place);
    surface.rgb = mix(surface.rgb, tint.rgb, tint.a);
#endif
#ifdef CUTOUT
    if (surface.a < 0.5) discard;
#endif
#ifdef CONTOUR
    pixel = vec4(0.52 * surface.rgb * sqrt(surface.rgb), 1.0);
    return;
#endif
    vec3 albedo = surface.rgb * surface.rgb;
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    float lit = unshadowed();
    float key = max(0.87 * dot(normal, key_light) + 0.13, 0.0) * (0.58 + 0.42 * lit);
    float fill = 0.3 + 0.08 * normal.y + 0.2 * max(dot(normal, FILL_LIGHT), 0.0);

    // Light that has bounced takes on the surface's hue, which keeps the shadows of skin warm.
    float brightest = max(max(albedo.r, albedo.g), albedo.b);
    vec3 hue = mix(vec3(1.0), albedo / (brightest + 0.001), 0.3);
    vec3 colour = albedo * (0.78 * key + fill * hue);

    // Pale surfaces darken towards their outline, which parts one finger from the next. Dark ones catch a sheen.
    float edge = 1.0 - clamp(normal.z, 0.0, 1.0);
    edge *= edge;
    colour *= 1.0 - 0.8 * edge * smoothstep(0.03, 0.15, brightest);
    colour += edge * (0.6 + 0.4 * normal.y) * 0.06 * (1.0 - smoothstep(0.03, 0.15, brightest));

    float mirror = max(dot(normal, normalize(key_light + vec3(0.0, 0.0, 1.0))), 0.0);
    float tightness = 6.0 + 400.0 * gloss * gloss * gloss * gloss;
    float highlight = max(1.0 - 0.25 * tightness * (1.0 - mirror), 0.0);  // its fourth power is near enough to pow()
    highlight *= highlight;
    colour += lit * 0.5 * gloss * gloss * gloss * highlight * highlight;
    pixel = vec4(sqrt(colour), 1.0) * opacity;
}
#endif
