#pragma once
#include <stddef.h>
namespace std {
using ::abs, ::free, ::labs, ::llabs, ::malloc;
}
