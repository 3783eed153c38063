// Atomics on buffers and shared arrays. Each returns the old value. kernels/atomics.cuh is this
// file's twin. app/compile/spirv/atomics.cpp replaces those that the driver lacks.

#define atomic_add(place, value) atomicAdd(place, value)
#define atomic_min(place, value) atomicMin(place, value)
#define atomic_max(place, value) atomicMax(place, value)
#define atomic_and(place, value) atomicAnd(place, value)
#define atomic_or(place, value) atomicOr(place, value)
#define atomic_xor(place, value) atomicXor(place, value)
#define atomic_exchange(place, value) atomicExchange(place, value)
#define atomic_compare_swap(place, expected, value) atomicCompSwap(place, expected, value)

// A uvec2 in a buffer can stand for an unsigned 64-bit number, with its low word in x. These are
// SPIR-V's OpAtomicIAdd, OpAtomicUMin and OpAtomicUMax, which get a 64-bit type later.
#define TANDEM_ATOMIC_64(name, opcode)                                                  \
  spirv_instruction(id = opcode) uvec2 name(spirv_by_reference uvec2 place, uint scope, \
                                            uint semantics, uvec2 value);
TANDEM_ATOMIC_64(tandem_atomic_add64, 234)
TANDEM_ATOMIC_64(tandem_atomic_min64, 237)
TANDEM_ATOMIC_64(tandem_atomic_max64, 239)
#define atomic_add64(place, value) tandem_atomic_add64(place, 1u, 0u, value)
#define atomic_min64(place, value) tandem_atomic_min64(place, 1u, 0u, value)
#define atomic_max64(place, value) tandem_atomic_max64(place, 1u, 0u, value)
