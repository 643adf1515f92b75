/* What the remap stage computes for each sample. */
#pragma once

#include "codec/image.h"

/* The sample of @from that belongs at (@x, @y) of @to. Samples repeat where
 * @to is less subsampled or is larger, and pairs are averaged where it is more
 * subsampled, which is what turning 4:2:2 on its side needs. */
VC2_INLINE uint32_t
vc2_remap_sample (
    const Vc2Channel *from, const Vc2Channel *to, int sample_size, int x, int y)
{
  if (!from->data)
    return (uint32_t) from->fill;

  const int column = MIN (x << to->sub_x >> from->sub_x, from->width - 1);
  const int row = MIN (y << to->sub_y >> from->sub_y, from->height - 1);
  const uint8_t *at = vc2_channel_at (from, column, row);
  const uint32_t sample = vc2_sample_load (at, sample_size);

  if (to->sub_x > from->sub_x && column + 1 < from->width - from->unpaired)
    return (sample + vc2_sample_load (at + from->step, sample_size)) / 2;
  return sample;
}

/* Whether each sample of @to has exactly one of its own in @from. */
VC2_INLINE bool
vc2_remap_is_one_to_one (const Vc2Channel *from, const Vc2Channel *to)
{
  return from->sub_x == to->sub_x && from->sub_y == to->sub_y &&
      from->width >= to->width && from->height >= to->height;
}

G_BEGIN_DECLS

#define VC2_MAX_PIXEL_BYTES 8

/* The fast case: a plane's pixels come from pixels of the same size. */
typedef struct
{
  Vc2Channel pixels;
  int pixel_bytes;
  int8_t sources[VC2_MAX_PIXEL_BYTES]; /* of each byte; -1 for its @fill */
  uint8_t fill[VC2_MAX_PIXEL_BYTES];
  bool in_order;
} Vc2Shuffle;

/* @plane is one of @to. */
bool vc2_remap_find_shuffle (Vc2Shuffle *shuffle, const Vc2Image *from,
    const Vc2Image *to, const Vc2Plane *plane);

G_END_DECLS
