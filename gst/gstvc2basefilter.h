/* The base class of vc2wavelet and vc2filter. It has the helper properties,
 * and all that they do to caps, tags, flags and metas. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "gst/gstvc2helpers.h"
#include "gst/gstvc2memory.h"

G_BEGIN_DECLS

#define GST_TYPE_VC2_BASE_FILTER (gst_vc2_base_filter_get_type ())
#define GST_VC2_BASE_FILTER(object) \
  (G_TYPE_CHECK_INSTANCE_CAST ( \
      (object), GST_TYPE_VC2_BASE_FILTER, GstVc2BaseFilter))
#define GST_VC2_BASE_FILTER_CLASS(klass) \
  (G_TYPE_CHECK_CLASS_CAST ( \
      (klass), GST_TYPE_VC2_BASE_FILTER, GstVc2BaseFilterClass))

typedef struct
{
  GstBaseTransform parent;
  GstVc2Device device;
  GstVideoInfo in_info, out_info;
  gboolean same_caps;

  /* Under the object lock. The streaming thread copies @settings to @active
   * between buffers, so that caps and pictures change together. */
  GstVc2HelperSettings settings, active;
  gboolean streaming;
  GstVideoOrientationMethod global_orientation;
  gboolean has_stream_orientation;
  gboolean tags_are_stale; /* auto was switched after they went out */

  GstVc2Totals totals;
} GstVc2BaseFilter;

typedef struct
{
  GstBaseTransformClass parent_class;

  /* What a structure of the pad in @direction can be on the other pad, apart
   * from memory and orientation. Takes @structure. */
  GstCaps *(*convert) (GstStructure *structure, GstPadDirection direction,
      const GstVc2HelperSettings *settings);

  /* Makes *@output, with the metadata of @input, unless @input will do. */
  GstFlowReturn (*process) (GstVc2BaseFilter *filter, const Vc2Helpers *helpers,
      GstBuffer *input, GstBuffer **output);
} GstVc2BaseFilterClass;

GType gst_vc2_base_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstVc2BaseFilter, gst_object_unref)

/* Takes a video buffer from the negotiated pool, and maps it for writing. */
GstFlowReturn gst_vc2_base_filter_new_frame (
    GstVc2BaseFilter *filter, GstBuffer **buffer, GstVc2MappedFrame *mapped);

G_END_DECLS
