/* Translates between sequence headers and GStreamer's formats and caps. */
#pragma once

#include <gst/video/video.h>

#include "codec/image.h"
#include "gst/gstvc2.h"

G_BEGIN_DECLS

#define GST_VC2_PLANAR_FORMATS_1_22 \
  "I422_10LE, I420, Y42B, Y444, GBR, I420_10LE, Y444_10LE, GBR_10LE, " \
  "I420_12LE, I422_12LE, Y444_12LE, GBR_12LE, Y444_16LE"

/* The codec formats are what the decoder puts out, and the encoder takes. */
#if GST_CHECK_VERSION(1, 24, 0)
#define GST_VC2_RGB16 "GBR_16LE"
#define GST_VC2_PLANAR_FORMATS GST_VC2_CODEC_FORMATS
#else
#define GST_VC2_RGB16 "RGBA64_LE"
#define GST_VC2_PLANAR_FORMATS GST_VC2_PLANAR_FORMATS_1_22
#endif
#define GST_VC2_CODEC_FORMATS GST_VC2_PLANAR_FORMATS_1_22 ", " GST_VC2_RGB16

#define GST_VC2_SIZES "width = (int) [ 1, 16384 ], height = (int) [ 1, 16384 ]"

#define GST_VC2_RAW "video/x-raw"
#define GST_VC2_COEFFICIENTS "video/x-vc2-coefficients"

/* Coefficients have the fields of the video that they stand for. */
#define GST_VC2_VIDEO_CAPS(name, formats) \
  name ", format = (string) { " formats " }, " GST_VC2_SIZES \
       ", framerate = " GST_VIDEO_FPS_RANGE

#define GST_VC2_PARSED_CAPS \
  "video/x-dirac, parsed = (boolean) true, " GST_VC2_SIZES
#define GST_VC2_STREAM_CAPS(profiles) \
  GST_VC2_PARSED_CAPS ", profile = (string) { " profiles " }"

#define GST_VC2_INTRA_PROFILES \
  "vc2-high-quality, vc2-low-delay, vc2-simple, vc2-main"

/* The video that @sequence decodes to, 2^@discard times smaller. */
void gst_vc2_sequence_to_info (
    const Vc2Sequence *sequence, gint discard, GstVideoInfo *info);

/* A High Quality sequence for video of one of the codec formats. If the caps
 * have no field order, @buffer gives it. */
void gst_vc2_sequence_from_info (Vc2Sequence *sequence,
    const GstVideoInfo *info, GstBuffer *buffer, gboolean field_coding);

/* Whether a sequence header can say all that is known in @colorimetry. */
gboolean gst_vc2_can_signal_colorimetry (
    const GstVideoColorimetry *colorimetry);

GstCaps *gst_vc2_sequence_to_caps (const Vc2Sequence *sequence);

/* Caps called @name, in any memory, of the video that encodes to @stream. */
GstCaps *gst_vc2_video_for_stream (
    const gchar *name, const GstStructure *stream);

/* Gives a decoded frame its field flags, and its clean area as a crop. */
void gst_vc2_buffer_describe (GstBuffer *buffer, const Vc2Sequence *sequence);

/* Whether @meta names places in the picture, as a region of interest does. */
gboolean gst_vc2_meta_is_placed (const GstMeta *meta);

/* Removes such metas but the crop, once the picture is turned or scaled. */
void gst_vc2_buffer_drop_places (GstBuffer *buffer);
void gst_vc2_buffer_shrink_metas (GstBuffer *buffer, gint discard);

/* Gives @to the times and flags of @from, the metas that hold for the same
 * picture in another form, and perhaps its crop. */
void gst_vc2_buffer_copy_metadata (
    GstBuffer *to, GstBuffer *from, gboolean crop);

/* 0 at a variable frame rate. */
GstClockTime gst_vc2_frames_to_time (gint frames, const GstVideoInfo *info);

/* Whether the top field comes first, by the caps or else by @buffer. */
gboolean gst_vc2_top_field_first (const GstVideoInfo *info, GstBuffer *buffer);

/* Reads raw video caps, or those of coefficients. */
gboolean gst_vc2_info_from_caps (GstVideoInfo *info, const GstCaps *caps);

/* Channels are in GStreamer's order, and padding such as that of RGBx is one
 * more. */
Vc2Image gst_vc2_frame_to_image (const GstVideoFrame *frame);

/* For each coded component, its index in GStreamer's order. */
const gint *gst_vc2_coded_order (const GstVideoInfo *info);

G_END_DECLS
