// A program in C++17, which uses only the viewer.

#include <tandem/viewer.hpp>

#include <iostream>

int main() try {
  tandem::check(cudaSuccess);
  tandem::Viewer viewer;
  const float value = 1;
  viewer.show(tandem::ArrayView(&value, {1}));
  return 1;
} catch (const tandem::Error& error) {
  std::cout << error.what() << '\n';
  return __cplusplus == 201703L && error.code() == tandem::ErrorCode::no_window ? 0 : 1;
}
