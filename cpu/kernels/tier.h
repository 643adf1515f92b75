/* What differs between the builds of this directory. */
#pragma once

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

/* The iterations of the next loop are independent. */
#define VC2_VECTORISE _Pragma ("omp simd")

void VC2_TIERED (vc2_kernels_init_wavelet) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_unpack) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_pack) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_predict) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_remap) (Vc2Kernels *kernels);
void VC2_TIERED (vc2_kernels_init_helpers) (Vc2Kernels *kernels);
