// Warps. Only a kernel whose BLOCK_X is a multiple of WARP_SIZE may use these, and every thread of
// the block must reach each call. shaders/warps.glsl is this file's twin.

#define warp_index() (local_index() / WARP_SIZE)
#define lane_index() (local_index() % WARP_SIZE)
#define sync_warp() __syncwarp()

// Extends the function NAME from scalars to vectors.
#define TANDEM_WARP_VECTORS(NAME)                                                \
  template <class T, int N, class... Lane>                                       \
  FUNCTION Vector<T, N> NAME(Vector<T, N> value, Lane... lane) {                 \
    UNROLL for (int i = 0; i < N; ++i) value[i] = NAME(value[i], uint(lane)...); \
    return value;                                                                \
  }

// Shuffles. The lane of shuffle() wraps around the warp. A thread that has no lane so far below or
// above its own keeps its value.
#define TANDEM_SHUFFLE(NAME, EXPRESSION) \
  template <tandem::Scalar T>            \
  FUNCTION T NAME(T value, uint lane) {  \
    return EXPRESSION;                   \
  }                                      \
  TANDEM_WARP_VECTORS(NAME)

TANDEM_SHUFFLE(shuffle, __shfl_sync(~0u, value, lane))
TANDEM_SHUFFLE(shuffle_xor, __shfl_xor_sync(~0u, value, lane))
TANDEM_SHUFFLE(shuffle_up, lane < WARP_SIZE ? __shfl_up_sync(~0u, value, lane) : value)
TANDEM_SHUFFLE(shuffle_down, lane < WARP_SIZE ? __shfl_down_sync(~0u, value, lane) : value)

// Votes. A ballot has one bit for each lane, from the lowest bit of x on.
FUNCTION bool warp_any(bool vote) { return __any_sync(~0u, vote); }
FUNCTION bool warp_all(bool vote) { return __all_sync(~0u, vote); }
FUNCTION uvec4 tandem_ballot(bool vote) { return uvec4(__ballot_sync(~0u, vote), 0u, 0u, 0u); }
#define ballot(vote) tandem_ballot(vote)
FUNCTION uint ballot_count(uvec4 votes) { return __popc(votes.x); }
FUNCTION uint ballot_first(uvec4 votes) { return __ffs(votes.x) - 1; }
FUNCTION uint ballot_count_below(uvec4 votes) {
  uint below;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  return __popc(votes.x & below);
}

// Reductions, whose result every lane gets. Newer GPUs have an instruction for integers.
#if __CUDA_ARCH__ >= 800
#define TANDEM_REDUCE_INTEGERS(INSTRUCTION) \
  if constexpr (tandem::Integer<T>) return INSTRUCTION(~0u, value);
#else
#define TANDEM_REDUCE_INTEGERS(INSTRUCTION)
#endif
#define TANDEM_REDUCTION(NAME, INSTRUCTION, EXPRESSION)    \
  template <tandem::Scalar T>                              \
  FUNCTION T NAME(T value) {                               \
    TANDEM_REDUCE_INTEGERS(INSTRUCTION)                    \
    UNROLL for (uint bit = 1; bit < WARP_SIZE; bit *= 2) { \
      const T other = shuffle_xor(value, bit);             \
      value = EXPRESSION;                                  \
    }                                                      \
    return value;                                          \
  }                                                        \
  TANDEM_WARP_VECTORS(NAME)

TANDEM_REDUCTION(warp_sum, __reduce_add_sync, value + other)
TANDEM_REDUCTION(warp_min, __reduce_min_sync, min(value, other))
TANDEM_REDUCTION(warp_max, __reduce_max_sync, max(value, other))

// Prefix sums, with and without the lane's own value.
template <tandem::Scalar T>
FUNCTION T warp_inclusive_sum(T value) {
  UNROLL for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
    const T below = shuffle_up(value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

template <tandem::Scalar T>
FUNCTION T warp_exclusive_sum(T value) {
  const T sum = warp_inclusive_sum(value);
  if constexpr (tandem::Integer<T>) return sum - value;
  const T below = shuffle_up(sum, 1);
  return lane_index() == 0 ? T(0) : below;
}

TANDEM_WARP_VECTORS(warp_inclusive_sum)
TANDEM_WARP_VECTORS(warp_exclusive_sum)
