/* The arithmetic of motion compensation (Dirac 15.8). */
#pragma once

#include "codec/image.h"

/* Planes of a reference have this many spare samples on every side. */
#define VC2_REFERENCE_MARGIN 64
#define VC2_PHASES 4
#define VC2_HALF_PEL_TAPS 8

typedef struct
{
  int length, separation;
  int count;
} Vc2BlockAxis;

typedef struct
{
  int pan[2];
  int matrix[4], matrix_exponent;
  int perspective[2], perspective_exponent;
} Vc2GlobalMotion;

typedef struct
{
  /* Both elements of each reference's vector, or each component's DC value. */
  int32_t values[4];
  uint16_t references; /* a bit for each; none for an intra block */
  uint16_t global;
} Vc2MotionBlock;

typedef struct
{
  Vc2BlockAxis axes[2]; /* of luma: across, then down */
  int precision;
  int weights[2], weight_bits;
  Vc2GlobalMotion global[2];
  const Vc2MotionBlock *blocks; /* in rows */
} Vc2Motion;

/* A picture at twice its resolution. Phase 2 * y + x has the samples that lie
 * half a sample to the right if x is 1, and below if y is. */
typedef struct
{
  Vc2Image picture;
  ptrdiff_t phase_step; /* in bytes */
} Vc2Reference;

typedef struct
{
  Vc2Motion motion;
  Vc2Reference references[2];
} Vc2Prediction;

VC2_INLINE Vc2BlockAxis
vc2_block_axis (const Vc2Motion *motion, int axis, int subsampling)
{
  const Vc2BlockAxis luma = motion->axes[axis];
  const Vc2BlockAxis blocks = { luma.length >> subsampling,
    luma.separation >> subsampling, luma.count };

  return blocks;
}

/* How far a block starts before its cell. */
VC2_INLINE int
vc2_block_offset (Vc2BlockAxis axis)
{
  return (axis.length - axis.separation) / 2;
}

/* In eighths, at @position within the overlap where a block fades in. */
VC2_INLINE int
vc2_rising_weight (int offset, int position)
{
  if (offset == 1)
    return 3 + 2 * position;
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the divisor is odd. */
  return 1 + (6 * position + offset - 1) / (2 * offset - 1);
}

/* In eighths, at @position within block @index (15.8.6). */
VC2_INLINE int
vc2_block_weight (Vc2BlockAxis axis, int index, int position)
{
  const int offset = vc2_block_offset (axis);

  if (position < 2 * offset && index > 0)
    return vc2_rising_weight (offset, position);
  if (position >= axis.separation && index < axis.count - 1)
    return 8 - vc2_rising_weight (offset, position - axis.separation);
  return 8;
}

/* From eight samples in a line, the one between the middle two (15.8.11). The
 * taps add up to one, so an offset passes through. */
VC2_INLINE int32_t
vc2_half_pel (const int32_t *line, int depth)
{
  const int32_t sum = 21 * (line[3] + line[4]) - 7 * (line[2] + line[5]) +
      3 * (line[1] + line[6]) - (line[0] + line[7]);

  return vc2_clamp ((sum + 16) >> 5, 0, (1 << depth) - 1);
}

/* Element @axis of a block's vector to reference @r, for a sample. */
VC2_INLINE int32_t
vc2_block_vector (const Vc2Motion *motion, const Vc2MotionBlock *block, int r,
    int axis, int x, int y)
{
  if (!block->global)
    return block->values[2 * r + axis];

  /* 15.8.8. Unsigned, so that a damaged stream wraps. */
  const Vc2GlobalMotion *global = &motion->global[r];
  const int *row = global->matrix + (ptrdiff_t) 2 * axis;
  const int bits = global->matrix_exponent + global->perspective_exponent;
  const uint64_t scale = ((int64_t) 1 << global->perspective_exponent) -
      ((int64_t) global->perspective[0] * x +
          (int64_t) global->perspective[1] * y);
  const uint64_t mapped = (int64_t) row[0] * x + (int64_t) row[1] * y +
      ((int64_t) 1 << global->matrix_exponent) * global->pan[axis];

  return (
      int32_t) ((int64_t) (scale * mapped + ((uint64_t) 1 << bits)) >> bits);
}

/* A place in half samples, and the quarters of one that are left over. */
typedef struct
{
  int half, fraction;
} Vc2Place;

VC2_INLINE Vc2Place
vc2_displace (int position, int32_t vector, int precision)
{
  /* Anything further is as far outside the picture. */
  const int eighths =
      8 * position + vc2_clamp (vector, -(1 << 24), 1 << 24) * (8 >> precision);
  const Vc2Place place = { eighths >> 2, eighths & 3 };

  return place;
}

/* In sixteenths, of corner @n of the square around a place (15.8.10). */
VC2_INLINE int
vc2_corner_weight (int n, int right, int down)
{
  return (n % 2 ? right : 4 - right) * (n / 2 ? down : 4 - down);
}

VC2_INLINE const uint8_t *
vc2_reference_at (const Vc2Reference *reference, int c, int half_x, int half_y)
{
  return vc2_channel_at (
             &reference->picture.channels[c], half_x >> 1, half_y >> 1) +
      reference->phase_step * (2 * (half_y & 1) + (half_x & 1));
}

VC2_INLINE int32_t
vc2_reference_sample (
    const Vc2Reference *reference, int c, Vc2Place x, Vc2Place y)
{
  const Vc2Channel *channel = &reference->picture.channels[c];
  int32_t sum = 8;

  VC2_UNROLL
  for (int n = 0; n < 4; n++)
    sum += vc2_corner_weight (n, x.fraction, y.fraction) *
        (int32_t) vc2_sample_load (
            vc2_reference_at (reference, c,
                vc2_clamp (x.half + n % 2, 0, 2 * channel->width - 2),
                vc2_clamp (y.half + n / 2, 0, 2 * channel->height - 2)),
            reference->picture.sample_size);
  return (sum >> 4) - (1 << (channel->depth - 1));
}

/* Weighs the samples of two references; one alone counts as both (15.8.5). A
 * macro, so that it takes vectors too. */
#define VC2_BLEND(weights, bits, first, second) \
  (((first) * (weights)[0] + (second) * (weights)[1] + \
       ((1 << (bits)) >> 1)) >> \
      (bits))

/* What a block predicts for a sample of component @c, before its weight. */
VC2_INLINE int32_t
vc2_block_prediction (const Vc2Prediction *prediction,
    const Vc2MotionBlock *block, int c, int x, int y)
{
  const Vc2Motion *motion = &prediction->motion;
  const Vc2Channel *channel = &prediction->references[0].picture.channels[c];
  int32_t samples[2] = { 0, 0 };

  if (!block->references)
    return block->values[c];
  VC2_UNROLL
  for (int r = 0; r < 2; r++) {
    if (block->references >> r & 1)
      samples[r] = vc2_reference_sample (&prediction->references[r], c,
          vc2_displace (x,
              vc2_block_vector (motion, block, r, 0, x, y) >> channel->sub_x,
              motion->precision),
          vc2_displace (y,
              vc2_block_vector (motion, block, r, 1, x, y) >> channel->sub_y,
              motion->precision));
  }
  return VC2_BLEND (motion->weights, motion->weight_bits,
      block->references & 1 ? samples[0] : samples[1],
      block->references & 2 ? samples[1] : samples[0]);
}

/* A sample, from the weighted sum of its blocks' predictions. */
VC2_INLINE uint32_t
vc2_compensate (uint32_t sum, int32_t residual, int depth)
{
  return vc2_sample_from_signed (
      (int32_t) ((uint32_t) residual + (uint32_t) ((int32_t) (sum + 32) >> 6)),
      depth, 0);
}
