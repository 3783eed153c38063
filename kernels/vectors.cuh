// GLSL's vector types and the built-in functions that CUDA lacks. There are no swizzles.

namespace tandem {

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

template <bool First, class A, class B>
struct Selection {
  using Type = A;
};
template <class A, class B>
struct Selection<false, A, B> {
  using Type = B;
};
template <bool First, class A, class B>
using Select = typename Selection<First, A, B>::Type;

template <class T>
concept Real = is_same<T, float> || is_same<T, double>;
template <class T>
concept Integer = is_same<T, int> || is_same<T, uint>;
template <class T>
concept Scalar = !__is_class(T) && requires(T value) { value * value; };

template <class To, class From>
__forceinline__ To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace tandem

template <class T, int N>
struct Vector;

#define TANDEM_INDEXING(N)                                                                     \
  Vector() = default;                                                                          \
  template <class U>                                                                           \
  explicit Vector(Vector<U, N> other) {                                                        \
    for (int i = 0; i < N; ++i) (*this)[i] = T(other[i]);                                      \
  }                                                                                            \
  __forceinline__ T& operator[](int i) { return (&x)[tandem::checked(tandem::vector, i, N)]; } \
  __forceinline__ T operator[](int i) const { return (&x)[tandem::checked(tandem::vector, i, N)]; }

template <class T>
struct alignas(8) Vector<T, 2> {
  T x, y;
  TANDEM_INDEXING(2)
  explicit Vector(T all) : x(all), y(all) {}
  Vector(T x, T y) : x(x), y(y) {}
};

template <class T>
struct Vector<T, 3> {
  T x, y, z;
  TANDEM_INDEXING(3)
  explicit Vector(T all) : x(all), y(all), z(all) {}
  Vector(T x, T y, T z) : x(x), y(y), z(z) {}
  explicit Vector(Vector<T, 4> longer) : x(longer.x), y(longer.y), z(longer.z) {}
};

template <class T>
struct alignas(16) Vector<T, 4> {
  T x, y, z, w;
  TANDEM_INDEXING(4)
  explicit Vector(T all) : x(all), y(all), z(all), w(all) {}
  Vector(T x, T y, T z, T w) : x(x), y(y), z(z), w(w) {}
  Vector(Vector<T, 3> xyz, T w) : x(xyz.x), y(xyz.y), z(xyz.z), w(w) {}
  Vector(Vector<T, 2> xy, Vector<T, 2> zw) : x(xy.x), y(xy.y), z(zw.x), w(zw.y) {}
};

using vec2 = Vector<float, 2>;
using vec3 = Vector<float, 3>;
using vec4 = Vector<float, 4>;
using dvec2 = Vector<double, 2>;
using dvec3 = Vector<double, 3>;
using dvec4 = Vector<double, 4>;
using ivec2 = Vector<int, 2>;
using ivec3 = Vector<int, 3>;
using ivec4 = Vector<int, 4>;
using uvec2 = Vector<uint, 2>;
using uvec3 = Vector<uint, 3>;
using uvec4 = Vector<uint, 4>;

inline float inversesqrt(float value) { return rsqrtf(value); }
inline float fract(float value) { return value - floorf(value); }
inline uint floatBitsToUint(float value) { return __float_as_uint(value); }
inline int bitCount(uint bits) { return __popc(bits); }
inline int findLSB(uint bits) { return __ffs(bits) - 1; }
inline int floatBitsToInt(float value) { return __float_as_int(value); }
inline float intBitsToFloat(int bits) { return __int_as_float(bits); }
inline float uintBitsToFloat(uint bits) { return __uint_as_float(bits); }

// Defines NAME on vectors as EXPRESSION on each component i, for a vector or a scalar on the right.
#define TANDEM_BINARY(NAME, EXPRESSION)                \
  template <class T, int N>                            \
  Vector<T, N> NAME(Vector<T, N> a, Vector<T, N> b) {  \
    for (int i = 0; i < N; ++i) a[i] = EXPRESSION;     \
    return a;                                          \
  }                                                    \
  template <class T, int N>                            \
  Vector<T, N> NAME(Vector<T, N> a, decltype(T()) b) { \
    return NAME(a, Vector<T, N>(b));                   \
  }

#define TANDEM_OPERATOR(OP)                                   \
  TANDEM_BINARY(operator OP, a[i] OP b[i])                    \
  template <class T, int N>                                   \
  Vector<T, N> operator OP(decltype(T()) a, Vector<T, N> b) { \
    return Vector<T, N>(a) OP b;                              \
  }                                                           \
  template <class T, int N, class Other>                      \
  void operator OP## = (Vector<T, N> & a, Other b) {          \
    a = a OP b;                                               \
  }

#define TANDEM_UNARY(NAME, EXPRESSION)             \
  template <class T, int N>                        \
  Vector<T, N> NAME(Vector<T, N> a) {              \
    for (int i = 0; i < N; ++i) a[i] = EXPRESSION; \
    return a;                                      \
  }

TANDEM_OPERATOR(+)
TANDEM_OPERATOR(-)
TANDEM_OPERATOR(*)
TANDEM_OPERATOR(/)
TANDEM_OPERATOR(%)
TANDEM_OPERATOR(&)
TANDEM_OPERATOR(|)
TANDEM_OPERATOR(^)
TANDEM_OPERATOR(<<)
TANDEM_OPERATOR(>>)
TANDEM_UNARY(operator~, ~a[i])
TANDEM_BINARY(min, min(a[i], b[i]))
TANDEM_BINARY(max, max(a[i], b[i]))
TANDEM_UNARY(operator-, -a[i])
TANDEM_UNARY(abs, abs(a[i]))
TANDEM_UNARY(floor, floor(a[i]))
TANDEM_UNARY(ceil, ceil(a[i]))
TANDEM_UNARY(trunc, trunc(a[i]))
TANDEM_UNARY(round, round(a[i]))
TANDEM_UNARY(fract, fract(a[i]))
TANDEM_UNARY(sqrt, sqrt(a[i]))
TANDEM_UNARY(exp, exp(a[i]))
TANDEM_UNARY(sin, sin(a[i]))
TANDEM_UNARY(cos, cos(a[i]))

template <class T, class Limit>
T clamp(T value, Limit low, Limit high) {
  return min(max(value, low), high);
}

// This form is exact at both ends.
template <class T, class Weight>
T mix(T a, T b, Weight weight) {
  return (a - a * weight) + b * weight;
}

template <class T>
T smoothstep(float from, float to, T value) {
  const T t = clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3.0f - 2.0f * t);
}

template <int N>
float dot(Vector<float, N> a, Vector<float, N> b) {
  float sum = a[0] * b[0];
  for (int i = 1; i < N; ++i) sum += a[i] * b[i];
  return sum;
}

template <int N>
float length(Vector<float, N> a) {
  return sqrtf(dot(a, a));
}

template <int N>
Vector<float, N> normalize(Vector<float, N> a) {
  return a * rsqrtf(dot(a, a));
}

inline vec3 cross(vec3 a, vec3 b) {
  return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
