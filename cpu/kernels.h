/* The loops that do the CPU back end's arithmetic, a row or a block at a time.
 * The files in cpu/kernels/ are compiled once for each instruction set. */
#pragma once

#include "codec/backend.h"
#include "codec/prefetch.h"
#include "codec/quantiser.h"
#include "codec/remap.h"

/* The widest vector of any tier. Rows of int32_t in task memory may be read
 * and written this far past their end. */
#define VC2_VECTOR_BYTES 64

/* Block decoding writes up to this many values more than it was asked for. */
#define VC2_BLOCK_SLACK 56

/* The quantised values of a block, in coded order. */
typedef struct
{
  Vc2Block block;
  void *values;
  int count;
} Vc2BlockValues;

/* A band's part of a run of decoded slices. */
typedef struct
{
  const void *values;
  bool narrow;
  int n_slices;
  const int *edges; /* of the slices along the band, from 0 */
  int widest;
  int pitch; /* between the values of slices, if all have the same shape; or 0
              */
  const int *starts; /* of the band in each slice's values */
  const Vc2BlockValues *blocks;
  const Vc2Quantiser *quantisers; /* of the band, by the index of a slice */
} Vc2BandRun;

/* The part of each band that a block holds. */
typedef struct
{
  uint8_t *coefficients;
  const Vc2Band *bands;
  Vc2Transform transform;
  Vc2Rectangle areas[VC2_MAX_LEVELS + 1]; /* at each level */
} Vc2SliceBands;

/* Where an area lies in a reference: between four phases. Those with no weight
 * come last. */
typedef struct
{
  const uint8_t *corners[4];
  int16_t weights[4];
} Vc2Patch;

/* The weighted sums of predictions have 16 bits if @narrow, or else 32. */
VC2_INLINE size_t
vc2_sum_size (bool narrow)
{
  return narrow ? sizeof (int16_t) : sizeof (int32_t);
}

VC2_INLINE uint32_t
vc2_sum_at (const void *sums, ptrdiff_t x, bool narrow)
{
  return narrow ? ((const int16_t *) sums)[x] : ((const int32_t *) sums)[x];
}

VC2_INLINE void
vc2_sum_add (void *sums, ptrdiff_t x, bool narrow, int32_t value)
{
  if (narrow)
    ((int16_t *) sums)[x] = (int16_t) (((int16_t *) sums)[x] + value);
  else
    ((int32_t *) sums)[x] += value;
}

/* Blocks with the same motion. With no patches, they are flat at @dc. */
typedef struct
{
  uint8_t *const *sums;
  int x, width, height;
  const int16_t *row_weights, *column_weights;
  int n_patches, n_corners; /* the most that have a weight in a patch */
  Vc2Patch patches[2];
  ptrdiff_t stride;
  int32_t dc;
  int offset, weights[2], weight_bits;
} Vc2Run;

typedef struct
{
  /* @to[i] = @from[i] lifted by @window[...][i]. @to may be @from. */
  void (*lift) (int wavelet, bool analysis, int step, int32_t *to,
      const int32_t *from, const int32_t *const *window, int count);

  /* Interleaves and descales two halves into the first @count samples of @to.
   */
  void (*merge) (const Vc2Channel *to, int sample_size, const int32_t *even,
      const int32_t *odd, int shift, int count);

  /* The reverse, for a whole row that is padded to 2 * @count samples. */
  void (*split) (const Vc2Channel *from, int sample_size, int y, int32_t *even,
      int32_t *odd, int shift, int count);

  /* Stores signed samples times a Vc2Shrink's multiplier. */
  void (*store) (const Vc2Channel *to, int sample_size, const int32_t *from,
      int32_t multiplier, int count);

  void (*read_band) (int32_t *to, const void *from, bool narrow, int count);

  /* These two return whether a value overflowed narrow storage. */
  bool (*write_band) (void *to, bool narrow, const int32_t *from, int count);
  bool (*decode_blocks) (const uint8_t *data, size_t size,
      const Vc2BlockValues *blocks, int n_blocks, bool narrow);

  /* Dequantises @count values from (@x, @y) of a run. */
  void (*gather) (int32_t *to, const Vc2BandRun *from, int x, int y, int count);

  /* Puts a block's coefficients in coded order, and returns their number. */
  int (*collect) (int32_t *to, const Vc2SliceBands *from);
  void (*quantise) (
      int32_t *to, const int32_t *from, const float *multipliers, int count);

  /* Weighs coefficients as they will be once quantised. It reads whole groups,
   * so both arrays must go on with zeros. */
  Vc2Tally (*measure) (
      const int32_t *values, const float *multipliers, int count, int toll);

  /* Codes values, four at a time, and returns the bytes written. */
  size_t (*code) (uint8_t *to, const int32_t *values, int count);

  /* Remaps rows @top to @bottom of @plane of @to, as far as whole vectors can.
   * Returns how many columns that is. */
  int (*weave) (const Vc2Image *from, const Vc2Image *to, const Vc2Plane *plane,
      int top, int bottom);

  /* The same rows of a plane or a channel, from any source. */
  void (*shuffle) (
      const Vc2Plane *to, const Vc2Shuffle *from, int top, int bottom);
  void (*resample) (const Vc2Channel *to, const Vc2Channel *from,
      int sample_size, int top, int bottom);

  /* Adds one row of samples to @sums, and takes away another unless NULL. */
  void (*slide) (uint32_t *sums, const uint8_t *entering,
      const uint8_t *leaving, int sample_size, int shift, int count);

  /* Stores the mean of each run of 2 * @radius + 1 pixels of @sums, and
   * meanwhile prefetches the @upcoming row. */
  void (*box_row) (uint8_t *to, const uint32_t *sums, uint32_t *spare,
      const uint8_t *upcoming, const Vc2Plane *plane, int radius,
      int sample_size, int shift);

  /* Folds each column of @samples into one of @totals. */
  void (*fold) (uint64_t *totals, Vc2Fold fold, Vc2Channel samples);

  /* The samples half of @tap_step bytes on from those at @before. */
  void (*half_pel) (uint8_t *to, const uint8_t *before, ptrdiff_t tap_step,
      int sample_size, int depth, int count);
  void (*add_run) (const Vc2Run *run, int sample_size, bool narrow);

  /* @residual may be NULL. */
  void (*compensate) (uint8_t *to, const void *sums, bool narrow,
      const int32_t *residual, int sample_size, int depth, int count);
} Vc2Kernels;

void vc2_kernels_init_portable (Vc2Kernels *kernels);
void vc2_kernels_init_avx2 (Vc2Kernels *kernels);
void vc2_kernels_init_avx512 (Vc2Kernels *kernels);
