/* Lifting, and the conversions between samples and the halves of a row. */
#include "cpu/kernels/tier.h"

VC2_INLINE void
lift_step (Vc2Step step, int32_t *to, const int32_t *from,
    const int32_t *const *window, int count)
{
  const int32_t *rows[VC2_MAX_TAPS] = { NULL };

  VC2_UNROLL
  for (int k = 0; k < step.n_taps; k++)
    rows[k] = window[k];

  for (ptrdiff_t start = 0; start < count; start += VC2_LANES) {
    _Pragma ("GCC ivdep")
        _Pragma ("GCC unroll 1") for (ptrdiff_t i = 0; i < VC2_LANES; i++)
    {
      int32_t taps[VC2_MAX_TAPS] = {};

      VC2_UNROLL
      for (int k = 0; k < step.n_taps; k++)
        taps[k] = rows[k][start + i];
      to[start + i] = vc2_lift (step, from[start + i], taps);
    }
  }
}

VC2_INLINE void
lift_either_way (Vc2Step step, bool analysis, int32_t *to, const int32_t *from,
    const int32_t *const *window, int count)
{
  if (step.n_taps == 0)
    return;
  if (analysis) {
    step.sign = -step.sign;
    lift_step (step, to, from, window, count);
  } else {
    lift_step (step, to, from, window, count);
  }
}

/* Each row of the table becomes a loop with constant taps. */
#define STEP(w, s) \
  case (w) * VC2_MAX_STEPS + (s): \
    lift_either_way ( \
        vc2_wavelets[w].steps[s], analysis, to, from, window, count); \
    break
#define WAVELET(w) \
  STEP (w, 0); \
  STEP (w, 1); \
  STEP (w, 2); \
  STEP (w, 3)

static void
lift (int wavelet, bool analysis, int step, int32_t *to, const int32_t *from,
    const int32_t *const *window, int count)
{
  const int wanted = analysis ? vc2_wavelets[wavelet].n_steps - 1 - step : step;

  static_assert (VC2_WAVELETS == 7 && VC2_MAX_STEPS == 4);
  switch (wavelet * VC2_MAX_STEPS + wanted) {
    WAVELET (0);
    WAVELET (1);
    WAVELET (2);
    WAVELET (3);
    WAVELET (4);
    WAVELET (5);
    WAVELET (6);
    default:
      break;
  }
}

VC2_INLINE void
put (uint8_t *row, ptrdiff_t x, int sample_size, int32_t value, int depth,
    int shift)
{
  if (sample_size == VC2_SIGNED_SAMPLES)
    ((int32_t *) row)[x] = value;
  else
    vc2_sample_store (row + x * sample_size, sample_size,
        vc2_sample_from_signed (value, depth, shift));
}

VC2_INLINE void
put_pair (uint8_t *row, ptrdiff_t x, int sample_size, int32_t first,
    int32_t second, int depth, int shift)
{
  if (sample_size != 2) {
    put (row, x, sample_size, first, depth, shift);
    put (row, x + 1, sample_size, second, depth, shift);
    return;
  }

  /* As one word, they need no shuffle. */
  const uint32_t pair = (vc2_sample_from_signed (first, depth, 0) |
                            vc2_sample_from_signed (second, depth, 0) << 16)
      << shift;
  memcpy (row + 2 * x, &pair, sizeof pair);
}

VC2_INLINE int32_t
get (const uint8_t *row, ptrdiff_t x, int sample_size, int depth)
{
  if (sample_size == VC2_SIGNED_SAMPLES)
    return ((const int32_t *) row)[x];
  return vc2_sample_to_signed (
      vc2_sample_load (row + x * sample_size, sample_size), depth);
}

/* Calls @function with a constant sample size and direction. */
#define SPECIALISE(function, channel, sample_size, ...) \
  ((sample_size) == VC2_SIGNED_SAMPLES ? function (4, 1, __VA_ARGS__) \
          : (channel)->step == 2       ? function (2, 1, __VA_ARGS__) \
          : (channel)->step == 1       ? function (1, 1, __VA_ARGS__) \
          : (channel)->step == -2      ? function (2, -1, __VA_ARGS__) \
                                       : function (1, -1, __VA_ARGS__))

VC2_INLINE void
merge_pairs (int sample_size, int direction, Vc2Channel to,
    uint8_t *restrict row, const int32_t *even, const int32_t *odd, int shift,
    ptrdiff_t pairs)
{
  /* Pairs are stored in memory order, which is what gets vectorised. */
  _Pragma ("GCC ivdep")
      _Pragma ("GCC unroll 1") for (ptrdiff_t i = 0; i < pairs; i++)
  {
    const ptrdiff_t at = direction > 0 ? 2 * i : 2 * (i - pairs) + 1;
    const int32_t first = direction > 0 ? even[i] : odd[pairs - 1 - i];
    const int32_t second = direction > 0 ? odd[i] : even[pairs - 1 - i];

    put_pair (row, at, sample_size, vc2_descale (first, shift),
        vc2_descale (second, shift), to.depth, to.shift);
  }
}

VC2_INLINE void
merge_as (int sample_size, int direction, Vc2Channel to, const int32_t *even,
    const int32_t *odd, int shift, int count)
{
  const ptrdiff_t pairs = count / 2;
  const ptrdiff_t pair_step = (ptrdiff_t) 2 * sample_size * direction;
  const ptrdiff_t line = VC2_CACHE_LINE / 2 / sample_size;
  ptrdiff_t i = 0;

  /* Asking for the next row a line at a time does not stall, as a burst does.
   */
  for (; sample_size != VC2_SIGNED_SAMPLES && i + line <= pairs; i += line) {
    __builtin_prefetch (to.data + to.stride + i * pair_step, 1, 2);
    merge_pairs (sample_size, direction, to, to.data + i * pair_step, even + i,
        odd + i, shift, line);
  }
  merge_pairs (sample_size, direction, to, to.data + i * pair_step, even + i,
      odd + i, shift, pairs - i);
  if (count % 2)
    put (to.data, 2 * pairs * direction, sample_size,
        vc2_descale (even[pairs], shift), to.depth, to.shift);
}

static void
merge (const Vc2Channel *to, int sample_size, const int32_t *even,
    const int32_t *odd, int shift, int count)
{
  SPECIALISE (merge_as, to, sample_size, *to, even, odd, shift, count);
}

VC2_INLINE void
split_as (int sample_size, int direction, Vc2Channel from, const uint8_t *row,
    int32_t *restrict even, int32_t *restrict odd, int shift, int count)
{
  const ptrdiff_t pairs = MIN (from.width / 2, count);
  const ptrdiff_t last = (ptrdiff_t) (from.width - 1) * direction;

  for (ptrdiff_t i = 0; i < pairs; i++) {
    const ptrdiff_t at = direction > 0 ? 2 * i : 2 * (i - pairs) + 1;
    const int32_t first = get (row, at, sample_size, from.depth) << shift;
    const int32_t second = get (row, at + 1, sample_size, from.depth) << shift;

    even[direction > 0 ? i : pairs - 1 - i] = direction > 0 ? first : second;
    odd[direction > 0 ? i : pairs - 1 - i] = direction > 0 ? second : first;
  }
  for (ptrdiff_t i = pairs; i < count; i++)
    even[i] = odd[i] = get (row, last, sample_size, from.depth) << shift;
}

static void
split (const Vc2Channel *from, int sample_size, int y, int32_t *even,
    int32_t *odd, int shift, int count)
{
  SPECIALISE (split_as, from, sample_size, *from,
      vc2_channel_at (from, 0, MIN (y, from->height - 1)), even, odd, shift,
      count);
}

VC2_INLINE void
store_as (int sample_size, int direction, Vc2Channel to, uint8_t *restrict row,
    const int32_t *from, int32_t multiplier, int count)
{
  for (ptrdiff_t i = 0; i < count; i++)
    put (row, i * direction, sample_size,
        vc2_shrink_scale (from[i], multiplier), to.depth, to.shift);
}

static void
store (const Vc2Channel *to, int sample_size, const int32_t *from,
    int32_t multiplier, int count)
{
  SPECIALISE (
      store_as, to, sample_size, *to, to->data, from, multiplier, count);
}

static void
read_band (int32_t *restrict to, const void *from, bool narrow, int count)
{
  if (!narrow) {
    memcpy (to, from, count * sizeof *to);
    return;
  }
  for (int i = 0; i < count; i++)
    to[i] = ((const int16_t *) from)[i];
}

static bool
write_band (void *restrict to, bool narrow, const int32_t *from, int count)
{
  uint32_t biased = 0;

  if (!narrow) {
    memcpy (to, from, count * sizeof *from);
    return false;
  }
  for (int i = 0; i < count; i++) {
    ((int16_t *) to)[i] = (int16_t) from[i];
    biased |= (uint32_t) from[i] - INT16_MIN;
  }
  return biased > UINT16_MAX;
}

void
VC2_TIERED (vc2_kernels_init_wavelet) (Vc2Kernels *kernels)
{
  kernels->lift = lift;
  kernels->merge = merge;
  kernels->split = split;
  kernels->store = store;
  kernels->read_band = read_band;
  kernels->write_band = write_band;
}
