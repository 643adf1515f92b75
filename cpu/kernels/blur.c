/* The row loops of blur. */
#include "cpu/kernels/tier.h"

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

#define COUNT_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define COUNT_8(n) COUNT_4 (n), COUNT_4 ((n) + 4)
#define COUNT_16(n) COUNT_8 (n), COUNT_8 ((n) + 8)

/* For each of @lanes, the one @by places before it. */
#define EARLIER(previous, lanes, by) \
  __builtin_shufflevector (previous, lanes, \
      G_PASTE (COUNT_, VC2_LANES) (MAX (VC2_LANES - (by), 0)))

/* Each lane, plus those of its channel that are less than a vector before it.
 * @history carries what the next vector needs. */
VC2_INLINE Lanes
sum_windows (Lanes lanes, Lanes history[4], ptrdiff_t channels)
{
  VC2_UNROLL
  for (int step = 0; 1 << step < VC2_LANES; step++) {
    const Lanes previous = history[step];

    history[step] = lanes;
    if (1 << step >= channels)
      lanes += step == 0 ? EARLIER (previous, lanes, 1)
          : step == 1    ? EARLIER (previous, lanes, 2)
          : step == 2    ? EARLIER (previous, lanes, 4)
                         : EARLIER (previous, lanes, 8);
  }
  return lanes;
}

/* The rows to prefetch. */
typedef struct
{
  const uint8_t *read, *written;
  int sample_size;
} Upcoming;

/* Continues the @running totals over whole vectors, of which only the last
 * addition waits for the one before. Returns how many pixels that was. */
VC2_INLINE ptrdiff_t
accumulate_lanes (uint32_t *totals, const uint32_t *sums, int width,
    ptrdiff_t channels, uint32_t *running, Upcoming upcoming)
{
  Lanes history[4] = {}, lanes = {};
  ptrdiff_t i = 0;

  for (int lane = 0; lane < VC2_LANES; lane++)
    lanes[lane] = (int32_t) running[lane % channels];
  for (; i + VC2_LANES <= width * channels; i += VC2_LANES) {
    __builtin_prefetch (upcoming.read + i * upcoming.sample_size, 0, 2);
    __builtin_prefetch (upcoming.written + i * upcoming.sample_size, 1, 2);
    lanes += sum_windows (load_lanes (sums + i), history, channels);
    store_lanes (totals + i, lanes);
  }
  for (ptrdiff_t c = 0; c < channels; c++)
    running[c] = lanes[VC2_LANES - channels + c];
  return i / channels;
}

/* Continues the @running totals over @length pixels that are @step apart. */
VC2_INLINE void
accumulate_pixels (uint32_t *totals, const uint32_t *pixel, ptrdiff_t step,
    ptrdiff_t length, ptrdiff_t channels, uint32_t *running)
{
  _Pragma ("GCC unroll 4") for (ptrdiff_t x = 0; x < length; x++)
  {
    for (ptrdiff_t c = 0; c < channels; c++)
      totals[x * channels + c] = running[c] += pixel[x * step + c];
  }
}

/* Running totals of each channel, from a zero, with the edge pixels repeated
 * @radius times. */
VC2_INLINE void
accumulate (uint32_t *restrict totals, const uint32_t *sums, int width,
    int radius, ptrdiff_t channels, Upcoming upcoming)
{
  uint32_t running[VC2_MAX_CHANNELS] = {};
  uint32_t *inside = totals + (radius + 1) * channels;

  memset (totals, 0, channels * sizeof *totals);
  accumulate_pixels (totals + channels, sums, 0, radius, channels, running);

  const ptrdiff_t done = VC2_LANES % channels == 0
      ? accumulate_lanes (inside, sums, width, channels, running, upcoming)
      : 0;
  accumulate_pixels (inside + done * channels, sums + done * channels, channels,
      width - done, channels, running);
  accumulate_pixels (inside + width * channels, sums + (width - 1) * channels,
      0, radius, channels, running);
}

#ifdef MULTIPLY_LOW
/* Stores a vector of vc2_box_mean (). The vectoriser's form spends most of its
 * time widening. */
VC2_INLINE void
store_mean_lanes (
    uint8_t *to, Lanes sums, Vc2BoxMean mean, int sample_size, int shift)
{
  typedef uint8_t Bytes __attribute__ ((vector_size (VC2_LANES)));
  typedef uint16_t Words __attribute__ ((vector_size (2 * VC2_LANES)));
  const Pairs pairs = (Pairs) (sums + (int32_t) mean.half_area);
  const Pairs multiplier = (Pairs){} + mean.multiplier;
  const Pairs even = MULTIPLY_LOW (pairs, multiplier) >> 32;
  const Pairs odd = MULTIPLY_LOW (pairs >> 32, multiplier) >> 32;
  const Lanes means = (Lanes) (even | odd << 32) >> mean.shift << shift;
  const Bytes bytes = __builtin_convertvector (means, Bytes);
  const Words words = __builtin_convertvector (means, Words);

  if (sample_size == 1)
    memcpy (to, &bytes, sizeof bytes);
  else
    memcpy (to, &words, sizeof words);
}
#endif

VC2_INLINE void
store_means (uint8_t *restrict to, const uint32_t *totals, ptrdiff_t span,
    Vc2BoxMean mean, int sample_size, int shift, int count)
{
  ptrdiff_t i = 0;

#ifdef MULTIPLY_LOW
  for (; i + VC2_LANES <= count; i += VC2_LANES)
    store_mean_lanes (to + i * sample_size,
        load_lanes (totals + i + span) - load_lanes (totals + i), mean,
        sample_size, shift);
#endif
  for (; i < count; i++)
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
      accumulate (spare, sums, plane->width, radius, channels,
          (Upcoming){ upcoming, to, sample_size });
  }
  if (sample_size == 1)
    store_means (to, spare, span, vc2_box_mean_for (radius), 1, 0, count);
  else
    store_means (to, spare, span, vc2_box_mean_for (radius), 2, shift, count);
}

void
VC2_TIERED (vc2_kernels_init_blur) (Vc2Kernels *kernels)
{
  kernels->slide = slide;
  kernels->box_row = box_row;
}
