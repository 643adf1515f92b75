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

/* With narrow sums, Lanes hold twice as many values, of 16 bits. */
#define LANEWISE(narrow, a, op, b) \
  ((narrow) ? (Lanes) ((Halves) (a) op (Halves) (b)) : (a) op (b))

VC2_INLINE Lanes
repeat (int32_t value, bool narrow)
{
  return narrow ? (Lanes) ((Halves){} + (int16_t) value) : (Lanes){} + value;
}

VC2_INLINE Lanes
load_samples (const uint8_t *at, int sample_size, bool narrow)
{
  if (narrow)
    return (Lanes) LOAD_HALVES (at);
  return sample_size == 1 ? LOAD_UINT8 (at) : LOAD_INT16 (at) & UINT16_MAX;
}

VC2_INLINE Lanes
fetch (const Vc2Patch *patch, int n_corners, ptrdiff_t at, int sample_size,
    bool narrow)
{
  Lanes sum = repeat (8, narrow);

  VC2_UNROLL
  for (int n = 0; n < n_corners; n++) {
    const Lanes samples =
        load_samples (patch->corners[n] + at, sample_size, narrow);
    /* The blocks to the right mostly have a similar vector. */
    __builtin_prefetch (patch->corners[n] + at + 128);
    if (n_corners == 1)
      return samples;
    /* Products of 8-bit samples and their sum fit in 15 bits: none carries. */
    sum += LANEWISE (
        sample_size == 1, samples, *, repeat (patch->weights[n], narrow));
  }
  return LANEWISE (narrow, sum, >>, repeat (4, narrow));
}

VC2_INLINE Lanes
predict (const Vc2Run *run, int n_patches, int n_corners, ptrdiff_t at,
    int sample_size, bool narrow)
{
  static const int16_t one_each[2] = { 1, 1 };
  Lanes samples[2];

  if (n_patches == 0)
    return repeat (run->dc, narrow);
  VC2_UNROLL
  for (int p = 0; p < n_patches; p++)
    samples[p] = LANEWISE (narrow,
        fetch (&run->patches[p], n_corners, at, sample_size, narrow), -,
        repeat (run->offset, narrow));
  if (!narrow)
    return VC2_BLEND (
        run->weights, run->weight_bits, samples[0], samples[n_patches - 1]);
  return n_patches == 1 ? samples[0]
                        : (Lanes) VC2_BLEND (one_each, 1, (Halves) samples[0],
                              (Halves) samples[1]);
}

VC2_INLINE void
add_run_as (const Vc2Run *run, int n_patches, int n_corners, int sample_size,
    bool narrow)
{
  const Vc2Run own = *run;

  for (int y = 0; y < own.height; y++) {
    const Lanes row_weight = repeat (own.row_weights[y], narrow);
    uint8_t *sums = own.sums[y] + own.x * vc2_sum_size (narrow);

    for (ptrdiff_t x = 0; x < own.width; x += VC2_LANES << narrow) {
      const Lanes column_weights = narrow ? load_lanes (own.column_weights + x)
                                          : LOAD_INT16 (own.column_weights + x);
      /* At most 64, so the faster 16-bit product serves wide sums too. */
      const Lanes weights = LANEWISE (true, column_weights, *, row_weight);
      const Lanes samples = predict (&own, n_patches, n_corners,
          y * own.stride + x * sample_size, sample_size, narrow);
      const Lanes value = LANEWISE (narrow, samples, *, weights);

      store_lanes (sums, LANEWISE (narrow, load_lanes (sums), +, value));
      sums += sizeof (Lanes);
    }
  }
}

VC2_INLINE void
add_patches (const Vc2Run *run, int n_patches, int sample_size, bool narrow)
{
  if (run->n_corners == 1)
    add_run_as (run, n_patches, 1, sample_size, narrow);
  else if (run->n_corners == 2)
    add_run_as (run, n_patches, 2, sample_size, narrow);
  else
    add_run_as (run, n_patches, 4, sample_size, narrow);
}

VC2_INLINE void
add_any_run (const Vc2Run *run, int sample_size, bool narrow)
{
  if (run->n_patches == 0)
    add_run_as (run, 0, 0, sample_size, narrow);
  else if (run->n_patches == 1)
    add_patches (run, 1, sample_size, narrow);
  else
    add_patches (run, 2, sample_size, narrow);
}

static void
add_run (const Vc2Run *run, int sample_size, bool narrow)
{
  if (narrow)
    add_any_run (run, 1, true);
  else if (sample_size == 1)
    add_any_run (run, 1, false);
  else
    add_any_run (run, 2, false);
}

VC2_INLINE void
compensate_as (uint8_t *restrict to, const void *sums, bool narrow,
    const int32_t *residual, int sample_size, int depth, int count)
{
  for (ptrdiff_t x = 0; residual && x < count; x++)
    vc2_sample_store (to + x * sample_size, sample_size,
        vc2_compensate (vc2_sum_at (sums, x, narrow), residual[x], depth));
  for (ptrdiff_t x = 0; !residual && x < count; x++)
    vc2_sample_store (to + x * sample_size, sample_size,
        vc2_compensate (vc2_sum_at (sums, x, narrow), 0, depth));
}

static void
compensate (uint8_t *to, const void *sums, bool narrow, const int32_t *residual,
    int sample_size, int depth, int count)
{
  if (narrow)
    compensate_as (to, sums, true, residual, 1, depth, count);
  else if (sample_size == 1)
    compensate_as (to, sums, false, residual, 1, depth, count);
  else
    compensate_as (to, sums, false, residual, 2, depth, count);
}

void
VC2_TIERED (vc2_kernels_init_predict) (Vc2Kernels *kernels)
{
  kernels->half_pel = half_pel;
  kernels->add_run = add_run;
  kernels->compensate = compensate;
}
