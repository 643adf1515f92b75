#include "gst/gstvc2helpers.h"

#define CONTROLLABLE (GST_VC2_PARAM_PLAYING | GST_PARAM_CONTROLLABLE)

enum
{
  PROP_CHANNEL_MAP,
  PROP_VIDEO_DIRECTION,
  PROP_BLUR_RADIUS,
  PROP_REDUCE,
  PROP_REDUCE_TO,
  PROP_POST_MESSAGES,
};

static GType
reduce_type (void)
{
  static const GEnumValue values[] = {
    { GST_VC2_REDUCE_NONE, "No reduction", "none" },
    { GST_VC2_REDUCE_SUM, "Sum", "sum" },
    { GST_VC2_REDUCE_AVERAGE, "Average", "average" },
    { GST_VC2_REDUCE_MIN, "Minimum", "min" },
    { GST_VC2_REDUCE_MAX, "Maximum", "max" },
    { GST_VC2_REDUCE_SUM_OF_SQUARES, "Sum of squares", "sum-of-squares" },
    { 0, NULL, NULL },
  };
  static gsize type;

  return gst_vc2_enum_type (&type, "GstVc2Reduce", values);
}

static GType
reduce_to_type (void)
{
  static const GEnumValue values[] = {
    { GST_VC2_REDUCE_TO_ROW, "One value for each column", "row" },
    { GST_VC2_REDUCE_TO_COLUMN, "One value for each row", "column" },
    { 0, NULL, NULL },
  };
  static gsize type;

  return gst_vc2_enum_type (&type, "GstVc2ReduceTo", values);
}

void
gst_vc2_helpers_install_properties (GObjectClass *klass, guint first_id)
{
  g_object_class_install_property (klass, first_id + PROP_CHANNEL_MAP,
      gst_param_spec_array ("channel-map", "Channel map",
          "For each output component, its input component or -1 for zero",
          g_param_spec_int ("component", "Component",
              "An input component, or -1", G_MININT, G_MAXINT, 0,
              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
          CONTROLLABLE));
  g_object_class_override_property (
      klass, first_id + PROP_VIDEO_DIRECTION, "video-direction");
  g_object_class_install_property (klass, first_id + PROP_BLUR_RADIUS,
      g_param_spec_uint ("blur-radius", "Blur radius",
          "Radius of a box blur (0: none)", 0, VC2_MAX_BLUR_RADIUS, 0,
          CONTROLLABLE));
  g_object_class_install_property (klass, first_id + PROP_REDUCE,
      g_param_spec_enum ("reduce", "Reduce",
          "What to compute from each component", reduce_type (),
          GST_VC2_REDUCE_NONE, CONTROLLABLE));
  g_object_class_install_property (klass, first_id + PROP_REDUCE_TO,
      g_param_spec_enum ("reduce-to", "Reduce to", "The shape of a reduction",
          reduce_to_type (), GST_VC2_REDUCE_TO_ROW, CONTROLLABLE));
  g_object_class_install_property (klass, first_id + PROP_POST_MESSAGES,
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post each reduction as a vc2-reduce message", TRUE, CONTROLLABLE));
}

gboolean
gst_vc2_helpers_set_property (
    GstVc2HelperSettings *settings, guint index, const GValue *value)
{
  switch (index) {
    case PROP_CHANNEL_MAP:
      settings->map_length =
          (gint) MIN (gst_value_array_get_size (value), GST_VC2_MAX_MAP);
      for (gint c = 0; c < settings->map_length; c++)
        settings->map[c] =
            g_value_get_int (gst_value_array_get_value (value, c));
      return TRUE;
    case PROP_VIDEO_DIRECTION:
      if (g_value_get_enum (value) == GST_VIDEO_ORIENTATION_CUSTOM)
        GST_WARNING ("video-direction cannot be custom");
      else
        settings->direction = g_value_get_enum (value);
      return TRUE;
    case PROP_BLUR_RADIUS:
      settings->blur_radius = g_value_get_uint (value);
      return TRUE;
    case PROP_REDUCE:
      settings->reduce = g_value_get_enum (value);
      return TRUE;
    case PROP_REDUCE_TO:
      settings->reduce_to = g_value_get_enum (value);
      return TRUE;
    case PROP_POST_MESSAGES:
      settings->post_messages = g_value_get_boolean (value);
      return TRUE;
    default:
      return FALSE;
  }
}

gboolean
gst_vc2_helpers_get_property (
    const GstVc2HelperSettings *settings, guint index, GValue *value)
{
  switch (index) {
    case PROP_CHANNEL_MAP:
      for (gint c = 0; c < settings->map_length; c++) {
        GValue component = G_VALUE_INIT;

        g_value_set_int (
            g_value_init (&component, G_TYPE_INT), settings->map[c]);
        gst_value_array_append_and_take_value (value, &component);
      }
      return TRUE;
    case PROP_VIDEO_DIRECTION:
      g_value_set_enum (value, settings->direction);
      return TRUE;
    case PROP_BLUR_RADIUS:
      g_value_set_uint (value, settings->blur_radius);
      return TRUE;
    case PROP_REDUCE:
      g_value_set_enum (value, settings->reduce);
      return TRUE;
    case PROP_REDUCE_TO:
      g_value_set_enum (value, settings->reduce_to);
      return TRUE;
    case PROP_POST_MESSAGES:
      g_value_set_boolean (value, settings->post_messages);
      return TRUE;
    default:
      return FALSE;
  }
}

Vc2Helpers
gst_vc2_helpers_for_codec (const GstVc2HelperSettings *settings)
{
  static const Vc2Helpers directions[] = {
    [GST_VIDEO_ORIENTATION_90R] = { .transposed = true, .mirrored = true },
    [GST_VIDEO_ORIENTATION_180] = { .mirrored = true, .upside_down = true },
    [GST_VIDEO_ORIENTATION_90L] = { .transposed = true, .upside_down = true },
    [GST_VIDEO_ORIENTATION_HORIZ] = { .mirrored = true },
    [GST_VIDEO_ORIENTATION_VERT] = { .upside_down = true },
    [GST_VIDEO_ORIENTATION_UL_LR] = { .transposed = true },
    [GST_VIDEO_ORIENTATION_UR_LL] = { .transposed = true,
        .mirrored = true,
        .upside_down = true },
  };
  Vc2Helpers helpers =
      directions[settings->direction == GST_VIDEO_ORIENTATION_AUTO
              ? settings->tag_direction
              : settings->direction];

  helpers.n_mapped = MIN (settings->map_length, VC2_MAX_CHANNELS);
  memcpy (helpers.map, settings->map, sizeof helpers.map);
  helpers.blur_radius = (gint) settings->blur_radius;
  return helpers;
}

gboolean
gst_vc2_helpers_check_map (const GstVc2HelperSettings *settings,
    const GstVideoInfo *from, const GstVideoInfo *to, GError **error)
{
  if (settings->map_length &&
      settings->map_length != (gint) GST_VIDEO_INFO_N_COMPONENTS (to))
    return vc2_fail (error, VC2_ERROR_SETTINGS,
        "channel-map has the wrong length: %d entries, but %s has %u "
        "components",
        settings->map_length, GST_VIDEO_INFO_NAME (to),
        GST_VIDEO_INFO_N_COMPONENTS (to));

  for (gint c = 0; c < settings->map_length; c++) {
    const gint source = settings->map[c];

    if (source < -1 || source >= (gint) GST_VIDEO_INFO_N_COMPONENTS (from))
      return vc2_fail (error, VC2_ERROR_SETTINGS,
          "channel-map has a wrong index: %s has no component %d",
          GST_VIDEO_INFO_NAME (from), source);
    if (source >= 0 &&
        (from->finfo->w_sub[source] != to->finfo->w_sub[c] ||
            from->finfo->h_sub[source] != to->finfo->h_sub[c]))
      return vc2_fail (error, VC2_ERROR_SETTINGS,
          "channel-map takes component %d to %d, but in %s they have different "
          "sizes",
          source, c, GST_VIDEO_INFO_NAME (from));
  }
  return TRUE;
}

static void
move_field (GstStructure *to, const gchar *to_name, const GstStructure *from,
    const gchar *from_name)
{
  const GValue *value = gst_structure_get_value (from, from_name);

  if (value)
    gst_structure_set_value (to, to_name, value);
  else
    gst_structure_remove_field (to, to_name);
}

/* Upside down, the last row becomes the top one, and with it its field. */
gboolean
gst_vc2_helpers_swap_fields (const Vc2Helpers *helpers, gint height)
{
  return helpers->upside_down && !helpers->transposed && height % 2 == 0;
}

void
gst_vc2_helpers_orient_caps (const Vc2Helpers *helpers, GstStructure *structure)
{
  g_autoptr (GstStructure) before = gst_structure_copy (structure);
  const gchar *order = gst_structure_get_string (before, "field-order");
  gint numerator;
  gint denominator;
  gint height = 0;

  if (helpers->transposed) {
    move_field (structure, "width", before, "height");
    move_field (structure, "height", before, "width");
    gst_structure_remove_field (structure, "pixel-aspect-ratio");
    if (gst_structure_get_fraction (
            before, "pixel-aspect-ratio", &numerator, &denominator) &&
        numerator > 0)
      gst_structure_set (structure, "pixel-aspect-ratio", GST_TYPE_FRACTION,
          denominator, numerator, NULL);
  }

  const gboolean has_height = gst_structure_get_int (before, "height", &height);
  if (!gst_vc2_helpers_swap_fields (helpers, height) ||
      g_strcmp0 (order, "unknown") == 0)
    return;
  gst_structure_remove_field (structure, "field-order");
  if (order && has_height)
    gst_structure_set (structure, "field-order", G_TYPE_STRING,
        g_str_equal (order, "top-field-first") ? "bottom-field-first"
                                               : "top-field-first",
        NULL);
}

void
gst_vc2_helpers_orient_buffer (
    const Vc2Helpers *helpers, GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  const GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (info);

  if (helpers->interlaced &&
      gst_vc2_helpers_swap_fields (helpers, info->height)) {
    const gboolean top_first = order == GST_VIDEO_FIELD_ORDER_UNKNOWN
        ? !GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF)
        : order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;

    GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    GST_BUFFER_FLAG_SET (buffer, top_first ? GST_VIDEO_BUFFER_FLAG_TFF : 0);
  }

  if (helpers->transposed || helpers->mirrored || helpers->upside_down)
    gst_vc2_buffer_drop_places (buffer);
  if (!crop)
    return;
  if (helpers->transposed)
    *crop = (GstVideoCropMeta){ crop->meta, crop->y, crop->x, crop->height,
      crop->width };
  if (helpers->mirrored)
    crop->x = info->width - MIN (crop->x + crop->width, (guint) info->width);
  if (helpers->upside_down)
    crop->y = info->height - MIN (crop->y + crop->height, (guint) info->height);
}

GstEvent *
gst_vc2_helpers_trace_pointer (const Vc2Helpers *helpers, GstEvent *event,
    const GstVideoInfo *in, const GstVideoInfo *out)
{
  gdouble x;
  gdouble y;

  if (!gst_navigation_event_get_coordinates (event, &x, &y))
    return event;

  const gdouble across = (helpers->mirrored ? out->width - x : x) / out->width;
  const gdouble down =
      (helpers->upside_down ? out->height - y : y) / out->height;
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event,
      (helpers->transposed ? down : across) * in->width,
      (helpers->transposed ? across : down) * in->height);
  return event;
}
