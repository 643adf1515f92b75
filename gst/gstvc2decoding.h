/* What vc2dec and vc2entropydec share: reading frames, and dealing with damage.
 */
#pragma once

#include <gst/video/video.h>

#include "codec/decode.h"
#include "gst/gstvc2.h"

G_BEGIN_DECLS

/* What lasts from one frame to the next. It starts as zeros. */
typedef struct
{
  Vc2Sequence sequence;
  gboolean wide;
  gboolean has_read_picture;
} GstVc2Decoding;

typedef struct
{
  GstBuffer *buffer;
  GstMapInfo map;
  Vc2Frame frame;
  Vc2Outcome outcome;
  gboolean bad_headers;
} GstVc2CodedFrame;

/* Maps @buffer and reads its headers. If there is nothing in it to decode,
 * returns FALSE with @flow set, and has posted why. */
gboolean gst_vc2_coded_frame_open (GstVc2CodedFrame *coded,
    GstVc2Decoding *decoding, gpointer element, GstBuffer *buffer,
    GstFlowReturn *flow);

/* Takes note of how decoding went. Warns and returns TRUE if there was damage.
 */
gboolean gst_vc2_coded_frame_report (
    const GstVc2CodedFrame *coded, GstVc2Decoding *decoding, gpointer element);

void gst_vc2_coded_frame_close (GstVc2CodedFrame *coded);

/* Gives @frame its output buffer. Sets @error if memory has run out, about
 * which the base class says nothing. */
GstFlowReturn gst_vc2_decoder_allocate (
    GstVideoDecoder *decoder, GstVideoCodecFrame *frame, GError **error);

G_END_DECLS
