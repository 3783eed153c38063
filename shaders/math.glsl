// C's meaning for the functions that GLSL leaves undefined at their edges, or lets be inaccurate.
// Operators, and functions that are one formula for any vector, are settled in the SPIR-V instead:
// see app/compile/spirv/arithmetic.cpp.

#define TANDEM_ON_VECTORS(f)                              \
  vec2 f(vec2 v) { return vec2(f(v.x), f(v.y)); }         \
  vec3 f(vec3 v) { return vec3(f(v.x), f(v.y), f(v.z)); } \
  vec4 f(vec4 v) { return vec4(f(v.x), f(v.y), f(v.z), f(v.w)); }
#define TANDEM_ON_PAIRS(f, second2, second3, second4)                    \
  vec2 f(vec2 a, second2 b) { return vec2(f(a.x, b.x), f(a.y, b.y)); }   \
  vec3 f(vec3 a, second3 b) { return vec3(f(a.xy, b.xy), f(a.z, b.z)); } \
  vec4 f(vec4 a, second4 b) { return vec4(f(a.xy, b.xy), f(a.zw, b.zw)); }

float tandem_with_sign(float magnitude, float x) {
  return uintBitsToFloat(floatBitsToUint(magnitude) | (floatBitsToUint(x) & 0x80000000u));
}

// Adding 0.5 would round the float just below it up.
float tandem_round(float x) { return trunc(x + tandem_with_sign(0.49999997f, x)); }
double tandem_round(double x) { return trunc(x + sign(x) * 0.49999999999999994lf); }

#define tandem_positive_pow(x, y) exp2(y* log2(x))
#include "kernels/pow.kernel"

// Three factors reach every power that can matter, and each is a normal number.
float tandem_ldexp(float x, int exponent) {
  exponent = clamp(exponent, -300, 300);
  int third = exponent / 3;
  float factor = intBitsToFloat((127 + third) << 23);
  return x * factor * factor * intBitsToFloat((127 + exponent - 2 * third) << 23);
}

// Near 0, the textbook formulas below would cancel, so series take over.
float tandem_sinh(float x) {
  float s = x * x;
  if (s < 0.25f) return x * (1.0f + s * (1.0f / 6 + s * (1.0f / 120 + s * (1.0f / 5040))));
  float rising = exp(abs(x) - 0.69314718f);
  return tandem_with_sign(rising - 0.25f / rising, x);
}

float tandem_cosh(float x) {
  float rising = exp(abs(x) - 0.69314718f);
  return rising + 0.25f / rising;
}

float tandem_tanh(float x) {
  float s = x * x;
  if (s < 0.0625f) return x * (1.0f - s * (1.0f / 3 - s * (2.0f / 15 - s * (17.0f / 315))));
  return tandem_with_sign(1.0f - 2.0f / (exp(2.0f * abs(x)) + 1.0f), x);
}

float tandem_log1p(float x) {
  if (!(abs(x) < 0.5f)) return log(1.0f + x);
  float z = x / (2.0f + x);
  float s = z * z;
  return 2.0f * z * (1.0f + s * (1.0f / 3 + s * (1.0f / 5 + s * (1.0f / 7 + s * (1.0f / 9)))));
}

float tandem_asinh(float x) {
  float a = abs(x);
  return tandem_with_sign(
      a > 1e9f ? log(a) + 0.69314718f : tandem_log1p(a + a * a / (1.0f + sqrt(1.0f + a * a))), x);
}

float tandem_acosh(float x) {
  float root = sqrt(x - 1.0f) * sqrt(x + 1.0f);
  return x > 1e9f ? log(x) + 0.69314718f : tandem_log1p((x - 1.0f) + root);
}

float tandem_atanh(float x) {
  return tandem_with_sign(0.5f * tandem_log1p(2.0f * abs(x) / (1.0f - abs(x))), x);
}

// Each halving of the angle keeps the sign, and after two the series is short.
float tandem_atan(float x) {
  float t = abs(x) > 1.0f ? 1.0f / abs(x) : abs(x);
  t /= 1.0f + sqrt(1.0f + t * t);
  t /= 1.0f + sqrt(1.0f + t * t);
  float s = t * t;
  float angle = 4.0f * t * (1.0f - s * (1.0f / 3 - s * (1.0f / 5 - s * (1.0f / 7 - s / 9.0f))));
  return tandem_with_sign(abs(x) > 1.0f ? 1.57079633f - angle : angle, x);
}

float tandem_atan(float y, float x) {
  float angle = tandem_atan(abs(y) == abs(x) ? sign(abs(y)) : abs(y / x));
  return tandem_with_sign(floatBitsToInt(x) < 0 ? 3.14159265f - angle : angle, y);
}

float tandem_asin(float x) { return tandem_atan(x / sqrt((1.0f - x) * (1.0f + x))); }
float tandem_acos(float x) { return 2.0f * tandem_atan(sqrt((1.0f - x) / (1.0f + x))); }

TANDEM_ON_VECTORS(tandem_round)
TANDEM_ON_VECTORS(tandem_sinh)
TANDEM_ON_VECTORS(tandem_cosh)
TANDEM_ON_VECTORS(tandem_tanh)
TANDEM_ON_VECTORS(tandem_asinh)
TANDEM_ON_VECTORS(tandem_acosh)
TANDEM_ON_VECTORS(tandem_atanh)
TANDEM_ON_VECTORS(tandem_atan)
TANDEM_ON_VECTORS(tandem_asin)
TANDEM_ON_VECTORS(tandem_acos)
TANDEM_ON_PAIRS(tandem_atan, vec2, vec3, vec4)
TANDEM_ON_PAIRS(tandem_pow, vec2, vec3, vec4)
TANDEM_ON_PAIRS(tandem_ldexp, ivec2, ivec3, ivec4)

#define round(x) tandem_round(x)
#define sinh(x) tandem_sinh(x)
#define cosh(x) tandem_cosh(x)
#define tanh(x) tandem_tanh(x)
#define asinh(x) tandem_asinh(x)
#define acosh(x) tandem_acosh(x)
#define atanh(x) tandem_atanh(x)
#define atan tandem_atan
#define asin(x) tandem_asin(x)
#define acos(x) tandem_acos(x)
#define pow(x, y) tandem_pow(x, y)
#define ldexp(x, exponent) tandem_ldexp(x, exponent)

// GLSL has no flag for precise trigonometry, and promises no accuracy for its own.
#if TANDEM_PRECISE
#include "shaders/trigonometry.glsl"
float tandem_tan(float angle) { return sine(angle) / cosine(angle); }
TANDEM_ON_VECTORS(sine)
TANDEM_ON_VECTORS(cosine)
TANDEM_ON_VECTORS(tandem_tan)
#define sin(angle) sine(angle)
#define cos(angle) cosine(angle)
#define tan(angle) tandem_tan(angle)
#else
#define sine(angle) sin(angle)
#define cosine(angle) cos(angle)
#endif
