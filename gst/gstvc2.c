#include "gst/gstvc2.h"

#include "codec/target.h"

GST_DEBUG_CATEGORY (gst_vc2_debug);

static void
post (GstElement *element, GstMessageType type, GError *error)
{
  GQuark domain = GST_RESOURCE_ERROR;
  gint code = GST_RESOURCE_ERROR_FAILED;

  if (g_error_matches (error, VC2_ERROR, VC2_ERROR_DAMAGED)) {
    domain = GST_STREAM_ERROR;
    code = GST_STREAM_ERROR_DECODE;
  } else if (g_error_matches (error, VC2_ERROR, VC2_ERROR_UNSUPPORTED)) {
    domain = GST_STREAM_ERROR;
    code = GST_STREAM_ERROR_FORMAT;
  } else if (g_error_matches (error, VC2_ERROR, VC2_ERROR_SETTINGS)) {
    domain = GST_LIBRARY_ERROR;
    code = GST_LIBRARY_ERROR_SETTINGS;
  }
  gst_element_message_full (element, type, domain, code,
      g_strdup (error->message), NULL, __FILE__, GST_FUNCTION, __LINE__);
  g_error_free (error);
}

GstFlowReturn
gst_vc2_post_error (gpointer element, GError *error)
{
  post (element, GST_MESSAGE_ERROR, error);
  return GST_FLOW_ERROR;
}

void
gst_vc2_post_warning (gpointer element, GError *error)
{
  post (element, GST_MESSAGE_WARNING, error);
}

gboolean
gst_vc2_stream_goes_on (GstFlowReturn flow)
{
  return flow == GST_FLOW_OK || flow == GST_FLOW_NOT_LINKED ||
      flow == GST_FLOW_EOS;
}

gboolean
gst_vc2_event_ends_run (const GstEvent *event)
{
  const GstEventType type = GST_EVENT_TYPE (event);

  return type == GST_EVENT_STREAM_START || type == GST_EVENT_SEGMENT ||
      type == GST_EVENT_GAP || type == GST_EVENT_SEGMENT_DONE ||
      type == GST_EVENT_EOS;
}

gboolean
gst_vc2_frame_starts_run (GstBuffer *frame, GstClockTime *last_pts)
{
  const gboolean goes_back = GST_BUFFER_PTS (frame) < *last_pts;

  *last_pts = GST_BUFFER_PTS (frame);
  return goes_back || GST_BUFFER_IS_DISCONT (frame);
}

gboolean
gst_vc2_upstream_is_live (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = FALSE;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_latency (query, &live, NULL, NULL);
  return live;
}

gboolean
gst_vc2_upstream_can_seek (GstPad *sinkpad, GstFormat format)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (format);
  gboolean seekable = FALSE;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return seekable;
}

void
gst_vc2_sync_values (
    gpointer element, const GstSegment *segment, GstClockTime pts)
{
  const GstClockTime time = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts)
      : GST_CLOCK_TIME_NONE;

  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_object_sync_values (element, time);
}

GParamSpec *
gst_vc2_wavelet_spec (void)
{
  static const GEnumValue values[] = {
    { VC2_WAVELET_DD9_7, "Deslauriers-Dubuc (9,7)", "dd9-7" },
    { VC2_WAVELET_LEGALL5_3, "LeGall (5,3)", "legall5-3" },
    { VC2_WAVELET_DD13_7, "Deslauriers-Dubuc (13,7), also called 13/5",
        "dd13-7" },
    { VC2_WAVELET_HAAR0, "Haar with no shift", "haar0" },
    { VC2_WAVELET_HAAR1, "Haar with a shift", "haar1" },
    { VC2_WAVELET_FIDELITY, "Fidelity", "fidelity" },
    { VC2_WAVELET_DAUB9_7, "Daubechies (9,7)", "daub9-7" },
    { 0, NULL, NULL },
  };
  static gsize type;

  return g_param_spec_enum ("wavelet", "Wavelet",
      "The wavelet of the forward transform",
      gst_vc2_enum_type (&type, "GstVc2WaveletFilter", values),
      GST_VC2_DEFAULT_TRANSFORM.wavelet, GST_VC2_PARAM_PLAYING);
}

GParamSpec *
gst_vc2_depth_spec (void)
{
  return g_param_spec_uint ("depth", "Depth",
      "The levels of the forward transform", 0, VC2_MAX_LEVELS,
      GST_VC2_DEFAULT_TRANSFORM.depth, GST_VC2_PARAM_PLAYING);
}

GParamSpec *
gst_vc2_discard_levels_spec (void)
{
  return g_param_spec_uint ("discard-levels", "Discard levels",
      "Leave out the N finest levels, for a picture 2^N times smaller", 0,
      VC2_MAX_DISCARD_LEVELS, 0,
      GST_VC2_PARAM_PLAYING | GST_PARAM_CONTROLLABLE);
}

void
gst_vc2_transform_set_property (Vc2Transform *transform, const GValue *value)
{
  if (G_VALUE_HOLDS_ENUM (value))
    transform->wavelet = transform->horizontal_wavelet =
        g_value_get_enum (value);
  else
    transform->depth = (gint) g_value_get_uint (value);
}

void
gst_vc2_transform_get_property (const Vc2Transform *transform, GValue *value)
{
  if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, transform->wavelet);
  else
    g_value_set_uint (value, transform->depth);
}

GType
gst_vc2_enum_type (gsize *type, const gchar *name, const GEnumValue *values)
{
  if (g_once_init_enter (type))
    g_once_init_leave (type, g_enum_register_static (name, values));
  return *type;
}

void
gst_vc2_push_events (GstPad *srcpad, GList **events)
{
  for (GList *link = *events; link; link = link->next)
    gst_pad_push_event (srcpad, link->data);
  g_clear_list (events, NULL);
}
