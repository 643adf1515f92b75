#include "tests/support/engines.h"

#include "cpu/backend.h"
#include "cuda/backend.h"

Vc2Engine *
engine_new (const char *name, int n_threads, GError **error)
{
  static const char *const tiers[] = { "portable", "avx2", "avx512" };

#ifdef HAVE_CUDA
  if (g_str_equal (name, "cuda"))
    return vc2_engine_new (&vc2_cuda_backend, NULL, n_threads, error);
#endif
  for (Vc2Tier tier = 0; tier <= vc2_cpu_best_tier (); tier++) {
    if (g_str_equal (name, tiers[tier]) ||
        (tier == vc2_cpu_best_tier () && g_str_equal (name, "cpu")))
      return vc2_engine_new (vc2_cpu_backend (tier), NULL, n_threads, error);
  }
  vc2_fail (error, VC2_ERROR_DEVICE, "this build or machine has no %s", name);
  return NULL;
}
