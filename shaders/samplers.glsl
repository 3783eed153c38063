// This comes before a kernel that uses texture() or its relatives. GLSL cannot pass images of
// different formats to one function, so the name of each readable image then stands for a number,
// and a switch finds the image. The switch folds away once the functions are inlined.
// app/compile/translate/glsl.cpp defines TANDEM_SAMPLERS_2D and TANDEM_SAMPLERS_3D, which apply a
// macro to the slot, name and use of each such image.

#define TANDEM_DECLARE_2D(slot, name, use) const tandem_Sampler2D name = tandem_Sampler2D(slot);
#define TANDEM_DECLARE_3D(slot, name, use) const tandem_Sampler3D name = tandem_Sampler3D(slot);
#define TANDEM_LOAD(slot, name, use) \
  case slot: return imageLoad(tandem_image_##name, tandem_at);
#define TANDEM_SIZE(slot, name, use) \
  case slot: return imageSize(tandem_image_##name);
#define TANDEM_STORE(slot, name, use) TANDEM_STORE_##use(slot, tandem_image_##name)
#define TANDEM_STORE_read(slot, image)
#define TANDEM_STORE_read_write(slot, image) \
  case slot: imageStore(image, tandem_at, tandem_value); break;

#define TANDEM_SAMPLER(Sampler, Texel, ALL, DECLARE)                 \
  struct Sampler {                                                   \
    int slot;                                                        \
  };                                                                 \
  ALL(DECLARE)                                                       \
  vec4 imageLoad(Sampler tandem_image, Texel tandem_at) {            \
    switch (tandem_image.slot) { ALL(TANDEM_LOAD) default : break; } \
    return vec4(0.0f);                                               \
  }                                                                  \
  Texel imageSize(Sampler tandem_image) {                            \
    switch (tandem_image.slot) { ALL(TANDEM_SIZE) default : break; } \
    return Texel(1);                                                 \
  }
#define TANDEM_STORES(Sampler, Texel, ALL)                                    \
  void imageStore(Sampler tandem_image, Texel tandem_at, vec4 tandem_value) { \
    switch (tandem_image.slot) { ALL(TANDEM_STORE) default : break; }         \
  }

TANDEM_SAMPLER(tandem_Sampler2D, ivec2, TANDEM_SAMPLERS_2D, TANDEM_DECLARE_2D)
TANDEM_SAMPLER(tandem_Sampler3D, ivec3, TANDEM_SAMPLERS_3D, TANDEM_DECLARE_3D)
#ifdef TANDEM_UPDATES_IMAGES
TANDEM_STORES(tandem_Sampler2D, ivec2, TANDEM_SAMPLERS_2D)
TANDEM_STORES(tandem_Sampler3D, ivec3, TANDEM_SAMPLERS_3D)
#endif

#define TANDEM_TEXTURE(name) tandem_##name
#define TANDEM_SAMPLER_2D tandem_Sampler2D
#define TANDEM_SAMPLER_3D tandem_Sampler3D
#include "kernels/texture.kernel"
