// The SM that runs this thread. shaders/inspect/sm.glsl is its twin.

__device__ inline unsigned sm_index() {
  unsigned index;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(index));
  return index;
}
