/* The arithmetic of the blur and reduce stages. */
#pragma once

#include "codec/portable.h"

#define VC2_MAX_BLUR_RADIUS 64

/* Divides the sum of a box by its area, rounding to nearest. */
typedef struct
{
  uint32_t half_area, multiplier;
  int shift;
} Vc2BoxMean;

/* Exact for sums below 2^31, which holds the largest box of 16-bit samples. */
VC2_CONSTEXPR Vc2BoxMean
vc2_box_mean_for (int radius)
{
  const uint32_t area = (uint32_t) ((2 * radius + 1) * (2 * radius + 1));
  int shift = 0;

  while (2U << shift < area)
    shift++;

  const Vc2BoxMean mean = { area / 2,
    (uint32_t) (((uint64_t) 1 << (32 + shift)) / area + 1), shift };
  return mean;
}

VC2_INLINE uint32_t
vc2_box_mean (Vc2BoxMean mean, uint32_t sum)
{
  return (uint32_t) ((uint64_t) (sum + mean.half_area) * mean.multiplier >>
             32) >>
      mean.shift;
}

typedef enum
{
  VC2_FOLD_SUM,
  VC2_FOLD_MIN,
  VC2_FOLD_MAX,
  VC2_FOLD_SQUARES,
} Vc2Fold;

/* The sample that changes no total. */
VC2_CONSTEXPR uint32_t
vc2_fold_start (Vc2Fold fold)
{
  return fold == VC2_FOLD_MIN ? UINT16_MAX : 0;
}

VC2_INLINE uint32_t
vc2_fold_term (Vc2Fold fold, uint32_t sample)
{
  return fold == VC2_FOLD_SQUARES ? sample * sample : sample;
}

/* A macro, since totals are as narrow as they can be. */
#define VC2_FOLD(fold, total, term) \
  ((fold) == VC2_FOLD_MIN          ? MIN (total, term) \
          : (fold) == VC2_FOLD_MAX ? MAX (total, term) \
                                   : (total) + (term))

/* Channel c has its totals from index c * @pitch. */
typedef struct
{
  Vc2Fold fold;
  bool to_column; /* a total for each row, not for each column */
  int pitch;
  uint64_t *totals;
} Vc2Reduction;
