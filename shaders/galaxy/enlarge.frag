layout(location = 0) in vec2 place;
layout(location = 0) out vec4 light;

void main() { light = textureLod(picture, place, 0.0); }
