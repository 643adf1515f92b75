/* The row loops of reduce. */
#include "cpu/kernels/tier.h"

VC2_INLINE void
fold_as (uint64_t *restrict totals, int period, Vc2Fold fold,
    const uint8_t *row, int sample_size, int shift, int count)
{
  for (ptrdiff_t start = 0; start < count; start += period) {
    for (ptrdiff_t i = 0; i < MIN (period, count - start); i++) {
      const uint64_t term =
          vc2_fold_term (fold, value_at (row, start + i, sample_size, shift));
      totals[i] = VC2_FOLD (fold, totals[i], term);
    }
  }
}

static void
fold_row (uint64_t *totals, int period, Vc2Fold fold, const uint8_t *row,
    int sample_size, int shift, int count)
{
  VC2_UNROLL
  for (Vc2Fold each = VC2_FOLD_SUM; each <= VC2_FOLD_SQUARES; each++) {
    if (fold == each && sample_size == 1)
      fold_as (totals, period, each, row, 1, 0, count);
    else if (fold == each)
      fold_as (totals, period, each, row, 2, shift, count);
  }
}

void
VC2_TIERED (vc2_kernels_init_reduce) (Vc2Kernels *kernels)
{
  kernels->fold = fold_row;
}
