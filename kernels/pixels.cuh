// Pixel formats, under GLSL's names. The PTX keeps NVRTC free of the toolkit's headers.

inline uint packHalf2x16(vec2 value) {
  uint bits;
  asm("{ .reg .f16 x, y; cvt.rn.f16.f32 x, %1; cvt.rn.f16.f32 y, %2; mov.b32 %0, {x, y}; }"
      : "=r"(bits)
      : "f"(value.x), "f"(value.y));
  return bits;
}

inline vec2 unpackHalf2x16(uint bits) {
  vec2 value;
  asm("{ .reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y; }"
      : "=f"(value.x), "=f"(value.y)
      : "r"(bits));
  return value;
}

struct rgba8 {
  using Bits = uint;
  static vec4 decode(Bits bits) {
    return vec4(uvec4(bits & 255, bits >> 8 & 255, bits >> 16 & 255, bits >> 24)) * (1.0f / 255);
  }
  // Adding 2^23 rounds to the nearest integer and leaves it in the low byte.
  static uint level(float value) {
    return __float_as_uint(fmaf(__saturatef(value), 255.0f, 8388608.0f));
  }
  static Bits encode(vec4 v) {
    return __byte_perm(__byte_perm(level(v.x), level(v.y), 0x40),
                       __byte_perm(level(v.z), level(v.w), 0x40), 0x5410);
  }
};

struct rgba16f {
  using Bits = uint2;
  static vec4 decode(Bits bits) { return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y)); }
  static Bits encode(vec4 v) {
    return {packHalf2x16(vec2(v.x, v.y)), packHalf2x16(vec2(v.z, v.w))};
  }
};

struct rgba32f {
  using Bits = float4;
  static vec4 decode(Bits bits) { return vec4(bits.x, bits.y, bits.z, bits.w); }
  static Bits encode(vec4 v) { return {v.x, v.y, v.z, v.w}; }
};

struct rg32f {
  using Bits = float2;
  static vec4 decode(Bits bits) { return vec4(bits.x, bits.y, 0.0f, 1.0f); }
  static Bits encode(vec4 v) { return {v.x, v.y}; }
};

struct r32f {
  using Bits = float;
  static vec4 decode(Bits bits) { return vec4(bits, 0.0f, 0.0f, 1.0f); }
  static Bits encode(vec4 v) { return v.x; }
};
