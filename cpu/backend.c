#include "cpu/backend.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "cpu/lane.h"

#define HUGE_PAGE ((size_t) 2 << 20)

typedef struct
{
  Vc2Backend backend;
  Vc2Kernels kernels;
} CpuBackend;

static void
open_lane (Vc2Lane *lane)
{
  ((Vc2CpuLane *) lane)->kernels =
      &((const CpuBackend *) lane->backend)->kernels;
}

/* Every stage has finished when it returns. */
static void
do_nothing (Vc2Lane *lane)
{
}

static void *
alloc (Vc2Lane *lane, size_t size)
{
  const size_t alignment = size < HUGE_PAGE ? VC2_VECTOR_BYTES : HUGE_PAGE;
  void *memory = aligned_alloc (alignment, vc2_round_up (size, alignment));

  /* With small pages, each row or two of a picture misses the TLB. */
  if (!memory)
    vc2_fail (&lane->error, VC2_ERROR_DEVICE, "Out of memory");
  else if (alignment == HUGE_PAGE)
    madvise (memory, size, MADV_HUGEPAGE);
  return memory;
}

static void
release (Vc2Lane *lane, void *memory)
{
  free (memory);
}

static void *
host_memory (Vc2Lane *lane, size_t size)
{
  return vc2_lane_scratch (lane, VC2_SCRATCH_STREAM, size);
}

static void
copy (Vc2Lane *lane, uint8_t *to, size_t to_stride, const uint8_t *from,
    size_t from_stride, size_t row_bytes, int rows)
{
  for (int y = 0; y < rows; y++)
    memcpy (to + y * to_stride, from + y * from_stride, row_bytes);
}

static const Vc2Backend stages = {
  .name = "cpu",
  .lane_size = sizeof (Vc2CpuLane),
  .trials_at_once = 2,
  .open = open_lane,
  .close = do_nothing,
  .begin = do_nothing,
  .wait = do_nothing,
  .alloc = alloc,
  .release = release,
  .host_memory = host_memory,
  .copy = copy,
  .unpack = vc2_cpu_unpack,
  .synthesise = vc2_cpu_synthesise,
  .decode = vc2_cpu_decode,
  .analyse = vc2_cpu_analyse,
  .measure = vc2_cpu_measure,
  .pack = vc2_cpu_pack,
  .shrink = vc2_cpu_shrink,
  .remap = vc2_cpu_remap,
  .blur = vc2_cpu_blur,
  .reduce = vc2_cpu_reduce,
  .predict = vc2_cpu_predict,
  .upsample = vc2_cpu_upsample,
};

#ifdef __x86_64__
static void (*const tiers[]) (Vc2Kernels *) = { vc2_kernels_init_portable,
  vc2_kernels_init_avx2, vc2_kernels_init_avx512 };

Vc2Tier
vc2_cpu_best_tier (void)
{
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("bmi2"))
    return VC2_TIER_PORTABLE;
  if (!__builtin_cpu_supports ("avx512bw") ||
      !__builtin_cpu_supports ("avx512cd") ||
      !__builtin_cpu_supports ("avx512dq") ||
      !__builtin_cpu_supports ("avx512vl"))
    return VC2_TIER_AVX2;
  return VC2_TIER_AVX512;
}
#else
static void (*const tiers[]) (Vc2Kernels *) = { vc2_kernels_init_portable };

Vc2Tier
vc2_cpu_best_tier (void)
{
  return VC2_TIER_PORTABLE;
}
#endif

const Vc2Backend *
vc2_cpu_backend (Vc2Tier tier)
{
  static CpuBackend backends[VC2_TIERS];
  static gsize filled;

  if (g_once_init_enter (&filled)) {
    for (Vc2Tier t = 0; t <= vc2_cpu_best_tier (); t++) {
      backends[t].backend = stages;
      tiers[t](&backends[t].kernels);
    }
    g_once_init_leave (&filled, 1);
  }
  return &backends[tier].backend;
}
