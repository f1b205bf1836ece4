layout(location = 0) in vec3 vertex;
layout(location = 1) in vec4 colour;
uniform mat4 to_picture;
out vec4 paint;

void main() {
    gl_Position = to_picture * vec4(vertex, 1.0);
    paint = vec4(colour.rgb * colour.a, colour.a);
}
