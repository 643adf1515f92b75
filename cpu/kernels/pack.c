/* Quantises, measures and codes the blocks of slices. */
#include "codec/vlc.h"
#include "cpu/code-table.h"
#include "cpu/kernels/tier.h"

#define HALF (VC2_SHORT_CODES / 2)

/* Writes whole vectors. What follows overwrites the excess. With restrict,
 * each short row would become a call of memcpy (). */
VC2_INLINE int32_t *
copy_area (int32_t *to, const uint8_t *from, int stride, Vc2Rectangle area,
    bool narrow)
{
  for (int y = 0; y < area.height; y++, from += stride, to += area.width) {
    ptrdiff_t x = 0;

    /* There are too many rows for the processor to see where they lead. */
    __builtin_prefetch (from + 256);
    do
      store_lanes (to + x,
          narrow ? LOAD_INT16 (from + 2 * x) : load_lanes (from + 4 * x));
    while ((x += VC2_LANES) < area.width);
  }
  return to;
}

static int
collect (int32_t *to, const Vc2SliceBands *from)
{
  int32_t *next = to;
  const Vc2Band *band = from->bands;

  for (int level = 0; level <= vc2_transform_levels (from->transform);
      level++) {
    const Vc2Rectangle area = from->areas[level];

    for (; band < from->bands + vc2_transform_bands (from->transform, level);
        band++) {
      const uint8_t *corner =
          vc2_band_at (from->coefficients, band, area.x, area.y);

      next = band->narrow ? copy_area (next, corner, band->stride, area, true)
                          : copy_area (next, corner, band->stride, area, false);
    }
  }
  return (int) (next - to);
}

static void
quantise (int32_t *restrict to, const int32_t *from, const float *multipliers,
    int count)
{
  for (ptrdiff_t i = 0; i < count; i++) {
    to[i] = vc2_with_sign_of (
        vc2_quantise (vc2_magnitude (from[i]), multipliers[i]), from[i]);
  }
}

/* How many values of a group there are up to the last that is not zero. */
VC2_INLINE int
group_length (const int32_t *values, const float *multipliers)
{
  int length = 0;

  for (int i = 0; i < VC2_GROUP; i++) {
    const int reached = (i + 1) &
        -(vc2_quantise (vc2_magnitude (values[i]), multipliers[i]) > 0);

    length = MAX (length, reached);
  }
  return length;
}

static Vc2Tally
measure (const int32_t *values, const float *multipliers, int count, int toll)
{
  Vc2Tally tally = vc2_tally_start (toll);

  for (ptrdiff_t start = 0; start < count; start += VC2_GROUP) {
    uint32_t weights = 0;

    for (ptrdiff_t i = 0; i < VC2_GROUP; i++)
      weights += vc2_weigh (vc2_quantise (
          vc2_magnitude (values[start + i]), multipliers[start + i]));
    vc2_tally_group (&tally, weights, toll, start + VC2_GROUP);
  }
  if (tally.end > 0) {
    const uint32_t last = tally.end - VC2_GROUP;

    tally.end = last + group_length (values + last, multipliers + last);
  }
  return tally;
}

typedef struct
{
  uint8_t *next;
  uint64_t bits; /* the last @count are still to be written */
  unsigned count;
} BitWriter;

/* @length is from 1 to 56. */
VC2_INLINE void
put_bits (BitWriter *writer, uint64_t bits, unsigned length)
{
  writer->bits = writer->bits << length | bits;
  writer->count += length;

  const uint64_t word = GUINT64_TO_BE (writer->bits << (-writer->count & 63));
  memcpy (writer->next, &word, sizeof word);
  writer->next += writer->count / 8;
  writer->count %= 8;
}

VC2_INLINE void
put_value (BitWriter *writer, int32_t value)
{
  const Vc2Code code = vc2_vlc_signed (vc2_magnitude (value), value < 0);

  if (code.length > 32)
    put_bits (writer, code.bits >> 32, code.length - 32);
  put_bits (writer, (uint32_t) code.bits, MIN (code.length, 32));
}

static size_t
code (uint8_t *to, const int32_t *values, int count)
{
  const Vc2CodeTable *table = vc2_code_table ();
  const int32_t *const end = values + count;
  BitWriter writer = { to, 0, 0 };

  for (const int32_t *four = values; four < end; four += 4) {

    const uint32_t all = (four[0] + HALF) | (four[1] + HALF) |
        (four[2] + HALF) | (four[3] + HALF);

    if (G_UNLIKELY (all >= VC2_SHORT_CODES)) {
      for (int i = 0; i < 4; i++)
        put_value (&writer, four[i]);
      continue;
    }

    const uint8_t *lengths = table->short_lengths + HALF;
    const uint32_t *codes = table->short_codes + HALF;
    const uint64_t first = codes[four[0]] << lengths[four[1]] | codes[four[1]];
    const uint32_t second = codes[four[2]] << lengths[four[3]] | codes[four[3]];
    const unsigned second_length = lengths[four[2]] + lengths[four[3]];
    put_bits (&writer, first << second_length | second,
        lengths[four[0]] + lengths[four[1]] + second_length);
  }
  put_bits (&writer, 0x7f, 7);
  return writer.next - to;
}

void
VC2_TIERED (vc2_kernels_init_pack) (Vc2Kernels *kernels)
{
  kernels->collect = collect;
  kernels->quantise = quantise;
  kernels->measure = measure;
  kernels->code = code;
}
