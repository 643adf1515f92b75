/* Moves pixels and samples. */
#ifdef __SSSE3__
#include <tmmintrin.h>
#endif

#include "cpu/kernels/tier.h"

#define VECTOR 16
/* A source on its side is read in tiles that stay in the cache. */
#define TILE 32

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

    VC2_UNROLL
    for (ptrdiff_t x = area.x; x < area.x + area.width; x++)
      move_pixel (row + x * pixel_bytes,
          vc2_channel_at (&shuffle.pixels, (int) x, y), &shuffle, pixel_bytes,
          in_order);
  }
}

static void
move_pixels (const Vc2Plane *to, const Vc2Shuffle *shuffle, Vc2Rectangle area)
{
  VC2_UNROLL
  for (int bytes = 1; bytes <= VC2_MAX_PIXEL_BYTES;
       bytes += bytes < 4 ? 1 : 4) {
    if (shuffle->in_order && shuffle->pixel_bytes == bytes) {
      move_pixels_as (*to, *shuffle, area, bytes, true);
      return;
    }
  }
  move_pixels_as (*to, *shuffle, area, shuffle->pixel_bytes, false);
}

/* Does as much of each row as whole vectors can, and returns how much. */
static int
shuffle_vectors (
    const Vc2Plane *to, const Vc2Shuffle *shuffle, int top, int bottom)
{
#ifdef __SSSE3__
  const int size = shuffle->pixel_bytes;
  const int pixels = VECTOR / size;
  const int done = MAX (to->width - (VECTOR % size > 0), 0) / pixels * pixels;
  const bool mirrored = shuffle->pixels.step < 0;
  const ptrdiff_t advance = pixels * shuffle->pixels.step;
  int8_t sources[VECTOR];
  uint8_t fill[VECTOR];

  for (int byte = 0; byte < VECTOR; byte++) {
    const int source = (int) shuffle->sources[byte % size];
    const int pixel =
        mirrored ? VECTOR - size * (byte / size + 1) : size * (byte / size);

    sources[byte] = (int8_t) (source < 0 ? -1 : pixel + source);
    fill[byte] = shuffle->fill[byte % size];
  }

  const __m128i order = _mm_loadu_si128 ((const __m128i *) sources);
  const __m128i constant = _mm_loadu_si128 ((const __m128i *) fill);
  for (int y = top; y < bottom && done > 0; y++) {
    const uint8_t *from = vc2_channel_at (&shuffle->pixels, 0, y) +
        (mirrored ? size - VECTOR : 0);
    uint8_t *row = to->data + y * to->stride;

    for (ptrdiff_t n = 0; n < done / pixels; n++)
      _mm_storeu_si128 ((__m128i *) (row + n * pixels * size),
          _mm_or_si128 (
              _mm_shuffle_epi8 (
                  _mm_loadu_si128 ((const __m128i *) (from + n * advance)),
                  order),
              constant));
  }
  return done;
#else
  return 0;
#endif
}

static void
shuffle (const Vc2Plane *to, const Vc2Shuffle *from, int top, int bottom)
{
  if (from->in_order && from->pixels.step == from->pixel_bytes) {
    for (int y = top; y < bottom; y++)
      memcpy (to->data + y * to->stride, vc2_channel_at (&from->pixels, 0, y),
          (size_t) to->width * from->pixel_bytes);
  } else if (ABS (from->pixels.step) == from->pixel_bytes) {
    const int done = shuffle_vectors (to, from, top, bottom);

    move_pixels (
        to, from, (Vc2Rectangle){ done, top, to->width - done, bottom - top });
  } else {
    for (int y = top; y < bottom; y += 2 * TILE) {
      for (int x = 0; x < to->width; x += TILE)
        move_pixels (to, from,
            (Vc2Rectangle){
                x, y, MIN (TILE, to->width - x), MIN (2 * TILE, bottom - y) });
    }
  }
}

VC2_INLINE void
resample_as (
    Vc2Channel to, Vc2Channel from, int sample_size, int top, int bottom)
{
  const bool one_to_one = from.data && vc2_remap_is_one_to_one (&from, &to);
  const int span = ABS (from.step) > VC2_MAX_PIXEL_BYTES ? TILE : to.width;

  for (int left = 0; left < to.width; left += span) {
    for (int y = top; y < bottom; y++) {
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
  if (sample_size == 1)
    resample_as (*to, *from, 1, top, bottom);
  else
    resample_as (*to, *from, 2, top, bottom);
}

void
VC2_TIERED (vc2_kernels_init_remap) (Vc2Kernels *kernels)
{
  kernels->shuffle = shuffle;
  kernels->resample = resample;
}
