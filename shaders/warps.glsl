// Warps. Only a kernel whose BLOCK_X is a multiple of WARP_SIZE may use these, and every thread of
// the block must reach each call. Lanes need not follow local_index(). kernels/warps.cuh is this
// file's twin.

#if TANDEM_SUBGROUPS
#define warp_index() gl_SubgroupID
#define lane_index() gl_SubgroupInvocationID
#define sync_warp() subgroupBarrier()
#define tandem_shuffle subgroupShuffle
#define ballot(vote) subgroupBallot(vote)
#define warp_any(vote) subgroupAny(vote)
#define warp_all(vote) subgroupAll(vote)
#define warp_sum(value) subgroupAdd(value)
#define warp_min(value) subgroupMin(value)
#define warp_max(value) subgroupMax(value)
#define warp_inclusive_sum(value) subgroupInclusiveAdd(value)
#define warp_exclusive_sum(value) subgroupExclusiveAdd(value)
#define tandem_lanes_below gl_SubgroupLtMask
#else
#define warp_index() (local_index() / WARP_SIZE)
#define lane_index() (local_index() % WARP_SIZE)
#define sync_warp() sync_block()
#define ballot(vote) tandem_ballot(vote)
#define warp_any(vote) (tandem_ballot(vote).x != 0u)
#define warp_all(vote) (tandem_ballot(!(vote)).x == 0u)
#define warp_sum(value) tandem_warp_sum(value, WARP_SIZE)
#define warp_min(value) tandem_warp_min(value, WARP_SIZE)
#define warp_max(value) tandem_warp_max(value, WARP_SIZE)
#define warp_inclusive_sum(value) tandem_warp_sum(value, lane_index() + 1u)
#define warp_exclusive_sum(value) tandem_warp_sum(value, lane_index())
#define tandem_lanes_below uvec4((1u << lane_index()) - 1u, 0u, 0u, 0u)

// An emulated warp has at most 32 lanes. Only a kernel that exchanges values pays for this array.
shared uvec4 tandem_lanes[BLOCK_THREADS];

void tandem_publish(uvec4 bits) {
  tandem_lanes[local_index()] = bits;
  barrier();
}
#define tandem_lane(lane) tandem_lanes[warp_index() * WARP_SIZE + (lane)]

// This defines a function that combines the values of the first `count` lanes.
#define TANDEM_REDUCTION(name, type, pack, unpack, first, next) \
  type name(type value, uint count) {                           \
    tandem_publish(pack);                                       \
    type total = first;                                         \
    for (uint lane = 0u; lane < count; ++lane) {                \
      uvec4 bits = tandem_lane(lane);                           \
      type other = type(unpack);                                \
      total = next;                                             \
    }                                                           \
    barrier();                                                  \
    return total;                                               \
  }
#define TANDEM_EXCHANGES(type, pack, unpack)                                      \
  type tandem_shuffle(type value, uint lane) {                                    \
    tandem_publish(pack);                                                         \
    uvec4 bits = tandem_lane(lane);                                               \
    barrier();                                                                    \
    return type(unpack);                                                          \
  }                                                                               \
  TANDEM_REDUCTION(tandem_warp_sum, type, pack, unpack, type(0), total + other)   \
  TANDEM_REDUCTION(tandem_warp_min, type, pack, unpack, value, min(total, other)) \
  TANDEM_REDUCTION(tandem_warp_max, type, pack, unpack, value, max(total, other))
#define TANDEM_ALL_EXCHANGES(scalar, two, three, four, to_bits, from_bits) \
  TANDEM_EXCHANGES(scalar, to_bits(value.xxxx), from_bits(bits))           \
  TANDEM_EXCHANGES(two, to_bits(value.xyyy), from_bits(bits))              \
  TANDEM_EXCHANGES(three, to_bits(value.xyzz), from_bits(bits))            \
  TANDEM_EXCHANGES(four, to_bits(value), from_bits(bits))

TANDEM_ALL_EXCHANGES(float, vec2, vec3, vec4, floatBitsToUint, uintBitsToFloat)
TANDEM_ALL_EXCHANGES(int, ivec2, ivec3, ivec4, uvec4, ivec4)
TANDEM_ALL_EXCHANGES(uint, uvec2, uvec3, uvec4, uvec4, uvec4)
TANDEM_EXCHANGES(double, unpackDouble2x32(value).xyxy, packDouble2x32(bits.xy))

bool tandem_shuffle(bool value, uint lane) { return tandem_shuffle(uint(value), lane) != 0u; }
uvec4 tandem_ballot(bool vote) { return uvec4(warp_sum(uint(vote) << lane_index()), 0u, 0u, 0u); }
#endif

// The lane of shuffle() wraps around the warp. A thread that has no lane so far below or above its
// own keeps its value.
uint tandem_lane_up(uint by) { return lane_index() - (by <= lane_index() ? by : 0u); }
uint tandem_lane_down(uint by) { return lane_index() + (by < WARP_SIZE - lane_index() ? by : 0u); }
#define shuffle(value, lane) tandem_shuffle(value, uint(lane) % WARP_SIZE)
#define shuffle_xor(value, mask) tandem_shuffle(value, lane_index() ^ uint(mask) % WARP_SIZE)
#define shuffle_up(value, by) tandem_shuffle(value, tandem_lane_up(uint(by)))
#define shuffle_down(value, by) tandem_shuffle(value, tandem_lane_down(uint(by)))

// A ballot has one bit for each lane, from the lowest bit of x on. These ignore the other bits.
uint tandem_word(uint word, uint first_lane) {
  return WARP_SIZE > first_lane ? word & ~0u >> 32u - min(WARP_SIZE - first_lane, 32u) : 0u;
}
uint tandem_ballot_count(uvec4 votes) {
  return uint(bitCount(tandem_word(votes.x, 0u)) + bitCount(tandem_word(votes.y, 32u)) +
              bitCount(tandem_word(votes.z, 64u)) + bitCount(tandem_word(votes.w, 96u)));
}
uint tandem_ballot_first(uvec4 votes) {
  uint first = uint(findLSB(tandem_word(votes.x, 0u)));
  for (uint i = 1u; i < WARP_SIZE / 32u; ++i) first = min(first, uint(findLSB(votes[i])) | 32u * i);
  return first;
}
#define ballot_count(votes) tandem_ballot_count(votes)
#define ballot_count_below(votes) tandem_ballot_count(tandem_lanes_below&(votes))
#define ballot_first(votes) tandem_ballot_first(votes)
