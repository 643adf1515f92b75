/* Decodes blocks of codes, and dequantises their values into rows. */
#include "codec/block-reader.h"
#include "cpu/code-table.h"
#include "cpu/kernels/tier.h"

#define INDEX_SHIFT (64 - VC2_CODE_TABLE_BITS)
#define LOOKUPS_PER_PEEK 4

typedef struct
{
  Vc2BlockReader reader;
  uint8_t *next, *stop;
} Cursor;

VC2_INLINE Cursor
cursor_new (const uint8_t *data, size_t size, const Vc2BlockValues *block,
    int value_size)
{
  Cursor cursor = { { data, size, block->block.begin, block->block.end },
    block->values,
    (uint8_t *) block->values + (size_t) block->count * value_size };
  uint64_t word;

  /* Padding of ones is the same as having reached the end. */
  while (cursor.reader.end % 8 == 0 &&
      cursor.reader.end >= cursor.reader.position + 64 &&
      (memcpy (&word, data + cursor.reader.end / 8 - 8, 8), word == UINT64_MAX))
    cursor.reader.end -= 64;
  return cursor;
}

VC2_INLINE bool
cursor_is_active (const Cursor *cursor)
{
  return (cursor->next < cursor->stop) &
      (cursor->reader.position < cursor->reader.end);
}

VC2_INLINE void
put_values (uint8_t *restrict to, const int8_t *restrict values, int value_size)
{
  VC2_VECTORISE
  for (int i = 0; i < VC2_CODE_TABLE_VALUES; i++) {
    if (value_size == 2)
      ((int16_t *) to)[i] = (int16_t) values[i];
    else
      ((int32_t *) to)[i] = (int32_t) values[i];
  }
}

VC2_INLINE void
decode_long_codes (
    Cursor *cursor, const Vc2CodeTable *table, int value_size, bool *overflowed)
{
  while (cursor->next < cursor->stop) {
    const int32_t value = vc2_block_read_sint (&cursor->reader);

    if (value_size == 2) {
      *(int16_t *) cursor->next = (int16_t) value;
      *overflowed |= value != (int16_t) value;
    } else {
      *(int32_t *) cursor->next = value;
    }
    cursor->next += value_size;
    if (table->lengths[vc2_block_peek (&cursor->reader) >> INDEX_SHIFT])
      break;
  }
}

/* A long code consumes nothing, so the look-ups stall on it and need no test
 * until the last. */
VC2_INLINE void
cursor_advance (
    Cursor *cursor, const Vc2CodeTable *table, int value_size, bool *overflowed)
{
  uint64_t window = vc2_block_peek (&cursor->reader);
  unsigned length = 0;

  VC2_UNROLL
  for (int n = 0; n < LOOKUPS_PER_PEEK; n++) {
    const size_t index = window >> INDEX_SHIFT;

    length = table->lengths[index];
    window <<= length;
    cursor->reader.position += length;
    put_values (cursor->next, table->values[index], value_size);
    cursor->next += (size_t) table->counts[index] * value_size;
  }
  if (G_UNLIKELY (length == 0))
    decode_long_codes (cursor, table, value_size, overflowed);
}

VC2_INLINE void
cursor_finish (
    Cursor *cursor, const Vc2CodeTable *table, int value_size, bool *overflowed)
{
  while (cursor_is_active (cursor))
    cursor_advance (cursor, table, value_size, overflowed);
  if (cursor->next < cursor->stop)
    memset (cursor->next, 0, cursor->stop - cursor->next);
}

VC2_INLINE bool
decode_blocks_as (const uint8_t *data, size_t size,
    const Vc2BlockValues *blocks, int n_blocks, int value_size)
{
  const Vc2CodeTable *table = vc2_code_table ();
  const Vc2BlockValues none = { .values = blocks[0].values };
  bool overflowed = false;

  /* Each look-up waits for the one before, so two blocks share the time. */
  for (int b = 0; b < n_blocks; b += 2) {
    Cursor first = cursor_new (data, size, &blocks[b], value_size);
    Cursor second = cursor_new (
        data, size, b + 1 < n_blocks ? &blocks[b + 1] : &none, value_size);

    while (cursor_is_active (&first) && cursor_is_active (&second)) {
      cursor_advance (&first, table, value_size, &overflowed);
      cursor_advance (&second, table, value_size, &overflowed);
    }
    cursor_finish (&first, table, value_size, &overflowed);
    cursor_finish (&second, table, value_size, &overflowed);
  }
  return overflowed;
}

static bool
decode_blocks (const uint8_t *data, size_t size, const Vc2BlockValues *blocks,
    int n_blocks, bool narrow)
{
  return narrow ? decode_blocks_as (data, size, blocks, n_blocks, 2)
                : decode_blocks_as (data, size, blocks, n_blocks, 4);
}

/* Calls @function with a constant number of values to move at once. Slices
 * that are narrower overwrite the excess of the one before. */
#define IN_CHUNKS(function, run, ...) \
  ((run)->widest <= 4          ? function (4, *(run), __VA_ARGS__) \
          : (run)->widest <= 8 ? function (8, *(run), __VA_ARGS__) \
                               : function (16, *(run), __VA_ARGS__))

VC2_INLINE void
spread_as (ptrdiff_t chunk, Vc2BandRun run, uint32_t *factors,
    uint32_t *offsets, const Vc2BlockValues *blocks,
    const Vc2Quantiser *quantisers, int matrix_entry)
{
  const ptrdiff_t lanes = MIN (chunk, VC2_LANES);

  for (int s = 0; s < run.n_slices; s++) {
    const Vc2Quantiser *quantiser = &quantisers[vc2_band_quantiser (
        blocks[s].block.quantiser, matrix_entry)];
    const Lanes factor = (Lanes){ 0 } + (int32_t) quantiser->factor;
    const Lanes offset = (Lanes){ 0 } + (int32_t) quantiser->offset;
    const ptrdiff_t end = run.edges[s + 1];
    ptrdiff_t x = run.edges[s];

    do {
      memcpy (factors + x, &factor, lanes * sizeof *factors);
      memcpy (offsets + x, &offset, lanes * sizeof *offsets);
    } while ((chunk == 16 || lanes < chunk) && (x += lanes) < end);
  }
}

static void
spread (uint32_t *factors, uint32_t *offsets, const Vc2BandRun *run,
    const Vc2BlockValues *blocks, const Vc2Quantiser *quantisers,
    int matrix_entry)
{
  IN_CHUNKS (
      spread_as, run, factors, offsets, blocks, quantisers, matrix_entry);
}

/* Brings row @y of each slice side by side. */
VC2_INLINE void
line_up (ptrdiff_t chunk, Vc2BandRun run, ptrdiff_t y, ptrdiff_t size)
{
  uint8_t *to = run.spare;

  if (run.pitch && run.widest <= chunk) {
    const uint8_t *values =
        (const uint8_t *) run.values + (run.starts[0] + y * run.widest) * size;

    _Pragma ("GCC unroll 4") for (ptrdiff_t s = 0; s < run.n_slices; s++)
        memcpy (to + s * run.widest * size, values + s * run.pitch * size,
            chunk * size);
    return;
  }

  for (ptrdiff_t s = 0; s < run.n_slices; s++) {
    const ptrdiff_t width = run.edges[s + 1] - run.edges[s];
    const uint8_t *values =
        (const uint8_t *) run.values + (run.starts[s] + y * width) * size;
    ptrdiff_t done = 0;

    do
      memcpy (to + done * size, values + done * size, chunk * size);
    while (chunk == 16 && (done += chunk) < width);
    to += width * size;
  }
}

VC2_INLINE Lanes
dequantise (Lanes values, Lanes factors, Lanes offsets)
{
  Lanes result;

  _Pragma ("GCC unroll 1") for (int i = 0; i < VC2_LANES; i++) result[i] =
      vc2_dequantise (values[i], (Vc2Quantiser){ factors[i], offsets[i] });
  return result;
}

VC2_INLINE void
gather_as (int32_t *to, const Vc2BandRun *from, int x, int y, int count,
    ptrdiff_t size)
{
  const uint8_t *values = (const uint8_t *) from->spare + x * size;
  const uint32_t *factors = from->factors + x;
  const uint32_t *offsets = from->offsets + x;

  IN_CHUNKS (line_up, from, y, size);
  for (ptrdiff_t i = 0; i < count; i += VC2_LANES) {
    const Lanes quantised =
        size == 2 ? LOAD_INT16 (values + 2 * i) : load_lanes (values + 4 * i);

    store_lanes (to + i,
        dequantise (
            quantised, load_lanes (factors + i), load_lanes (offsets + i)));
  }
}

static void
gather (int32_t *to, const Vc2BandRun *from, int x, int y, int count)
{
  if (from->narrow)
    gather_as (to, from, x, y, count, 2);
  else
    gather_as (to, from, x, y, count, 4);
}

void
VC2_TIERED (vc2_kernels_init_unpack) (Vc2Kernels *kernels)
{
  kernels->decode_blocks = decode_blocks;
  kernels->spread = spread;
  kernels->gather = gather;
}
