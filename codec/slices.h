/* Slices: their geometry, and the blocks of codes inside them (13.5). */
#pragma once

#include "codec/layout.h"

/* The offset of a slice that damage took. It decodes as zeros. */
#define VC2_SLICE_MISSING UINT32_MAX

typedef struct
{
  int low_delay;
  int columns, rows;
  int prefix_bytes, size_scaler; /* High Quality */
  Vc2Ratio bytes;                /* Low Delay: of an average slice */
  uint8_t matrix[VC2_MAX_BANDS];
} Vc2Slicing;

/* A run of codes. Bits past its end read as ones. */
typedef struct
{
  uint64_t begin, end; /* in bits */
  int quantiser;
} Vc2Block;

VC2_INLINE int
vc2_slice_count (const Vc2Slicing *slicing)
{
  return slicing->columns * slicing->rows;
}

/* Low Delay interleaves both chroma components in its second block. */
VC2_INLINE int
vc2_blocks_per_slice (const Vc2Slicing *slicing)
{
  return slicing->low_delay ? 2 : 3;
}

VC2_INLINE int
vc2_block_components (const Vc2Slicing *slicing, int block)
{
  return slicing->low_delay && block ? 2 : 1;
}

/* Where slice @index of @count starts, along a band of @size (13.5.6). There
 * are at most 2^16 slices a side, so the product fits. */
VC2_INLINE int
vc2_slice_edge (int size, int index, int count)
{
  return (int) ((uint32_t) size * (uint32_t) index / (uint32_t) count);
}

VC2_INLINE Vc2Rectangle
vc2_slice_area (
    const Vc2Slicing *slicing, const Vc2Band *band, int column, int row)
{
  const int x = vc2_slice_edge (band->width, column, slicing->columns);
  const int y = vc2_slice_edge (band->height, row, slicing->rows);
  const Vc2Rectangle area = { x, y,
    vc2_slice_edge (band->width, column + 1, slicing->columns) - x,
    vc2_slice_edge (band->height, row + 1, slicing->rows) - y };

  return area;
}

/* No slice has more coefficients than this in the first @n_bands of @bands. */
VC2_INLINE int
vc2_slice_max_coefficients (
    const Vc2Slicing *slicing, const Vc2Band *bands, int n_bands)
{
  int count = 0;

  for (int b = 0; b < n_bands; b++)
    count += vc2_divide_up (bands[b].width, slicing->columns) *
        vc2_divide_up (bands[b].height, slicing->rows);
  return count;
}

/* The bytes that precede a Low Delay slice (13.5.3.2). */
VC2_INLINE uint64_t
vc2_low_delay_offset (const Vc2Slicing *slicing, int slice)
{
  return (uint64_t) slice * (uint32_t) slicing->bytes.numerator /
      (uint32_t) slicing->bytes.denominator;
}

/* Where the slice at @at ends; past @size if it is cut short. */
VC2_INLINE uint64_t
vc2_slice_end (const Vc2Slicing *slicing, const uint8_t *data, size_t size,
    uint64_t at, int slice)
{
  if (slicing->low_delay)
    return at + vc2_low_delay_offset (slicing, slice + 1) -
        vc2_low_delay_offset (slicing, slice);

  at += (uint64_t) slicing->prefix_bytes + 1;
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    if (at >= size)
      return UINT64_MAX;
    at += 1 + (uint64_t) data[at] * slicing->size_scaler;
  }
  return at;
}

VC2_INLINE Vc2Block
vc2_low_delay_block (const Vc2Slicing *slicing, const uint8_t *data,
    uint32_t offset, int slice, int block)
{
  const uint32_t bytes = (uint32_t) (vc2_low_delay_offset (slicing, slice + 1) -
      vc2_low_delay_offset (slicing, slice));
  /* intlog2 (8 * bytes - 7) */
  const int length_bits = bytes > 1 ? 35 - vc2_leading_zeros (bytes - 1) : 0;
  const uint64_t begin = 8 * (uint64_t) offset + 7 + length_bits;
  const uint64_t end = 8 * ((uint64_t) offset + bytes);
  uint64_t header = 0;

  for (uint32_t i = 0; i < 5; i++)
    header = header << 8 | (i < bytes ? data[offset + i] : 0);

  const uint64_t length = (header & 0x1ffffffffU) >> (33 - length_bits);
  const uint64_t middle = MIN (begin + length, end);
  const Vc2Block result = { block ? middle : begin, block ? end : middle,
    (int) (header >> 33) };
  return result;
}

/* Finds a block of the slice at @offset, which lies wholly within @data. */
VC2_INLINE Vc2Block
vc2_slice_block (const Vc2Slicing *slicing, const uint8_t *data,
    uint32_t offset, int slice, int block)
{
  Vc2Block result = { 0, 0, 0 };

  if (offset == VC2_SLICE_MISSING)
    return result;
  if (slicing->low_delay)
    return vc2_low_delay_block (slicing, data, offset, slice, block);

  uint64_t at = (uint64_t) offset + slicing->prefix_bytes;
  result.quantiser = data[at++];
  for (int b = 0; b <= block; b++) {
    result.begin = 8 * (at + 1);
    at += 1 + (uint64_t) data[at] * slicing->size_scaler;
  }
  result.end = 8 * at;
  return result;
}

/* What is added to a DC coefficient away from the edges (13.4). */
VC2_INLINE int32_t
vc2_dc_prediction (int32_t left, int32_t above_left, int32_t above)
{
  const int64_t sum = (int64_t) left + above_left + above + 1;

  /* The bias makes the division round down, and the cast removes it. */
  return (int32_t) ((uint64_t) (sum + (INT64_C (3) << 32)) / 3);
}
