/* What lets gcc and nvcc compile the same arithmetic. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define VC2_INLINE static __host__ __device__ __forceinline__
#define VC2_CONSTEXPR VC2_INLINE constexpr
#else
#define VC2_INLINE [[gnu::always_inline, maybe_unused]] static inline
#define VC2_CONSTEXPR VC2_INLINE
#endif

#ifdef __CUDA_ARCH__
#define VC2_ON_GPU true
#else
#define VC2_ON_GPU false
#endif

#ifdef __CUDA_ARCH__
#define VC2_UNROLL _Pragma ("unroll")
#elif defined(__cplusplus)
#define VC2_UNROLL
#else
#define VC2_UNROLL _Pragma ("GCC unroll 16")
#endif

VC2_INLINE int
vc2_leading_zeros (uint32_t word)
{
#ifdef __CUDA_ARCH__
  return __clz ((int) word);
#else
  return word ? __builtin_clz (word) : 32;
#endif
}

/* Rounded down, of a number from 1 to 2^31 - 1. */
VC2_INLINE uint32_t
vc2_log2 (uint32_t value)
{
#if defined(__CUDA_ARCH__) || defined(__AVX512CD__)
  return 31 - vc2_leading_zeros (value);
#else
  /* A float's exponent, which vectorises. With the second bit clear, rounding
   * cannot carry into it. */
  const union {
    float real;
    uint32_t bits;
  } number = { (float) (int32_t) (value & ~(value >> 1)) };

  return (number.bits >> 23) - 127;
#endif
}

VC2_CONSTEXPR int
vc2_clamp (int value, int low, int high)
{
  const int raised = value < low ? low : value;
  return raised > high ? high : raised;
}

VC2_CONSTEXPR int
vc2_divide_up (int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}

VC2_CONSTEXPR size_t
vc2_round_up (size_t value, size_t multiple)
{
  return (value + multiple - 1) / multiple * multiple;
}
