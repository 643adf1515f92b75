/* Decodes blocks of codes, and dequantises their values into rows. */
#include "codec/block-reader.h"
#include "cpu/code-table.h"
#include "cpu/kernels/tier.h"

#define BYTES_PER_PEEK 7
/* Past the end of a block, this many ones finish any code. */
#define CLOSING_BITS 3

G_STATIC_ASSERT (BYTES_PER_PEEK *VC2_CODES_PER_BYTE <= VC2_BLOCK_SLACK);

typedef struct
{
  uint8_t *next, *stop;
  uint32_t states;    /* Vc2CodeByte.next_states, shifted to the current one */
  uint32_t magnitude; /* so far, of the code in progress */
  bool overflowed;
} Cursor;

/* Padding of ones is the same as having reached the end. */
VC2_INLINE uint64_t
unpadded_end (const uint8_t *data, Vc2Block block)
{
  uint64_t word;

  while (block.end % 8 == 0 && block.end >= block.begin + 64 &&
      (memcpy (&word, data + block.end / 8 - 8, 8), word == UINT64_MAX))
    block.end -= 64;
  return block.end;
}

VC2_INLINE void
put_values (uint8_t *restrict to, const int8_t *restrict values, int value_size)
{
#ifdef __AVX2__
  const __m128i bytes = _mm_loadl_epi64 ((const void *) values);

  if (value_size == 2)
    _mm_storeu_si128 ((void *) to, _mm_cvtepi8_epi16 (bytes));
  else
    _mm256_storeu_si256 ((void *) to, _mm256_cvtepi8_epi32 (bytes));
#else
  VC2_VECTORISE
  for (int i = 0; i < VC2_CODES_PER_BYTE; i++) {
    if (value_size == 2)
      ((int16_t *) to)[i] = (int16_t) values[i];
    else
      ((int32_t *) to)[i] = (int32_t) values[i];
  }
#endif
}

/* Codes of any length take the same path, so there is no branch to miss. */
VC2_INLINE void
decode_byte (Cursor *cursor, const Vc2CodeByte *entries, int value_size)
{
  const uint32_t shift = cursor->states % 32;
  /* &entries[shift / 8], in two instructions fewer. */
  const Vc2CodeByte *entry =
      G_STRUCT_MEMBER_P (entries, shift * (sizeof *entries / 8));
  const uint64_t both = cursor->magnitude * entry->multiplier + entry->addend;
  const int32_t first = (int32_t) (both >> 32);
  uint8_t *to = cursor->next;

  cursor->states = entries[0].next_states >> shift;
  cursor->magnitude = (uint32_t) both;
  cursor->next += (size_t) entry->count * value_size;
  put_values (to, entry->values, value_size);
  if (value_size == 4) {
    *(int32_t *) to = first;
    return;
  }
  *(int16_t *) to = (int16_t) first;
  /* G_UNLIKELY () is too weak to keep this a branch. */
  if (__builtin_expect_with_probability (first != (int16_t) first, 0, 1))
    cursor->overflowed |= to < MIN (cursor->next, cursor->stop);
}

/* Returns whether a value was too large for @value_size. */
VC2_INLINE bool
decode_block (const Vc2CodeTable *table, const uint8_t *data, size_t size,
    const Vc2BlockValues *block, int value_size)
{
  Vc2BlockReader reader = { data, size, block->block.begin,
    unpadded_end (data, block->block) };
  Cursor cursor = { .next = block->values,
    .stop = (uint8_t *) block->values + (size_t) block->count * value_size };

  while ((cursor.next < cursor.stop) &
      (reader.position < reader.end + CLOSING_BITS)) {
    const uint64_t window = vc2_block_peek (&reader);

    VC2_UNROLL
    for (int n = 0; n < BYTES_PER_PEEK; n++)
      decode_byte (
          &cursor, table->bytes[window >> (56 - 8 * n) & 0xff], value_size);
    reader.position += UINT64_C (8) * BYTES_PER_PEEK;
  }
  if (cursor.next < cursor.stop)
    memset (cursor.next, 0, cursor.stop - cursor.next);
  return cursor.overflowed;
}

VC2_INLINE bool
decode_blocks_as (const uint8_t *data, size_t size,
    const Vc2BlockValues *blocks, int n_blocks, int value_size)
{
  const Vc2CodeTable *table = vc2_code_table ();
  bool overflowed = false;

  for (int b = 0; b < n_blocks; b++)
    overflowed |= decode_block (table, data, size, &blocks[b], value_size);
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
