/* The wavelets, as lifting steps (15.4.4).
 *
 * A line is split into its even samples (low band) and its odd samples (high
 * band). Each step adds a filtered copy of one half to the other. Synthesis
 * takes the steps in order, and analysis undoes them in reverse. */
#pragma once

#include "codec/portable.h"

#define VC2_MAX_STEPS 4
#define VC2_MAX_TAPS 8

typedef enum
{
  VC2_WAVELET_DD9_7,
  VC2_WAVELET_LEGALL5_3,
  VC2_WAVELET_DD13_7, /* also known as 13/5 */
  VC2_WAVELET_HAAR0,
  VC2_WAVELET_HAAR1,
  VC2_WAVELET_FIDELITY,
  VC2_WAVELET_DAUB9_7,
  VC2_WAVELETS,
  /* No steps: the vertical part of a horizontal-only level. */
  VC2_WAVELET_NONE = VC2_WAVELETS,
} Vc2WaveletIndex;

enum
{
  VC2_EVEN,
  VC2_ODD
};

typedef struct
{
  int parity; /* of the samples that change */
  int sign;
  int shift;
  int n_taps;
  int taps[VC2_MAX_TAPS / 2]; /* symmetric: from the centre outwards */
} Vc2Step;

typedef struct
{
  int shift; /* bits of precision that each level adds */
  int n_steps;
  Vc2Step steps[VC2_MAX_STEPS];
} Vc2Wavelet;

/* clang-format off */
static constexpr Vc2Wavelet vc2_wavelets[VC2_WAVELETS + 1] = {
  /* Deslauriers-Dubuc (9,7) */
  { 1, 2, { { VC2_EVEN, -1, 2, 2, { 1 } },
            { VC2_ODD, +1, 4, 4, { 9, -1 } } } },
  /* LeGall (5,3) */
  { 1, 2, { { VC2_EVEN, -1, 2, 2, { 1 } },
            { VC2_ODD, +1, 1, 2, { 1 } } } },
  /* Deslauriers-Dubuc (13,7) */
  { 1, 2, { { VC2_EVEN, -1, 5, 4, { 9, -1 } },
            { VC2_ODD, +1, 4, 4, { 9, -1 } } } },
  /* Haar, without and with a shift */
  { 0, 2, { { VC2_EVEN, -1, 1, 1, { 1 } },
            { VC2_ODD, +1, 0, 1, { 1 } } } },
  { 1, 2, { { VC2_EVEN, -1, 1, 1, { 1 } },
            { VC2_ODD, +1, 0, 1, { 1 } } } },
  /* Fidelity */
  { 0, 2, { { VC2_ODD, +1, 8, 8, { 81, -25, 10, -2 } },
            { VC2_EVEN, -1, 8, 8, { 161, -46, 21, -8 } } } },
  /* Daubechies (9,7) */
  { 1, 4, { { VC2_EVEN, -1, 12, 2, { 1817 } },
            { VC2_ODD, -1, 12, 2, { 3616 } },
            { VC2_EVEN, +1, 12, 2, { 217 } },
            { VC2_ODD, +1, 12, 2, { 6497 } } } },
  /* None */
  {},
};
/* clang-format on */

/* Sample n is lifted from samples n - before to n + after of the other half,
 * whose indices are clamped to the line. */
VC2_CONSTEXPR int
vc2_step_before (Vc2Step step)
{
  return step.n_taps > 1 ? step.n_taps / 2 - step.parity : 0;
}

VC2_CONSTEXPR int
vc2_step_after (Vc2Step step)
{
  return step.n_taps - 1 - vc2_step_before (step);
}

/* The steps that undo @wavelet. */
VC2_CONSTEXPR Vc2Wavelet
vc2_wavelet_reversed (Vc2Wavelet wavelet)
{
  Vc2Wavelet reversed = wavelet;

  for (int s = 0; s < wavelet.n_steps; s++) {
    reversed.steps[s] = wavelet.steps[wavelet.n_steps - 1 - s];
    reversed.steps[s].sign = -reversed.steps[s].sign;
  }
  return reversed;
}

/* How many samples of each half, on either side, an output depends on. */
VC2_CONSTEXPR int
vc2_wavelet_reach (Vc2Wavelet wavelet)
{
  int before = 0;
  int after = 0;

  for (int s = 0; s < wavelet.n_steps; s++) {
    before += vc2_step_before (wavelet.steps[s]);
    after += vc2_step_after (wavelet.steps[s]);
  }
  return before > after ? before : after;
}

/* When rows are lifted in place as they arrive, how far the first @n_steps
 * trail the newest row. A step waits for its inputs, and until the step before
 * has finished with the row that it overwrites. */
VC2_CONSTEXPR int
vc2_wavelet_lag (Vc2Wavelet wavelet, int n_steps)
{
  int lag = 0;

  for (int s = 0; s < n_steps; s++) {
    const int inputs = vc2_step_after (wavelet.steps[s]);
    const int readers = s ? vc2_step_before (wavelet.steps[s - 1]) : 0;
    lag += inputs > readers ? inputs : readers;
  }
  return lag;
}

/* Lifts @sample from the @step.n_taps samples at @window. Sums wrap, so a
 * damaged stream gives the same picture on every back end. */
VC2_INLINE int32_t
vc2_lift (Vc2Step step, int32_t sample, const int32_t *window)
{
  /* Large taps would overflow the sum. The GPU has 64-bit products. In vectors
   * they are slow, so the CPU takes the bits that survive the shift apart from
   * the rest, which gives the same. */
  const bool wide = step.shift >= 8 && VC2_ON_GPU;
  const bool split = step.shift >= 8 && !VC2_ON_GPU;
  const uint32_t one = 1U << step.shift;
  const int centre = step.n_taps / 2;
  uint32_t whole = 0;
  uint32_t sum = step.n_taps == 1 ? one / 2 + (uint32_t) window[0] : one / 2;
  int64_t wide_sum = sum;

  VC2_UNROLL
  for (int k = 0; k < VC2_MAX_TAPS / 2; k++) {
    if (k >= centre)
      continue;
    const uint32_t tap = (uint32_t) step.taps[k];
    const uint32_t pair =
        (uint32_t) window[centre - 1 - k] + (uint32_t) window[centre + k];
    whole += split ? tap * (uint32_t) ((int32_t) pair >> step.shift) : 0;
    sum += tap * (split ? pair & (one - 1) : pair);
    wide_sum += (int64_t) step.taps[k] * (int32_t) pair;
  }
  whole +=
      (uint32_t) (wide ? wide_sum >> step.shift : (int32_t) sum >> step.shift);
  return (int32_t) ((uint32_t) sample + (uint32_t) step.sign * whole);
}

/* The rounded shift, by 0 or 1, that ends a level of synthesis. */
VC2_INLINE int32_t
vc2_descale (int32_t sample, int shift)
{
  return (int32_t) ((uint32_t) sample + (uint32_t) shift) >> shift;
}
