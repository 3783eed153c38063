// Sine and cosine to about 2e-7 for angles up to some thousands, on any driver.

// The sine of `angle` plus a number of quarter turns.
float tandem_sine(float angle, int quarters) {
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
