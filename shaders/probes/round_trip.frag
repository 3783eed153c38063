// Shows each pixel's number as its red, and at the end the kernel's image as its green.

layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  colour = vec4(numbers[pixel.y * SIDE + pixel.x] / 255.0, 0.0, 0.0, 1.0);
#if LAST
  colour.g = texelFetch(computed, pixel, 0).r;
#endif
}
