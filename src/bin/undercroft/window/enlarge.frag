#version 330 core
// Enlarges the buffer of cells. Each pixel of the window is the mean of what it covers, so every
// stroke of a letter keeps its weight at any size, and whole multiples stay sharp.

out vec4 color;

uniform sampler2D screenTexture;
// Not a colour: see `aim_enlarging_shader`.
uniform vec3 screenBurnColor;

// As `GLYPH` in viewport.rs.
const vec2 GLYPH = vec2(8.0, 16.0);

// One pixel of the buffer, counted from its top left; black outside it.
vec3 source(ivec2 at) {
    ivec2 size = textureSize(screenTexture, 0);
    if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, size))) {
        return vec3(0.0);
    }
    return texelFetch(screenTexture, ivec2(at.x, size.y - 1 - at.y), 0).rgb;
}

void main() {
    float left = screenBurnColor.r;
    float top = screenBurnColor.g;
    vec2 cell = vec2(floor(screenBurnColor.b / 1024.0), mod(screenBurnColor.b, 1024.0));
    vec2 scale = cell / GLYPH;
    vec2 pixel = floor(vec2(gl_FragCoord.x - left, top - gl_FragCoord.y));

    // The scale is at least 1, so a pixel covers at most two of the buffer's on each axis.
    vec2 first = floor(pixel / scale);
    vec2 secondShare = clamp(pixel + 1.0 - (first + 1.0) * scale, 0.0, 1.0);
    ivec2 at = ivec2(first);
    vec3 upper = mix(source(at), source(at + ivec2(1, 0)), secondShare.x);
    vec3 lower = mix(source(at + ivec2(0, 1)), source(at + ivec2(1, 1)), secondShare.x);
    color = vec4(mix(upper, lower, secondShare.y), 1.0);
}
