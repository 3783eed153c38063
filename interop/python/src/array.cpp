#include "array.hpp"

#include <dlpack/dlpack.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace tandem::python {
namespace {

using enum ElementType;

struct TypeCode {
  ElementType type;
  DLDataTypeCode code;
  int bits;
  /// The array interfaces' name, without its byte order.
  std::string_view typestr;
};

constexpr std::array<TypeCode, 13> type_codes{{
    {float32, kDLFloat, 32, "f4"},
    {float64, kDLFloat, 64, "f8"},
    {float16, kDLFloat, 16, "f2"},
    {bfloat16, kDLBfloat, 16, "bfloat16"},
    {boolean, kDLBool, 8, "b1"},
    {int8, kDLInt, 8, "i1"},
    {uint8, kDLUInt, 8, "u1"},
    {int16, kDLInt, 16, "i2"},
    {uint16, kDLUInt, 16, "u2"},
    {int32, kDLInt, 32, "i4"},
    {uint32, kDLUInt, 32, "u4"},
    {int64, kDLInt, 64, "i8"},
    {uint64, kDLUInt, 64, "u8"},
}};

[[noreturn]] void refuse(const std::string& reason) { throw nb::type_error(reason.c_str()); }

[[noreturn]] void refuse_type(bool is_complex, const std::string& name) {
  if (is_complex) refuse("its numbers are complex; pass abs(array), array.real or array.imag");
  refuse("its elements are " + name +
         "; convert them to bool, integers, float16, bfloat16, float32 or float64");
}

/// Both protocols pass addresses and streams as integers.
template <class Pointer>
Pointer to_pointer(std::uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

void require_memory(const ArrayView& view) {
  if (view.data == nullptr && std::ranges::count(view.shape, 0) == 0)
    refuse("it has no memory of its own; pass a plain, dense array");
}

Array from_tensor(const DLTensor& tensor, nb::object source) {
  Array array{.source = std::move(source)};
  ArrayView& view = array.view;
  const DLDeviceType place = tensor.device.device_type;
  if (place == kDLCUDA || place == kDLCUDAManaged) {
    array.device = tensor.device.device_id;
  } else if (place == kDLCPU || place == kDLCUDAHost || place == kDLROCMHost) {
    view.on_host = true;
  } else {
    refuse("it is neither in host memory nor on a CUDA device; pass a copy on the CPU");
  }

  const DLDataType element = tensor.dtype;
  const auto* const known = std::ranges::find_if(type_codes, [&](const TypeCode& entry) {
    return entry.code == element.code && entry.bits == element.bits;
  });
  if (known == type_codes.end())
    refuse_type(element.code == kDLComplex,
                "of an unusual type with " + std::to_string(element.bits) + " bits");
  view.type = known->type;

  const std::int64_t size = element.bits / 8;
  view.shape.assign(tensor.shape, tensor.shape + tensor.ndim);
  for (int axis = 0; tensor.strides != nullptr && axis < tensor.ndim; ++axis) {
    // Some producers divide negative strides as unsigned numbers, which this product undoes.
    view.strides.push_back(static_cast<std::int64_t>(
        static_cast<std::uint64_t>(tensor.strides[axis]) * element.lanes * size));
  }
  if (element.lanes != 1) {
    view.shape.push_back(element.lanes);
    if (tensor.strides != nullptr) view.strides.push_back(size);
  }
  view.data =
      to_pointer<const void*>(reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset);
  require_memory(view);
  return array;
}

const DLTensor& tensor_of(const DLManagedTensorVersioned& managed) {
  if (managed.version.major != DLPACK_MAJOR_VERSION)
    refuse("it comes in DLPack " + std::to_string(managed.version.major) +
           "; pass it as a NumPy, CuPy or PyTorch array");
  return managed.dl_tensor;
}

template <class T>
const T* contents(nb::handle capsule, const char* name) {
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nullptr;
  return static_cast<const T*>(PyCapsule_GetPointer(capsule.ptr(), name));
}

}  // namespace

Array from_capsule(nb::object capsule, std::uintptr_t stream, bool hold) {
  // The capsule keeps its name, so its own destructor releases the tensor.
  const auto* const versioned = contents<DLManagedTensorVersioned>(capsule, "dltensor_versioned");
  const auto* const plain = contents<DLManagedTensor>(capsule, "dltensor");
  if (versioned == nullptr && plain == nullptr) refuse("its __dlpack__ returns no DLPack capsule");
  Array array = from_tensor(plain ? plain->dl_tensor : tensor_of(*versioned), std::move(capsule));
  array.view.stream = to_pointer<cudaStream_t>(stream);
  array.hold = hold;
  return array;
}

std::optional<Array> from_exchange_api(nb::handle object, nb::handle api) {
  const auto* header = contents<DLPackExchangeAPIHeader>(api, "dlpack_exchange_api");
  while (header != nullptr && header->version.major != DLPACK_MAJOR_VERSION)
    header = header->prev_api;
  if (header == nullptr) return std::nullopt;
  const auto& functions = *reinterpret_cast<const DLPackExchangeAPI*>(header);

  DLManagedTensorVersioned* managed = nullptr;
  if (functions.managed_tensor_from_py_object_no_sync(object.ptr(), &managed) != 0)
    throw nb::python_error();
  const nb::capsule owner(managed, [](void* pointer) noexcept {
    auto* const self = static_cast<DLManagedTensorVersioned*>(pointer);
    if (self->deleter != nullptr) self->deleter(self);
  });
  Array array = from_tensor(tensor_of(*managed), owner);
  if (array.device) {
    // Managed memory is worked on in the streams of its CUDA device.
    void* stream = nullptr;
    if (functions.current_work_stream(kDLCUDA, *array.device, &stream) != 0)
      throw nb::python_error();
    array.view.stream = static_cast<cudaStream_t>(stream);
  }
  return array;
}

Array from_interface(nb::object source, const nb::dict& interface,
                     std::optional<std::uintptr_t> stream, bool hold) try {
  const auto typestr = nb::cast<std::string>(interface.get("typestr", nb::none()));
  std::string name = typestr.substr(std::min<std::size_t>(1, typestr.size()));
  const auto type_name = [&] {
    return std::string(nb::str(nb::getattr(source, "dtype", interface["typestr"])).c_str());
  };
  // The interfaces have no name for bfloat16, and call it two bytes.
  if (name == "V2") name = type_name();
  const auto* const known = std::ranges::find(type_codes, name, &TypeCode::typestr);
  if (known == type_codes.end()) refuse_type(name.starts_with('c'), "of type " + type_name());
  if (typestr.starts_with('>') && known->bits > 8)
    refuse("its numbers are big-endian; convert them to this machine's byte order");
  if (!interface.get("mask", nb::none()).is_none())
    refuse("it has a mask; pass an array in which the masked values are NaN");

  Array array{.hold = hold};
  ArrayView& view = array.view;
  view.type = known->type;
  view.data = to_pointer<const void*>(
      nb::cast<std::pair<std::uintptr_t, nb::object>>(interface.get("data", nb::none())).first);
  view.shape = nb::cast<std::vector<std::int64_t>>(interface.get("shape", nb::none()));
  if (const nb::object strides = interface.get("strides", nb::none()); !strides.is_none())
    view.strides = nb::cast<std::vector<std::int64_t>>(strides);
  view.on_host = !stream;
  view.stream = to_pointer<cudaStream_t>(stream.value_or(0));
  require_memory(view);
  array.source = std::move(source);
  return array;
} catch (const nb::cast_error&) {
  refuse("its array interface needs a typestr, a shape, and data as (address, read_only)");
}

}  // namespace tandem::python
