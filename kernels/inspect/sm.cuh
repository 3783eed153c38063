// The SM that runs this thread. shaders/inspect/sm.glsl does the same in GLSL.

__device__ inline unsigned sm_index() {
  unsigned index;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(index));
  return index;
}
