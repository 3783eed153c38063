// GLSL's vector types and their operators.

namespace tandem {

// These traits are no variables, since NVRTC would put each one into the GPU's memory.
template <class A, class B>
struct Same {
  enum : bool { value = false };
};
template <class A>
struct Same<A, A> {
  enum : bool { value = true };
};
template <class A, class B>
concept is_same = bool(Same<A, B>::value);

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

// The number of components in a scalar, a vector or a matrix.
template <class T>
consteval int size() {
  if constexpr (requires { T::tandem_size; })
    return T::tandem_size;
  else
    return Scalar<T> ? 1 : 0;
}

// Returns a component, counting through all arguments in turn, as GLSL's constructors do.
template <int I, class First, class... Rest>
__forceinline__ constexpr auto component(const First& first, const Rest&... rest) {
  if constexpr (I >= size<First>())
    return component<I - size<First>()>(rest...);
  else if constexpr (Scalar<First>)
    return first;
  else
    return first.template tandem_get<I>();
}

// GLSL converts an int to a uint, either to a float, and any of them to a double.
template <class From, class To>
concept Promotes = !is_same<From, bool> && is_same<decltype(From() + To()), To>;

// The letters of a swizzle. app/compile/translate/ turns `.zx` into a call that takes them.
template <char... Letter>
struct Letters {
  static constexpr int index(char letter) {
    for (int i = 0;; ++i) {
      if ("xyzwrgbastpq"[i] == letter) return i % 4;
    }
  }
  static constexpr bool repeat() {
    return ((1 << index(Letter)) + ...) != ((1 << index(Letter)) | ...);
  }
};

template <class T, int N>
struct Swizzle;

}  // namespace tandem

template <class T, int N>
struct Vector;

#define TANDEM_VECTOR(N, ...)                                                                   \
  enum : int { tandem_size = N };                                                               \
  Vector() = default;                                                                           \
  template <class U>                                                                            \
  __forceinline__ constexpr explicit(!tandem::Promotes<U, T>) Vector(const Vector<U, N>& parts) \
      : Vector(__VA_ARGS__(parts)) {}                                                           \
  template <class... Parts>                                                                     \
    requires((tandem::size<Parts>() + ...) >= N && ((tandem::size<Parts>() > 1) || ...))        \
  __forceinline__ constexpr explicit(sizeof...(Parts) == 1) Vector(Parts... parts)              \
      : Vector(__VA_ARGS__(parts...)) {}                                                        \
  template <tandem::Scalar U>                                                                   \
  constexpr explicit operator U() const {                                                       \
    return U(x);                                                                                \
  }                                                                                             \
  __forceinline__ T& operator[](int i) { return (&x)[tandem::checked(tandem::vector, i, N)]; }  \
  __forceinline__ constexpr T operator[](int i) const {                                         \
    if (__builtin_is_constant_evaluated())                                                      \
      return i == 0 ? x : i == 1 ? y : i == 2 ? tandem_get<2 % N>() : tandem_get<N - 1>();      \
    return (&x)[tandem::checked(tandem::vector, i, N)];                                         \
  }                                                                                             \
  template <int I>                                                                              \
  __forceinline__ constexpr T tandem_get() const {                                              \
    return tandem::member<I>(*this);                                                            \
  }                                                                                             \
  template <char... L>                                                                          \
  __forceinline__ constexpr auto tandem_swizzle(tandem::Letters<L...> letters) const& {         \
    return tandem::read(*this, letters);                                                        \
  }                                                                                             \
  template <char... L>                                                                          \
  __forceinline__ constexpr decltype(auto) tandem_swizzle(tandem::Letters<L...> letters) & {    \
    return tandem::refer<T>(*this, letters);                                                    \
  }

namespace tandem {

template <int I, class V>
__forceinline__ constexpr auto& member(V& vector) {
  static_assert(I < V::tandem_size, "the swizzle names a component that the vector does not have");
  if constexpr (I == 0) return vector.x;
  if constexpr (I == 1) return vector.y;
  if constexpr (I == 2) return vector.z;
  if constexpr (I == 3) return vector.w;
}

template <class T, int N, char... L>
__forceinline__ constexpr auto read(const Vector<T, N>& vector, Letters<L...> letters) {
  if constexpr (sizeof...(L) == 1)
    return member<Letters<L...>::index(L...)>(vector);
  else
    return Vector<T, sizeof...(L)>(member<Letters<L...>::index(L)>(vector)...);
}

template <class T, class V, char... L>
__forceinline__ constexpr decltype(auto) refer(V& vector, Letters<L...> letters) {
  if constexpr (sizeof...(L) == 1)
    return member<Letters<L...>::index(L...)>(vector);
  else if constexpr (Letters<L...>::repeat())
    return read(vector, letters);
  else
    return Swizzle<T, sizeof...(L)>(member<Letters<L...>::index(L)>(vector)...);
}

}  // namespace tandem

#define TANDEM_FIRST_2(...) \
  T(tandem::component<0>(__VA_ARGS__)), T(tandem::component<1>(__VA_ARGS__))
#define TANDEM_FIRST_3(...) TANDEM_FIRST_2(__VA_ARGS__), T(tandem::component<2>(__VA_ARGS__))
#define TANDEM_FIRST_4(...) TANDEM_FIRST_3(__VA_ARGS__), T(tandem::component<3>(__VA_ARGS__))

template <class T>
struct alignas(8) Vector<T, 2> {
  T x, y;
  TANDEM_VECTOR(2, TANDEM_FIRST_2)
  constexpr explicit Vector(T all) : x(all), y(all) {}
  constexpr Vector(T x, T y) : x(x), y(y) {}
};

template <class T>
struct Vector<T, 3> {
  T x, y, z;
  TANDEM_VECTOR(3, TANDEM_FIRST_3)
  constexpr explicit Vector(T all) : x(all), y(all), z(all) {}
  constexpr Vector(T x, T y, T z) : x(x), y(y), z(z) {}
};

template <class T>
struct alignas(16) Vector<T, 4> {
  T x, y, z, w;
  TANDEM_VECTOR(4, TANDEM_FIRST_4)
  constexpr explicit Vector(T all) : x(all), y(all), z(all), w(all) {}
  constexpr Vector(T x, T y, T z, T w) : x(x), y(y), z(z), w(w) {}
};

#define TANDEM_VECTORS(PREFIX, T)    \
  using PREFIX##vec2 = Vector<T, 2>; \
  using PREFIX##vec3 = Vector<T, 3>; \
  using PREFIX##vec4 = Vector<T, 4>;
TANDEM_VECTORS(, float)
TANDEM_VECTORS(d, double)
TANDEM_VECTORS(i, int)
TANDEM_VECTORS(u, uint)
TANDEM_VECTORS(b, bool)

namespace tandem {

// A swizzle that can be assigned to. It is a copy of the components, so it works wherever a vector
// does, and it also refers to where they came from.
template <class T, int N>
struct Swizzle : Vector<T, N> {
  T &x, &y, &z, &w;

  __forceinline__ Swizzle(T& x, T& y) : Vector<T, N>(x, y), x(x), y(y), z(x), w(x) {}
  __forceinline__ Swizzle(T& x, T& y, T& z) : Vector<T, N>(x, y, z), x(x), y(y), z(z), w(x) {}
  __forceinline__ Swizzle(T& x, T& y, T& z, T& w)
      : Vector<T, N>(x, y, z, w), x(x), y(y), z(z), w(w) {}
  Swizzle(const Swizzle&) = default;

  __forceinline__ Vector<T, N> operator=(const Swizzle& other) const {
    return *this = static_cast<const Vector<T, N>&>(other);
  }
  __forceinline__ Vector<T, N> operator=(Vector<T, N> value) const {
    x = value.x;
    y = value.y;
    if constexpr (N > 2) z = value.z;
    if constexpr (N > 3) w = value.w;
    return value;
  }
  __forceinline__ T& operator[](int index) const {
    const uint i = checked(vector, index, N);
    return i == 0 ? x : i == 1 ? y : i == 2 ? z : w;
  }
  template <char... L>
  __forceinline__ decltype(auto) tandem_swizzle(Letters<L...> letters) const {
    return refer<T>(*this, letters);
  }
};

// Returns a vector's component, or a scalar itself.
template <int I, class T, int N>
__forceinline__ constexpr T lane(const Vector<T, N>& vector) {
  return member<I>(vector);
}
template <int I, Scalar T>
__forceinline__ constexpr T lane(T scalar) {
  return scalar;
}

template <class To, class T, int N>
__forceinline__ constexpr Vector<To, N> converted(Vector<T, N> vector) {
  return vector;
}
template <class To, Scalar T>
__forceinline__ constexpr To converted(T scalar) {
  return scalar;
}

// The components' type.
template <class T>
using ScalarOf = decltype(lane<0>(*static_cast<T*>(nullptr)));

template <class... A>
consteval int widest() {
  return ((size<A>() == 1 ? 0 : size<A>()) | ...);
}

// Scalars, and vectors of one length.
template <class... A>
concept Alike = requires(A... each) { (lane<0>(each), ...); } &&
                ((size<A>() == 1 || size<A>() == widest<A...>()) && ...);

// The type that the components are converted to, which is at least `Least`.
template <class Least, class... A>
using Common = decltype((Least() + ... + ScalarOf<A>()));

}  // namespace tandem

#define TANDEM_OPERATOR(OP)                                                              \
  template <class T, class U, int N>                                                     \
  __forceinline__ constexpr auto operator OP(Vector<T, N> a, Vector<U, N> b) {           \
    using Result = Vector<decltype(a.x OP b.x), N>;                                      \
    if constexpr (N == 2) return Result(a.x OP b.x, a.y OP b.y);                         \
    if constexpr (N == 3) return Result(a.x OP b.x, a.y OP b.y, a.z OP b.z);             \
    if constexpr (N == 4) return Result(a.x OP b.x, a.y OP b.y, a.z OP b.z, a.w OP b.w); \
  }                                                                                      \
  template <class T, tandem::Scalar U, int N>                                            \
  __forceinline__ constexpr auto operator OP(Vector<T, N> a, U b) {                      \
    return a OP Vector<U, N>(b);                                                         \
  }                                                                                      \
  template <tandem::Scalar T, class U, int N>                                            \
  __forceinline__ constexpr auto operator OP(T a, Vector<U, N> b) {                      \
    return Vector<T, N>(a) OP b;                                                         \
  }                                                                                      \
  template <class Target, class Other>                                                   \
    requires requires(Target a, Other b) { a.tandem_size, a = a OP b; }                  \
  __forceinline__ decltype(auto) operator OP## = (Target && a, Other b) {                \
    return a = a OP b;                                                                   \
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

#define TANDEM_PREFIX(OP)                                              \
  template <class T, int N>                                            \
  __forceinline__ constexpr Vector<T, N> operator OP(Vector<T, N> a) { \
    if constexpr (N == 2) return {OP a.x, OP a.y};                     \
    if constexpr (N == 3) return {OP a.x, OP a.y, OP a.z};             \
    if constexpr (N == 4) return {OP a.x, OP a.y, OP a.z, OP a.w};     \
  }

TANDEM_PREFIX(+)
TANDEM_PREFIX(-)
TANDEM_PREFIX(~)
TANDEM_PREFIX(!)  // C++ reads GLSL's not() as this.

#define TANDEM_STEP(OP, BY)                           \
  template <class Target>                             \
    requires requires(Target a) { a.tandem_size; }    \
  __forceinline__ auto operator OP(Target&& a) {      \
    return a BY 1;                                    \
  }                                                   \
  template <class Target>                             \
    requires requires(Target a) { a.tandem_size; }    \
  __forceinline__ auto operator OP(Target&& a, int) { \
    const auto before = +a;                           \
    a BY 1;                                           \
    return before;                                    \
  }

TANDEM_STEP(++, +=)
TANDEM_STEP(--, -=)

template <class T, class U, int N>
__forceinline__ constexpr bool operator==(Vector<T, N> a, Vector<U, N> b) {
  bool equal = a.x == b.x && a.y == b.y;
  if constexpr (N > 2) equal = equal && a.z == b.z;
  if constexpr (N > 3) equal = equal && a.w == b.w;
  return equal;
}
