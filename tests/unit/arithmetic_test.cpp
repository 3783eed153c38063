// The dialect's operations on every backend, at their edges and at random, against C on the host.

#include <gmock/gmock.h>

#include <glm/glm.hpp>

#include <bit>
#include <cmath>
#include <random>

#include "support/on_backend.hpp"

namespace app {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

using Inputs = std::vector<std::array<std::uint32_t, 3>>;

std::uint32_t bits_of(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}
double real_of(std::uint32_t bits) { return std::bit_cast<float>(bits); }

class Arithmetic : public OnEachBackend {
 protected:
  /// Returns each expression's bits for each input. An expression sees the input's three words as
  /// the floats x, y and z, the ints i, j and k, and the uints u, v and w.
  std::vector<std::vector<std::uint32_t>> evaluate(const std::vector<std::string>& expressions,
                                                   const Inputs& inputs, Math math,
                                                   const std::string& functions = {}) {
    folder.write("scene.toml", std::format(R"(format = 1
buffers.given = {{ type = "uvec4", size = {0} }}
buffers.got = {{ type = "uint", size = [{0}, {1}] }}
images.picture = {{ type = "rgba8", size = [1, 1] }}
draw.image = "picture"
passes = [{{ name = "exp", kernel = "k.kernel", threads = "given", block = 64, read = "given", write = "got" }}]
)",
                                           inputs.size(), expressions.size()));
    std::string source = functions + std::format(R"(
FUNCTION uint bits_of(float value) {{ return floatBitsToUint(value); }}
FUNCTION uint bits_of(int value) {{ return uint(value); }}
FUNCTION uint bits_of(uint value) {{ return value; }}
KERNEL {{
  uint n = min(global_index().x, {}u);
  uint u = given[n].x, v = given[n].y, w = given[n].z;
  int i = int(u), j = int(v), k = int(w);
  float x = uintBitsToFloat(u), y = uintBitsToFloat(v), z = uintBitsToFloat(w);
  uint result;
)",
                                                 inputs.size() - 1);
    for (std::size_t row = 0; row < expressions.size(); ++row) {
      source +=
          std::format("result = bits_of({});\nif (n == global_index().x) got[{}u + n] = result;\n",
                      expressions[row], row * inputs.size());
    }
    folder.write("k.kernel", source + "}\n");
    Array given(Scalar::u32, {inputs.size(), 4});
    for (std::size_t n = 0; n < 3 * inputs.size(); ++n)
      given.set(n / 3 * 4 + n % 3, inputs[n / 3][n % 3]);

    const Scene scene = open(folder.path());
    if (const MissingLanguage* missing = scene.broken_language())
      throw std::runtime_error(missing->reason);
    Simulation simulation = start(scene, {}, {{"given", given}}, {.math = math});
    simulation.step();
    const Array got = simulation.read("got");
    std::vector<std::vector<std::uint32_t>> rows(expressions.size());
    for (std::size_t n = 0; n < got.size(); ++n)
      rows[n / inputs.size()].push_back(static_cast<std::uint32_t>(got.at(n)));
    return rows;
  }

  struct RealCase {
    std::string expression;
    /// Returns nothing where the result is not defined, or is too ill-conditioned to test.
    std::function<std::optional<double>(double x, double y, double z)> expected;
    double relative = 0;
    double absolute = 0;
  };

  void expect_reals(const std::vector<RealCase>& cases, const Inputs& inputs, Math math,
                    const std::string& functions = {}) {
    std::vector<std::string> expressions(cases.size());
    std::ranges::transform(cases, expressions.begin(), &RealCase::expression);
    const auto rows = evaluate(expressions, inputs, math, functions);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      const RealCase& each = cases[row];
      int failures = 0;
      for (std::size_t n = 0; n < inputs.size() && failures < 4; ++n) {
        const double x = real_of(inputs[n][0]);
        const double y = real_of(inputs[n][1]);
        const double z = real_of(inputs[n][2]);
        const std::optional<double> exact = each.expected(x, y, z);
        if (!exact) continue;
        const double wanted =
            std::abs(*exact) > 3.4028235e38 ? *exact * infinity : real_of(bits_of(*exact));
        const double got = real_of(rows[row][n]);
        // Denormal results may be flushed to zero.
        const double allowed = each.relative * std::abs(wanted) + each.absolute + 1.2e-38;
        if (std::isfinite(wanted) ? std::abs(got - wanted) <= allowed
            : std::isnan(wanted)  ? std::isnan(got)
                                  : got == wanted)
          continue;
        ++failures;
        ADD_FAILURE() << std::format(
            "{} is {:.9g}, not {:.9g}, at {:.9g}, {:.9g}, {:.9g} in {} mode", each.expression, got,
            wanted, x, y, z, math == Math::fast ? "fast" : "precise");
      }
    }
  }
};

/// Every pair of edge values, then random ones.
Inputs real_inputs() {
  std::vector<double> edges{not_a_number};
  for (const double each :
       {0.0, 1e-30, 1e-6, 0.1,  0.24, 0.49999997, 0.5,       0.99, 1.0, 1.5,  2.0,     2.5,
        3.0, 10.0,  33.0, 45.0, 89.0, 1000.0,     8388609.0, 1e9,  3e9, 1e30, infinity})
    edges.insert(edges.end(), {each, -each});
  Inputs inputs;
  for (const double x : edges) {
    for (const double y : edges)
      inputs.push_back(
          {bits_of(x), bits_of(y), bits_of(edges[inputs.size() * 7 / 3 % edges.size()])});
  }
  std::mt19937 random(14);
  std::normal_distribution<double> normal(0, 2);
  for (int n = 0; n < 1000; ++n)
    inputs.push_back({bits_of(normal(random)), bits_of(normal(random)), bits_of(normal(random))});
  return inputs;
}

double rounded(double value) { return real_of(bits_of(value)); }

std::optional<double> only_if(bool defined, double value) {
  return defined ? std::optional(value) : std::nullopt;
}

#define OF(...)                                                                          \
  [=]([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) { \
    return __VA_ARGS__;                                                                  \
  }

TEST_P(Arithmetic, FunctionsFollowCAtTheirEdges) {
  using namespace std;
  for (const Math math : {Math::fast, Math::precise}) {
    // Fast trigonometry loses accuracy with the angle, and CUDA's fast tanh has 11 bits.
    const double widest = math == Math::fast ? 10 : infinity;
    const double trigonometry = math == Math::fast ? 4e-6 : 4e-7;
    const auto within = [=](double x) { return !isfinite(x) || abs(x) <= widest; };
    expect_reals(
        {{"round(x)", OF(round(x))},
         {"round(vec3(z, x, y)).y", OF(round(x))},
         {"round(-0.5f) + round(2.5f) + round(-2.5f)", OF(-1.0)},
         {"floor(x)", OF(floor(x))},
         {"ceil(x)", OF(ceil(x))},
         {"trunc(x)", OF(trunc(x))},
         {"fract(x)", OF(x - floor(x))},
         {"abs(x)", OF(abs(x))},
         {"min(x, y)", OF(fmin(x, y))},
         {"max(x, y)", OF(fmax(x, y))},
         {"max(vec2(z, x), y).y", OF(fmax(x, y))},
         {"clamp(x, y, z)", OF(fmin(fmax(x, y), z))},
         {"clamp(x, 0.0f, 1.0f)", OF(fmin(fmax(x, 0), 1))},
         {"pow(x, y)", OF(pow(x, y)), 4e-5},
         {"pow(vec4(x), vec4(y)).w", OF(pow(x, y)), 4e-5},
         {"pow(x, 2.0f)", OF(x * x)},
         {"pow(x, 3)", OF(x * x * x), 2e-7},
         {"pow(-3.0f, 2.0f) + pow(0.0f, 0.0f)", OF(10.0)},
         {"sqrt(x)", OF(sqrt(x)), 4e-7},
         {"inversesqrt(x)", OF(1 / sqrt(x)), 4e-7},
         {"exp(x)", OF(exp(x)), 1e-5},
         {"exp2(x)", OF(exp2(x)), 1e-5},
         {"log(x)", OF(log(x)), 1e-6, 1e-6},
         {"log2(x)", OF(log2(x)), 1e-6, 1e-6},
         {"exp(log(x))", OF(exp(log(x))), 2e-5},
         {"sqrt(x) * sqrt(x)", OF(sqrt(x) * sqrt(x)), 1e-6},
         {"sin(x)", OF(only_if(within(x), sin(x))), 0, trigonometry},
         {"cos(vec2(x)).y", OF(only_if(within(x), cos(x))), 0, trigonometry},
         {"sine(x)", OF(only_if(within(x), sin(x))), 0, trigonometry},
         {"tan(x)", OF(only_if(within(x) && !(abs(cos(x)) < 0.1), tan(x))), 1e-4, 1e-5},
         {"asin(x)", OF(asin(x)), 2e-6},
         {"acos(x)", OF(acos(x)), 2e-6},
         {"atan(x)", OF(atan(x)), 2e-6},
         {"atan(y, x)", OF(atan2(y, x)), 2e-6},
         {"sinh(x)", OF(sinh(x)), 2e-5},
         {"cosh(x)", OF(cosh(x)), 2e-5},
         {"tanh(x)", OF(tanh(x)), math == Math::fast ? 1e-3 : 4e-6},
         {"asinh(x)", OF(asinh(x)), 4e-6},
         {"acosh(x)", OF(acosh(x)), 4e-6},
         {"atanh(x)", OF(atanh(x)), 4e-6},
         {"ldexp(x, 200)", OF(ldexp(x, 200))},
         {"ldexp(x, int(y))", OF(only_if(!isnan(y), ldexp(x, int(fmin(fmax(y, -999), 999)))))},
         {"mix(x, y, float(k != 1))", OF(only_if(isfinite(x + y), y))},
         {"mix(vec2(x), vec2(y), float(k == 1)).y", OF(only_if(isfinite(x + y), x))},
         {"mix(x, y, 0.25f)", OF(only_if(abs(x) + abs(y) < 20, lerp(x, y, 0.25))), 0, 3e-6},
         {"smoothstep(x, y, z)", OF([&] {
            const double t = fmin(fmax((z - x) / (y - x), 0), 1);
            return t * t * (3 - 2 * t);
          }()),
          0, 2e-6},
         {"normalize(vec2(x, 0.0f)).x", OF(only_if(x == 0, not_a_number))},
         {"x / y", OF(x / y), 4e-7},
         {"x * 0.0f", OF(x * 0)},
         {"x - x", OF(x + -x)},
         {"float(isnan(x)) + 2.0f * float(isinf(x))", OF(double(isnan(x) + 2 * isinf(x)))},
         {"float(x != x) + 2.0f * float(!(x < y))", OF(double(isnan(x) + 2 * !(x < y)))},
         {"x < y ? x : y", OF(x < y ? x : y)},
         {"float(int(x))", OF(isnan(x) ? 0 : trunc(clamp(x, -0x1p31, 0x1p31)))},
         {"float(uvec2(vec2(x)).y)", OF(isnan(x) ? 0 : trunc(clamp(x, 0.0, 0x1p32)))}},
        real_inputs(), math);
  }
}

// GLM, in double precision, is the reference.
TEST_P(Arithmetic, GlslsFunctionsMatchDoublePrecision) {
  using namespace glm;
  const std::string functions = R"(
#define A vec3(x, y, z)
#define B vec3(y, 1, -x)
#define M mat4(4, x, y, z, y, 5, 1, x, z, 0, 6, y, x, z, 1, 7)
float mixed(vec4 v) { return dot(v, vec4(1, 2, 3, 5)); }
float mixed(vec3 v) { return mixed(vec4(v, 0)); }
float mixed(mat4 m) { return mixed(m * vec4(7, -3, 2, 1)) / 32.; }
float parts(vec2 v) { vec2 whole, part = modf(v, whole.yx); return whole.x * 3. + part.y; }
float split(vec2 v) { ivec2 power; v = frexp(v, power); return v.y + float(power.y); }
)";
#define A dvec3(x, y, z)
#define B dvec3(y, 1, -x)
#define M dmat4(4, x, y, z, y, 5, 1, x, z, 0, 6, y, x, z, 1, 7)
  struct {
    double operator()(dvec4 v) const { return dot(v, dvec4(1, 2, 3, 5)); }
    double operator()(dvec3 v) const { return (*this)(dvec4(v, 0)); }
    double operator()(dmat4 m) const { return (*this)(m * dvec4(7, -3, 2, 1)) / 32; }
  } constexpr mixed;
  // These have one spelling in GLSL and with GLM.
#define SAME(...) {#__VA_ARGS__, OF(static_cast<double>(__VA_ARGS__)), 2e-5, 5e-5}
  std::vector<RealCase> cases{
      SAME(mixed(radians(A) + degrees(B) / 64.)),
      SAME(mixed(sin(A) + cos(B) + tan(A / 2.))),
      SAME(mixed(asin(A / 2.) + acos(A / 2.) + atan(A))),
      SAME(mixed(atan(A, B))),
      SAME(mixed(sinh(A) + cosh(B) + asinh(A) + acosh(abs(A) + 1.5) + atanh(A / 2.))),
      SAME(mixed(exp(A) + exp2(B) + log(A + 3.) + log2(B + 3.) + pow(A + 3., B))),
      SAME(mixed(sqrt(A + 2.) + inversesqrt(B + 2.))),
      SAME(mixed(sign(A) + floor(B) + ceil(A) + trunc(B) + fract(A) + roundEven(B))),
      SAME(mixed(mod(A, .75) + mod(B, -abs(A) - .5))),
      SAME(mixed(min(A, B) + max(A, .5) + clamp(A, -abs(B), abs(B)) + fma(A, B, A))),
      SAME(mixed(mix(A, B, A) + mix(A, B, z) + step(.25, A) + step(B, A))),
      SAME(mixed(smoothstep(-1., 1., A) + smoothstep(B, B + 2., A))),
      SAME(mixed(mix(A, B, lessThan(A, B)) + 3. * mix(A, B, greaterThanEqual(A, -B)))),
      SAME(mixed(mix(A, B, lessThanEqual(A, B)) + 3. * mix(A, B, greaterThan(A, -B)))),
      SAME(
          mixed(mix(A, B, notEqual(sign(A), sign(B))) + mix(A, B, isnan(A)) + mix(A, B, isinf(B)))),
      SAME(length(A) + distance(A, B) + length(x) + distance(x, y) + dot(x, y)),
      SAME(mixed(cross(A, B) + normalize(A) + faceforward(A, B, A))),
      SAME(mixed(reflect(A, normalize(B)))),
      SAME(mixed(refract(normalize(A), normalize(B), .75))),
      SAME(mixed(M * transpose(M) / 4. - matrixCompMult(M, M) + 1.)),
      SAME(mixed(M[1] * M) / 8.),
      SAME(mixed(inverse(M))),
      SAME(determinant(M)),
      SAME(mixed(outerProduct(A, B) * A)),
      {"mixed(inverse(mat3(M)) * A) + determinant(mat3(M))",
       OF(mixed(inverse(dmat3(M)) * A) + determinant(dmat3(M))), 2e-5},
      {"(inverse(mat2(M)) * A.xy).y", OF((inverse(dmat2(M)) * dvec2(A)).y), 2e-5, 1e-6},
      {"mixed(mat2x3(M) * mat4x2(M) * M[3])", OF(mixed(dmat2x3(M) * dmat4x2(M) * M[3])), 2e-5,
       1e-3},
      {"refract(vec2(1, 0), vec2(0, 1), 2. + abs(x)).x", OF(0.0)},
      {"parts(A.xy)", OF(3 * trunc(y) + y - trunc(y)), 1e-6},
      {"split(A.xy)", OF(std::scalbn(y, -std::ilogb(y) - 1) + std::ilogb(y) + 1), 1e-6},
      {"ldexp(A, ivec3(1, 2, 3)).z", OF(8 * z)},
      {"float(sqrt(dvec2(x) + 2.0lf).y - sqrt(x + 2.0lf - 1e-9lf))",
       OF(sqrt(x + 2) - sqrt(x + 2 - 1e-9)), 1e-4},
      {"unpackUnorm4x8(packUnorm4x8(A.xyzx)).z", OF(round(clamp(z, 0., 1.) * 255) / 255), 1e-6},
      {"unpackSnorm4x8(packSnorm4x8(A.xyzx)).w", OF(round(clamp(x, -1., 1.) * 127) / 127), 1e-6},
      {"float(packUnorm2x16(A.xy) >> 16)", OF(clamp(y, 0., 1.) * 65535), 0, 0.51},
      {"unpackUnorm2x16(u).x", OF((bits_of(x) & 65535U) / 65535.0), 1e-6},
      {"unpackSnorm2x16(packSnorm2x16(A.xy)).y", OF(clamp(y, -1., 1.)), 0, 1.6e-5}};
#undef SAME
#undef A
#undef B
#undef M
  Inputs inputs;
  std::mt19937 random(18);
  const auto any = [&] { return bits_of(std::uniform_real_distribution(-1.5, 1.5)(random)); };
  while (inputs.size() < 256) inputs.push_back({any(), any(), any()});
  expect_reals(cases, inputs, Math::fast, functions);
}

TEST_P(Arithmetic, SumsKeepTheirOrder) {
  const std::string functions = R"(
FUNCTION float sum_error(float a, float b) {
  float sum = a + b, part = sum - a;
  return (a - (sum - part)) + (b - part);
}
FUNCTION float product_error(float a, float b) {
  float product = a * b;
  return fma(a, b, -product);
}
FUNCTION vec2 compensated(vec2 total, vec2 term, int count) {
  vec2 lost = vec2(0.0f), first = total;
  for (int n = 0; n < count; ++n) {
    vec2 corrected = term - lost, next = total + corrected;
    lost = (next - total) - corrected;
    total = next;
  }
  return total - first;
})";
  const auto ordinary = [](double value) {
    return std::abs(value) > 1e-7 && std::abs(value) < 1e10;
  };
  for (const Math math : {Math::fast, Math::precise}) {
    expect_reals(
        {{"(x + y) - x", OF(rounded(x + y) - x)},
         {"(x + y) + z", OF(rounded(x + y) + z)},
         {"x + (y + z)", OF(x + rounded(y + z))},
         {"(x + 1e8f) - 1e8f", OF(rounded(x + 1e8) - 1e8)},
         {"(x + 1.0f) + 1.0f", OF(rounded(x + 1) + 1)},
         {"sum_error(x, y)",
          OF(only_if(ordinary(x) && ordinary(y) && std::abs(std::log2(std::abs(x / y))) < 28,
                     x + y - rounded(x + y)))},
         {"product_error(x, y)", OF(only_if(ordinary(x) && ordinary(y), x * y - rounded(x * y)))},
         {"compensated(vec2(1e8f + float(k == 1)), vec2(1.0f), 1024 + int(k == 1)).y", OF(1024.0)}},
        real_inputs(), math, functions);
  }
}

#undef OF
#define OF(...)                                                        \
  []([[maybe_unused]] std::int64_t i, [[maybe_unused]] std::int64_t j, \
     [[maybe_unused]] std::int64_t k) -> std::optional<std::int64_t> { return __VA_ARGS__; }

TEST_P(Arithmetic, IntegersFollowC) {
  const std::vector<int> edges{0,  1,  -1, 2,  3,        -3,        5,        -7,
                               31, 32, 33, 64, 16777217, INT32_MAX, INT32_MIN};
  Inputs inputs;
  std::mt19937 random(15);
  const auto any = [&] { return static_cast<std::uint32_t>(random()); };
  for (const int i : edges) {
    for (const int j : edges)
      inputs.push_back({static_cast<unsigned>(i), static_cast<unsigned>(j), any()});
  }
  while (inputs.size() < 1024) inputs.push_back({any(), any() >> inputs.size() % 32, any()});
  // C gives no value to a division by zero, nor to one that overflows. They only must not crash.
  static constexpr auto divides = [](std::int64_t i, std::int64_t j) {
    return j != 0 && i / j <= INT32_MAX;
  };
  static constexpr auto count = [](std::int64_t j) {
    return std::min(static_cast<std::uint32_t>(j), 32U);
  };
  static constexpr auto as_uint = [](std::int64_t i) -> std::int64_t {
    return static_cast<std::uint32_t>(i);
  };
  const std::vector<std::pair<std::string, std::optional<std::int64_t> (*)(
                                               std::int64_t, std::int64_t, std::int64_t)>>
      cases{{"i % j", OF(divides(i, j) ? std::optional(i % j) : std::nullopt)},
            {"(ivec3(k, k, i) % j).z", OF(divides(i, j) ? std::optional(i % j) : std::nullopt)},
            {"i / j", OF(divides(i, j) ? std::optional(i / j) : std::nullopt)},
            {"u % v", OF(j != 0 ? std::optional(as_uint(i) % as_uint(j)) : std::nullopt)},
            {"i % 8", OF(i % 8)},
            {"i % -5", OF(i % -5)},
            {"i / 8", OF(i / 8)},
            {"-7 % 3", OF(-1)},
            {"u << v", OF(static_cast<std::int64_t>(static_cast<std::uint64_t>(i) << count(j)))},
            {"u >> v", OF(as_uint(i) >> count(j))},
            {"i >> j", OF(i >> count(j))},
            {"clamp(i, j, k)", OF(std::min(std::max(i, j), k))},
            {"clamp(u, v, w)", OF(std::min(std::max(as_uint(i), as_uint(j)), as_uint(k)))},
            {"bitCount(ivec2(j, i)).y", OF(std::popcount(static_cast<std::uint32_t>(i)))},
            {"findLSB(u)", OF(i == 0 ? -1 : std::countr_zero(static_cast<std::uint32_t>(i)))},
            {"findMSB(u)", OF(31 - std::countl_zero(static_cast<std::uint32_t>(i)))},
            {"findMSB(i)", OF(31 - std::countl_zero(static_cast<std::uint32_t>(i < 0 ? ~i : i)))},
            {"bitfieldReverse(u)", OF(glm::bitfieldReverse(static_cast<std::uint32_t>(i)))},
            {"bitfieldExtract(ivec2(k), 8, 16).y", OF(static_cast<std::int16_t>(k >> 8))},
            {"bitfieldExtract(w, 0, j & 31)", OF(k % (1LL << 32) & ((1LL << (j & 31)) - 1))},
            {"bitfieldInsert(uvec2(u), uvec2(w), 4, 8).x", OF((i & ~0xff0) | (k & 255) << 4)},
            {"sign(i) + floatBitsToInt(intBitsToFloat(ivec2(j >> 2 | 1 << 29) & ~(1 << 30))).x",
             OF((i > 0) - (i < 0) + ((j >> 2 | 1 << 29) & ~(1 << 30)))},
            {"carried(u, v).x", OF((as_uint(i) + as_uint(j)) >> 32)},
            {"carried(u, v).y", OF(as_uint(i) < as_uint(j))},
            {"carried(u, v).z", OF(static_cast<std::int64_t>(
                                    static_cast<std::uint64_t>(as_uint(i)) * as_uint(j) >> 32))},
            {"carried(u, v).w", OF(i * j >> 32)},
            {"shuffle(u, lane_index())", OF(i)},
            {"shuffle(shuffle(ivec3(k, j, i), lane_index() + 1u), lane_index() - 1u).z", OF(i)},
            {"shuffle(uvec2(u, w), lane_index() + 5u * WARP_SIZE).y", OF(k)}};
  const std::string functions = R"(uvec4 carried(uint a, uint b) {
  uvec4 high;
  ivec2 product;
  uaddCarry(a, b, high.x);
  usubBorrow(a, b, high.y);
  umulExtended(a, b, high.z, high.w);
  imulExtended(int(a), int(b), product.x, product.y);
  return uvec4(high.xyz, product.x);
})";
  std::vector<std::string> expressions;
  expressions.reserve(cases.size());
  for (const auto& each : cases) expressions.push_back(each.first);
  for (const Math math : {Math::fast, Math::precise}) {
    const auto rows = evaluate(expressions, inputs, math, functions);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      for (std::size_t n = 0; n < inputs.size(); ++n) {
        const auto [i, j, k] = std::bit_cast<std::array<int, 3>>(inputs[n]);
        const std::optional<std::int64_t> wanted = cases[row].second(i, j, k);
        if (!wanted || rows[row][n] == as_uint(*wanted)) continue;
        ADD_FAILURE() << std::format("{} is {}, not {}, at {}, {}, {}", expressions[row],
                                     rows[row][n], as_uint(*wanted), i, j, k);
        break;
      }
    }
  }
}

/// Returns the nearest half float, with ties to even.
double nearest_half(double value) {
  const double step = std::exp2(std::max(std::floor(std::log2(std::abs(value))), -14.0) - 10);
  const double nearest = std::nearbyint(value / step) * step;
  return std::abs(nearest) > 65504 ? value * infinity : nearest;
}

TEST_P(Arithmetic, StoresRoundToTheNearestAndStayInsideTheImage) {
  std::vector<double> values{0.7,          -0.7,        0,       65504,   65519,   65520, -1e6,
                             1 + 0x1p-11,  1 + 0x3p-11, 0x1p-24, 0x3p-25, 0x1p-26, 0.5,   1.5,
                             0.5001 / 255, 0.4999 / 255};
  std::mt19937 random(16);
  std::lognormal_distribution<double> spread(-1, 3);
  while (values.size() < 512) values.push_back(spread(random));
  Array given(Scalar::f32, {values.size()});
  for (std::size_t n = 0; n < values.size(); ++n) given.set(n, values[n]);
  folder.write("scene.toml", R"(format = 1
buffers.given = { type = "float", size = 512 }
buffers.packed = { type = "vec4", size = 512 }
images.halves = { type = "rgba16f", size = [512, 1] }
images.bytes = { type = "rgba8", size = [512, 1] }
draw.image = "bytes"
passes = [{ name = "store", kernel = "k.kernel", threads = "given", read = "given", write = "packed", update = ["halves", "bytes"] }]
)");
  folder.write("k.kernel", R"(KERNEL {
  int x = int(global_index().x);
  store_pixel(halves, x, 0, vec4(given[x]));
  store_pixel(bytes, x, 0, vec4(given[x]));
  store_pixel(halves, x + (1 << 30), 0, vec4(9.0f));
  store_pixel(halves, x, 65536, vec4(9.0f));
  store_pixel(bytes, -1 - x, 0, vec4(0.3f));
  vec4 outside = load_pixel(halves, x + 512, 0) + load_pixel(bytes, x, -1) + load_pixel(bytes, x + (1 << 30), 0);
  packed[x] = vec4(unpackHalf2x16(packHalf2x16(vec2(0.0f, given[x]))).y, length(outside), 0.0f, 0.0f);
})");
  const Scene scene = open(folder.path());
  Simulation simulation = start(scene, {}, {{"given", given}});
  simulation.step();
  const Array halves = simulation.read("halves");
  const Array bytes = simulation.read("bytes");
  const Array packed = simulation.read("packed");
  for (std::size_t n = 0; n < values.size(); ++n) {
    const double value = given.at(n);
    ASSERT_EQ(halves.at(4 * n + 3), nearest_half(value)) << value;
    ASSERT_EQ(packed.at(4 * n), nearest_half(value)) << value;
    ASSERT_EQ(packed.at(4 * n + 1), 0);
    ASSERT_EQ(bytes.at(4 * n), std::nearbyint(255 * std::clamp(value, 0.0, 1.0))) << value;
  }
}

TEST_P(Arithmetic, ABarrierOrdersABlocksAccessesToBuffers) {
  folder.write("scene.toml", R"(format = 1
buffers.ring = { type = "uint", size = 4096 }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "turn", kernel = "k.kernel", threads = "ring", block = 256, update = "ring" }]
)");
  folder.write("k.kernel", R"(KERNEL {
  uint own = global_index().x, next = own - local_index() + (local_index() + 67u) % 256u;
  ring[own] = own;
  for (int turn = 0; turn < 10; ++turn) {
    sync_block();
    uint taken = ring[next];
    sync_block();
    ring[own] = taken;
  }
})");
  const Scene scene = open(folder.path());
  Simulation simulation = start(scene);
  simulation.step();
  const Array ring = simulation.read("ring");
  for (unsigned n = 0; n < 4096; ++n) ASSERT_EQ(ring.at(n), n / 256 * 256 + (n + 670) % 256);
}

TEST_P(Arithmetic, LongLoopsRunToTheirEnd) {
  const std::string functions = R"(FUNCTION uint turns(uint side) {
  uint state = 1u, count = 0u;
  for (uint a = 0u; a < side; ++a) {
    for (uint b = 0u; b < side; ++b) { state = state * 1664525u + 1013904223u; count += uint(state != 0u); }
  }
  return count;
})";
  EXPECT_EQ(evaluate({"turns(u)"}, {{300, 0, 0}}, Math::fast, functions)[0][0], 90'000);
}

TEST_P(Arithmetic, ArraysAreValuesInEveryFormOfDeclaration) {
  const std::string functions = R"(
#define ONCE if (true)
#define DECLARE(name) int name[2]
struct Pair { int both[2]; };
FUNCTION int spoil(int copy[3], int at) { copy[at] = 100; return copy[at]; }
FUNCTION int declared(int one) {
  int a[3] = {1, 2, 3}, plain = 4, /* a comment */ b[one_and_one][2] = {{5, 6}, {7, 8}};
  const int listed[] = {9, 10,};
  Pair pair;
  DECLARE(named);
  ONCE named[one] = 11;
  pair.both[one] = spoil(a, one);
  return a[one] + plain + b[one][one - 1] + listed[one] + named[one] + pair.both[one];
})";
  EXPECT_EQ(evaluate({"declared(i)"}, {{1, 0, 0}}, Math::fast,
                     "CONSTANT int one_and_one = 2;" + functions)[0][0],
            2 + 4 + 7 + 10 + 11 + 100);
}

INSTANTIATE_TEST_SUITE_P(On, Arithmetic, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app
