/* A picture's transform, and where its subbands lie in memory (13.2). */
#pragma once

#include "codec/lifting.h"
#include "codec/sequence.h"

G_BEGIN_DECLS

#define VC2_MAX_BANDS (1 + 3 * VC2_MAX_LEVELS)

/* Of each band, and of the size of a layout. */
#define VC2_BAND_ALIGNMENT 256

/* Levels are numbered from 1, the coarsest. The horizontal-only ones come
 * first. */
typedef struct
{
  int wavelet;            /* vertical */
  int horizontal_wavelet; /* at every level */
  int depth;
  int horizontal_depth;
} Vc2Transform;

/* Rows start on a multiple of 32 bytes and their number is rounded up to even,
 * so whole vectors and pairs of rows can be read. */
typedef struct
{
  size_t offset;
  int stride;
  int width, height;
  int narrow; /* int16_t, not int32_t */
} Vc2Band;

/* Bands are in coded order: DC, then H or HL, LH, HH for each level. */
typedef struct
{
  Vc2Transform transform;
  int narrow_levels; /* how many of the finest levels are narrow */
  int n_bands;
  size_t size;
  Vc2Band bands[VC2_COMPONENTS][VC2_MAX_BANDS];
} Vc2Layout;

typedef struct
{
  Vc2Layout layout;
  uint8_t *data;
  bool on_device;
} Vc2Coefficients;

VC2_INLINE int
vc2_transform_levels (Vc2Transform transform)
{
  return transform.horizontal_depth + transform.depth;
}

/* How many bands there are up to and including @level. */
VC2_INLINE int
vc2_transform_bands (Vc2Transform transform, int level)
{
  return 1 + level + 2 * MAX (level - transform.horizontal_depth, 0);
}

VC2_INLINE int
vc2_transform_vertical_wavelet (Vc2Transform transform, int level)
{
  return level > transform.horizontal_depth ? transform.wavelet
                                            : VC2_WAVELET_NONE;
}

/* The first band of @level, or the DC band for level 0. */
VC2_INLINE const Vc2Band *
vc2_layout_level (const Vc2Layout *layout, int component, int level)
{
  return &layout->bands[component][level
          ? vc2_transform_bands (layout->transform, level - 1)
          : 0];
}

VC2_INLINE uint8_t *
vc2_band_at (uint8_t *coefficients, const Vc2Band *band, int x, int y)
{
  return coefficients + band->offset + (size_t) y * band->stride +
      (size_t) x * (band->narrow ? 2 : 4);
}

/* Whether @transform is meaningful, and within the limits for @sequence. */
bool vc2_transform_check (
    Vc2Transform transform, const Vc2Sequence *sequence, GError **error);

/* What @levels of analysis multiply a flat picture by, counted from the
 * finest. */
double vc2_transform_gain (Vc2Transform transform, int levels);

/* Reserves a band at the end of *@size. */
Vc2Band vc2_band_new (size_t *size, int width, int height, bool narrow);

void vc2_layout_init (Vc2Layout *layout, const Vc2Sequence *sequence,
    Vc2Transform transform, int narrow_levels);

/* With as many narrow levels as are safe for any picture. */
void vc2_layout_init_for_analysis (
    Vc2Layout *layout, const Vc2Sequence *sequence, Vc2Transform transform);

/* Enough bytes for any number of narrow levels. */
size_t vc2_layout_capacity (
    const Vc2Sequence *sequence, Vc2Transform transform);

G_END_DECLS
