/* Makes each vector of a row from the bytes of a few vectors of other rows.
 * That mirrors, reorders, splits and merges channels of any layout. */
#include "cpu/kernels/tier.h"

#ifdef __SSSE3__
/* Four planes make one, or four vectors of pixels make one of a channel. */
#define MAX_STRANDS 4

/* One of the vectors that are read for each that is written. */
typedef struct
{
  const uint8_t *data; /* the first of the top row */
  ptrdiff_t stride, advance;
  int8_t order[VECTOR]; /* which of its bytes goes to each place, or -1 */
} Strand;

typedef struct
{
  Strand strands[MAX_STRANDS];
  int n_strands;
  uint8_t fill[VECTOR];
  int pixels; /* whole ones in a vector that is written */
  int reach;  /* the most pixels that one step touches */
} Pattern;

static Strand *
strand_at (Pattern *pattern, const uint8_t *data, const Vc2Channel *from)
{
  Strand *strand = pattern->strands;

  while (strand < pattern->strands + pattern->n_strands &&
      (strand->data != data || strand->stride != from->stride))
    strand++;
  if (strand == pattern->strands + pattern->n_strands) {
    g_assert (pattern->n_strands < MAX_STRANDS);
    pattern->n_strands++;
    *strand = (Strand){ data, from->stride, pattern->pixels * from->step, {} };
    memset (strand->order, -1, VECTOR);
  }
  return strand;
}

/* Brings @byte of a sample of @from at @pixel to @place in the vector. */
static void
add_byte (
    Pattern *pattern, int place, const Vc2Channel *from, int pixel, int byte)
{
  const int size = (int) ABS (from->step);
  /* Vectors are counted from the outer edge of the first pixel, so none reaches
   * back past it. In a mirrored row, they lie at negative offsets. */
  const int edge = from->step < 0 ? size : 0;
  const int offset = pixel * (int) from->step + from->place + byte - edge;
  const int start = offset & -VECTOR;
  const int far_end = from->step < 0 ? -start : start + VECTOR;
  Strand *strand =
      strand_at (pattern, from->data - from->place + edge + start, from);

  strand->order[place] = (int8_t) (offset - start);
  pattern->reach = MAX (pattern->reach, vc2_divide_up (far_end, size));
}

/* A source on its side has its rows closer together than its columns. */
static bool
runs_along_rows (const Vc2Channel *from)
{
  return ABS (from->stride) >= from->width * ABS (from->step) &&
      ABS (from->step) <= VC2_MAX_PIXEL_BYTES;
}

static bool
find_pattern (Pattern *pattern, const Vc2Image *from, const Vc2Image *to,
    const Vc2Plane *plane)
{
  const int size = to->sample_size;
  const int pixel_bytes = plane->n_channels * size;

  *pattern = (Pattern){ .pixels = VECTOR / pixel_bytes,
    .reach = vc2_divide_up (VECTOR, pixel_bytes) };
  for (int place = 0; place < pattern->pixels * pixel_bytes; place++) {
    const int c = plane->channels[place % pixel_bytes / size];
    const Vc2Channel *source = &from->channels[c];

    if (!source->data)
      pattern->fill[place] = (uint8_t) (source->fill >> (8 * (place % size)));
    else if (runs_along_rows (source) &&
        vc2_remap_is_one_to_one (source, &to->channels[c]))
      add_byte (pattern, place, source, place / pixel_bytes, place % size);
    else
      return false;
  }
  return true;
}

VC2_INLINE __m128i
load_vector (const void *at)
{
  return _mm_loadu_si128 (at);
}

VC2_INLINE void
weave_row (uint8_t *to, ptrdiff_t to_stride, ptrdiff_t to_advance,
    Pattern pattern, int n_strands, int y, int steps)
{
  for (ptrdiff_t n = 0; n < steps; n++, to += to_advance) {
    __m128i vector = load_vector (pattern.fill);

    VC2_UNROLL
    for (int s = 0; s < n_strands; s++) {
      const Strand *strand = &pattern.strands[s];
      const uint8_t *at =
          strand->data + y * strand->stride + n * strand->advance;

      /* The next row, so that more is on its way from memory. */
      __builtin_prefetch (at + strand->stride, 0, 2);
      vector |=
          _mm_shuffle_epi8 (load_vector (at), load_vector (strand->order));
    }
    __builtin_prefetch (to + to_stride, 1, 2);
    _mm_storeu_si128 ((__m128i *) to, vector);
  }
}
#endif

static int
weave (const Vc2Image *from, const Vc2Image *to, const Vc2Plane *plane, int top,
    int bottom)
{
#ifdef __SSSE3__
  Pattern pattern;

  if (!find_pattern (&pattern, from, to, plane) || plane->width < pattern.reach)
    return 0;

  const int steps = (plane->width - pattern.reach) / pattern.pixels + 1;
  const int advance = pattern.pixels * plane->n_channels * to->sample_size;
  for (int y = top; y < bottom; y++) {
    /* With a constant count, the strands stay in registers. */
    VC2_UNROLL
    for (int n_strands = 0; n_strands <= MAX_STRANDS; n_strands++) {
      if (n_strands == pattern.n_strands)
        weave_row (plane->data + y * plane->stride, plane->stride, advance,
            pattern, n_strands, y, steps);
    }
  }
  return steps * pattern.pixels;
#else
  return 0;
#endif
}

void
VC2_TIERED (vc2_kernels_init_weave) (Vc2Kernels *kernels)
{
  kernels->weave = weave;
}
