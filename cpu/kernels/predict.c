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

/* For a product that fits in 16 bits, where multiplying is twice as fast. */
VC2_INLINE Lanes
small_product (Lanes a, Lanes b)
{
  typedef uint16_t Halves __attribute__ ((vector_size (sizeof (Lanes))));

  return (Lanes) ((Halves) a * (Halves) b);
}

VC2_INLINE Lanes
load_samples (const uint8_t *at, int sample_size)
{
  return sample_size == 1 ? LOAD_UINT8 (at) : LOAD_INT16 (at) & UINT16_MAX;
}

VC2_INLINE Lanes
fetch (const Vc2Patch *patch, int n_corners, ptrdiff_t at, int sample_size)
{
  Lanes sum = (Lanes){ 0 } + 8;

  if (n_corners == 1)
    return load_samples (patch->corners[0] + at, sample_size);
  VC2_UNROLL
  for (int n = 0; n < 4; n++) {
    if (n >= 2 && n_corners == 2)
      break;

    const Lanes samples = load_samples (patch->corners[n] + at, sample_size);
    const Lanes weight = (Lanes){ 0 } + patch->weights[n];
    sum +=
        sample_size == 1 ? small_product (samples, weight) : samples * weight;
  }
  return sum >> 4;
}

VC2_INLINE void
add_run_as (const Vc2Run *run, int n_patches, int sample_size, bool averages)
{
  static const int one_each[2] = { 1, 1 };
  const Vc2Run own = *run;

  for (ptrdiff_t x = 0; x < own.width; x += VC2_LANES) {
    const Lanes column_weights = load_lanes (own.column_weights + x);

    for (int y = 0; y < own.height; y++) {
      const ptrdiff_t at = y * own.stride + x * sample_size;
      Lanes value = (Lanes){ 0 } + own.dc;

      if (n_patches > 0) {
        const Lanes first =
            fetch (&own.patches[0], own.patches[0].n_corners, at, sample_size) -
            own.offset;
        const Lanes second = n_patches == 2
            ? fetch (
                  &own.patches[1], own.patches[1].n_corners, at, sample_size) -
                own.offset
            : first;

        value = VC2_BLEND (averages ? one_each : own.weights,
            averages ? 1 : own.weight_bits, first, second);
      }
      value *= small_product (
          column_weights, (Lanes){ 0 } + (int32_t) own.row_weights[y]);
      store_lanes (own.sums[y] + own.x + x,
          load_lanes (own.sums[y] + own.x + x) + value);
    }
  }
}

static void
add_run (const Vc2Run *run, int sample_size)
{
  const bool usual = sample_size == 1 && run->weight_bits == 1 &&
      run->weights[0] == 1 && run->weights[1] == 1;

  if (usual && run->n_patches == 1)
    add_run_as (run, 1, 1, true);
  else if (usual && run->n_patches == 2)
    add_run_as (run, 2, 1, true);
  else
    add_run_as (run, run->n_patches, sample_size, false);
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
