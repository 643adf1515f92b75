/* The row loops of reduce. */
#include "cpu/kernels/tier.h"

/* So many rows are folded in narrow lanes for each update of the totals. */
#define ROWS_AT_ONCE 8

VC2_INLINE void
fold_rows (uint64_t *restrict totals, Vc2Fold fold, Vc2Channel samples, int top,
    int rows)
{
  const uint8_t *first = samples.data + top * samples.stride;
  const int size = (int) samples.step;
  /* A known range lets the compiler keep to 16 bits. */
  const int shift = size == 1 ? 0 : samples.shift & 15;
  const bool terms_fill_32_bits = fold == VC2_FOLD_SQUARES && size == 2;

  for (ptrdiff_t x = 0; x < samples.width; x++) {
    uint64_t total = totals[x];
    uint32_t part = vc2_fold_start (fold);

    VC2_UNROLL
    for (int y = 0; y < rows; y++) {
      const uint32_t term = vc2_fold_term (
          fold, value_at (first + y * samples.stride, x, size, shift));

      if (terms_fill_32_bits)
        total += term;
      else
        part = VC2_FOLD (fold, part, term);
    }
    totals[x] = VC2_FOLD (fold, total, part);
  }
}

VC2_INLINE void
fold_as (uint64_t *totals, Vc2Fold fold, Vc2Channel samples, int sample_size)
{
  int y = 0;

  samples.step = sample_size;
  for (; y + ROWS_AT_ONCE <= samples.height; y += ROWS_AT_ONCE)
    fold_rows (totals, fold, samples, y, ROWS_AT_ONCE);
  for (; y < samples.height; y++)
    fold_rows (totals, fold, samples, y, 1);
}

static void
fold_columns (uint64_t *totals, Vc2Fold fold, Vc2Channel samples)
{
  VC2_UNROLL
  for (Vc2Fold each = VC2_FOLD_SUM; each <= VC2_FOLD_SQUARES; each++) {
    if (fold == each && samples.step == 1)
      fold_as (totals, each, samples, 1);
    else if (fold == each)
      fold_as (totals, each, samples, 2);
  }
}

void
VC2_TIERED (vc2_kernels_init_reduce) (Vc2Kernels *kernels)
{
  kernels->fold = fold_columns;
}
