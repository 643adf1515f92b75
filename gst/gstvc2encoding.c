#include "gst/gstvc2encoding.h"

#define DEFAULT_QUANTIZER 16

static GType
rate_control_type (void)
{
  static const GEnumValue values[] = {
    { VC2_RATE_CBR, "No frame exceeds its share of the bit rate", "cbr" },
    { VC2_RATE_CONSTANT_QUANTISER, "Every slice has the same quantizer",
        "constant-quantizer" },
    { VC2_RATE_LOSSLESS, "Lossless", "lossless" },
    { 0, NULL, NULL },
  };
  static gsize type;

  return gst_vc2_enum_type (&type, "GstVc2RateControl", values);
}

void
gst_vc2_encoding_install_properties (GObjectClass *klass)
{
  g_object_class_install_property (klass, GST_VC2_ENCODING_PROP_RATE_CONTROL,
      g_param_spec_enum ("rate-control", "Rate control",
          "How quantizers are chosen", rate_control_type (), VC2_RATE_CBR,
          GST_VC2_PARAM_PLAYING));
  g_object_class_install_property (klass, GST_VC2_ENCODING_PROP_BITRATE,
      g_param_spec_uint ("bitrate", "Bit rate",
          "For cbr, in kbit/s (0: usually a quarter of the raw rate)", 0,
          G_MAXUINT, 0, GST_VC2_PARAM_PLAYING));
  g_object_class_install_property (klass, GST_VC2_ENCODING_PROP_QUANTIZER,
      g_param_spec_uint ("quantizer", "Quantizer",
          "For constant-quantizer: the step doubles every 4, and 0 is lossless",
          0, VC2_COARSEST, DEFAULT_QUANTIZER, GST_VC2_PARAM_PLAYING));
  g_object_class_install_property (klass, GST_VC2_ENCODING_PROP_SLICE_WIDTH,
      g_param_spec_uint ("slice-width", "Slice width",
          "In luma samples (0: to suit the transform)", 0, VC2_MAX_SIDE, 0,
          GST_VC2_PARAM_PLAYING));
  g_object_class_install_property (klass, GST_VC2_ENCODING_PROP_SLICE_HEIGHT,
      g_param_spec_uint ("slice-height", "Slice height",
          "In luma samples (0: to suit the transform)", 0, VC2_MAX_SIDE, 0,
          GST_VC2_PARAM_PLAYING));
}

static guint *
number_for (GstVc2Encoding *encoding, guint id)
{
  switch (id) {
    case GST_VC2_ENCODING_PROP_BITRATE:
      return &encoding->settings.bitrate;
    case GST_VC2_ENCODING_PROP_QUANTIZER:
      return &encoding->settings.quantiser;
    case GST_VC2_ENCODING_PROP_SLICE_WIDTH:
      return &encoding->settings.slice_width;
    default:
      return &encoding->settings.slice_height;
  }
}

void
gst_vc2_encoding_set_property (
    GstVc2Encoding *encoding, guint id, const GValue *value, GParamSpec *spec)
{
  if (id < GST_VC2_DEVICE_PROP_NEXT) {
    gst_vc2_device_set_property (encoding->device, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (encoding->device->element);
  if (id == GST_VC2_ENCODING_PROP_RATE_CONTROL)
    encoding->settings.control = g_value_get_enum (value);
  else
    *number_for (encoding, id) = g_value_get_uint (value);
  GST_OBJECT_UNLOCK (encoding->device->element);
}

void
gst_vc2_encoding_get_property (
    GstVc2Encoding *encoding, guint id, GValue *value, GParamSpec *spec)
{
  if (id < GST_VC2_DEVICE_PROP_NEXT) {
    gst_vc2_device_get_property (encoding->device, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (encoding->device->element);
  if (id == GST_VC2_ENCODING_PROP_RATE_CONTROL)
    g_value_set_enum (value, encoding->settings.control);
  else
    g_value_set_uint (value, *number_for (encoding, id));
  GST_OBJECT_UNLOCK (encoding->device->element);
}

void
gst_vc2_encoding_init (GstVc2Encoding *encoding, GstVc2Device *device)
{
  encoding->device = device;
  encoding->settings.quantiser = DEFAULT_QUANTIZER;
  g_mutex_init (&encoding->pool_lock);
}

void
gst_vc2_encoding_reset (GstVc2Encoding *encoding)
{
  encoding->encoder = (Vc2Encoder){ .likely_quantiser = DEFAULT_QUANTIZER };
  gst_vc2_byte_pool_clear (&encoding->pool);
}

void
gst_vc2_encoding_clear (GstVc2Encoding *encoding)
{
  g_mutex_clear (&encoding->pool_lock);
}

void
gst_vc2_encoding_set_input (GstVc2Encoding *encoding, const GstVideoInfo *info)
{
  encoding->mixed = info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED;
  encoding->has_order = FALSE;
  encoding->colorimetry = info->colorimetry;
  if (gst_vc2_can_signal_colorimetry (&info->colorimetry))
    return;

  g_autofree gchar *name = gst_video_colorimetry_to_string (&info->colorimetry);
  GError *error = NULL;
  vc2_fail (&error, VC2_ERROR_UNSUPPORTED,
      "VC-2 cannot signal the colorimetry %s: the caps keep it, but the stream "
      "has BT.709 in place of what it cannot say",
      name);
  gst_vc2_post_warning (encoding->device->element, error);
}

GstCaps *
gst_vc2_encoding_output_caps (
    const GstVc2Encoding *encoding, const Vc2Sequence *sequence)
{
  GstCaps *caps = gst_vc2_sequence_to_caps (sequence);

  if (!gst_vc2_can_signal_colorimetry (&encoding->colorimetry)) {
    g_autofree gchar *name =
        gst_video_colorimetry_to_string (&encoding->colorimetry);

    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, name, NULL);
  }
  return caps;
}

GstCaps *
gst_vc2_encoding_narrow_input (GstCaps *caps, GstPad *srcpad)
{
  /* Upstream's lists tend to start with 16 bits, which few other decoders read.
   * With a structure for each format, our order outlasts theirs. */
  g_autoptr (GstCaps) possible = gst_caps_normalize (caps);
  g_autoptr (GstCaps) coded = gst_pad_get_pad_template_caps (srcpad);
  g_autoptr (GstCaps) streams = gst_pad_peer_query_caps (srcpad, coded);
  g_autoptr (GstCaps) wanted = gst_caps_new_empty ();
  const gchar *name =
      gst_structure_get_name (gst_caps_get_structure (possible, 0));

  if (gst_caps_is_any (streams))
    return g_steal_pointer (&possible);
  for (guint s = 0; s < gst_caps_get_size (streams); s++)
    gst_caps_append (wanted,
        gst_vc2_video_for_stream (name, gst_caps_get_structure (streams, s)));
  return gst_caps_intersect_full (possible, wanted, GST_CAPS_INTERSECT_FIRST);
}

/* The order is in the output caps, and muxers refuse a change of those. */
static void
keep_field_order (GstVc2Encoding *encoding, Vc2Sequence *sequence)
{
  if (!encoding->has_order)
    encoding->top_field_first = sequence->top_field_first;
  encoding->has_order = TRUE;
  sequence->top_field_first = encoding->top_field_first;
}

/* Unless the clean area is needed for an odd size, or would be taken for one.
 */
static void
keep_crop (Vc2Sequence *sequence, GstBuffer *input)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (input);
  const Vc2Rectangle size = vc2_sequence_video_size (sequence);
  Vc2Sequence cropped = *sequence;

  if (!crop || crop->width == 0 || crop->height == 0 ||
      (guint64) crop->x + crop->width > (guint64) size.width ||
      (guint64) crop->y + crop->height > (guint64) size.height)
    return;
  cropped.clean_area = (Vc2Rectangle){ (gint) crop->x, (gint) crop->y,
    (gint) crop->width, (gint) crop->height };

  const Vc2Rectangle shown = vc2_sequence_video_size (&cropped);
  if (shown.width == size.width && shown.height == size.height)
    *sequence = cropped;
}

gboolean
gst_vc2_encoded_frame_plan (GstVc2EncodedFrame *frame, GstVc2Encoding *encoding,
    GstBuffer *input, const Vc2Sequence *sequence,
    const Vc2Transform *transforms, GError **error)
{
  GST_OBJECT_LOCK (encoding->device->element);
  const Vc2EncodeSettings settings = encoding->settings;
  GST_OBJECT_UNLOCK (encoding->device->element);

  Vc2Sequence coded = *sequence;
  if (encoding->mixed)
    keep_field_order (encoding, &coded);
  keep_crop (&coded, input);
  frame->encoding = encoding;
  return vc2_encode_plan (
      &frame->plan, &encoding->encoder, &settings, &coded, transforms, error);
}

guint8 *
gst_vc2_encoded_frame_reserve (gpointer frame, gsize size, GError **error)
{
  GstVc2EncodedFrame *self = frame;
  GstVc2Encoding *encoding = self->encoding;

  /* With room to spare, or frames that creep up would each make a new pool. */
  g_mutex_lock (&encoding->pool_lock);
  self->buffer = gst_vc2_byte_pool_acquire (&encoding->pool, encoding->device,
      size > encoding->pool.size ? size + size / 4 : size, FALSE, error);
  g_mutex_unlock (&encoding->pool_lock);
  if (!self->buffer)
    return NULL;

  gst_buffer_set_size (self->buffer, (gssize) size);
  if (gst_buffer_map (self->buffer, &self->map, GST_MAP_WRITE))
    return self->map.data;
  gst_clear_buffer (&self->buffer);
  vc2_fail (error, VC2_ERROR_DEVICE, "Could not map an output buffer");
  return NULL;
}

GstBuffer *
gst_vc2_encoded_frame_close (GstVc2EncodedFrame *frame)
{
  if (frame->buffer) {
    gst_buffer_unmap (frame->buffer, &frame->map);
    frame->encoding->encoder.likely_quantiser = frame->plan.quantiser;
  }
  return g_steal_pointer (&frame->buffer);
}
