layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 along;
layout(location = 0) out vec4 colour;

// A small lamp's reflection. It widens and dims where it would slip between pixels.
float glint(vec3 mirrored, vec3 lamp, float blur) {
  float width = 0.004 + blur;
  vec3 miss = mirrored - normalize(lamp);
  return 0.004 / width * exp(-dot(miss, miss) / width);
}

void main() {
  vec3 outward = normalize(normal);
  vec3 to_eye = normalize(eye - place);
  vec3 mirrored = reflect(-to_eye, outward);
  float blur = 0.5 * dot(fwidth(mirrored), fwidth(mirrored));
  float facing = clamp(dot(outward, to_eye), 0.0, 1.0);
  float diffuse = 0.5 + 0.5 * dot(outward, normalize(vec3(-0.5, 0.7, 0.5)));

  vec3 body = mix(mix(vec3(0.95, 0.12, 0.38), vec3(1.0, 0.62, 0.12), 0.5 + 0.5 * along.y),
                  vec3(0.05, 0.62, 0.95), smoothstep(0.0, 0.95, along.x));
  vec3 light = body * (0.08 + 0.85 * diffuse * diffuse) +
               vec3(0.12, 0.25, 0.45) * pow(1.0 - facing, 2.5) +
               vec3(5.0, 4.3, 3.3) * glint(mirrored, vec3(-0.5, 0.7, 0.5), blur) +
               vec3(1.2, 2.4, 4.0) * glint(mirrored, vec3(0.8, -0.25, 0.45), blur);
  colour = vec4(light, 1.0);
}
