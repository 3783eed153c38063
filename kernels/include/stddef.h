#pragma once
#ifndef NULL
#define NULL nullptr
#endif
#ifndef offsetof
#define offsetof(type, member) (size_t(__INTADDR__(&static_cast<type*>(nullptr)->member)))
#endif
namespace std {
using ::ptrdiff_t, ::size_t;
using nullptr_t = decltype(nullptr);
}  // namespace std
