#include "codec/dirac/subbands.h"

#include "codec/block-reader.h"
#include "codec/dirac/arithmetic.h"

#define ORIENTATIONS 3
#define LATER_FOLLOWS 5

typedef enum
{
  HL,
  LH,
  HH,
  DC,
} Orientation;

typedef struct
{
  const Vc2CoreHeader *header;
  const Vc2Coefficients *to;
  int levels;
  int overflowed, damaged;
} Job;

/* Those of table 13.1. Most come in pairs, by whether the parent is zero. */
typedef struct
{
  Vc2Context first_follow[2][2]; /* and by whether the neighbours are */
  Vc2Context later_follows[2][LATER_FOLLOWS];
  Vc2Context data, signs[3], skip;
} Contexts;

typedef struct
{
  const Vc2CoreHeader *header;
  uint8_t *coefficients;
  const Vc2Band *band, *parent;
  Orientation orientation;
  Vc2BlockReader plain;
  Vc2ArithmeticInput input;
  Vc2Arithmetic arithmetic;
  Contexts contexts;
  Vc2NumberContexts offset_contexts;
  bool overflowed;
} Reader;

VC2_INLINE int32_t
value_at (const uint8_t *row, ptrdiff_t x, bool narrow)
{
  return narrow ? ((const int16_t *) row)[x] : ((const int32_t *) row)[x];
}

VC2_INLINE void
store (Reader *reader, uint8_t *row, ptrdiff_t x, bool narrow, int32_t value)
{
  if (narrow)
    ((int16_t *) row)[x] = (int16_t) value;
  else
    ((int32_t *) row)[x] = value;
  reader->overflowed |= narrow && value != (int16_t) value;
}

VC2_INLINE void
read_arithmetic_as (
    Reader *reader, Vc2Rectangle area, Vc2Quantiser quantiser, bool narrow)
{
  /* It stands in for the row above the first, and for no parent. */
  static const int32_t zeros[VC2_MAX_SIDE + (1 << VC2_MAX_LEVELS)];
  Vc2Arithmetic decoder = reader->arithmetic;
  Contexts *contexts = &reader->contexts;

  for (int y = area.y; y < area.y + area.height; y++) {
    uint8_t *row = vc2_band_at (reader->coefficients, reader->band, 0, y);
    const uint8_t *above =
        y ? row - reader->band->stride : (const uint8_t *) zeros;
    const uint8_t *parents = reader->parent
        ? vc2_band_at (reader->coefficients, reader->parent, 0, y / 2)
        : (const uint8_t *) zeros;
    int32_t left = area.x ? value_at (row, area.x - 1, narrow) : 0;
    int32_t above_left = area.x ? value_at (above, area.x - 1, narrow) : 0;

    for (ptrdiff_t x = area.x; x < area.x + area.width; x++) {
      const int32_t up = value_at (above, x, narrow);
      const bool has_parent = value_at (parents, x >> 1, narrow) != 0;
      const bool has_neighbour = (left | up | above_left) != 0;

      above_left = up;
      if (vc2_arithmetic_bool (
              &decoder, &contexts->first_follow[has_parent][has_neighbour])) {
        left = 0;
        continue;
      }

      const int32_t guide = reader->orientation == HL
          ? up
          : (reader->orientation == LH ? left : 0);
      const uint32_t magnitude = vc2_arithmetic_nonzero (&decoder,
          contexts->later_follows[has_parent], LATER_FOLLOWS, &contexts->data);
      const uint32_t negative = vc2_arithmetic_bit (
          &decoder, &contexts->signs[1 + (guide > 0) - (guide < 0)]);

      left = (int32_t) ((vc2_dequantise ((int32_t) magnitude, quantiser) ^
                            -negative) +
          negative);
      store (reader, row, x, narrow, left);
    }
  }
  reader->arithmetic = decoder;
}

static void
read_plain (Reader *reader, Vc2Rectangle area, Vc2Quantiser quantiser)
{
  for (int y = area.y; y < area.y + area.height; y++) {
    uint8_t *row = vc2_band_at (reader->coefficients, reader->band, 0, y);

    for (int x = area.x; x < area.x + area.width; x++) {
      /* Ones are zeros, which the band holds already. */
      const int zeros =
          MIN (vc2_leading_zeros (~(vc2_block_peek (&reader->plain) >> 32)),
              area.x + area.width - x);

      reader->plain.position += zeros;
      x += MAX (zeros - 1, 0);
      if (zeros == 0)
        store (reader, row, x, reader->band->narrow,
            vc2_dequantise (vc2_block_read_sint (&reader->plain), quantiser));
    }
  }
}

static bool
read_skip_flag (Reader *reader)
{
  if (reader->header->arithmetic)
    return vc2_arithmetic_bool (&reader->arithmetic, &reader->contexts.skip);

  const bool flag = vc2_block_peek (&reader->plain) >> 63;
  reader->plain.position++;
  return flag;
}

/* Returns false if its quantiser is out of range. */
static bool
read_codeblock (Reader *reader, Vc2Rectangle area, int *index)
{
  const Vc2CoreHeader *header = reader->header;

  if (header->varies_quantiser)
    *index += header->arithmetic
        ? vc2_arithmetic_sint (&reader->arithmetic, &reader->offset_contexts)
        : vc2_block_read_sint (&reader->plain);
  if (*index < 0 || *index > UINT8_MAX)
    return false;

  const Vc2Quantiser quantiser =
      vc2_quantiser (vc2_band_quantiser (*index, 0), header->n_references == 0);
  if (!header->arithmetic)
    read_plain (reader, area, quantiser);
  else if (reader->band->narrow)
    read_arithmetic_as (reader, area, quantiser, true);
  else
    read_arithmetic_as (reader, area, quantiser, false);
  return true;
}

static bool
read_subband (Reader *reader, const Vc2Subband *subband, int level)
{
  const Vc2Slicing grid = { .columns = reader->header->codeblocks_across[level],
    .rows = reader->header->codeblocks_down[level] };
  Vc2Context *contexts = (Vc2Context *) &reader->contexts;
  int index = subband->quantiser;

  reader->plain = (Vc2BlockReader){ subband->bytes.data, subband->bytes.size, 0,
    8 * (uint64_t) subband->bytes.size };
  reader->arithmetic = vc2_arithmetic_new (&reader->input, subband->bytes);
  reader->offset_contexts = vc2_number_contexts (1);
  for (size_t n = 0; n < sizeof reader->contexts / sizeof *contexts; n++)
    contexts[n] = VC2_EVEN_CHANCE;

  for (int row = 0; row < grid.rows; row++) {
    for (int column = 0; column < grid.columns; column++) {
      const bool skipped =
          vc2_slice_count (&grid) > 1 && read_skip_flag (reader);

      if (!skipped &&
          !read_codeblock (reader,
              vc2_slice_area (&grid, reader->band, column, row), &index))
        return false;
    }
  }
  return true;
}

/* A band needs its parent, so a task takes one orientation through the levels.
 */
static void
read_orientation (void *data, int task)
{
  Job *job = data;
  const int c = task / (ORIENTATIONS + 1);
  const Orientation orientation = task % (ORIENTATIONS + 1);
  const Vc2Band *bands = job->to->layout.bands[c];
  Reader reader = { .header = job->header,
    .coefficients = job->to->data,
    .orientation = orientation };

  for (int level = orientation != DC;
      level <= (orientation == DC ? 0 : job->levels); level++) {
    const int b =
        level ? ORIENTATIONS * (level - 1) + 1 + (int) orientation : 0;
    const Vc2Subband *subband = &job->header->subbands[c][b];

    reader.band = &bands[b];
    reader.parent = level > 1 ? &bands[b - ORIENTATIONS] : NULL;
    memset (vc2_band_at (job->to->data, reader.band, 0, 0), 0,
        (size_t) reader.band->stride * reader.band->height);
    if (subband->bytes.size > 0 && !read_subband (&reader, subband, level))
      g_atomic_int_set (&job->damaged, 1);
  }
  if (orientation == DC && job->header->n_references == 0)
    vc2_predict_dc (job->to->data, &bands[0]);
  if (reader.overflowed)
    g_atomic_int_set (&job->overflowed, 1);
}

bool
vc2_subbands_read (Vc2Lane *lane, const Vc2Sequence *sequence,
    const Vc2CoreHeader *header, int levels, Vc2Coefficients *to)
{
  Job job = { .header = header, .to = to, .levels = levels };

  /* Narrow if that holds them, and otherwise again. */
  for (int pass = 0; pass == 0 || (pass == 1 && job.overflowed); pass++) {
    vc2_layout_init (
        &to->layout, sequence, header->transform, pass ? 0 : VC2_MAX_LEVELS);
    to->data =
        lane->error ? NULL : lane->backend->host_memory (lane, to->layout.size);
    to->on_device = false;
    if (to->data)
      vc2_threads_run (lane->threads, VC2_COMPONENTS * (ORIENTATIONS + 1),
          read_orientation, &job);
  }
  return job.damaged || header->cut_short;
}
