/* Turns planes on their side, and moves pixels and samples one by one. */
#include "cpu/kernels/tier.h"

/* A source on its side is read in tiles that stay in the cache. */
#define TILE 32
#define TURN_BYTES 128

#ifdef __SSSE3__
/* Interleaves the elements, @size bytes each, of two halves of vectors. */
VC2_INLINE __m128i
interleave (__m128i a, __m128i b, int size, bool high)
{
  if (size == 1)
    return high ? _mm_unpackhi_epi8 (a, b) : _mm_unpacklo_epi8 (a, b);
  if (size == 2)
    return high ? _mm_unpackhi_epi16 (a, b) : _mm_unpacklo_epi16 (a, b);
  return high ? _mm_unpackhi_epi32 (a, b) : _mm_unpacklo_epi32 (a, b);
}

/* The mean of each pair of samples, rounded down. */
VC2_INLINE __m128i
average (__m128i a, __m128i b, int size)
{
  const __m128i odd = _mm_and_si128 (
      _mm_xor_si128 (a, b), size == 1 ? _mm_set1_epi8 (1) : _mm_set1_epi16 (1));

  return size == 1 ? _mm_sub_epi8 (_mm_avg_epu8 (a, b), odd)
                   : _mm_sub_epi16 (_mm_avg_epu16 (a, b), odd);
}

/* Turns the square of @from at (@x, @y) that is one vector a side. With @pairs,
 * as for 4:2:2 chroma, two columns make each of @to's and each row makes two.
 */
VC2_INLINE void
turn_square (const Vc2Channel *to, const Vc2Channel *from, int x, int y,
    int size, bool pairs)
{
  const int side = VECTOR / size;
  const bool upwards = from->stride < 0;
  __m128i lines[VECTOR];

  VC2_UNROLL
  for (int n = 0; n < side; n++) {
    const uint8_t *at =
        vc2_channel_at (from, (x + n) << pairs, upwards ? y + side - 1 : y);

    lines[n] = _mm_loadu_si128 ((const __m128i *) at);
    if (pairs && 2 * (x + n) + 1 < from->width - from->unpaired)
      lines[n] = average (lines[n],
          _mm_loadu_si128 ((const __m128i *) (at + from->step)), size);
  }
  VC2_UNROLL
  for (int round = 1; round < side; round *= 2) {
    __m128i mixed[VECTOR];

    VC2_UNROLL
    for (int n = 0; n < side; n++)
      mixed[n] =
          interleave (lines[n / 2], lines[n / 2 + side / 2], size, n % 2);
    VC2_UNROLL
    for (int n = 0; n < side; n++)
      lines[n] = mixed[n];
  }
  VC2_UNROLL
  for (int n = 0; n < side; n++) {
    uint8_t *at =
        vc2_channel_at (to, x, (y + (upwards ? side - 1 - n : n)) << pairs);

    _mm_storeu_si128 ((__m128i *) at, lines[n]);
    if (pairs)
      _mm_storeu_si128 ((__m128i *) (at + to->stride), lines[n]);
  }
}

VC2_INLINE Vc2Rectangle
turn_as (
    Vc2Channel to, Vc2Channel from, int top, int bottom, int size, bool pairs)
{
  const int side = VECTOR / size;
  const int first = (top + pairs) >> pairs;
  const int rows =
      MAX (MIN (bottom >> pairs, from.height) - first, 0) / side * side;
  const int columns =
      MIN (to.width, (from.width + pairs) >> pairs) / side * side;

  /* Both sides use whole cache lines before they move on. */
  for (int band = first; band < first + rows; band += TURN_BYTES / size) {
    for (int x = 0; x < columns; x += side) {
      for (int y = band; y < MIN (band + TURN_BYTES / size, first + rows);
          y += side) {
        for (int n = 0;
            (y - band) * size % VC2_CACHE_LINE == 0 && n < side << pairs; n++)
          __builtin_prefetch (vc2_channel_at (
              &from, MIN (((x + 2 * side) << pairs) + n, from.width - 1), y));
        /* Each square fetches its share of the next lines of its rows. */
        for (int n = x * size % VC2_CACHE_LINE / VECTOR; n < side << pairs;
            n += VC2_CACHE_LINE / VECTOR)
          __builtin_prefetch (
              vc2_channel_at (&to, x, (y << pairs) + n) + VC2_CACHE_LINE, 1, 2);
        turn_square (&to, &from, x, y, size, pairs);
      }
    }
  }
  return (Vc2Rectangle){ 0, first << pairs, columns, rows << pairs };
}
#endif

/* Does what vectors can of a source on its side, and returns what that is.
 * Elements of @size bytes lie side by side in @to, and down @from. */
static Vc2Rectangle
turn (
    const Vc2Channel *to, const Vc2Channel *from, int top, int bottom, int size)
{
#ifdef __SSSE3__
  const bool pairs = to->sub_x > from->sub_x && to->sub_y < from->sub_y;
  const bool possible = from->data && to->step == size &&
      ABS (from->stride) == size &&
      (pairs || vc2_remap_is_one_to_one (from, to));

  if (possible && size == 1)
    return pairs ? turn_as (*to, *from, top, bottom, 1, true)
                 : turn_as (*to, *from, top, bottom, 1, false);
  if (possible && size == 2)
    return pairs ? turn_as (*to, *from, top, bottom, 2, true)
                 : turn_as (*to, *from, top, bottom, 2, false);
  if (possible && size == 4)
    return turn_as (*to, *from, top, bottom, 4, false);
#endif
  return (Vc2Rectangle){ 0, top, 0, 0 };
}

/* The three parts of rows @top to @bottom that are outside @done. */
static Vc2Rectangle
remainder_of (Vc2Rectangle done, int width, int top, int bottom, int part)
{
  const int start = MIN (done.y, bottom);
  const int end = start + done.height;

  return part == 0 ? (Vc2Rectangle){ 0, top, width, start - top }
      : part == 1
      ? (Vc2Rectangle){ done.width, start, width - done.width, done.height }
      : (Vc2Rectangle){ 0, end, width, bottom - end };
}

VC2_INLINE void
move_pixel (uint8_t *to, const uint8_t *from, const Vc2Shuffle *shuffle,
    int pixel_bytes, bool in_order)
{
  if (in_order) {
    memcpy (to, from, pixel_bytes);
    return;
  }
  for (int byte = 0; byte < pixel_bytes; byte++)
    to[byte] = shuffle->sources[byte] < 0 ? shuffle->fill[byte]
                                          : from[shuffle->sources[byte]];
}

VC2_INLINE void
move_pixels_as (Vc2Plane to, Vc2Shuffle shuffle, Vc2Rectangle area,
    int pixel_bytes, bool in_order)
{
  for (int y = area.y; y < area.y + area.height; y++) {
    uint8_t *row = to.data + y * to.stride;

    for (ptrdiff_t x = area.x; x < area.x + area.width; x++)
      move_pixel (row + x * pixel_bytes,
          vc2_channel_at (&shuffle.pixels, (int) x, y), &shuffle, pixel_bytes,
          in_order);
  }
}

static void
copy_rows (const Vc2Plane *to, const Vc2Shuffle *shuffle, Vc2Rectangle area)
{
  const size_t bytes = shuffle->pixel_bytes;

  for (int y = area.y; y < area.y + area.height; y++)
    memcpy (to->data + y * to->stride + area.x * bytes,
        vc2_channel_at (&shuffle->pixels, area.x, y), area.width * bytes);
}

static void
move_pixels (const Vc2Plane *to, const Vc2Shuffle *shuffle, Vc2Rectangle area)
{
  const int bytes = shuffle->in_order ? shuffle->pixel_bytes : 0;

  if (bytes == shuffle->pixels.step)
    copy_rows (to, shuffle, area);
  else if (bytes == 1)
    move_pixels_as (*to, *shuffle, area, 1, true);
  else if (bytes == 2)
    move_pixels_as (*to, *shuffle, area, 2, true);
  else if (bytes == 3)
    move_pixels_as (*to, *shuffle, area, 3, true);
  else if (bytes == 4)
    move_pixels_as (*to, *shuffle, area, 4, true);
  else if (bytes == 8)
    move_pixels_as (*to, *shuffle, area, 8, true);
  else
    move_pixels_as (*to, *shuffle, area, shuffle->pixel_bytes, false);
}

static void
shuffle (const Vc2Plane *to, const Vc2Shuffle *from, int top, int bottom)
{
  if (ABS (from->pixels.step) == from->pixel_bytes) {
    move_pixels (to, from, (Vc2Rectangle){ 0, top, to->width, bottom - top });
  } else {
    const Vc2Channel pixels = { .data = to->data,
      .stride = to->stride,
      .step = from->in_order ? from->pixel_bytes : 0,
      .width = to->width,
      .height = to->height,
      .sub_x = from->pixels.sub_x,
      .sub_y = from->pixels.sub_y };
    const Vc2Rectangle done =
        turn (&pixels, &from->pixels, top, bottom, from->pixel_bytes);

    for (int part = 0; part < 3; part++) {
      const Vc2Rectangle rest =
          remainder_of (done, to->width, top, bottom, part);

      for (int x = rest.x; x < to->width; x += TILE)
        move_pixels (to, from,
            (Vc2Rectangle){
                x, rest.y, MIN (TILE, to->width - x), rest.height });
    }
  }
}

VC2_INLINE void
resample_as (Vc2Channel to, Vc2Channel from, int sample_size, Vc2Rectangle area)
{
  const bool one_to_one = from.data && vc2_remap_is_one_to_one (&from, &to);
  const int span = ABS (from.step) > VC2_MAX_PIXEL_BYTES ? TILE : to.width;

  for (int left = area.x; left < to.width; left += span) {
    for (int y = area.y; y < area.y + area.height; y++) {
      for (int x = left; x < MIN (left + span, to.width); x++)
        vc2_sample_store (vc2_channel_at (&to, x, y), sample_size,
            one_to_one
                ? vc2_sample_load (vc2_channel_at (&from, x, y), sample_size)
                : vc2_remap_sample (&from, &to, sample_size, x, y));
    }
  }
}

static void
resample (const Vc2Channel *to, const Vc2Channel *from, int sample_size,
    int top, int bottom)
{
  const Vc2Rectangle done = turn (to, from, top, bottom, sample_size);

  for (int part = 0; part < 3; part++) {
    if (sample_size == 1)
      resample_as (
          *to, *from, 1, remainder_of (done, to->width, top, bottom, part));
    else
      resample_as (
          *to, *from, 2, remainder_of (done, to->width, top, bottom, part));
  }
}

void
VC2_TIERED (vc2_kernels_init_remap) (Vc2Kernels *kernels)
{
  kernels->shuffle = shuffle;
  kernels->resample = resample;
}
