#include "tests/check/helpers-reference.h"

static int
random_source (GRand *rand, const GstVideoFormatInfo *format, int component)
{
  for (;;) {
    const int source = g_rand_int_range (rand, -1, (int) format->n_components);

    if (source < 0 || format->w_sub[source] == format->w_sub[component])
      return source;
  }
}

Helpers
random_helpers (GRand *rand, const GstVideoInfo *info)
{
  const int radii[] = { 1, 2, 15, 16, 17, 64, g_rand_int_range (rand, 3, 15),
    g_rand_int_range (rand, 18, 64) };
  Helpers helpers = { .to_column = g_rand_boolean (rand) };

  if (g_rand_boolean (rand))
    helpers.map_length = (int) GST_VIDEO_INFO_N_COMPONENTS (info);
  for (int c = 0; c < helpers.map_length; c++)
    helpers.map[c] = random_source (rand, info->finfo, c);
  if (g_rand_boolean (rand))
    helpers.direction = g_rand_int_range (rand, 1, GST_VIDEO_ORIENTATION_AUTO);
  if (g_rand_boolean (rand))
    helpers.radius = radii[g_rand_int_range (rand, 0, G_N_ELEMENTS (radii))];
  if (g_rand_boolean (rand))
    helpers.reduce = g_rand_int_range (rand, REDUCE_SUM, N_REDUCTIONS);
  return helpers;
}

void
configure_helpers (GstHarness *harness, const Helpers *helpers)
{
  g_autoptr (GString) map = g_string_new (NULL);

  for (int c = 0; c < helpers->map_length; c++)
    g_string_append_printf (map, "%s%d", c ? "," : "", helpers->map[c]);
  configure (harness,
      "channel-map=<%s> video-direction=%d blur-radius=%d reduce=%d "
      "reduce-to=%s",
      map->str, helpers->direction, helpers->radius, helpers->reduce,
      helpers->to_column ? "column" : "row");
}

#define IS(name) (direction == GST_VIDEO_ORIENTATION_##name)

gboolean
transposes (GstVideoOrientationMethod direction)
{
  return IS (90R) || IS (90L) || IS (UL_LR) || IS (UR_LL);
}

gboolean
mirrors (GstVideoOrientationMethod direction)
{
  return IS (90R) || IS (180) || IS (HORIZ) || IS (UR_LL);
}

gboolean
turns_upside_down (GstVideoOrientationMethod direction)
{
  return IS (90L) || IS (180) || IS (VERT) || IS (UR_LL);
}

GstVideoInfo
reference_info (
    const Helpers *helpers, const GstVideoInfo *from, const char *format)
{
  const gboolean on_side = transposes (helpers->direction);

  return video_of (format ? format : GST_VIDEO_INFO_NAME (from),
      on_side ? from->height : from->width,
      on_side ? from->width : from->height,
      GST_VIDEO_INFO_IS_INTERLACED (from) ? TOP_FIRST : PROGRESSIVE);
}

/* A sample of one component, turned on its own. */
static guint
turned_sample (GstVideoOrientationMethod direction, const GstVideoFrame *frame,
    int c, int x, int y)
{
  const int width = GST_VIDEO_FRAME_COMP_WIDTH (frame, c);
  const int height = GST_VIDEO_FRAME_COMP_HEIGHT (frame, c);

  if (mirrors (direction))
    x = (transposes (direction) ? height : width) - 1 - x;
  if (turns_upside_down (direction))
    y = (transposes (direction) ? width : height) - 1 - y;
  return transposes (direction) ? frame_sample (frame, c, y, x)
                                : frame_sample (frame, c, x, y);
}

static guint
moved_sample (
    const Helpers *helpers, const GstVideoFrame *frame, int c, int x, int y)
{
  const GstVideoOrientationMethod direction = helpers->direction;
  const GstVideoFormatInfo *format = frame->info.finfo;
  const int source = c < helpers->map_length ? helpers->map[c] : c;

  if (source < 0)
    return 0;
  if (source >= (int) format->n_components)
    return (1U << format->depth[0]) - 1;
  if (!transposes (direction) || format->w_sub[source] == format->h_sub[source])
    return turned_sample (direction, frame, source, x, y);

  /* 4:2:2 on its side repeats rows and averages pairs of columns. videoflip
   * stops averaging at the chroma width, in all directions but one. */
  const int paired = MIN (frame->info.height,
      IS (90R) ? G_MAXINT : GST_VIDEO_FRAME_COMP_WIDTH (frame, source));
  const int partner = 2 * x + 1 < paired ? 2 * x + 1 : 2 * x;
  return (turned_sample (direction, frame, source, 2 * x, y / 2) +
             turned_sample (direction, frame, source, partner, y / 2)) /
      2;
}

/* Blurs every @step th row from @top, as a picture of their own. */
static void
blur_rows (GstVideoFrame *frame, int c, int radius, int top, int step)
{
  const int width = GST_VIDEO_FRAME_COMP_WIDTH (frame, c);
  const int height =
      (GST_VIDEO_FRAME_COMP_HEIGHT (frame, c) - top + step - 1) / step;
  const guint64 area = (guint64) (2 * radius + 1) * (2 * radius + 1);
  guint *row = g_new (guint, width);
  guint *across = g_new0 (guint, (gsize) width * height);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++)
      row[x] = frame_sample (frame, c, x, top + y * step);
    for (int x = 0; x < width; x++) {
      for (int i = x - radius; i <= x + radius; i++)
        across[y * width + x] += row[CLAMP (i, 0, width - 1)];
    }
  }
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      guint64 sum = 0;

      for (int i = y - radius; i <= y + radius; i++)
        sum += across[CLAMP (i, 0, height - 1) * width + x];
      frame_set_sample (frame, c, x, top + y * step, (sum + area / 2) / area);
    }
  }
  g_free (row);
  g_free (across);
}

GstBuffer *
reference_frame (const Helpers *helpers, const GstVideoInfo *from,
    GstBuffer *input, const GstVideoInfo *to)
{
  const int n_fields = GST_VIDEO_INFO_IS_INTERLACED (to) ? 2 : 1;
  GstBuffer *output = gst_buffer_new_allocate (NULL, to->size, NULL);
  GstVideoFrame source;
  GstVideoFrame result;

  fail_unless (gst_video_frame_map (&source, from, input, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&result, to, output, GST_MAP_READWRITE));
  for (int c = 0; c < (int) GST_VIDEO_INFO_N_COMPONENTS (to); c++) {
    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (to, c); y++) {
      for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (to, c); x++)
        frame_set_sample (
            &result, c, x, y, moved_sample (helpers, &source, c, x, y));
    }
    for (int field = 0; helpers->radius && field < n_fields; field++)
      blur_rows (&result, c, helpers->radius, field, n_fields);
  }
  gst_video_frame_unmap (&source);
  gst_video_frame_unmap (&result);
  return output;
}

static GValue
reduce_line (
    const Helpers *helpers, const GstVideoFrame *frame, int c, int line)
{
  const int length = helpers->to_column
      ? GST_VIDEO_FRAME_COMP_WIDTH (frame, c)
      : GST_VIDEO_FRAME_COMP_HEIGHT (frame, c);
  guint64 totals[N_REDUCTIONS] = { [REDUCE_MIN] = G_MAXUINT64 };
  GValue number = G_VALUE_INIT;

  for (int i = 0; i < length; i++) {
    const guint64 sample = helpers->to_column
        ? frame_sample (frame, c, i, line)
        : frame_sample (frame, c, line, i);

    totals[REDUCE_SUM] += sample;
    totals[REDUCE_MIN] = MIN (totals[REDUCE_MIN], sample);
    totals[REDUCE_MAX] = MAX (totals[REDUCE_MAX], sample);
    totals[REDUCE_SUM_OF_SQUARES] += sample * sample;
  }
  if (helpers->reduce == REDUCE_AVERAGE)
    g_value_set_double (g_value_init (&number, G_TYPE_DOUBLE),
        (double) totals[REDUCE_SUM] / length);
  else
    g_value_set_uint64 (
        g_value_init (&number, G_TYPE_UINT64), totals[helpers->reduce]);
  return number;
}

GValue
reference_reduction (
    const Helpers *helpers, const GstVideoInfo *info, GstBuffer *output)
{
  GValue components = G_VALUE_INIT;
  GstVideoFrame frame;

  g_value_init (&components, GST_TYPE_ARRAY);
  fail_unless (gst_video_frame_map (&frame, info, output, GST_MAP_READ));
  for (int c = 0; c < (int) GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    const int n_lines = helpers->to_column
        ? GST_VIDEO_INFO_COMP_HEIGHT (info, c)
        : GST_VIDEO_INFO_COMP_WIDTH (info, c);
    GValue numbers = G_VALUE_INIT;

    g_value_init (&numbers, GST_TYPE_ARRAY);
    for (int line = 0; line < n_lines; line++) {
      GValue number = reduce_line (helpers, &frame, c, line);

      gst_value_array_append_and_take_value (&numbers, &number);
    }
    gst_value_array_append_and_take_value (&components, &numbers);
  }
  gst_video_frame_unmap (&frame);
  return components;
}

void
assert_reduced (const Helpers *helpers, const GstVideoInfo *info,
    GstBuffer *actual, GstBuffer *expected)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (actual, "GstVc2ReduceMeta");

  assert_equals_int (meta != NULL, helpers->reduce != REDUCE_NONE);
  if (!meta)
    return;

  g_auto (GValue) wanted = reference_reduction (helpers, info, expected);
  const GValue *values =
      gst_structure_get_value (gst_custom_meta_get_structure (meta), "values");
  fail_unless (gst_value_compare (values, &wanted) == GST_VALUE_EQUAL,
      "%s %dx%d: reduction %d to a %s differs", GST_VIDEO_INFO_NAME (info),
      info->width, info->height, helpers->reduce,
      helpers->to_column ? "column" : "row");
}
