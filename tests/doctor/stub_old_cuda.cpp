// As much of a driver for CUDA 12.2 as the runtime looks at before it gives up.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int cuDriverGetVersion(int* version) {
  *version = 12020;
  return 0;
}
