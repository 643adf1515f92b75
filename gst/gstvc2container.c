#include "gst/gstvc2container.h"

#define PROVISIONAL_SIDE 64

#define RATE "framerate"
#define ASPECT "pixel-aspect-ratio"
#define VIEW_MODE "multiview-mode"
#define VIEW_FLAGS "multiview-flags"

static gboolean
exceeds (Vc2Ratio a, Vc2Ratio b, double factor)
{
  return (double) a.numerator * b.denominator >
      factor * b.numerator * a.denominator;
}

/* Containers round their ratios, or estimate them. 24 and 25 still differ. */
static gboolean
contradicts (Vc2Ratio given, Vc2Ratio own)
{
  return own.numerator == 0 || exceeds (given, own, 1.03) ||
      exceeds (own, given, 1.03);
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

/* 0/1 is also what a demuxer says when it cannot tell. */
static gboolean
is_known_rate (Vc2Ratio rate)
{
  return rate.numerator > 0;
}

/* So are square pixels. */
static gboolean
is_known_aspect (Vc2Ratio aspect)
{
  return aspect.numerator > 0 && aspect.numerator != aspect.denominator;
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

/* FFmpeg often gives AVI a fast clock, with empty chunks between the frames. */
gboolean
gst_vc2_container_counts_ticks (GstPad *sinkpad, Vc2Ratio rate)
{
  return exceeds (given_ratio (sinkpad, RATE), rate, 1.9) &&
      is_from_avi (sinkpad);
}

static gboolean
says_top_field_first (GstPad *sinkpad)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (sinkpad);

  return caps &&
      g_strcmp0 (gst_structure_get_string (
                     gst_caps_get_structure (caps, 0), "field-order"),
          "top-field-first") == 0;
}

void
gst_vc2_sequence_follow_container (
    Vc2Sequence *sequence, const Vc2Sequence *first, GstPad *sinkpad)
{
  const Vc2Ratio rate = given_ratio (sinkpad, RATE);
  const Vc2Ratio aspect = given_ratio (sinkpad, ASPECT);

  /* Reordering upsets a demuxer's estimate of the rate. */
  if (is_known_rate (rate) && contradicts (rate, first->frame_rate) &&
      sequence->profile != VC2_PROFILE_LONG_GOP &&
      !gst_vc2_container_counts_ticks (sinkpad, first->frame_rate))
    sequence->frame_rate = rate;
  if (is_known_aspect (aspect) &&
      contradicts (aspect, first->pixel_aspect_ratio))
    sequence->pixel_aspect_ratio = aspect;
  /* FFmpeg codes the top lines first, under a header that may say otherwise. */
  if (sequence->profile == VC2_PROFILE_HIGH_QUALITY && !first->top_field_first)
    sequence->top_field_first |= says_top_field_first (sinkpad);
}

/* Mono is left unsaid, since a muxer would refuse it if it came and went. */
static gboolean
read_stereo_layout (GstVideoInfo *info, GstPad *sinkpad)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (sinkpad);
  const GstStructure *given = caps ? gst_caps_get_structure (caps, 0) : NULL;
  const gchar *mode =
      given ? gst_structure_get_string (given, VIEW_MODE) : NULL;
  guint flags = 0;

  if (!mode || g_str_equal (mode, "mono"))
    return FALSE;
  gst_structure_get_flagset (given, VIEW_FLAGS, &flags, NULL);
  GST_VIDEO_INFO_MULTIVIEW_MODE (info) =
      gst_video_multiview_mode_from_caps_string (mode);
  GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) = flags;
  return TRUE;
}

void
gst_vc2_info_follow_upstream (GstVideoInfo *info, GstPad *sinkpad)
{
  const Vc2Ratio rate = given_ratio (sinkpad, RATE);
  const Vc2Ratio aspect = given_ratio (sinkpad, ASPECT);

  if (rate.numerator >= 0) {
    info->fps_n = rate.numerator;
    info->fps_d = rate.denominator;
  }
  if (aspect.numerator > 0) {
    info->par_n = aspect.numerator;
    info->par_d = aspect.denominator;
  }
  read_stereo_layout (info, sinkpad);
}

GstCaps *
gst_vc2_caps_add_metadata (GstCaps *caps, GstPad *sinkpad)
{
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (sinkpad);
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel light;
  GstVideoInfo views;

  caps = gst_caps_make_writable (caps);
  if (input && gst_video_mastering_display_info_from_caps (&display, input))
    gst_video_mastering_display_info_add_to_caps (&display, caps);
  if (input && gst_video_content_light_level_from_caps (&light, input))
    gst_video_content_light_level_add_to_caps (&light, caps);
  /* Caps made from a video info have it, with a half aspect worked in. */
  if (!gst_structure_has_field (gst_caps_get_structure (caps, 0), VIEW_MODE) &&
      read_stereo_layout (&views, sinkpad))
    gst_caps_set_simple (caps, VIEW_MODE, G_TYPE_STRING,
        gst_video_multiview_mode_to_caps_string (
            GST_VIDEO_INFO_MULTIVIEW_MODE (&views)),
        VIEW_FLAGS, GST_TYPE_VIDEO_MULTIVIEW_FLAGSET,
        GST_VIDEO_INFO_MULTIVIEW_FLAGS (&views), GST_FLAG_SET_MASK_EXACT, NULL);
  return caps;
}

GstCaps *
gst_vc2_provisional_caps (GstPad *sinkpad, GstPad *srcpad)
{
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (sinkpad);
  g_autoptr (GstCaps) own = gst_pad_query_caps (srcpad, NULL);
  const Vc2Ratio rate = given_ratio (sinkpad, RATE);
  const Vc2Ratio aspect = given_ratio (sinkpad, ASPECT);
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
  if (is_known_rate (rate))
    gst_caps_set_simple (
        own, RATE, GST_TYPE_FRACTION, rate.numerator, rate.denominator, NULL);
  if (is_known_aspect (aspect))
    gst_caps_set_simple (own, ASPECT, GST_TYPE_FRACTION, aspect.numerator,
        aspect.denominator, NULL);

  GstCaps *caps = gst_pad_peer_query_caps (srcpad, own);
  if (gst_caps_is_empty (caps))
    return caps;
  return gst_vc2_caps_add_metadata (gst_caps_fixate (caps), sinkpad);
}
