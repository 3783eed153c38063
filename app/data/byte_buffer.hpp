#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace app {

/// Bytes that start as zeros. A std::vector would write all of them on one core before they could
/// be filled, which takes longer than reading a file of that size.
class ByteBuffer {
 public:
  ByteBuffer() = default;
  explicit ByteBuffer(std::size_t size);
  ByteBuffer(const ByteBuffer& other);
  ByteBuffer(ByteBuffer&& other) noexcept
      : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  ByteBuffer& operator=(ByteBuffer other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// Drops all but the first `size` bytes.
  void shrink(std::size_t size) { size_ = size < size_ ? size : size_; }

  [[nodiscard]] std::byte* data() { return data_.get(); }
  [[nodiscard]] const std::byte* data() const { return data_.get(); }
  [[nodiscard]] std::byte* begin() { return data(); }
  [[nodiscard]] const std::byte* begin() const { return data(); }
  [[nodiscard]] std::byte* end() { return data() + size_; }
  [[nodiscard]] const std::byte* end() const { return data() + size_; }
  std::byte& operator[](std::size_t index) { return data()[index]; }
  const std::byte& operator[](std::size_t index) const { return data()[index]; }

  bool operator==(const ByteBuffer& other) const;

 private:
  struct Free {
    void operator()(std::byte* bytes) const;
  };

  std::unique_ptr<std::byte, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace app
