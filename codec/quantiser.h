/* Quantisation (13.3). */
#pragma once

#include "codec/portable.h"

G_BEGIN_DECLS

/* Past this index a factor needs more than 32 bits, and only zeros can be
 * coded with it. */
#define VC2_QUANTISERS 120

typedef struct
{
  uint32_t factor;
  uint32_t offset; /* with the rounding term */
} Vc2Quantiser;

/* Dirac's inter pictures reconstruct nearer to zero than intra pictures. */
Vc2Quantiser vc2_quantiser (int index, bool intra);

/* The index that a band uses in a slice (13.5.5). */
VC2_INLINE int
vc2_band_quantiser (int slice_index, int matrix_entry)
{
  return vc2_clamp (slice_index - matrix_entry, 0, VC2_QUANTISERS - 1);
}

/* With no condition, which the vectoriser would make two paths of. */
VC2_INLINE int32_t
vc2_with_sign_of (uint32_t magnitude, int32_t value)
{
  const uint32_t sign = (uint32_t) (value >> 31);

  return (int32_t) ((magnitude ^ sign) - sign);
}

VC2_INLINE uint32_t
vc2_magnitude (int32_t value)
{
  const int32_t negated = (int32_t) (0U - (uint32_t) value);

  return (uint32_t) MAX (value, negated);
}

/* A macro, so that it takes vectors too. */
#define VC2_SCALE_MAGNITUDE(magnitude, factor, offset) \
  (((magnitude) * (factor) + (offset)) >> 2)

VC2_INLINE int32_t
vc2_dequantise (int32_t value, Vc2Quantiser quantiser)
{
  const uint32_t magnitude = VC2_SCALE_MAGNITUDE (vc2_magnitude (value),
      quantiser.factor, quantiser.offset & -(uint32_t) (value != 0));

  return vc2_with_sign_of (magnitude, value);
}

G_END_DECLS
