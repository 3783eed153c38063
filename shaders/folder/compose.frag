layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(0.0, 0.0, 0.0, 1.0);
#if IMAGE_CHANNELS == 1
  colour.rgb = textureLod(picture, place, 0.0).rrr;
#elif IMAGE_CHANNELS > 1
  colour.rgb = textureLod(picture, place, 0.0).rgb;
#endif
#if WITH_POINTS
  // Overlapping points approach white instead of clipping.
  colour.rgb = 1.0 - (1.0 - colour.rgb) * exp(-textureLod(light, place, 0.0).rgb);
#endif
}
