/* What vc2enc and vc2entropyenc share: the rate properties, and the memory
 * that frames are encoded into. */
#pragma once

#include "codec/encode.h"
#include "gst/gstvc2memory.h"

G_BEGIN_DECLS

#define GST_VC2_ENCODED_CAPS GST_VC2_STREAM_CAPS ("vc2-high-quality")

typedef struct
{
  GstVc2Device *device;
  Vc2EncodeSettings settings; /* under the element's object lock */
  Vc2Encoder encoder;
  GMutex pool_lock;
  GstVc2BytePool pool;

  /* Mixed input keeps the field order of its first frame. */
  gboolean mixed, has_order, top_field_first;
  GstVideoColorimetry colorimetry; /* of the input */
} GstVc2Encoding;

enum
{
  GST_VC2_ENCODING_PROP_RATE_CONTROL = GST_VC2_DEVICE_PROP_NEXT,
  GST_VC2_ENCODING_PROP_BITRATE,
  GST_VC2_ENCODING_PROP_QUANTIZER,
  GST_VC2_ENCODING_PROP_SLICE_WIDTH,
  GST_VC2_ENCODING_PROP_SLICE_HEIGHT,
  GST_VC2_ENCODING_PROP_NEXT,
};

/* The last two hand other properties on to the device. */
void gst_vc2_encoding_install_properties (GObjectClass *klass);
void gst_vc2_encoding_set_property (
    GstVc2Encoding *encoding, guint id, const GValue *value, GParamSpec *spec);
void gst_vc2_encoding_get_property (
    GstVc2Encoding *encoding, guint id, GValue *value, GParamSpec *spec);

void gst_vc2_encoding_init (GstVc2Encoding *encoding, GstVc2Device *device);
void gst_vc2_encoding_reset (GstVc2Encoding *encoding);
void gst_vc2_encoding_clear (GstVc2Encoding *encoding);

/* For each new input caps. Warns of what the stream cannot say. */
void gst_vc2_encoding_set_input (
    GstVc2Encoding *encoding, const GstVideoInfo *info);

/* The caps of @sequence, but with the input's colorimetry if only a container
 * can carry that. */
GstCaps *gst_vc2_encoding_output_caps (
    const GstVc2Encoding *encoding, const Vc2Sequence *sequence);

/* Narrows @caps, which it takes, to the input whose stream the peer of @srcpad
 * accepts. */
GstCaps *gst_vc2_encoding_narrow_input (GstCaps *caps, GstPad *srcpad);

typedef struct
{
  GstVc2Encoding *encoding;
  Vc2EncodePlan plan;
  GstBuffer *buffer;
  GstMapInfo map;
} GstVc2EncodedFrame;

gboolean gst_vc2_encoded_frame_plan (GstVc2EncodedFrame *frame,
    GstVc2Encoding *encoding, GstBuffer *input, const Vc2Sequence *sequence,
    const Vc2Transform *transforms, GError **error);

/* A Vc2ReserveFunc. */
guint8 *gst_vc2_encoded_frame_reserve (
    gpointer frame, gsize size, GError **error);

/* Returns the frame's buffer, or NULL if it has none. */
GstBuffer *gst_vc2_encoded_frame_close (GstVc2EncodedFrame *frame);

G_END_DECLS
