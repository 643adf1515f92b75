/* Decodes frames of core-syntax pictures. */
#pragma once

#include "codec/decode.h"
#include "codec/dirac/references.h"

G_BEGIN_DECLS

/* The references that each picture of a frame reads, and the one that it is. */
typedef struct
{
  Vc2Booking *read[VC2_MAX_PICTURES][2];
  Vc2Booking *written[VC2_MAX_PICTURES];
} Vc2Bookings;

/* Whether later frames may need this one. */
bool vc2_core_frame_is_reference (const Vc2Frame *frame);

/* Keeps the books for @frame, which must then be decoded. Fails, and books
 * nothing, if a picture that it needs is missing. */
bool vc2_core_frame_book (Vc2Bookings *bookings, Vc2References *references,
    const Vc2Frame *frame, GError **error);
void vc2_bookings_release (Vc2Bookings *bookings);

/* Like vc2_decode_frame (), and vc2_unpack_frame () for intra pictures. */
void vc2_core_decode_frame (Vc2Lane *lane, const Vc2Frame *frame,
    const Vc2Bookings *bookings, int discard, const Vc2Image *output,
    Vc2Outcome *outcome);
void vc2_core_unpack_frame (Vc2Lane *lane, const Vc2Frame *frame,
    Vc2Coefficients *pictures, Vc2Outcome *outcome);

G_END_DECLS
