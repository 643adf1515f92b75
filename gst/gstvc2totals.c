/* Hands the result of a reduction to the application. */
#include "gst/gstvc2helpers.h"

void
gst_vc2_totals_register_meta (void)
{
  static const gchar *no_tags[] = { NULL };

  gst_meta_register_custom (GST_VC2_REDUCE_META, no_tags, NULL, NULL, NULL);
}

Vc2Reduction
gst_vc2_totals_prepare (GstVc2Totals *totals,
    const GstVc2HelperSettings *settings, const GstVideoInfo *info)
{
  static const Vc2Fold folds[] = { [GST_VC2_REDUCE_SUM] = VC2_FOLD_SUM,
    [GST_VC2_REDUCE_AVERAGE] = VC2_FOLD_SUM,
    [GST_VC2_REDUCE_MIN] = VC2_FOLD_MIN,
    [GST_VC2_REDUCE_MAX] = VC2_FOLD_MAX,
    [GST_VC2_REDUCE_SUM_OF_SQUARES] = VC2_FOLD_SQUARES };
  Vc2Reduction reduction = { .fold = folds[settings->reduce],
    .to_column = settings->reduce_to == GST_VC2_REDUCE_TO_COLUMN };

  if (settings->reduce == GST_VC2_REDUCE_NONE)
    return reduction;

  reduction.pitch = reduction.to_column ? info->height : info->width;
  if (totals->capacity < (gsize) reduction.pitch) {
    totals->capacity = reduction.pitch;
    totals->values =
        g_renew (guint64, totals->values, VC2_MAX_CHANNELS * totals->capacity);
  }
  reduction.totals = totals->values;
  return reduction;
}

static void
append_component (GValue *components, const Vc2Reduction *reduction,
    gboolean average, const GstVideoInfo *info, gint c)
{
  const gint width = GST_VIDEO_INFO_COMP_WIDTH (info, c);
  const gint height = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
  const gint length = reduction->to_column ? height : width;
  const guint64 *totals = reduction->totals + (gsize) c * reduction->pitch;
  GValue numbers = G_VALUE_INIT;
  GValue zero = G_VALUE_INIT;

  gst_value_array_init (&numbers, length);
  g_value_init (&zero, average ? G_TYPE_DOUBLE : G_TYPE_UINT64);
  for (gint i = 0; i < length; i++) {
    GValue number = zero; /* It owns nothing, and g_value_init () is slow. */

    if (average)
      g_value_set_double (&number,
          (gdouble) totals[i] / (reduction->to_column ? width : height));
    else
      g_value_set_uint64 (&number, totals[i]);
    gst_value_array_append_and_take_value (&numbers, &number);
  }
  gst_value_array_append_and_take_value (components, &numbers);
}

static void
post (GstElement *element, const GstSegment *segment, GstBuffer *buffer,
    const GValue *values)
{
  const GstClockTime time = GST_BUFFER_PTS (buffer);
  const gboolean timed = segment->format == GST_FORMAT_TIME;
  GstStructure *structure = gst_structure_new ("vc2-reduce", "timestamp",
      G_TYPE_UINT64, time, "stream-time", G_TYPE_UINT64,
      timed ? gst_segment_to_stream_time (segment, GST_FORMAT_TIME, time)
            : GST_CLOCK_TIME_NONE,
      "running-time", G_TYPE_UINT64,
      timed ? gst_segment_to_running_time (segment, GST_FORMAT_TIME, time)
            : GST_CLOCK_TIME_NONE,
      "duration", G_TYPE_UINT64, GST_BUFFER_DURATION (buffer), NULL);

  gst_structure_set_value (structure, "values", values);
  gst_element_post_message (
      element, gst_message_new_element (GST_OBJECT (element), structure));
}

void
gst_vc2_totals_publish (const Vc2Reduction *reduction,
    const GstVc2HelperSettings *settings, const GstVideoInfo *info,
    GstBuffer *buffer, GstElement *element, const GstSegment *segment)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, GST_VC2_REDUCE_META);
  const gint n_components = (gint) GST_VIDEO_INFO_N_COMPONENTS (info);
  GValue values = G_VALUE_INIT;

  gst_value_array_init (&values, n_components);
  for (gint c = 0; c < n_components; c++)
    append_component (&values, reduction,
        settings->reduce == GST_VC2_REDUCE_AVERAGE, info, c);
  if (settings->post_messages)
    post (element, segment, buffer, &values);

  if (!meta)
    meta = gst_buffer_add_custom_meta (buffer, GST_VC2_REDUCE_META);
  gst_structure_take_value (
      gst_custom_meta_get_structure (meta), "values", &values);
}
