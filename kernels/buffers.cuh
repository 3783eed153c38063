// How a kernel in the dialect reaches its buffers. app/compile/spirv/packed.cpp does the same for
// bytes and halves in GLSL.

namespace tandem {

template <bool Condition, class Yes, class No>
struct Choose {
  using Type = Yes;
};
template <class Yes, class No>
struct Choose<false, Yes, No> {
  using Type = No;
};

struct Byte {
  using Wide = uint;
  unsigned char bits;

  __forceinline__ static Byte from(uint value) { return {static_cast<unsigned char>(value)}; }
  __forceinline__ uint widened() const { return bits; }
};

struct Half {
  using Wide = float;
  unsigned short bits;

  __forceinline__ static Half from(float value) {
    Half half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
    return half;
  }
  __forceinline__ float widened() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};

// An element of bytes or halves, which kernels see as uints or floats.
template <class Scalar, int Channels>
struct alignas(sizeof(Scalar) * (Channels == 3 ? 1 : Channels)) Narrow {
  using Wide = typename Scalar::Wide;
  using Value = typename Choose<Channels == 1, Wide, Vector<Wide, Channels>>::Type;
  Scalar channels[Channels];

  __forceinline__ Value widened() const {
    const Narrow loaded = *this;
    Value value;
    for (int i = 0; i < Channels; ++i)
      reinterpret_cast<Wide*>(&value)[i] = loaded.channels[i].widened();
    return value;
  }
};

template <class T>
concept narrow = requires(T element) { element.widened(); };

// A subscript converts to one of these temporaries, which lasts to the end of the statement. The
// kernel works on its widened value, and the destructor stores the channels that have changed.
template <class Element, bool WriteOnly>
struct Subscript {
  using Value = typename Element::Value;
  using Wide = typename Element::Wide;
  static constexpr int channels = sizeof(Value) / sizeof(Wide);
  static constexpr bool always_stores = WriteOnly && channels == 1;

  __forceinline__ Subscript(uint given) : index(given) {}

  __forceinline__ Value& open(Element* place) {
    element = place;
    return value = loaded = place->widened();
  }

  __forceinline__ ~Subscript() {
    Element stored;
    bool changed[channels];
    bool all = true;
    for (int i = 0; i < channels; ++i) {
      stored.channels[i] = stored.channels[i].from(reinterpret_cast<const Wide*>(&value)[i]);
      changed[i] = always_stores || bits(value, i) != bits(loaded, i);
      all &= changed[i];
    }
    if (all) *element = stored;
    for (int i = 0; i < channels; ++i) {
      if (!all && changed[i]) element->channels[i] = stored.channels[i];
    }
  }

  __forceinline__ static uint bits(const Value& of, int channel) {
    uint word;
    memcpy(&word, reinterpret_cast<const Wide*>(&of) + channel, sizeof word);
    return word;
  }

  uint index;
  Element* element;
  Value loaded;
  Value value;
};

// `Elements` is a pointer to narrow elements, or the same with index checks.
template <class Element, class Elements, bool WriteOnly>
struct Widened {
  Elements elements;

  __forceinline__ auto& operator[](Subscript<Element, WriteOnly>&& at) const {
    return at.open(&elements[at.index]);
  }
};

template <class T>
struct ReadOnly {
  const T* elements;

  template <class Index>
  __forceinline__ decltype(auto) operator[](Index index) const {
    // Numbers and vectors come through the read-only path, which the compiler may move past stores.
    // A struct is not copied, since a kernel may want only one of its fields.
    if constexpr (narrow<T>)
      return elements[index].widened();
    else if constexpr (sizeof(T) == 16 && alignof(T) == 16)
      return load_as<uint4>(elements + index);
    else if constexpr (sizeof(T) == 8 && alignof(T) == 8)
      return load_as<uint2>(elements + index);
    else if constexpr (sizeof(T) == 4)
      return load_as<uint>(elements + index);
    else
      return elements[index];
  }

  template <class Bits>
  __forceinline__ static T load_as(const T* element) {
    const Bits bits = __ldg(reinterpret_cast<const Bits*>(element));
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
};

// These are the values of Use in app/plan/plan.hpp.
enum class Use { read, write, read_write };

// A buffer as it arrives among the kernel's arguments.
template <class T, Use How>
using Pointer = typename Choose<How == Use::read, ReadOnly<T>, T*>::Type;

// A buffer as the kernel sees it.
template <class T, Use How, class Elements>
using Buffer = typename Choose<narrow<T> && How != Use::read,
                               Widened<T, Elements, How == Use::write>, Elements>::Type;

using byte = Narrow<Byte, 1>;
using byte2 = Narrow<Byte, 2>;
using byte3 = Narrow<Byte, 3>;
using byte4 = Narrow<Byte, 4>;
using half = Narrow<Half, 1>;
using half2 = Narrow<Half, 2>;
using half3 = Narrow<Half, 3>;
using half4 = Narrow<Half, 4>;

}  // namespace tandem
