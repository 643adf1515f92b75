/* The row loops of blur and reduce. */
#include "cpu/kernels/tier.h"

VC2_INLINE uint32_t
value_at (const uint8_t *row, ptrdiff_t i, int sample_size, int shift)
{
  return vc2_sample_load (row + i * sample_size, sample_size) >> shift;
}

VC2_INLINE void
slide_as (uint32_t *restrict sums, const uint8_t *entering,
    const uint8_t *leaving, int sample_size, int shift, int count)
{
  for (ptrdiff_t i = 0; leaving && i < count; i++)
    sums[i] += value_at (entering, i, sample_size, shift) -
        value_at (leaving, i, sample_size, shift);
  for (ptrdiff_t i = 0; !leaving && i < count; i++)
    sums[i] += value_at (entering, i, sample_size, shift);
}

static void
slide (uint32_t *sums, const uint8_t *entering, const uint8_t *leaving,
    int sample_size, int shift, int count)
{
  if (sample_size == 1)
    slide_as (sums, entering, leaving, 1, 0, count);
  else
    slide_as (sums, entering, leaving, 2, shift, count);
}

/* Only the last addition waits for the total before. */
VC2_INLINE uint32_t
accumulate_eight (uint32_t *totals, const uint32_t *sums, uint32_t before)
{
  typedef uint32_t Four __attribute__ ((vector_size (16)));
  const Four zeros = {};
  Four halves[2];

  memcpy (halves, sums, sizeof halves);
  for (int h = 0; h < 2; h++) {
    halves[h] += __builtin_shufflevector (zeros, halves[h], 3, 4, 5, 6);
    halves[h] += __builtin_shufflevector (zeros, halves[h], 2, 3, 4, 5);
  }
  halves[1] += __builtin_shufflevector (halves[0], zeros, 3, 3, 3, 3);

  const uint32_t total = before + halves[1][3];
  for (ptrdiff_t h = 0; h < 2; h++) {
    halves[h] += before;
    memcpy (totals + 4 * h, &halves[h], sizeof (Four));
  }
  return total;
}

/* Running totals of each channel, from a zero, with the edge pixels repeated
 * @radius times. */
VC2_INLINE void
accumulate (uint32_t *restrict totals, const uint32_t *sums, int width,
    int radius, ptrdiff_t channels, const uint8_t *upcoming, int sample_size)
{
  uint32_t running[VC2_MAX_CHANNELS] = {};

  for (ptrdiff_t c = 0; c < channels; c++)
    *totals++ = 0;
  for (int part = 0; part < 3; part++) {
    const uint32_t *pixel = part == 2 ? sums + (width - 1) * channels : sums;
    int length = part == 1 ? width : radius;

    for (; channels == 1 && part == 1 && length >= 8;
        length -= 8, pixel += 8, totals += 8) {
      __builtin_prefetch (upcoming + (pixel - sums) * sample_size, 0, 2);
      running[0] = accumulate_eight (totals, pixel, running[0]);
    }

    _Pragma ("GCC unroll 4") for (int x = 0; x < length; x++)
    {
      for (ptrdiff_t c = 0; c < channels; c++)
        *totals++ = running[c] += pixel[c];
      pixel += part == 1 ? channels : 0;
    }
  }
}

VC2_INLINE void
store_means (uint8_t *restrict to, const uint32_t *totals, ptrdiff_t span,
    Vc2BoxMean mean, int sample_size, int shift, int count)
{
  for (ptrdiff_t i = 0; i < count; i++)
    vc2_sample_store (to + i * sample_size, sample_size,
        vc2_box_mean (mean, totals[i + span] - totals[i]) << shift);
}

static void
box_row (uint8_t *to, const uint32_t *sums, uint32_t *spare,
    const uint8_t *upcoming, const Vc2Plane *plane, int radius, int sample_size,
    int shift)
{
  const int span = (2 * radius + 1) * plane->n_channels;
  const int count = plane->width * plane->n_channels;

  VC2_UNROLL
  for (int channels = 1; channels <= VC2_MAX_CHANNELS; channels++) {
    if (plane->n_channels == channels)
      accumulate (
          spare, sums, plane->width, radius, channels, upcoming, sample_size);
  }
  if (sample_size == 1)
    store_means (to, spare, span, vc2_box_mean_for (radius), 1, 0, count);
  else
    store_means (to, spare, span, vc2_box_mean_for (radius), 2, shift, count);
}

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
VC2_TIERED (vc2_kernels_init_helpers) (Vc2Kernels *kernels)
{
  kernels->slide = slide;
  kernels->box_row = box_row;
  kernels->fold = fold_row;
}
