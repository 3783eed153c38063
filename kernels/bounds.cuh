// Index checks for users' kernels. A stray index would end the CUDA context, and can stall the GPU
// for other programs too. Instead the access goes somewhere harmless, and the host is told.
// app/backends/cuda/strays.hpp is the host's side.

struct StrayReport {
  // Takes the stray stores to buffers, so that they spoil no state.
  uint4 bin;
  // The array, then the index. One store writes both, so threads cannot mix theirs.
  unsigned long long stray;
};

// `Array` is a buffer's slot plus 1, or the negated length of a shared array.
template <class Elements, int Array>
struct Checked {
  Elements elements;
  uint count;
  StrayReport* report;
  // Looked at only when the thread ends, so that a check costs no branch.
  mutable uint highest = 0;

  FUNCTION ~Checked() {
    if (highest >= count) report->stray = uint(Array) | 1ull * highest << 32;
  }

  FUNCTION decltype(auto) operator[](int index) const { return (*this)[uint(index)]; }
  FUNCTION decltype(auto) operator[](uint index) const {
    highest = max(highest, index);
    return at(elements, index);
  }

  template <class T>
  FUNCTION T& at(T* first, uint index) const {
    if constexpr (Array < 0)
      return first[min(index, uint(-Array - 1))];
    else
      return *(index < count ? first + index : reinterpret_cast<T*>(&report->bin));
  }
  template <class T>
  FUNCTION T at(Buffer_read<T> buffer, uint index) const {
    return buffer[min(index, count - 1)];
  }
};

#undef SHARED
#define SHARED(type, name, count)                                         \
  struct name##_tag;                                                      \
  const ::Checked<type*, -int(count)> name {                              \
    shared_array<type, (count), name##_tag>(), uint(count), tandem_report \
  }
