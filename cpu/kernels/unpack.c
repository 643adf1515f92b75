/* Decodes blocks of codes, and dequantises their values into rows. */
#include "codec/block-reader.h"
#include "cpu/code-table.h"
#include "cpu/kernels/tier.h"

#define BYTES_PER_PEEK 7
/* Past the end of a block, this many ones finish any code. */
#define CLOSING_BITS 3
/* Values that are dequantised at once. Few slices are wider in a band. */
#define GROUP 8

static_assert (BYTES_PER_PEEK * VC2_CODES_PER_BYTE <= VC2_BLOCK_SLACK);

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

/* Does GROUP values. */
VC2_INLINE void
dequantise (int32_t *restrict to, const void *restrict values,
    Vc2Quantiser quantiser, int value_size)
{
#ifdef __AVX2__
  typedef uint32_t Group __attribute__ ((vector_size (4 * GROUP)));
  const __m256i quantised = value_size == 2
      ? _mm256_cvtepi16_epi32 (_mm_loadu_si128 (values))
      : _mm256_loadu_si256 (values);
  const Group magnitudes = VC2_SCALE_MAGNITUDE (
      (Group) _mm256_abs_epi32 (quantised), quantiser.factor, quantiser.offset);

  /* This also leaves zeros as they are. */
  _mm256_storeu_si256 (
      (void *) to, _mm256_sign_epi32 ((__m256i) magnitudes, quantised));
#else
  VC2_VECTORISE
  for (int i = 0; i < GROUP; i++)
    to[i] = vc2_dequantise (value_size == 2 ? ((const int16_t *) values)[i]
                                            : ((const int32_t *) values)[i],
        quantiser);
#endif
}

VC2_INLINE void
dequantise_row (int32_t *to, const Vc2BandRun *run, ptrdiff_t slice,
    ptrdiff_t first, ptrdiff_t count, int value_size)
{
  const Vc2Quantiser quantiser =
      run->quantisers[run->blocks[slice].block.quantiser];
  const uint8_t *values = (const uint8_t *) run->values + first * value_size;
  ptrdiff_t i = 0;

  do
    dequantise (to + i, values + i * value_size, quantiser, value_size);
  while ((i += GROUP) < count);
}

/* Each slice overwrites the excess of the one before. Unless @groups is 0, they
 * are all alike, and a row of one fits in that many. */
VC2_INLINE void
gather_as (int32_t *to, Vc2BandRun run, ptrdiff_t x, ptrdiff_t y, int count,
    int value_size, ptrdiff_t groups)
{
  const int32_t *end = to + count;
  ptrdiff_t s = 0;

  while (run.edges[s + 1] <= x)
    s++;
  do {
    const ptrdiff_t width = run.edges[s + 1] - run.edges[s];
    const ptrdiff_t rest = run.edges[s + 1] - x;

    dequantise_row (to, &run, s, run.starts[s] + (y + 1) * width - rest,
        MIN (rest, end - to), value_size);
    to += rest;
    x += rest;
    s++;
  } while (!groups && to < end);

  for (ptrdiff_t first = run.starts[0] + y * run.widest; groups && to < end;
      to += run.widest, s++)
    dequantise_row (
        to, &run, s, first + s * run.pitch, groups * GROUP, value_size);
}

static void
gather (int32_t *to, const Vc2BandRun *from, int x, int y, int count)
{
  if (!from->narrow)
    gather_as (to, *from, x, y, count, 4, 0);
  else if (!from->pitch || from->widest > 2 * GROUP)
    gather_as (to, *from, x, y, count, 2, 0);
  else if (from->widest > GROUP)
    gather_as (to, *from, x, y, count, 2, 2);
  else
    gather_as (to, *from, x, y, count, 2, 1);
}

void
VC2_TIERED (vc2_kernels_init_unpack) (Vc2Kernels *kernels)
{
  kernels->decode_blocks = decode_blocks;
  kernels->gather = gather;
}
