#include "cpu/kernels/tier.h"

void
VC2_TIERED (vc2_kernels_init) (Vc2Kernels *kernels)
{
  VC2_TIERED (vc2_kernels_init_wavelet) (kernels);
  VC2_TIERED (vc2_kernels_init_unpack) (kernels);
  VC2_TIERED (vc2_kernels_init_pack) (kernels);
  VC2_TIERED (vc2_kernels_init_predict) (kernels);
  VC2_TIERED (vc2_kernels_init_remap) (kernels);
  VC2_TIERED (vc2_kernels_init_weave) (kernels);
  VC2_TIERED (vc2_kernels_init_blur) (kernels);
  VC2_TIERED (vc2_kernels_init_reduce) (kernels);
}
