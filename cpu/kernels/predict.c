/* The row loops of Dirac's motion compensation. */
#include "cpu/kernels/tier.h"

VC2_INLINE void
half_pel_as (uint8_t *restrict to, const uint8_t *first_tap, ptrdiff_t tap_step,
    int sample_size, int depth, int count)
{
  for (ptrdiff_t at = 0; at < (ptrdiff_t) count * sample_size;
       at += sample_size) {
    int32_t line[VC2_HALF_PEL_TAPS];

    VC2_UNROLL
    for (int k = 0; k < VC2_HALF_PEL_TAPS; k++)
      line[k] = (int32_t) vc2_sample_load (
          first_tap + k * tap_step + at, sample_size);
    vc2_sample_store (to + at, sample_size, vc2_half_pel (line, depth));
  }
}

static void
half_pel (uint8_t *to, const uint8_t *before, ptrdiff_t tap_step,
    int sample_size, int depth, int count)
{
  const uint8_t *first_tap = before - 3 * tap_step;

  /* A constant depth lets the compiler work in 16 bits. */
  if (sample_size == 1 && depth == 8)
    half_pel_as (to, first_tap, tap_step, 1, 8, count);
  else if (sample_size == 1)
    half_pel_as (to, first_tap, tap_step, 1, depth, count);
  else
    half_pel_as (to, first_tap, tap_step, 2, depth, count);
}

/* Whole vectors of a row, from the four phases around it. */
VC2_INLINE void
fetch_as (int32_t *restrict to, Vc2Patch patch, ptrdiff_t offset,
    int sample_size, bool whole, int count)
{
  for (ptrdiff_t start = 0; start < count; start += VC2_LANES) {
    VC2_VECTORISE
    for (ptrdiff_t i = 0; i < VC2_LANES; i++) {
      const ptrdiff_t at = offset + (start + i) * sample_size;

      to[start + i] = whole
          ? (int32_t) vc2_sample_load (patch.corners[0] + at, sample_size)
          : vc2_interpolate (
                (int32_t) vc2_sample_load (patch.corners[0] + at, sample_size),
                (int32_t) vc2_sample_load (patch.corners[1] + at, sample_size),
                (int32_t) vc2_sample_load (patch.corners[2] + at, sample_size),
                (int32_t) vc2_sample_load (patch.corners[3] + at, sample_size),
                patch.right, patch.down);
    }
  }
}

VC2_INLINE void
fetch (int32_t *to, const Vc2Patch *patch, ptrdiff_t offset, int sample_size,
    int count)
{
  if (patch->right == 0 && patch->down == 0)
    fetch_as (to, *patch, offset, sample_size, true, count);
  else
    fetch_as (to, *patch, offset, sample_size, false, count);
}

VC2_INLINE void
add_run_as (Vc2Run run, int sample_size, bool averages)
{
  const int32_t *second = run.n_patches == 2 ? run.lines[1] : run.lines[0];
  const int one_each[2] = { 1, 1 };

  for (int y = 0; y < run.height; y++) {
    uint32_t *restrict sums = run.sums[y] + run.x;
    const uint32_t row_weight = run.row_weights[y];

    for (int n = 0; n < run.n_patches; n++)
      fetch (run.lines[n], &run.patches[n], y * run.stride, sample_size,
          run.width);
    for (ptrdiff_t start = 0; start < run.width; start += VC2_LANES) {
      VC2_VECTORISE
      for (ptrdiff_t i = 0; i < VC2_LANES; i++) {
        const ptrdiff_t x = start + i;
        const uint32_t value = vc2_blend (averages ? one_each : run.weights,
            averages ? 1 : run.weight_bits, run.lines[0][x] - run.offset,
            second[x] - run.offset);

        sums[x] += value * (run.column_weights[x] * row_weight);
      }
    }
  }
}

static void
add_run (const Vc2Run *run, int sample_size)
{
  const bool averages =
      run->weight_bits == 1 && run->weights[0] == 1 && run->weights[1] == 1;

  if (sample_size == 1 && averages)
    add_run_as (*run, 1, true);
  else if (sample_size == 1)
    add_run_as (*run, 1, false);
  else
    add_run_as (*run, 2, false);
}

VC2_INLINE void
compensate_as (uint8_t *restrict to, const uint32_t *sums,
    const int32_t *residual, int sample_size, int depth, int count)
{
  for (ptrdiff_t x = 0; residual && x < count; x++)
    vc2_sample_store (to + x * sample_size, sample_size,
        vc2_compensate (sums[x], residual[x], depth));
  for (ptrdiff_t x = 0; !residual && x < count; x++)
    vc2_sample_store (
        to + x * sample_size, sample_size, vc2_compensate (sums[x], 0, depth));
}

static void
compensate (uint8_t *to, const uint32_t *sums, const int32_t *residual,
    int sample_size, int depth, int count)
{
  if (sample_size == 1)
    compensate_as (to, sums, residual, 1, depth, count);
  else
    compensate_as (to, sums, residual, 2, depth, count);
}

void
VC2_TIERED (vc2_kernels_init_predict) (Vc2Kernels *kernels)
{
  kernels->half_pel = half_pel;
  kernels->add_run = add_run;
  kernels->compensate = compensate;
}
