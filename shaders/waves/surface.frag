layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 across;
layout(location = 0) out vec4 colour;

vec3 backdrop() {
  vec2 from_centre = gl_FragCoord.xy / vec2(width, height) - vec2(0.5, 0.55);
  float glow = max(1.0 - 1.9 * dot(from_centre, from_centre), 0.0);
  return vec3(0.0008, 0.001, 0.003) + vec3(0.008, 0.007, 0.03) * (glow * glow * glow);
}

vec3 tint(float level) {
  vec3 low = mix(vec3(0.0, 0.55, 0.75), vec3(0.015, 0.04, 0.42), smoothstep(-0.5, -0.12, level));
  vec3 high = mix(vec3(0.75, 0.03, 0.22), vec3(1.3, 0.6, 0.08), smoothstep(0.2, 0.52, level));
  return mix(low, high, smoothstep(-0.08, 0.26, level));
}

// How much of a pixel the lines at whole numbers cover. They fade before they crowd.
float lines(float value, float per_pixel) {
  float pixels_away = abs(fract(value + 0.5) - 0.5) / max(per_pixel, 1e-6);
  return max(1.0 - pixels_away / 1.2, 0.0) * (1.0 - smoothstep(0.1, 0.4, per_pixel));
}

vec3 lit(vec3 outward, vec3 to_eye, float grid) {
  const vec3 key = normalize(vec3(-0.45, 0.8, 0.4));
  const vec3 rim = normalize(vec3(0.6, 0.55, -0.6));
  vec3 mirrored = reflect(-to_eye, outward);
  float grazing = pow(clamp(1.0 - dot(outward, to_eye), 0.0, 1.0), 3.0);
  float diffuse = 0.5 + 0.5 * dot(outward, key);
  vec3 body = tint(place.y);
  return body * (0.1 + 1.05 * diffuse * diffuse * diffuse) + (0.7 * body + 0.05) * grid +
         vec3(1.0, 0.85, 0.7) * 0.8 * pow(max(dot(mirrored, key), 0.0), 70.0) +
         vec3(0.2, 0.5, 1.0) * (0.45 * pow(max(dot(mirrored, rim), 0.0), 14.0) + 0.22 * grazing);
}

void main() {
  vec3 light = backdrop();
  // A triangle is wholly surface or wholly backdrop, so derivatives are defined in this branch.
  if (across.x > -0.5) {
    vec3 to_eye = normalize(eye - place);
    vec3 outward = normal / max(length(normal), 1e-6);
    float facing = dot(outward, to_eye);
    vec2 per_pixel = max(fwidth(across), 1e-7);
    float grid =
        max(lines(40.0 * across.x, 40.0 * per_pixel.x), lines(40.0 * across.y, 40.0 * per_pixel.y));
    // Without multisampling, the last pixel before a border or a silhouette fades out instead.
    vec2 to_border = min(across, 1.0 - across) / per_pixel;
    float to_silhouette = abs(facing) / max(1.5 * fwidth(facing), 1e-6);
    float cover = clamp(min(min(to_border.x, to_border.y), to_silhouette), 0.0, 1.0);
    light = mix(light, lit(facing < 0.0 ? -outward : outward, to_eye, grid), cover * cover);
  }
  colour = vec4(pow(1.0 - exp(-1.5 * light), vec3(1.0 / 2.2)), 1.0);
}
