#include "gst/gstvc2container.h"

#include "gst/gstvc2formats.h"

#define PROVISIONAL_SIDE 64

static double
quotient (Vc2Ratio given, Vc2Ratio own)
{
  return (double) given.numerator * own.denominator /
      ((double) given.denominator * own.numerator);
}

/* Containers round their ratios, or estimate them. */
static gboolean
differs (Vc2Ratio given, Vc2Ratio own)
{
  return ABS (quotient (given, own) - 1) > 0.01;
}

/* The numerator is negative if the caps of @pad lack @field. */
static Vc2Ratio
given_ratio (GstPad *pad, const gchar *field)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  Vc2Ratio ratio = { -1, 1 };

  if (caps)
    gst_structure_get_fraction (gst_caps_get_structure (caps, 0), field,
        &ratio.numerator, &ratio.denominator);
  return ratio;
}

static gboolean
is_from_avi (GstPad *sinkpad)
{
  gboolean avi = FALSE;

  for (guint n = 0; !avi; n++) {
    g_autoptr (GstEvent) event =
        gst_pad_get_sticky_event (sinkpad, GST_EVENT_TAG, n);
    const gchar *format = NULL;
    GstTagList *tags;

    if (!event)
      break;
    gst_event_parse_tag (event, &tags);
    gst_tag_list_peek_string_index (tags, GST_TAG_CONTAINER_FORMAT, 0, &format);
    avi = g_strcmp0 (format, "AVI") == 0;
  }
  return avi;
}

/* FFmpeg gives AVI such a clock, and fills the other ticks with empty chunks.
 */
gboolean
gst_vc2_container_counts_ticks (GstPad *sinkpad, Vc2Ratio rate)
{
  return quotient (given_ratio (sinkpad, "framerate"), rate) > 1.9 &&
      is_from_avi (sinkpad);
}

void
gst_vc2_info_follow_container (GstVideoInfo *info, GstPad *sinkpad)
{
  const Vc2Ratio own_rate = { info->fps_n, info->fps_d };
  const Vc2Ratio rate = given_ratio (sinkpad, "framerate");
  const Vc2Ratio aspect = given_ratio (sinkpad, "pixel-aspect-ratio");

  if (rate.numerator >= 0 && differs (rate, own_rate) &&
      !gst_vc2_container_counts_ticks (sinkpad, own_rate)) {
    info->fps_n = rate.numerator;
    info->fps_d = rate.denominator;
  }
  /* Square is also what a demuxer says when the file does not. */
  if (aspect.numerator > 0 && aspect.numerator != aspect.denominator &&
      differs (aspect, (Vc2Ratio){ info->par_n, info->par_d })) {
    info->par_n = aspect.numerator;
    info->par_d = aspect.denominator;
  }
}

GstCaps *
gst_vc2_caps_follow_container (GstCaps *caps, GstPad *sinkpad)
{
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (sinkpad);
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel light;
  GstVideoInfo info;

  caps = gst_caps_make_writable (caps);
  if (gst_video_info_from_caps (&info, caps)) {
    gst_vc2_info_follow_container (&info, sinkpad);
    gst_caps_set_simple (caps, "framerate", GST_TYPE_FRACTION, info.fps_n,
        info.fps_d, "pixel-aspect-ratio", GST_TYPE_FRACTION, info.par_n,
        info.par_d, NULL);
  }
  if (input && gst_video_mastering_display_info_from_caps (&display, input))
    gst_video_mastering_display_info_add_to_caps (&display, caps);
  if (input && gst_video_content_light_level_from_caps (&light, input))
    gst_video_content_light_level_add_to_caps (&light, caps);
  return caps;
}

GstCaps *
gst_vc2_provisional_caps (GstPad *sinkpad, GstPad *srcpad)
{
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (sinkpad);
  g_autoptr (GstCaps) own = gst_pad_query_caps (srcpad, NULL);
  gint width = PROVISIONAL_SIDE;
  gint height = PROVISIONAL_SIDE;

  if (input) {
    gst_structure_get_int (gst_caps_get_structure (input, 0), "width", &width);
    gst_structure_get_int (
        gst_caps_get_structure (input, 0), "height", &height);
  }
  own = gst_caps_make_writable (own);
  gst_caps_set_simple (
      own, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);

  GstCaps *caps = gst_pad_peer_query_caps (srcpad, own);
  return gst_caps_is_empty (caps) ? caps : gst_caps_fixate (caps);
}
