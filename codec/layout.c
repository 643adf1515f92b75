#include "codec/layout.h"

#include <math.h>

/* What the steps of analysis do to the low band of a flat line. */
static double
line_gain (int index)
{
  const Vc2Wavelet wavelet = vc2_wavelet_reversed (vc2_wavelets[index]);
  double halves[2] = { 1, 1 };

  for (int s = 0; s < wavelet.n_steps; s++) {
    const Vc2Step step = wavelet.steps[s];
    int taps = step.n_taps % 2;

    for (int k = 0; k < step.n_taps / 2; k++)
      taps += 2 * step.taps[k];
    halves[step.parity] +=
        step.sign * ldexp (taps * halves[!step.parity], -step.shift);
  }
  return halves[VC2_EVEN];
}

double
vc2_transform_gain (Vc2Transform transform, int levels)
{
  const int horizontal = transform.horizontal_wavelet;

  return pow (ldexp (line_gain (horizontal), vc2_wavelets[horizontal].shift),
             levels) *
      pow (line_gain (transform.wavelet), MIN (levels, transform.depth));
}

static int
padded (int size, int levels)
{
  return (int) vc2_round_up (size, 1U << levels);
}

bool
vc2_transform_check (
    Vc2Transform transform, const Vc2Sequence *sequence, GError **error)
{
  if ((unsigned) transform.wavelet >= VC2_WAVELETS ||
      (unsigned) transform.horizontal_wavelet >= VC2_WAVELETS ||
      transform.depth < 0 || transform.horizontal_depth < 0)
    return vc2_fail (
        error, VC2_ERROR_DAMAGED, "A picture names an unknown wavelet");
  if (transform.depth > VC2_MAX_LEVELS - transform.horizontal_depth)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "A transform depth of %u is past the limit of %d",
        (unsigned) transform.depth + transform.horizontal_depth,
        VC2_MAX_LEVELS);

  /* Overshoot and tap sums need the rest of the 32 bits. The two wavelets
   * with the most gain split their sums, and so need fewer. */
  const int levels = vc2_transform_levels (transform);
  const int bit_depth = vc2_sequence_max_bit_depth (sequence);
  const bool split = MIN (transform.wavelet, transform.horizontal_wavelet) >=
      VC2_WAVELET_FIDELITY;
  if (bit_depth + log2 (vc2_transform_gain (transform, levels)) >
      (split ? 26.5 : 24.5))
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "A transform depth of %d at %d bits is past the limit of 32-bit "
        "arithmetic",
        levels, bit_depth);
  return true;
}

Vc2Band
vc2_band_new (size_t *size, int width, int height, bool narrow)
{
  const Vc2Band band = { .offset = *size,
    .stride = (int) vc2_round_up ((size_t) width * (narrow ? 2 : 4), 32),
    .width = width,
    .height = height,
    .narrow = narrow };

  *size +=
      vc2_round_up (band.stride * vc2_round_up (height, 2), VC2_BAND_ALIGNMENT);
  return band;
}

void
vc2_layout_init (Vc2Layout *layout, const Vc2Sequence *sequence,
    Vc2Transform transform, int narrow_levels)
{
  const int levels = vc2_transform_levels (transform);

  layout->transform = transform;
  /* Asymmetric levels are rare, and have only wide kernels. */
  layout->narrow_levels = transform.wavelet == transform.horizontal_wavelet
      ? vc2_clamp (narrow_levels, 0, transform.depth)
      : 0;
  layout->n_bands = vc2_transform_bands (transform, levels);
  layout->size = 0;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    const int width = padded (vc2_sequence_picture_width (sequence, c), levels);
    const int height =
        padded (vc2_sequence_picture_height (sequence, c), transform.depth);
    int band = 0;

    for (int level = 0; level <= levels; level++) {
      const int halvings = MIN (levels - level + 1, levels);

      for (; band < vc2_transform_bands (transform, level); band++)
        layout->bands[c][band] = vc2_band_new (&layout->size, width >> halvings,
            height >> MIN (halvings, transform.depth),
            level > levels - layout->narrow_levels);
    }
  }
  /* A vector may be read from the last coefficient. */
  layout->size += VC2_BAND_ALIGNMENT;
}

void
vc2_layout_init_for_analysis (
    Vc2Layout *layout, const Vc2Sequence *sequence, Vc2Transform transform)
{
  int levels = 0;

  /* The worst picture makes a band less than 8 times its gain at the finest
   * level, and less than twice as much again at each level after. */
  while (levels < transform.depth &&
      ldexp (vc2_transform_gain (transform, levels + 1),
          vc2_sequence_max_bit_depth (sequence) + levels + 2) <= INT16_MAX + 1)
    levels++;
  vc2_layout_init (layout, sequence, transform, levels);
}

size_t
vc2_layout_capacity (const Vc2Sequence *sequence, Vc2Transform transform)
{
  Vc2Layout wide;

  vc2_layout_init (&wide, sequence, transform, 0);
  return wide.size;
}
