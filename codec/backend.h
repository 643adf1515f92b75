/* What a back end implements: the stages of coding, one picture at a time.
 *
 * A stage may return before its work is done. Stages on one lane take effect
 * in order, and wait () ends when all have. The first failure stays in the
 * lane, and VC2_STAGE () skips whatever follows it. */
#pragma once

#include "codec/dirac/prediction.h"
#include "codec/helpers.h"
#include "codec/image.h"
#include "codec/picture.h"
#include "codec/rate.h"
#include "codec/threads.h"

G_BEGIN_DECLS

typedef struct Vc2Lane Vc2Lane;

/* Averages boxes of 2^x by 2^y signed samples, and removes a gain. */
typedef struct
{
  int x, y;
  int32_t multiplier; /* in units of 2^-VC2_SHRINK_BITS */
} Vc2Shrink;

#define VC2_SHRINK_BITS 30
#define VC2_SHRINK_ONE (1 << VC2_SHRINK_BITS)

/* For the output of the first @levels of @transform. */
Vc2Shrink vc2_shrink_after (Vc2Transform transform, int levels, int x, int y);

VC2_INLINE int32_t
vc2_shrink_scale (int32_t sum, int32_t multiplier)
{
  return (
      int32_t) (((int64_t) sum * multiplier + (1 << (VC2_SHRINK_BITS - 1))) >>
      VC2_SHRINK_BITS);
}

VC2_INLINE int32_t
vc2_shrink_sample (const Vc2Channel *from, Vc2Shrink shrink, int x, int y)
{
  uint32_t sum = 0;

  for (int row = y << shrink.y; row < (y + 1) << shrink.y; row++) {
    for (int column = x << shrink.x; column < (x + 1) << shrink.x; column++)
      sum += *(const uint32_t *) vc2_channel_at (
          from, MIN (column, from->width - 1), MIN (row, from->height - 1));
  }
  return vc2_shrink_scale ((int32_t) sum, shrink.multiplier);
}

/* Images given to the transforms are planar, and may be flipped. */
typedef struct
{
  const char *name;
  bool on_device;
  size_t lane_size;
  int trials_at_once; /* at least 2 */

  void (*open) (Vc2Lane *lane);
  void (*close) (Vc2Lane *lane);
  void (*begin) (Vc2Lane *lane); /* before each job */
  void (*wait) (Vc2Lane *lane);

  void *(*alloc) (Vc2Lane *lane, size_t size);
  void (*release) (Vc2Lane *lane, void *memory);

  /* Memory for the CPU to fill and for copy () to read, or NULL. Any later call
   * or stage may use it again. */
  void *(*host_memory) (Vc2Lane *lane, size_t size);

  /* Either side may be host or device memory. */
  void (*copy) (Vc2Lane *lane, uint8_t *to, size_t to_stride,
      const uint8_t *from, size_t from_stride, size_t row_bytes, int rows);

  /* Entropy decoding and dequantisation of the first @levels. */
  void (*unpack) (Vc2Lane *lane, const Vc2Picture *picture, int levels,
      const Vc2Coefficients *to);

  /* The inverse transform of the first @levels, cropped to @to. The gain of
   * the other levels is divided out, unless @to has signed samples. */
  void (*synthesise) (Vc2Lane *lane, const Vc2Coefficients *from, int levels,
      const Vc2Image *to);

  /* Both of those. The coefficients need never exist as a whole. */
  void (*decode) (Vc2Lane *lane, const Vc2Picture *picture,
      const Vc2Layout *layout, int levels, const Vc2Image *to);

  /* The forward transform, of @from padded with its edge samples. */
  void (*analyse) (
      Vc2Lane *lane, const Vc2Image *from, const Vc2Coefficients *to);

  /* The size of the picture's slices in each of @trials. */
  void (*measure) (Vc2Lane *lane, const Vc2Coefficients *from,
      const Vc2Slicing *slicing, const Vc2Trials *trials);

  /* Codes the slices, after measure () with the same @trials. */
  void (*pack) (Vc2Lane *lane, const Vc2Coefficients *from,
      const Vc2Slicing *slicing, const Vc2Trials *trials,
      const Vc2Choice *choice, uint8_t *to);

  void (*shrink) (Vc2Lane *lane, const Vc2Image *from, Vc2Shrink shrink,
      const Vc2Image *to);

  /* Copies any view to an upright image; see codec/remap.h. */
  void (*remap) (Vc2Lane *lane, const Vc2Image *from, const Vc2Image *to);
  /* These take upright images, and @to has the planes of @from. */
  void (*blur) (
      Vc2Lane *lane, const Vc2Image *from, int radius, const Vc2Image *to);
  void (*reduce) (
      Vc2Lane *lane, const Vc2Image *from, const Vc2Reduction *reduction);

  /* Dirac's motion compensation, plus the inverse transform of any @residual.
   */
  void (*predict) (Vc2Lane *lane, const Vc2Prediction *prediction,
      const Vc2Coefficients *residual, const Vc2Image *to);
  /* The other phases of a reference, from its first. */
  void (*upsample) (Vc2Lane *lane, const Vc2Reference *reference);
} Vc2Backend;

/* The uses of a lane's own memory, which is kept from picture to picture. */
typedef enum
{
  VC2_SCRATCH_STREAM,
  VC2_SCRATCH_SECOND_STREAM,
  VC2_SCRATCH_SLICES,
  VC2_SCRATCH_COEFFICIENTS,
  VC2_SCRATCH_LEVELS,
  VC2_SCRATCH_SIGNED,
  VC2_SCRATCH_PLANAR,
  VC2_SCRATCH_PICTURE,
  VC2_SCRATCH_TURNED,
  VC2_SCRATCH_SHARP,
  VC2_SCRATCH_TOTALS,
  VC2_SCRATCH_INPUT,
  VC2_SCRATCH_OUTPUT,
  VC2_SCRATCH_USES,
} Vc2ScratchUse;

typedef struct
{
  void *data;
  size_t size;
} Vc2Scratch;

/* The state of one picture in flight. A back end extends it. */
struct Vc2Lane
{
  const Vc2Backend *backend;
  Vc2Threads *threads;
  GError *error;
  Vc2Scratch scratch[VC2_SCRATCH_USES];

  /* What the stages found, once the lane has waited. */
  int missing_slices;
  int overflowed; /* a value did not fit where it is stored narrow */
  Vc2TrialSize trial_sizes[VC2_MAX_TRIALS];
  size_t packed_bytes;
};

#define VC2_STAGE(lane, stage, ...) \
  ((lane)->error ? (void) 0 : (lane)->backend->stage ((lane), __VA_ARGS__))

/* Returns NULL on failure. Earlier contents are lost if it has to grow. */
void *vc2_lane_reserve (Vc2Lane *lane, Vc2Scratch *scratch, size_t size);
void *vc2_lane_scratch (Vc2Lane *lane, Vc2ScratchUse use, size_t size);

/* A scratch image with the planes of @like. */
Vc2Image vc2_lane_image (
    Vc2Lane *lane, Vc2ScratchUse use, const Vc2Image *like);

/* Upright, signed scratch planes of the sizes of @like's three components. */
Vc2Image vc2_lane_signed_image (Vc2Lane *lane, const Vc2Image *like);

/* The low band of @level, which lies between two levels of a transform. For
 * level 1 it is the DC band; the others are in scratch memory. */
Vc2Image vc2_lane_low_bands (
    Vc2Lane *lane, const Vc2Coefficients *coefficients, int level);

#define VC2_DEVICE_ALIGNMENT 16

/* A back end on a device cannot reach host memory, and needs aligned rows.
 * These return their argument if it can be used, and otherwise a stand-in. */
Vc2Image vc2_lane_begin_read (Vc2Lane *lane, const Vc2Image *image);
Vc2Image vc2_lane_begin_write (Vc2Lane *lane, const Vc2Image *image);
void vc2_lane_end_write (
    Vc2Lane *lane, const Vc2Image *written, const Vc2Image *image);

Vc2Coefficients vc2_lane_begin_read_coefficients (
    Vc2Lane *lane, const Vc2Coefficients *coefficients);
Vc2Coefficients vc2_lane_begin_write_coefficients (
    Vc2Lane *lane, const Vc2Coefficients *coefficients);
void vc2_lane_end_write_coefficients (Vc2Lane *lane,
    const Vc2Coefficients *written, const Vc2Coefficients *coefficients);

G_END_DECLS
