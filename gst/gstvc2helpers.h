/* The helper properties, and what they mean for caps and for the codec. */
#pragma once

#include "codec/filter.h"
#include "gst/gstvc2formats.h"

G_BEGIN_DECLS

typedef enum
{
  GST_VC2_REDUCE_NONE,
  GST_VC2_REDUCE_SUM,
  GST_VC2_REDUCE_AVERAGE,
  GST_VC2_REDUCE_MIN,
  GST_VC2_REDUCE_MAX,
  GST_VC2_REDUCE_SUM_OF_SQUARES,
} GstVc2Reduce;

typedef enum
{
  GST_VC2_REDUCE_TO_ROW,
  GST_VC2_REDUCE_TO_COLUMN,
} GstVc2ReduceTo;

/* Longer than any valid map, so that an error can tell what was set. */
#define GST_VC2_MAX_MAP 16

typedef struct
{
  gint map[GST_VC2_MAX_MAP];
  gint map_length;
  GstVideoOrientationMethod direction, tag_direction;
  guint blur_radius;
  GstVc2Reduce reduce;
  GstVc2ReduceTo reduce_to;
  gboolean post_messages;
  guint discard_levels; /* only vc2wavelet offers it */
} GstVc2HelperSettings;

/* The properties have ids from @first_id. The two after return FALSE for any
 * other @index, which is an id less @first_id. */
void gst_vc2_helpers_install_properties (GObjectClass *klass, guint first_id);
gboolean gst_vc2_helpers_set_property (
    GstVc2HelperSettings *settings, guint index, const GValue *value);
gboolean gst_vc2_helpers_get_property (
    const GstVc2HelperSettings *settings, guint index, GValue *value);

/* All but the reduction, and whether the picture is interlaced. */
Vc2Helpers gst_vc2_helpers_for_codec (const GstVc2HelperSettings *settings);

gboolean gst_vc2_helpers_check_map (const GstVc2HelperSettings *settings,
    const GstVideoInfo *from, const GstVideoInfo *to, GError **error);

gboolean gst_vc2_helpers_swap_fields (const Vc2Helpers *helpers, gint height);

/* Turns the size, aspect ratio and field order in @structure. */
void gst_vc2_helpers_orient_caps (
    const Vc2Helpers *helpers, GstStructure *structure);

/* The same for the field order and the crop of a buffer of @info. */
void gst_vc2_helpers_orient_buffer (
    const Vc2Helpers *helpers, GstBuffer *buffer, const GstVideoInfo *info);

/* The result of a reduction. It starts as zeros. */
typedef struct
{
  guint64 *values;
  gsize capacity;
} GstVc2Totals;

#define GST_VC2_REDUCE_META "GstVc2ReduceMeta"

Vc2Reduction gst_vc2_totals_prepare (GstVc2Totals *totals,
    const GstVc2HelperSettings *settings, const GstVideoInfo *info);

/* Puts a finished @reduction on @buffer as a meta, and on the bus if the
 * settings ask for that. */
void gst_vc2_totals_publish (const Vc2Reduction *reduction,
    const GstVc2HelperSettings *settings, const GstVideoInfo *info,
    GstBuffer *buffer, GstElement *element, const GstSegment *segment);

void gst_vc2_totals_register_meta (void);

/* Takes a navigation @event on the picture @out, and returns it on @in. */
GstEvent *gst_vc2_helpers_trace_pointer (const Vc2Helpers *helpers,
    GstEvent *event, const GstVideoInfo *in, const GstVideoInfo *out);

G_END_DECLS
