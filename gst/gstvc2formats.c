#include "gst/gstvc2formats.h"

/* The values that a sequence header's indices stand for (11.4.10). */
static const gint primaries[] = { GST_VIDEO_COLOR_PRIMARIES_BT709,
  GST_VIDEO_COLOR_PRIMARIES_SMPTE170M, GST_VIDEO_COLOR_PRIMARIES_BT470BG,
  GST_VIDEO_COLOR_PRIMARIES_SMPTEST428, GST_VIDEO_COLOR_PRIMARIES_BT2020 };
static const gint matrices[] = { GST_VIDEO_COLOR_MATRIX_BT709,
  GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_COLOR_MATRIX_UNKNOWN,
  GST_VIDEO_COLOR_MATRIX_RGB, GST_VIDEO_COLOR_MATRIX_BT2020 };
static const gint transfers[] = { GST_VIDEO_TRANSFER_BT709,
  GST_VIDEO_TRANSFER_UNKNOWN, GST_VIDEO_TRANSFER_GAMMA10,
  GST_VIDEO_TRANSFER_UNKNOWN, GST_VIDEO_TRANSFER_SMPTE2084,
  GST_VIDEO_TRANSFER_ARIB_STD_B67 };

static const gchar *const chroma_formats[] = { "4:4:4", "4:2:2", "4:2:0" };

#define VALUE_AT(table, index) \
  ((guint) (index) < G_N_ELEMENTS (table) ? (table)[index] : 0)
#define INDEX_OF(table, value) index_of (table, G_N_ELEMENTS (table), value)
/* Of an unknown value, which is 0, there is nothing to lose. */
#define KEEPS(table, value) \
  (!(value) || (table)[INDEX_OF (table, value)] == (gint) (value))

/* What the standard cannot say becomes index 0, which is BT.709. */
static gint
index_of (const gint *table, gint size, gint value)
{
  for (gint index = 0; value && index < size; index++) {
    if (table[index] == value)
      return index;
  }
  return 0;
}

/* The narrowest format that loses nothing. */
static GstVideoFormat
choose_format (const Vc2Sequence *sequence)
{
  static const gchar *const names[][4] = {
    { "Y444", "Y42B", "I420", "GBR" },
    { "Y444_10LE", "I422_10LE", "I420_10LE", "GBR_10LE" },
    { "Y444_12LE", "I422_12LE", "I420_12LE", "GBR_12LE" },
    { "Y444_16LE", "Y444_16LE", "Y444_16LE", GST_VC2_RGB16 },
  };
  const gint depth = vc2_sequence_max_bit_depth (sequence);

  return gst_video_format_from_string (names[CLAMP ((depth - 7) / 2, 0,
      3)][sequence->colour.matrix == VC2_MATRIX_RGB ? 3
                                                    : sequence->chroma_format]);
}

static GstVideoColorimetry
choose_colorimetry (const Vc2Sequence *sequence)
{
  GstVideoColorimetry colorimetry = {
    .range = sequence->range.luma_offset ? GST_VIDEO_COLOR_RANGE_16_235
                                         : GST_VIDEO_COLOR_RANGE_0_255,
    .matrix = VALUE_AT (matrices, sequence->colour.matrix),
    .transfer = VALUE_AT (transfers, sequence->colour.transfer),
    .primaries = VALUE_AT (primaries, sequence->colour.primaries),
  };

  /* GStreamer names the one television curve after each standard. */
  if (colorimetry.transfer != GST_VIDEO_TRANSFER_BT709)
    return colorimetry;
  if (colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT601)
    colorimetry.transfer = GST_VIDEO_TRANSFER_BT601;
  else if (colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
    colorimetry.transfer = vc2_sequence_max_bit_depth (sequence) > 10
        ? GST_VIDEO_TRANSFER_BT2020_12
        : GST_VIDEO_TRANSFER_BT2020_10;
  return colorimetry;
}

void
gst_vc2_sequence_to_info (
    const Vc2Sequence *sequence, gint discard, GstVideoInfo *info)
{
  const Vc2Rectangle size = vc2_sequence_video_size (sequence);

  gst_video_info_set_interlaced_format (info, choose_format (sequence),
      sequence->interlaced ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
                           : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
      vc2_divide_up (size.width, 1 << discard),
      vc2_divide_up (size.height, 1 << discard));
  info->fps_n = sequence->frame_rate.numerator;
  info->fps_d = sequence->frame_rate.denominator;
  info->par_n = sequence->pixel_aspect_ratio.numerator;
  info->par_d = sequence->pixel_aspect_ratio.denominator;
  info->colorimetry = choose_colorimetry (sequence);
  if (sequence->interlaced)
    GST_VIDEO_INFO_FIELD_ORDER (info) = sequence->top_field_first
        ? GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
        : GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
}

gboolean
gst_vc2_can_signal_colorimetry (const GstVideoColorimetry *colorimetry)
{
  const GstVideoTransferFunction transfer = colorimetry->transfer;
  const gboolean television = transfer == GST_VIDEO_TRANSFER_BT601 ||
      transfer == GST_VIDEO_TRANSFER_BT2020_10 ||
      transfer == GST_VIDEO_TRANSFER_BT2020_12;

  return KEEPS (primaries, colorimetry->primaries) &&
      KEEPS (matrices, colorimetry->matrix) &&
      (television || KEEPS (transfers, transfer));
}

static Vc2SignalRange
signal_range (const GstVideoInfo *info)
{
  const gint extra_bits = (gint) GST_VIDEO_INFO_COMP_DEPTH (info, 0) - 8;
  const gint full = (256 << extra_bits) - 1;
  const gboolean limited =
      info->colorimetry.range != GST_VIDEO_COLOR_RANGE_0_255;
  Vc2SignalRange range = { 0, full, 128 << extra_bits, full };

  if (limited)
    range = (Vc2SignalRange){ 16 << extra_bits, 219 << extra_bits,
      128 << extra_bits, 224 << extra_bits };
  /* Components of RGB are alike, but full range has presets that are not. */
  if (limited && GST_VIDEO_INFO_IS_RGB (info)) {
    range.chroma_offset = range.luma_offset;
    range.chroma_excursion = range.luma_excursion;
  }
  return range;
}

static Vc2Ratio
lowest_terms (gint numerator, gint denominator)
{
  const gint divisor =
      gst_util_greatest_common_divisor (numerator, denominator);

  return (Vc2Ratio){ numerator / divisor, denominator / divisor };
}

void
gst_vc2_sequence_from_info (Vc2Sequence *sequence, const GstVideoInfo *info,
    GstBuffer *buffer, gboolean field_coding)
{
  const gboolean interlaced = GST_VIDEO_INFO_IS_INTERLACED (info);

  *sequence = (Vc2Sequence){ .major_version = 2,
    .profile = VC2_PROFILE_HIGH_QUALITY,
    .chroma_format = (gint) (info->finfo->w_sub[1] + info->finfo->h_sub[1]),
    .interlaced = interlaced,
    .top_field_first = interlaced && gst_vc2_top_field_first (info, buffer),
    /* A sequence cannot have a variable rate. */
    .frame_rate = info->fps_n > 0 ? lowest_terms (info->fps_n, info->fps_d)
                                  : (Vc2Ratio){ 25, 1 },
    .pixel_aspect_ratio = lowest_terms (info->par_n, info->par_d),
    .range = signal_range (info),
    .colour = { INDEX_OF (primaries, info->colorimetry.primaries),
        GST_VIDEO_INFO_IS_RGB (info)
            ? VC2_MATRIX_RGB
            : INDEX_OF (matrices, info->colorimetry.matrix),
        INDEX_OF (transfers, info->colorimetry.transfer) },
    .field_coding = interlaced && field_coding };
  vc2_sequence_set_video_size (sequence, info->width, info->height);
}

static const gchar *
profile_name (Vc2Profile profile)
{
  switch (profile) {
    case VC2_PROFILE_LOW_DELAY:
      return "vc2-low-delay";
    case VC2_PROFILE_SIMPLE:
      return "vc2-simple";
    case VC2_PROFILE_MAIN:
      return "vc2-main";
    case VC2_PROFILE_HIGH_QUALITY:
      return "vc2-high-quality";
    default:
      return "main";
  }
}

GstCaps *
gst_vc2_sequence_to_caps (const Vc2Sequence *sequence)
{
  g_autofree gchar *level = g_strdup_printf ("%d", sequence->level);
  GstVideoInfo info;

  gst_vc2_sequence_to_info (sequence, 0, &info);

  GstCaps *caps = gst_video_info_to_caps (&info);
  GstStructure *structure = gst_caps_get_structure (caps, 0);
  gst_structure_set_name (structure, "video/x-dirac");
  gst_structure_remove_fields (structure, "format", "chroma-site", NULL);
  gst_structure_set (structure, "parsed", G_TYPE_BOOLEAN, TRUE, "profile",
      G_TYPE_STRING, profile_name (sequence->profile), "level", G_TYPE_STRING,
      level, "chroma-format", G_TYPE_STRING,
      chroma_formats[sequence->chroma_format], "bit-depth-luma", G_TYPE_UINT,
      vc2_sequence_bit_depth (sequence, 0), "bit-depth-chroma", G_TYPE_UINT,
      vc2_sequence_bit_depth (sequence, 1), NULL);
  return caps;
}

static gboolean
format_suits (const gchar *name, const GstStructure *stream)
{
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (name));
  g_autoptr (GstStructure) coded =
      gst_structure_new (gst_structure_get_name (stream), "chroma-format",
          G_TYPE_STRING, chroma_formats[format->w_sub[1] + format->h_sub[1]],
          "bit-depth-luma", G_TYPE_UINT, format->depth[0], "bit-depth-chroma",
          G_TYPE_UINT, format->depth[1], NULL);

  return gst_structure_can_intersect (coded, stream);
}

GstCaps *
gst_vc2_video_for_stream (const gchar *name, const GstStructure *stream)
{
  static const gchar *const shared[] = { "width", "height", "framerate",
    "pixel-aspect-ratio", "colorimetry" };
  g_auto (GStrv) names = g_strsplit (GST_VC2_CODEC_FORMATS, ", ", -1);
  g_auto (GValue) formats = G_VALUE_INIT;

  gst_value_list_init (&formats, 0);
  for (gchar **format = names; *format; format++) {
    GValue value = G_VALUE_INIT;

    if (!format_suits (*format, stream))
      continue;
    g_value_set_string (g_value_init (&value, G_TYPE_STRING), *format);
    gst_value_list_append_and_take_value (&formats, &value);
  }
  if (gst_value_list_get_size (&formats) == 0)
    return gst_caps_new_empty ();

  GstCaps *caps = gst_caps_new_empty_simple (name);
  gst_caps_set_features (caps, 0, gst_caps_features_new_any ());
  gst_caps_set_value (caps, "format", &formats);
  for (guint f = 0; f < G_N_ELEMENTS (shared); f++) {
    if (gst_structure_has_field (stream, shared[f]))
      gst_caps_set_value (
          caps, shared[f], gst_structure_get_value (stream, shared[f]));
  }
  return caps;
}

void
gst_vc2_buffer_describe (GstBuffer *buffer, const Vc2Sequence *sequence)
{
  const Vc2Rectangle size = vc2_sequence_video_size (sequence);
  const Vc2Rectangle clean = sequence->clean_area;

  if (sequence->interlaced)
    GST_BUFFER_FLAG_SET (buffer,
        GST_VIDEO_BUFFER_FLAG_INTERLACED |
            (sequence->top_field_first ? GST_VIDEO_BUFFER_FLAG_TFF : 0));

  if (clean.width < size.width || clean.height < size.height) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    *crop = (GstVideoCropMeta){ crop->meta, clean.x, clean.y, clean.width,
      clean.height };
  }
}

gboolean
gst_vc2_meta_is_placed (const GstMeta *meta)
{
  const GType api = meta->info->api;

  return gst_meta_api_type_has_tag (
             api, g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR)) ||
      gst_meta_api_type_has_tag (
          api, g_quark_from_static_string (GST_META_TAG_VIDEO_ORIENTATION_STR));
}

static gboolean
drop_if_placed (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  const GType api = (*meta)->info->api;

  if (gst_vc2_meta_is_placed (*meta) && api != GST_VIDEO_META_API_TYPE &&
      api != GST_VIDEO_CROP_META_API_TYPE &&
      !GST_META_FLAG_IS_SET (*meta, GST_META_FLAG_LOCKED))
    *meta = NULL;
  return TRUE;
}

void
gst_vc2_buffer_drop_places (GstBuffer *buffer)
{
  gst_buffer_foreach_meta (buffer, drop_if_placed, NULL);
}

void
gst_vc2_buffer_shrink_metas (GstBuffer *buffer, gint discard)
{
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);

  if (discard > 0)
    gst_vc2_buffer_drop_places (buffer);

  if (crop)
    *crop = (GstVideoCropMeta){ crop->meta, crop->x >> discard,
      crop->y >> discard, vc2_divide_up ((gint) crop->width, 1 << discard),
      vc2_divide_up ((gint) crop->height, 1 << discard) };
}

/* Those of the memory or of the colour space do not. */
static gboolean
outlives_the_samples (const GstMeta *meta)
{
  static const gchar *const lasting[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  for (const gchar *const *tag = gst_meta_api_type_get_tags (meta->info->api);
      tag && *tag; tag++) {
    if (!g_strv_contains (lasting, *tag))
      return FALSE;
  }
  return TRUE;
}

void
gst_vc2_buffer_copy_metadata (GstBuffer *to, GstBuffer *from, gboolean crop)
{
  GstMetaTransformCopy whole = { FALSE, 0, (gsize) -1 };
  gpointer state = NULL;

  gst_buffer_copy_into (
      to, from, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (from, &state));) {
    if (meta->info->transform_func && outlives_the_samples (meta) &&
        (crop || meta->info->api != GST_VIDEO_CROP_META_API_TYPE))
      meta->info->transform_func (
          to, meta, from, _gst_meta_transform_copy, &whole);
  }
}

GstClockTime
gst_vc2_frames_to_time (gint frames, const GstVideoInfo *info)
{
  return info->fps_n ? gst_util_uint64_scale_int (
                           frames * GST_SECOND, info->fps_d, info->fps_n)
                     : 0;
}

gboolean
gst_vc2_top_field_first (const GstVideoInfo *info, GstBuffer *buffer)
{
  if (GST_VIDEO_INFO_FIELD_ORDER (info) != GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return GST_VIDEO_INFO_FIELD_ORDER (info) ==
        GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  /* A progressive frame has no order, so guess the common one. */
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
      !GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED))
    return TRUE;
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
}

gboolean
gst_vc2_info_from_caps (GstVideoInfo *info, const GstCaps *caps)
{
  g_autoptr (GstCaps) raw = gst_caps_copy (caps);

  gst_structure_set_name (gst_caps_get_structure (raw, 0), GST_VC2_RAW);
  return gst_video_info_from_caps (info, raw);
}

Vc2Image
gst_vc2_frame_to_image (const GstVideoFrame *frame)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  Vc2Image image = { .n_channels = (gint) format->n_components,
    .sample_size = format->depth[0] > 8 ? 2 : 1 };

  for (gint c = 0; c < image.n_channels; c++) {
    /* GStreamer puts the V of P010 one byte after U, and not one sample. */
    const gint place =
        (gint) vc2_round_up (format->poffset[c], image.sample_size);

    image.channels[c] =
        (Vc2Channel){ .data = (guint8 *) frame->data[format->plane[c]] + place,
          .stride = GST_VIDEO_FRAME_COMP_STRIDE (frame, c),
          .step = GST_VIDEO_FRAME_COMP_PSTRIDE (frame, c),
          .place = place,
          .width = GST_VIDEO_FRAME_COMP_WIDTH (frame, c),
          .height = GST_VIDEO_FRAME_COMP_HEIGHT (frame, c),
          .sub_x = (gint) format->w_sub[c],
          .sub_y = (gint) format->h_sub[c],
          .depth = (gint) format->depth[c],
          .shift = (gint) format->shift[c] };
  }

  if (image.n_channels == 3 && format->pixel_stride[0] == 4) {
    /* The offsets of a pixel's four bytes add up to 6. */
    Vc2Channel *padding = &image.channels[image.n_channels++];

    *padding = image.channels[0];
    padding->place = 6 - image.channels[0].place - image.channels[1].place -
        image.channels[2].place;
    padding->data = (guint8 *) frame->data[0] + padding->place;
  }
  return image;
}

const gint *
gst_vc2_coded_order (const GstVideoInfo *info)
{
  static const gint yuv[] = { GST_VIDEO_COMP_Y, GST_VIDEO_COMP_U,
    GST_VIDEO_COMP_V };
  static const gint rgb[] = { GST_VIDEO_COMP_G, GST_VIDEO_COMP_B,
    GST_VIDEO_COMP_R };

  return GST_VIDEO_INFO_IS_RGB (info) ? rgb : yuv;
}
