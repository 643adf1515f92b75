/* What differs between the builds of this directory. */
#pragma once

#ifdef __SSSE3__
#include <immintrin.h>
#endif

#include "cpu/kernels.h"

#if defined(VC2_BUILD_AVX512)
#define VC2_TIERED(name) name##_avx512
#define VC2_LANES 16
#elif defined(VC2_BUILD_AVX2)
#define VC2_TIERED(name) name##_avx2
#define VC2_LANES 8
#else
#define VC2_TIERED(name) name##_portable
#define VC2_LANES 4
#endif

/* Bytes can be shuffled within a vector of this size. */
#define VECTOR 16

/* For loops too short to leave to the vectoriser. */
typedef int32_t Lanes __attribute__ ((vector_size (4 * VC2_LANES)));
typedef int16_t Halves __attribute__ ((vector_size (sizeof (Lanes))));
typedef uint64_t Pairs __attribute__ ((vector_size (sizeof (Lanes))));

VC2_INLINE Lanes
load_lanes (const void *at)
{
  Lanes lanes;

  memcpy (&lanes, at, sizeof lanes);
  return lanes;
}

VC2_INLINE void
store_lanes (void *at, Lanes lanes)
{
  memcpy (at, &lanes, sizeof lanes);
}

VC2_INLINE uint32_t
value_at (const uint8_t *row, ptrdiff_t i, int sample_size, int shift)
{
  return vc2_sample_load (row + i * sample_size, sample_size) >> shift;
}

#if VC2_LANES == 16
#define LOAD_UINT8(at) \
  ((Lanes) _mm512_cvtepu8_epi32 (_mm_loadu_si128 ((const void *) (at))))
#define LOAD_INT16(at) \
  ((Lanes) _mm512_cvtepi16_epi32 (_mm256_loadu_si256 ((const void *) (at))))
#define LOAD_HALVES(at) \
  ((Halves) _mm512_cvtepu8_epi16 (_mm256_loadu_si256 ((const void *) (at))))
#define MULTIPLY_LOW(a, b) \
  ((Pairs) _mm512_mul_epu32 ((__m512i) (a), (__m512i) (b)))
#elif VC2_LANES == 8
#define LOAD_UINT8(at) \
  ((Lanes) _mm256_cvtepu8_epi32 (_mm_loadl_epi64 ((const void *) (at))))
#define LOAD_INT16(at) \
  ((Lanes) _mm256_cvtepi16_epi32 (_mm_loadu_si128 ((const void *) (at))))
#define LOAD_HALVES(at) \
  ((Halves) _mm256_cvtepu8_epi16 (_mm_loadu_si128 ((const void *) (at))))
#define MULTIPLY_LOW(a, b) \
  ((Pairs) _mm256_mul_epu32 ((__m256i) (a), (__m256i) (b)))
#else
#define LOAD_AS(type, at) \
  ((Lanes) { ((const type *) (at))[0], ((const type *) (at))[1], \
      ((const type *) (at))[2], ((const type *) (at))[3] })
#define LOAD_UINT8(at) LOAD_AS (uint8_t, at)
#define LOAD_INT16(at) LOAD_AS (int16_t, at)
#define LOAD_HALVES(at) \
  ((Halves) { (at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5], (at)[6], \
      (at)[7] })
#endif

/* The iterations of the next loop are independent. */
#define VC2_VECTORISE _Pragma ("omp simd")

void VC2_TIERED (vc2_kernels_init_wavelet) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_unpack) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_pack) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_predict) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_remap) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_weave) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_blur) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_reduce) (Vc2Kernels *kernels);
