/* Buffers of coefficients. One holds a frame, and a meta describes it. The
 * layout is private to a running pipeline. */
#pragma once

#include "codec/frame.h"
#include "gst/gstvc2memory.h"

G_BEGIN_DECLS

#define GST_VC2_COEFFICIENT_CAPS \
  GST_VC2_VIDEO_CAPS (GST_VC2_COEFFICIENTS, GST_VC2_CODEC_FORMATS)

typedef struct
{
  Vc2Sequence sequence;
  Vc2Coefficients pictures[VC2_MAX_PICTURES];
  GstBuffer *buffer; /* while it is mapped */
  GstMapInfo map;
} GstVc2MappedCoefficients;

/* Takes a buffer from @pool, and maps it for a frame whose pictures have
 * @transforms. Each gets a layout with @narrow_levels, which may be given more
 * until the buffer is unmapped. */
GstBuffer *gst_vc2_coefficients_new (GstVc2MappedCoefficients *mapped,
    GstVc2BytePool *pool, const GstVc2Device *device, gboolean on_device,
    const Vc2Sequence *sequence, const Vc2Transform *transforms,
    gint narrow_levels, GError **error);

/* Maps @buffer for reading, if it holds coefficients for video of @info. */
gboolean gst_vc2_coefficients_map (GstVc2MappedCoefficients *mapped,
    const GstVc2Device *device, const GstVideoInfo *info, GstBuffer *buffer,
    GError **error);

/* Gives a new buffer its meta. Does nothing to a zeroed @mapped. */
void gst_vc2_coefficients_unmap (GstVc2MappedCoefficients *mapped);

G_END_DECLS
