// What app/compile/translate/ turns GLSL's own spelling into, in a user's kernel.

// GLSL lets a switch jump past a declaration, and converts an int to a float within braces.
#pragma nv_diag_suppress 546, 2361, 2362

#define TANDEM_INLINE __attribute__((always_inline))
#define TANDEM_SHARED_VALUE(type, name) \
  struct name##_tag;                    \
  type& name = *shared_array<type, 1, name##_tag>()

// A member's name may come from a macro. There is a TANDEM_SWIZZLE_ macro for each swizzle.
#define TANDEM_MEMBER(name) TANDEM_EXPANDED_MEMBER(name)
#define TANDEM_EXPANDED_MEMBER(name) TANDEM_SECOND(TANDEM_SWIZZLE_##name, name, )
#define TANDEM_SECOND(...) TANDEM_SECOND_OF(__VA_ARGS__)
#define TANDEM_SECOND_OF(first, second, ...) second

// This lets a struct's field be named like a swizzle.
#define TANDEM_FIELD(name, ...)                                                                  \
  __forceinline__ constexpr decltype(name)& tandem_swizzle(::tandem::Letters<__VA_ARGS__>) {     \
    return name;                                                                                 \
  }                                                                                              \
  __forceinline__ constexpr const decltype(name)& tandem_swizzle(::tandem::Letters<__VA_ARGS__>) \
      const {                                                                                    \
    return name;                                                                                 \
  }

// A user's function hides all others of its name, but in GLSL it only adds to them.
#define TANDEM_OVERLOAD(name)                                              \
  template <class... A>                                                    \
  __forceinline__ decltype(auto) name(A&&... a) {                          \
    if constexpr (requires { tandem_own_##name(static_cast<A&&>(a)...); }) \
      return tandem_own_##name(static_cast<A&&>(a)...);                    \
    else                                                                   \
      return ::name(static_cast<A&&>(a)...);                               \
  }

// A function works on a copy of an `out` or `inout` argument, which goes back when it returns.
template <class T, class Place>
struct tandem_copy {
  Place tandem_place;
  T tandem_value;
  __forceinline__ ~tandem_copy() { tandem_place = tandem_value; }
};

template <class T>
struct tandem_out {
  T& place;
  __forceinline__ tandem_out(T& place) : place(place) {}
  __forceinline__ tandem_copy<T, T&> tandem_open() const { return {place, place}; }
};

template <class T, int N>
struct tandem_out<Vector<T, N>> {
  tandem::Swizzle<T, N> place;
  __forceinline__ tandem_out(const tandem::Swizzle<T, N>& place) : place(place) {}
  __forceinline__ tandem_out(Vector<T, N>& whole) : place(all_of(whole)) {}
  __forceinline__ tandem_copy<Vector<T, N>, tandem::Swizzle<T, N>> tandem_open() const {
    return {place, place};
  }

  __forceinline__ static tandem::Swizzle<T, N> all_of(Vector<T, N>& v) {
    if constexpr (N == 2) return {v.x, v.y};
    if constexpr (N == 3) return {v.x, v.y, v.z};
    if constexpr (N == 4) return {v.x, v.y, v.z, v.w};
  }
};

// Arrays.
template <class T>
__forceinline__ constexpr auto tandem_array(const auto&... elements) {
  return tandem::Array<T, sizeof...(elements)>{{T(elements)...}};
}
template <class T, class... Rest>
__forceinline__ constexpr auto tandem_arrays(const T& first, const Rest&... rest) {
  return tandem_array<T>(first, rest...);
}

namespace tandem {

template <class T, int N>
__forceinline__ constexpr bool operator==(const Array<T, N>& a, const Array<T, N>& b) {
  bool equal = true;
  for (int i = 0; i < N; ++i) equal = equal && a.elements[i] == b.elements[i];
  return equal;
}

}  // namespace tandem

// This is `.length()` of a buffer, a shared array, an array, a matrix or a vector.
template <class T>
__forceinline__ constexpr int tandem_length(const T& of) {
  if constexpr (requires { of.length; })
    return of.length;
  else if constexpr (requires { of.elements.length; })
    return of.elements.length;
  else if constexpr (requires { of.elements; })
    return sizeof of.elements / sizeof of.elements[0];
  else if constexpr (requires { of.columns; })
    return sizeof of.columns / sizeof of.columns[0];
  else
    return T::tandem_size;
}

// These stand in for CUDA's functions in a constant, which may be the length of an array.
constexpr auto tandem_constant_min(auto a, auto b) { return b < a ? b : a; }
constexpr auto tandem_constant_max(auto a, auto b) { return a < b ? b : a; }
constexpr auto tandem_constant_abs(auto a) { return a < 0 ? -a : a; }

// Compute shaders.
#define gl_LocalInvocationID thread_index()
#define gl_LocalInvocationIndex local_index()
#define gl_WorkGroupSize uvec3(BLOCK_X, BLOCK_Y, BLOCK_Z)
FUNCTION void barrier() { __syncthreads(); }
FUNCTION void memoryBarrierShared() { __threadfence_block(); }
FUNCTION void groupMemoryBarrier() { __threadfence_block(); }
FUNCTION void memoryBarrier() { __threadfence(); }
FUNCTION void memoryBarrierBuffer() { __threadfence(); }
FUNCTION void memoryBarrierImage() { __threadfence(); }

// Images. Those of a user's kernel know their size.
template <class Pixel>
struct SizedImage : Image<Pixel> {
  ivec2 size;
};
template <class Pixel>
struct SizedVolume : Volume<Pixel> {
  ivec3 size;
};

template <class Pixel>
FUNCTION vec4 imageLoad(Image<Pixel> image, ivec2 at) {
  return load_pixel(image, at.x, at.y);
}
template <class Pixel>
FUNCTION vec4 imageLoad(Volume<Pixel> volume, ivec3 at) {
  return load_voxel(volume, at.x, at.y, at.z);
}
template <class Pixel>
FUNCTION void imageStore(Image<Pixel> image, ivec2 at, vec4 value) {
  store_pixel(image, at.x, at.y, value);
}
template <class Pixel>
FUNCTION void imageStore(Volume<Pixel> volume, ivec3 at, vec4 value) {
  store_voxel(volume, at.x, at.y, at.z, value);
}
FUNCTION auto imageSize(auto image) -> decltype(image.size) { return image.size; }

#define TANDEM_TEXTURE(name) name
template <class T, int N>
concept tandem_sampler = tandem::size<decltype(T::size)>() == N;
#define TANDEM_SAMPLER_2D tandem_sampler<2> auto
#define TANDEM_SAMPLER_3D tandem_sampler<3> auto
#include "kernels/texels.kernel"
#include "kernels/texture.kernel"
