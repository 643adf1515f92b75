/* Quantises, measures and codes the blocks of slices. */
#include "codec/vlc.h"
#include "cpu/code-table.h"
#include "cpu/kernels/tier.h"

/* Writes whole vectors. What follows overwrites the excess. */
VC2_INLINE int32_t *
copy_area (int32_t *restrict to, const uint8_t *from, int stride,
    Vc2Rectangle area, bool narrow)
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

  for (int b = 0; b < from->n_bands; b++) {
    const Vc2Band *band = &from->bands[b];
    const uint8_t *corner = vc2_band_at (
        from->coefficients, band, from->areas[b].x, from->areas[b].y);

    next = band->narrow
        ? copy_area (next, corner, band->stride, from->areas[b], true)
        : copy_area (next, corner, band->stride, from->areas[b], false);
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

static uint32_t
measure (const int32_t *values, const float *multipliers, int count)
{
  /* Few enough that their bits are counted in 32. */
  const int most = 1 << 24;
  uint64_t extra_bits = 0;
  int last = 0;

  for (int start = 0; start < count; start += most) {
    uint32_t bits = 0;

    for (int i = start; i < MIN (start + most, count); i++) {
      const uint32_t magnitude =
          vc2_quantise (vc2_magnitude (values[i]), multipliers[i]);
      const int reached = (i + 1) & -(magnitude > 0);

      bits += vc2_extra_bits (magnitude);
      last = MAX (last, reached);
    }
    extra_bits += bits;
  }

  return vc2_block_bytes (extra_bits, last);
}

typedef struct
{
  uint8_t *next;
  uint64_t bits; /* the last @count are still to be written */
  unsigned count;
} BitWriter;

/* @length is from 1 to 56. The bytes that follow are left as ones. */
VC2_INLINE void
put_bits (BitWriter *writer, uint64_t bits, unsigned length)
{
  writer->bits = writer->bits << length | bits;
  writer->count += length;

  const uint64_t word =
      GUINT64_TO_BE (~(~writer->bits << (64 - writer->count)));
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
code (uint8_t *to, const int32_t *values, int count, size_t enough)
{
  const Vc2CodeTable *table = vc2_code_table ();
  BitWriter writer = { to, 0, 0 };

  for (const int32_t *four = values;
       four < values + count && writer.next < to + enough; four += 4) {
    uint32_t indices[4];
    uint32_t all = 0;
    uint64_t bits = 0;
    unsigned length = 0;

    for (int i = 0; i < 4; i++)
      all |= indices[i] = four[i] + VC2_SHORT_CODES / 2;
    if (G_UNLIKELY (all >= VC2_SHORT_CODES)) {
      for (int i = 0; i < 4; i++)
        put_value (&writer, four[i]);
      continue;
    }
    for (int i = 0; i < 4; i++) {
      bits = bits << table->short_lengths[indices[i]] |
          table->short_codes[indices[i]];
      length += table->short_lengths[indices[i]];
    }
    put_bits (&writer, bits, length);
  }
  return writer.next - to + (writer.count > 0);
}

void
VC2_TIERED (vc2_kernels_init_pack) (Vc2Kernels *kernels)
{
  kernels->collect = collect;
  kernels->quantise = quantise;
  kernels->measure = measure;
  kernels->code = code;
}
