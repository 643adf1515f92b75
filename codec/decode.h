/* Decodes frames, to pictures or only as far as coefficients. */
#pragma once

#include "codec/backend.h"
#include "codec/frame.h"

G_BEGIN_DECLS

/* No bound keeps a stream's coefficients within 16 bits, though nearly all
 * are. They are stored narrow and checked, and on overflow the picture is
 * decoded again. A decoder keeps the outcome for its next frame. */
typedef struct
{
  bool wide;
  int missing_slices;
  int missing_pictures;
  bool damaged; /* in some other way */
} Vc2Outcome;

/* @output is the whole frame, with its channels in coded order. */
void vc2_decode_frame (Vc2Lane *lane, const Vc2Frame *frame, int discard,
    const Vc2Image *output, Vc2Outcome *outcome);

/* Each of @pictures has data of vc2_layout_capacity (), and gets a layout. */
void vc2_unpack_frame (Vc2Lane *lane, const Vc2Frame *frame,
    Vc2Coefficients *pictures, Vc2Outcome *outcome);

/* A lone field stands in for its lost partner. */
const Vc2Picture *vc2_frame_picture (const Vc2Frame *frame, int index);

G_END_DECLS
