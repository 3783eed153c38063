// Index checks for users' kernels. A bad index would end the CUDA context, and can stall the GPU
// for other programs too. Instead the access goes somewhere harmless, and the host is told.
// app/compile/spirv/bounds.cpp does the same for GLSL.

using uint = unsigned;

namespace tandem {

// These are the kinds of array in app/compile/bounds_violation.hpp.
enum : uint { vector = 1, local, shared, first_buffer };

#if TANDEM_CHECKED
#define TANDEM_QUOTE(text) #text
#define TANDEM_PARAMETER(entry) TANDEM_QUOTE(entry) "_param_0"

// A local array has no way to reach the kernel's arguments, so this reads the first one by its name
// in PTX. That works because every function is inlined into the kernel.
__forceinline__ uint4* violation() {
  uint4* address;
  asm("ld.param.u64 %0, [" TANDEM_PARAMETER(TANDEM_ENTRY) "];" : "=l"(address));
  return address;
}

__forceinline__ void report(uint kind, uint index, uint length) {
  *violation() = {index, length, 0, kind};
}

// Returns an index that is inside the array. Once a loop is unrolled, its checks fold away.
__forceinline__ constexpr uint checked(uint kind, uint index, uint length) {
  if (index < length) return index;
  report(kind, index, length);
  return length - 1;
}

// A buffer or a shared array.
template <class Elements, uint Kind>
struct Checked {
  Elements elements;
  uint length;
  // This is looked at only when the thread ends, so that a check costs no branch.
  mutable uint highest = 0;

  __forceinline__ ~Checked() {
    if (highest >= length) report(Kind, highest, length);
  }

  __forceinline__ decltype(auto) operator[](int index) const { return (*this)[uint(index)]; }
  __forceinline__ decltype(auto) operator[](uint index) const {
    highest = max(highest, index);
    if constexpr (Kind != shared && requires { *elements; }) {
      // A bad store lands in the report's padding, where it spoils no state.
      return *(index < length ? elements + index : reinterpret_cast<Elements>(violation() + 2));
    } else {
      return elements[min(index, length - 1)];
    }
  }
};
#else
constexpr uint checked(uint, uint index, uint) { return index; }
#endif

// app/compile/translate/arrays.cpp puts this in the place of each array that a user declares.
template <class T, int Length>
struct Array {
  T elements[Length];

  __forceinline__ constexpr T& operator[](auto i) { return elements[checked(local, i, Length)]; }
  __forceinline__ constexpr const T& operator[](auto i) const {
    return elements[checked(local, i, Length)];
  }
  constexpr operator T*() { return elements; }
  constexpr operator const T*() const { return elements; }
};

}  // namespace tandem
