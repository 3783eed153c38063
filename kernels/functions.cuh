// GLSL's built-in functions, apart from those for matrices and images.

// Extends the function NAME to vectors, and to scalars of mixed types, which become at least LEAST.
#define TANDEM_LIFT(LEAST, NAME)                                                                \
  template <class... A>                                                                         \
    requires tandem::Alike<A...> && (!(tandem::is_same<A, tandem::Common<LEAST, A...>> && ...)) \
  __forceinline__ auto NAME(A... a) {                                                           \
    using T = tandem::Common<LEAST, A...>;                                                      \
    TANDEM_EACH(NAME, T)                                                                        \
  }
// Extends the function NAME to vectors, with no conversions.
#define TANDEM_LIFT_EXACTLY(NAME)                                \
  template <class... A>                                          \
    requires tandem::Alike<A...> && (tandem::widest<A...>() > 1) \
  __forceinline__ auto NAME(A... a) {                            \
    TANDEM_EACH(NAME, )                                          \
  }
#define TANDEM_AT(I, NAME, T) NAME(T(tandem::lane<I>(a))...)
#define TANDEM_EACH(...)                                                                        \
  constexpr int N = tandem::widest<A...>();                                                     \
  const auto x = TANDEM_AT(0, __VA_ARGS__);                                                     \
  using Result = Vector<tandem::ScalarOf<decltype(x)>, N>;                                      \
  if constexpr (N == 0) return x;                                                               \
  if constexpr (N == 2) return Result(x, TANDEM_AT(1, __VA_ARGS__));                            \
  if constexpr (N == 3) return Result(x, TANDEM_AT(1, __VA_ARGS__), TANDEM_AT(2, __VA_ARGS__)); \
  if constexpr (N == 4)                                                                         \
    return Result(x, TANDEM_AT(1, __VA_ARGS__), TANDEM_AT(2, __VA_ARGS__),                      \
                  TANDEM_AT(3, __VA_ARGS__));

// Defines NAME for scalars of the type T as an expression, and then for all else.
#define TANDEM_FUNCTION(LEAST, NAME, PARAMETERS, ...) \
  template <tandem::Scalar T>                         \
    requires tandem::Promotes<LEAST, T>               \
  __forceinline__ auto NAME PARAMETERS {              \
    return __VA_ARGS__;                               \
  }                                                   \
  TANDEM_LIFT(LEAST, NAME)

// CUDA has these for floats and doubles.
TANDEM_LIFT(int, min)
TANDEM_LIFT(int, max)
TANDEM_LIFT(int, abs)
TANDEM_LIFT(float, floor)
TANDEM_LIFT(float, ceil)
TANDEM_LIFT(float, trunc)
TANDEM_LIFT(float, round)
TANDEM_LIFT(float, sqrt)
TANDEM_LIFT(float, exp)
TANDEM_LIFT(float, exp2)
TANDEM_LIFT(float, log)
TANDEM_LIFT(float, log2)
TANDEM_LIFT(float, sin)
TANDEM_LIFT(float, cos)
TANDEM_LIFT(float, tan)
TANDEM_LIFT(float, asin)
TANDEM_LIFT(float, acos)
TANDEM_LIFT(float, sinh)
TANDEM_LIFT(float, cosh)
TANDEM_LIFT(float, tanh)
TANDEM_LIFT(float, asinh)
TANDEM_LIFT(float, acosh)
TANDEM_LIFT(float, atanh)
TANDEM_LIFT(float, fma)
TANDEM_LIFT(float, isnan)
TANDEM_LIFT(float, isinf)
TANDEM_LIFT_EXACTLY(ldexp)

TANDEM_FUNCTION(float, atan, (T y, T x), atan2(y, x))
TANDEM_FUNCTION(float, radians, (T x), x* T(0.017453292519943295))
TANDEM_FUNCTION(float, degrees, (T x), x* T(57.29577951308232))
TANDEM_FUNCTION(float, inversesqrt, (T x), rsqrt(x))
TANDEM_FUNCTION(float, roundEven, (T x), rint(x))
TANDEM_FUNCTION(float, fract, (T x), x - floor(x))
TANDEM_FUNCTION(float, mod, (T x, T y), x - y * floor(x / y))
TANDEM_FUNCTION(float, step, (T edge, T x), x < edge ? T(0) : T(1))
TANDEM_FUNCTION(int, sign, (T x), x > 0 ? T(1) : x < 0 ? T(-1) : T(0))
TANDEM_FUNCTION(int, clamp, (T x, T low, T high), min(max(x, low), high))
TANDEM_FUNCTION(float, tandem_ease, (T t), t * t * (T(3) - T(2) * t))
TANDEM_FUNCTION(float, smoothstep, (T from, T to, T x),
                tandem_ease(clamp((x - from) / (to - from), T(0), T(1))))

template <class T, class U>
__forceinline__ auto tandem_choose(T a, U b, bool second) {
  return second ? b : +a;
}
__forceinline__ bool tandem_choose(bool a, bool b, bool second) { return second ? b : a; }
TANDEM_LIFT_EXACTLY(tandem_choose)

template <class A, class B, class Weight>
  requires tandem::Alike<A, B, Weight>
__forceinline__ auto mix(A a, B b, Weight weight) {
  if constexpr (tandem::is_same<tandem::ScalarOf<Weight>, bool>) {
    return tandem_choose(a, b, weight);
  } else {
    // This form is exact at both ends.
    using T = tandem::Common<float, A, B, Weight>;
    const auto real = tandem::converted<T>(weight);
    return (a - a * real) + b * real;
  }
}

template <class T, class Whole>
  requires requires(T x, Whole whole) { whole = trunc(x); }
__forceinline__ auto modf(T x, Whole&& whole) {
  whole = trunc(x);
  return x - trunc(x);
}

template <tandem::Real T>
__forceinline__ T frexp(T x, int& exponent) {
  return frexp(x, &exponent);
}
template <class T, int N, class Exponent>
__forceinline__ Vector<T, N> frexp(Vector<T, N> x, Exponent&& exponent) {
  for (int i = 0; i < N; ++i) x[i] = frexp(x[i], exponent[i]);
  return x;
}

// Geometry.
template <class A, class B>
  requires tandem::Alike<A, B> && (tandem::size<A>() == tandem::size<B>())
__forceinline__ auto dot(A a, B b) {
  using T = tandem::Common<float, A, B>;
  T sum = T(tandem::lane<0>(a)) * tandem::lane<0>(b);
  if constexpr (tandem::size<A>() > 1) sum += T(a.y) * b.y;
  if constexpr (tandem::size<A>() > 2) sum += T(a.z) * b.z;
  if constexpr (tandem::size<A>() > 3) sum += T(a.w) * b.w;
  return sum;
}

template <tandem::Alike A>
__forceinline__ auto length(A a) {
  if constexpr (tandem::Scalar<A>)
    return abs(tandem::Common<float, A>(a));
  else
    return sqrt(dot(a, a));
}

__forceinline__ auto distance(tandem::Alike auto a, tandem::Alike auto b) { return length(a - b); }
__forceinline__ auto normalize(tandem::Alike auto a) { return a * inversesqrt(dot(a, a)); }

template <class T, class U>
__forceinline__ auto cross(Vector<T, 3> a, Vector<U, 3> b) {
  return Vector<tandem::Common<float, T, U>, 3>(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                                                a.x * b.y - a.y * b.x);
}

__forceinline__ auto faceforward(tandem::Alike auto normal, auto ray, auto reference) {
  return dot(reference, ray) < 0 ? +normal : -normal;
}

__forceinline__ auto reflect(tandem::Alike auto ray, tandem::Alike auto normal) {
  return ray - 2 * dot(normal, ray) * normal;
}

__forceinline__ auto refract(tandem::Alike auto ray, auto normal, tandem::Scalar auto ratio) {
  const auto cosine = dot(normal, ray);
  const auto square = 1 - ratio * ratio * (1 - cosine * cosine);
  auto bent = ratio * ray - (ratio * cosine + sqrt(square)) * normal;
  return square < 0 ? decltype(bent)(0) : bent;
}

// Comparisons.
TANDEM_FUNCTION(int, lessThan, (T a, T b), a < b)
TANDEM_FUNCTION(int, lessThanEqual, (T a, T b), a <= b)
TANDEM_FUNCTION(int, greaterThan, (T a, T b), a > b)
TANDEM_FUNCTION(int, greaterThanEqual, (T a, T b), a >= b)
TANDEM_FUNCTION(int, equal, (T a, T b), a == b)
TANDEM_FUNCTION(int, notEqual, (T a, T b), a != b)

template <int N>
__forceinline__ bool any(Vector<bool, N> a) {
  return a != Vector<bool, N>(false);
}
template <int N>
__forceinline__ bool all(Vector<bool, N> a) {
  return a == Vector<bool, N>(true);
}

// Bits.
TANDEM_FUNCTION(float, floatBitsToUint, (T x), __float_as_uint(x))
TANDEM_FUNCTION(float, floatBitsToInt, (T x), __float_as_int(x))
TANDEM_FUNCTION(uint, uintBitsToFloat, (T bits), __uint_as_float(bits))
TANDEM_FUNCTION(int, intBitsToFloat, (T bits), __int_as_float(bits))
TANDEM_FUNCTION(int, bitCount, (T bits), __popc(bits))
TANDEM_FUNCTION(int, findLSB, (T bits), __ffs(bits) - 1)
TANDEM_FUNCTION(int, findMSB, (T bits), 31 - __clz(bits > 0 || bits == 0 ? bits : ~bits))
TANDEM_FUNCTION(int, bitfieldReverse, (T bits), T(__brev(bits)))

template <tandem::Integer T>
__forceinline__ T bitfieldExtract(T value, int offset, int count) {
  return count == 0 ? 0 : T(uint(value) << (32 - offset - count)) >> (32 - count);
}
TANDEM_LIFT_EXACTLY(bitfieldExtract)

template <tandem::Integer T, tandem::Integer U>
__forceinline__ auto bitfieldInsert(T base, U insert, int offset, int count) {
  const uint mask = uint((1ull << count) - 1 << offset);
  return decltype(base + insert)(base & ~mask | uint(insert) << offset & mask);
}
TANDEM_LIFT_EXACTLY(bitfieldInsert)

TANDEM_FUNCTION(uint, tandem_below, (T a, T b), uint(a < b))
TANDEM_FUNCTION(int, tandem_high_word, (T a, T b),
                T(tandem::is_same<T, int> ? __mulhi(a, b) : __umulhi(a, b)))

__forceinline__ auto uaddCarry(auto a, auto b, auto&& carry) {
  carry = tandem_below(a + b, a);
  return a + b + 0u;
}
__forceinline__ auto usubBorrow(auto a, auto b, auto&& borrow) {
  borrow = tandem_below(a, b);
  return a - b + 0u;
}
__forceinline__ void umulExtended(auto a, auto b, auto&& high, auto&& low) {
  high = tandem_high_word(a + 0u, b);
  low = a * b;
}
__forceinline__ void imulExtended(auto a, auto b, auto&& high, auto&& low) {
  high = tandem_high_word(a, b);
  low = decltype(+a)((a + 0u) * b);
}

// Packing. The first component takes the lowest bits.
#define TANDEM_PACKING(NAME, N, T, LOW, SCALE)                                                   \
  template <class U>                                                                             \
  __forceinline__ uint pack##NAME(Vector<U, N> value) {                                          \
    const auto levels = roundEven(clamp(value, LOW, 1.0f) * SCALE);                              \
    uint bits = 0;                                                                               \
    for (int i = 0; i < N; ++i) bits = bitfieldInsert(bits, int(levels[i]), 32 / N * i, 32 / N); \
    return bits;                                                                                 \
  }                                                                                              \
  template <tandem::Integer U>                                                                   \
  __forceinline__ auto unpack##NAME(U bits) {                                                    \
    Vector<tandem::Common<float, U>, N> value;                                                   \
    for (int i = 0; i < N; ++i) value[i] = bitfieldExtract(T(bits), 32 / N * i, 32 / N);         \
    return max(value / SCALE, LOW);                                                              \
  }

TANDEM_PACKING(Unorm2x16, 2, uint, 0.0f, 65535.0f)
TANDEM_PACKING(Snorm2x16, 2, int, -1.0f, 32767.0f)
TANDEM_PACKING(Unorm4x8, 4, uint, 0.0f, 255.0f)
TANDEM_PACKING(Snorm4x8, 4, int, -1.0f, 127.0f)

__forceinline__ double packDouble2x32(uvec2 words) { return tandem::bit_cast<double>(words); }
__forceinline__ uvec2 unpackDouble2x32(double value) { return tandem::bit_cast<uvec2>(value); }
