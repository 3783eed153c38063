// Atomics on buffers and shared arrays. Each returns the old value. shaders/atomics.glsl is this
// file's twin.

namespace tandem {

uint bits_of(float);
unsigned long long bits_of(double);

// Replaces a float or a double with the result of `change`. An attempt fails only if another
// thread's has succeeded, so no thread waits for another.
template <class T, class Change>
FUNCTION T update_atomically(T& place, Change change) {
  using Bits = decltype(bits_of(place));
  Bits* const address = reinterpret_cast<Bits*>(&place);
  for (Bits expected = *const_cast<volatile Bits*>(address);;) {
    const Bits desired = bit_cast<Bits>(change(bit_cast<T>(expected)));
    const Bits seen = desired == expected ? expected : atomicCAS(address, expected, desired);
    if (seen == expected) return bit_cast<T>(seen);
    expected = seen;
  }
}

}  // namespace tandem

// Each has the dialect's name and GLSL's. CUDA's own functions take pointers, so they do not clash.
#define TANDEM_ATOMIC(NAME, GLSL_NAME, KIND, EXPRESSION) \
  template <tandem::KIND T>                              \
  FUNCTION T NAME(T& place, decltype(T()) value) {       \
    return EXPRESSION;                                   \
  }                                                      \
  template <tandem::KIND T>                              \
  FUNCTION T GLSL_NAME(T& place, decltype(T()) value) {  \
    return NAME(place, value);                           \
  }

TANDEM_ATOMIC(atomic_add, atomicAdd, Scalar, atomicAdd(&place, value))
TANDEM_ATOMIC(atomic_min, atomicMin, Integer, atomicMin(&place, value))
TANDEM_ATOMIC(atomic_max, atomicMax, Integer, atomicMax(&place, value))
TANDEM_ATOMIC(atomic_min, atomicMin, Real,
              tandem::update_atomically(place, [=](T old) { return min(old, value); }))
TANDEM_ATOMIC(atomic_max, atomicMax, Real,
              tandem::update_atomically(place, [=](T old) { return max(old, value); }))
TANDEM_ATOMIC(atomic_and, atomicAnd, Integer, atomicAnd(&place, value))
TANDEM_ATOMIC(atomic_or, atomicOr, Integer, atomicOr(&place, value))
TANDEM_ATOMIC(atomic_xor, atomicXor, Integer, atomicXor(&place, value))
TANDEM_ATOMIC(atomic_exchange, atomicExchange, Scalar, atomicExch(&place, value))

template <tandem::Integer T>
FUNCTION T atomic_compare_swap(T& place, decltype(T()) expected, decltype(T()) value) {
  return atomicCAS(&place, expected, value);
}
#define atomicCompSwap(...) atomic_compare_swap(__VA_ARGS__)

// A uvec2 in a buffer can stand for an unsigned 64-bit number, with its low word in x.
#define TANDEM_ATOMIC_64(NAME, CUDA_NAME)                                                       \
  FUNCTION uvec2 NAME(uvec2& place, uvec2 value) {                                              \
    using Bits = unsigned long long;                                                            \
    const Bits old = CUDA_NAME(reinterpret_cast<Bits*>(&place), Bits(value.y) << 32 | value.x); \
    return uvec2(uint(old), uint(old >> 32));                                                   \
  }

TANDEM_ATOMIC_64(atomic_add64, atomicAdd)
TANDEM_ATOMIC_64(atomic_min64, atomicMin)
TANDEM_ATOMIC_64(atomic_max64, atomicMax)
