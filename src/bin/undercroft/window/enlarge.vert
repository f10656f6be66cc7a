#version 330 core
// Covers the whole window, whatever margins bracket-lib gave its quad.

layout (location = 1) in vec2 corner;

void main() {
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
