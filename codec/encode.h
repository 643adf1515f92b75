/* Encodes frames of coefficients, each as a High Quality sequence of its own.
 */
#pragma once

#include "codec/backend.h"
#include "codec/frame.h"

G_BEGIN_DECLS

typedef enum
{
  VC2_RATE_CBR,
  VC2_RATE_CONSTANT_QUANTISER,
  VC2_RATE_LOSSLESS,
} Vc2RateControl;

typedef struct
{
  Vc2RateControl control;
  unsigned bitrate; /* kbit/s; 0 for the default */
  unsigned quantiser;
  unsigned slice_width, slice_height; /* 0 to suit the transform */
} Vc2EncodeSettings;

/* What an encoder keeps from frame to frame. It starts as zeros. */
typedef struct
{
  uint32_t next_number;
  int likely_quantiser; /* only speeds up the search */
} Vc2Encoder;

typedef struct
{
  Vc2Sequence sequence;
  uint8_t header[VC2_MAX_SEQUENCE_HEADER_BYTES];
  size_t header_size;
  uint32_t number;
  Vc2Slicing slicings[VC2_MAX_PICTURES];
  uint64_t budget; /* for all slices; 0 to use @quantiser as it is */
  int quantiser;   /* after encoding, the one that was used */
} Vc2EncodePlan;

/* Settles the headers of a frame of @source whose pictures have @transforms. */
bool vc2_encode_plan (Vc2EncodePlan *plan, Vc2Encoder *encoder,
    const Vc2EncodeSettings *settings, const Vc2Sequence *source,
    const Vc2Transform *transforms, GError **error);

/* Returns host memory for the finished frame, or NULL. */
typedef uint8_t *(*Vc2ReserveFunc) (void *data, size_t size, GError **error);

void vc2_encode_frame (Vc2Lane *lane, Vc2EncodePlan *plan,
    const Vc2Coefficients *pictures, Vc2ReserveFunc reserve, void *data);

/* The same from @image, whose coded components are its channels in @order. */
void vc2_encode_image (Vc2Lane *lane, Vc2EncodePlan *plan,
    Vc2Transform transform, const Vc2Image *image, const int *order,
    Vc2ReserveFunc reserve, void *data);

G_END_DECLS
