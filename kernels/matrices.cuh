// GLSL's matrices, which have C columns of R rows.

template <class T, int C, int R>
struct Matrix {
  enum : int { tandem_size = C * R };
  Vector<T, R> columns[C];

  Matrix() = default;
  __forceinline__ constexpr explicit Matrix(T diagonal) : columns{} {
    fill([&]<int I, int J>() { return I == J ? diagonal : T(0); });
  }
  template <class U, int OtherC, int OtherR>
  __forceinline__ constexpr explicit(OtherC != C || OtherR != R || !tandem::Promotes<U, T>)
      Matrix(const Matrix<U, OtherC, OtherR>& other)
      : columns{} {
    fill([&]<int I, int J>() {
      if constexpr (I < OtherC && J < OtherR) return tandem::lane<J>(other.columns[I]);
      return U(I == J);
    });
  }
  template <tandem::Alike... Parts>
    requires((0 + ... + tandem::size<Parts>()) >= C * R)
  __forceinline__ constexpr explicit(sizeof...(Parts) == 1) Matrix(const Parts&... parts)
      : columns{} {
    fill([&]<int I, int J>() { return tandem::component<I * R + J>(parts...); });
  }
  // A template cannot deduce the columns in `{{1, 2}, {3, 4}}`.
  using Column = Vector<T, R>;
  constexpr Matrix(const Column& a, const Column& b)
    requires(C == 2)
      : columns{a, b} {}
  constexpr Matrix(const Column& a, const Column& b, const Column& c)
    requires(C == 3)
      : columns{a, b, c} {}
  constexpr Matrix(const Column& a, const Column& b, const Column& c, const Column& d)
    requires(C == 4)
      : columns{a, b, c, d} {}

  __forceinline__ constexpr Vector<T, R>& operator[](int i) {
    return columns[tandem::checked(tandem::local, i, C)];
  }
  __forceinline__ constexpr const Vector<T, R>& operator[](int i) const {
    return columns[tandem::checked(tandem::local, i, C)];
  }
  template <int I>
  __forceinline__ constexpr T tandem_get() const {
    return tandem::lane<I % R>(columns[I / R]);
  }
  bool operator==(const Matrix&) const = default;

  // Sets the element in each column I and row J to what `element<I, J>` returns.
  template <int K = 0>
  __forceinline__ constexpr void fill(auto element) {
    tandem::member<K % R>(columns[K / R]) = T(element.template operator()<K / R, K % R>());
    if constexpr (K + 1 < C * R) fill<K + 1>(element);
  }
};

#define TANDEM_MATRICES(C, PREFIX, T)         \
  using PREFIX##mat##C = Matrix<T, C, C>;     \
  using PREFIX##mat##C##x2 = Matrix<T, C, 2>; \
  using PREFIX##mat##C##x3 = Matrix<T, C, 3>; \
  using PREFIX##mat##C##x4 = Matrix<T, C, 4>;
TANDEM_MATRICES(2, , float)
TANDEM_MATRICES(3, , float)
TANDEM_MATRICES(4, , float)
TANDEM_MATRICES(2, d, double)
TANDEM_MATRICES(3, d, double)
TANDEM_MATRICES(4, d, double)

namespace tandem {

// Returns the matrix of the C vectors that `column` returns for each index.
template <int C>
__forceinline__ constexpr auto from_columns(auto column) {
  using Column = decltype(column(0));
  Matrix<ScalarOf<Column>, C, size<Column>()> result{};
#pragma unroll
  for (int i = 0; i < C; ++i) result.columns[i] = column(i);
  return result;
}

}  // namespace tandem

#define TANDEM_WITH_SCALAR(OP)                                                           \
  template <class T, int C, int R>                                                       \
  __forceinline__ constexpr auto operator OP(Matrix<T, C, R> a, tandem::Scalar auto b) { \
    return tandem::from_columns<C>([&](int i) { return a.columns[i] OP b; });            \
  }                                                                                      \
  template <class T, int C, int R>                                                       \
  __forceinline__ constexpr auto operator OP(tandem::Scalar auto a, Matrix<T, C, R> b) { \
    return tandem::from_columns<C>([&](int i) { return a OP b.columns[i]; });            \
  }
#define TANDEM_BY_COLUMNS(NAME, OP)                                                      \
  template <class T, class U, int C, int R>                                              \
  __forceinline__ constexpr auto NAME(Matrix<T, C, R> a, Matrix<U, C, R> b) {            \
    return tandem::from_columns<C>([&](int i) { return a.columns[i] OP b.columns[i]; }); \
  }                                                                                      \
  TANDEM_WITH_SCALAR(OP)

TANDEM_BY_COLUMNS(operator+, +)
TANDEM_BY_COLUMNS(operator-, -)
TANDEM_BY_COLUMNS(operator/, /)
TANDEM_BY_COLUMNS(matrixCompMult, *)

template <class T, int C, int R>
__forceinline__ constexpr auto operator+(Matrix<T, C, R> a) {
  return a;
}
template <class T, int C, int R>
__forceinline__ constexpr auto operator-(Matrix<T, C, R> a) {
  return a * T(-1);
}

template <class T, class U, int C, int R>
__forceinline__ constexpr auto operator*(Matrix<T, C, R> m, Vector<U, C> v) {
  auto sum = m.columns[0] * v.x + m.columns[1] * v.y;
  if constexpr (C > 2) sum = sum + m.columns[2] * v.z;
  if constexpr (C > 3) sum = sum + m.columns[3] * v.w;
  return sum;
}

template <class T, class U, int C, int K, int R>
__forceinline__ constexpr auto operator*(Matrix<T, K, R> a, Matrix<U, C, K> b) {
  return tandem::from_columns<C>([&](int i) { return a * b.columns[i]; });
}

template <class T, int C, int R>
__forceinline__ constexpr auto transpose(Matrix<T, C, R> m) {
  Matrix<T, R, C> result{};
  result.fill([&]<int I, int J>() { return tandem::lane<I>(m.columns[J]); });
  return result;
}

template <class T, class U, int C, int R>
__forceinline__ constexpr auto operator*(Vector<U, R> v, Matrix<T, C, R> m) {
  return transpose(m) * v;
}

template <class T, class U, int C, int R>
__forceinline__ auto outerProduct(Vector<T, R> column, Vector<U, C> row) {
  return tandem::from_columns<C>([&](int i) { return column * (row[i] * 1.0f); });
}

namespace tandem {

// Returns the signed determinant of what is left without one column and one row.
template <int Column, int Row, class T, int N>
__forceinline__ T cofactor(const Matrix<T, N, N>& m) {
  constexpr T sign = (Column + Row) % 2 == 0 ? 1 : -1;
  if constexpr (N == 2) {
    return sign * lane<1 - Row>(m.columns[1 - Column]);
  } else {
    Matrix<T, N - 1, N - 1> rest;
    rest.fill([&]<int I, int J>() { return lane<J + (J >= Row)>(m.columns[I + (I >= Column)]); });
    return sign * determinant(rest);
  }
}

}  // namespace tandem

template <class T, int N>
__forceinline__ T determinant(Matrix<T, N, N> m) {
  const Vector<T, N> first = m.columns[0];
  T sum = first.x * tandem::cofactor<0, 0>(m) + first.y * tandem::cofactor<0, 1>(m);
  if constexpr (N > 2) sum += first.z * tandem::cofactor<0, 2>(m);
  if constexpr (N > 3) sum += first.w * tandem::cofactor<0, 3>(m);
  return sum;
}

template <class T, int N>
__forceinline__ Matrix<T, N, N> inverse(Matrix<T, N, N> m) {
  Matrix<T, N, N> adjugate;
  adjugate.fill([&]<int I, int J>() { return tandem::cofactor<J, I>(m); });
  return adjugate * (1 / determinant(m));
}
