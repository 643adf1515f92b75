/* Views of samples, in host or device memory. Flips, fields and channel maps
 * change the view and move no data. */
#pragma once

#include "codec/sequence.h"

G_BEGIN_DECLS

#define VC2_MAX_CHANNELS 4

/* The sample size of synthesis output before "offset, clip, store". */
#define VC2_SIGNED_SAMPLES 4

typedef struct
{
  /* The top left sample. Without one, a source is flat at @fill and a
   * destination is left alone. */
  uint8_t *data;
  ptrdiff_t stride, step; /* bytes to the sample below, and to the right */
  int place;              /* bytes from the start of an interleaved pixel */
  int width, height;
  int sub_x, sub_y; /* subsampling, as a power of two */
  int depth;
  int shift; /* a stored sample is its value << shift */
  int fill;
  int unpaired; /* columns at the right that subsampling does not average */
} Vc2Channel;

typedef struct
{
  int n_channels;
  int sample_size; /* 1, 2 or VC2_SIGNED_SAMPLES */
  bool on_device;
  Vc2Channel channels[VC2_MAX_CHANNELS];
} Vc2Image;

/* Channels that are interleaved in the same rows, in memory order. */
typedef struct
{
  uint8_t *data;
  ptrdiff_t stride;
  int width, height;
  int n_channels;
  int channels[VC2_MAX_CHANNELS]; /* their indices in the image */
} Vc2Plane;

VC2_INLINE uint8_t *
vc2_channel_at (const Vc2Channel *channel, int x, int y)
{
  return channel->data + y * channel->stride + x * channel->step;
}

/* Clips and offsets the output of synthesis (15.5). */
VC2_INLINE uint32_t
vc2_sample_from_signed (int32_t value, int depth, int shift)
{
  const int32_t offset = (int32_t) ((uint32_t) value + (1U << (depth - 1)));
  const int32_t capped = MIN (offset, (1 << depth) - 1);

  return (uint32_t) MAX (capped, 0) << shift;
}

/* The reverse. Stray bits above @depth would break every bound on precision,
 * so they are clipped. */
VC2_INLINE int32_t
vc2_sample_to_signed (uint32_t sample, int depth)
{
  const int32_t half = 1 << (depth - 1);

  return MIN ((int32_t) sample, 2 * half - 1) - half;
}

/* Samples are little-endian, and are loaded and stored as they lie. */
static_assert (G_BYTE_ORDER == G_LITTLE_ENDIAN);

VC2_INLINE uint32_t
vc2_sample_load (const uint8_t *at, int sample_size)
{
  return sample_size == 1 ? *at : *(const uint16_t *) at;
}

VC2_INLINE void
vc2_sample_store (uint8_t *at, int sample_size, uint32_t sample)
{
  if (sample_size == 1)
    *at = (uint8_t) sample;
  else
    *(uint16_t *) at = (uint16_t) sample;
}

/* A sample for analysis. Past the edges, the last ones repeat. */
VC2_INLINE int32_t
vc2_channel_signed_sample (
    const Vc2Channel *channel, int sample_size, int x, int y)
{
  const uint8_t *at = vc2_channel_at (
      channel, MIN (x, channel->width - 1), MIN (y, channel->height - 1));

  return vc2_sample_to_signed (
      vc2_sample_load (at, sample_size), channel->depth);
}

/* Describes a planar picture of @sequence, with no memory yet. */
Vc2Image vc2_image_for_picture (const Vc2Sequence *sequence, int sample_size);

/* The rows of one field: 0 is the top one. */
Vc2Image vc2_image_field (Vc2Image image, int parity);

/* The view that holds picture @index of a frame. */
Vc2Image vc2_image_picture (
    Vc2Image frame, const Vc2Sequence *sequence, int index);

/* Channel i of the result is channel @map[i], or zero if that is negative. */
Vc2Image vc2_image_mapped (Vc2Image image, const int *map, int count);

Vc2Image vc2_image_flipped (Vc2Image image, bool horizontal, bool vertical);
Vc2Image vc2_image_transposed (Vc2Image image);

/* Groups the channels of an image that is neither mirrored nor transposed,
 * and returns the number of planes. */
int vc2_image_planes (const Vc2Image *image, Vc2Plane *planes);

/* Lays out at @data an image with the planes of @like, and returns its size
 * in bytes. With NULL for @data, only measures. */
size_t vc2_image_place (Vc2Image *image, const Vc2Image *like, uint8_t *data);

G_END_DECLS
