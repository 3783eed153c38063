// Sine and cosine to about 2e-7 for any angle, on any driver.

// Returns a large angle less its whole turns. That is its mantissa times those 64 bits of 1 / 2π
// that its exponent leaves just after the point.
float tandem_within_turn(float angle) {
  const uint bits[8] = {0u,          0x28be60dbu, 0x9391054au, 0x7f09d5f4u,
                        0x7d4d3770u, 0x36d8a566u, 0x4f10e410u, 0x7f9458eau};
  uint mantissa = floatBitsToUint(angle) & 0x7fffffu | 0x800000u;
  uint first = (floatBitsToUint(angle) >> 23 & 255u) - 118u;
  uint word = first / 32u, shift = first % 32u;
  uvec2 window = uvec2(bits[word], bits[word + 1u]) << shift |
                 uvec2(bits[word + 1u], bits[word + 2u]) >> 1 >> (31u - shift);
  uint carry, dropped;
  umulExtended(mantissa, window.y, carry, dropped);
  // The last term makes a NaN of an infinite angle.
  return float(int(mantissa * window.x + carry)) * (sign(angle) * 1.46291808e-9f) + (angle - angle);
}

// The sine of `angle` plus a number of quarter turns.
float tandem_sine(float angle, int quarters) {
  if (abs(angle) > 8192.0f) angle = tandem_within_turn(angle);
  float nearest = roundEven(angle * 0.636619772f);
  // Pi / 2 in three parts, the first two short enough that their products are exact.
  precise float x = ((angle - nearest * 1.5703125f) - nearest * 4.837512969970703e-4f) -
                    nearest * 7.549789954891882e-8f;
  float s = x * x;
  int quadrant = int(nearest) + quarters;
  float value =
      (quadrant & 1) == 0
          ? x + x * s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880))))
          : 1.0f + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320))));
  return (quadrant & 2) == 0 ? value : -value;
}

float sine(float angle) { return tandem_sine(angle, 0); }
float cosine(float angle) { return tandem_sine(angle, 1); }
