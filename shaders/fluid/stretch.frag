layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() { colour = textureLod(picture, place, 0.0); }
