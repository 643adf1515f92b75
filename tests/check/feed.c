#include "tests/check/feed.h"

GStrv
formats_taken_by (const char *element)
{
  g_autoptr (GstElement) instance = gst_element_factory_make (element, NULL);
  g_autoptr (GstCaps) raw = gst_caps_new_empty_simple ("video/x-raw");
  g_autoptr (GstCaps) all =
      gst_pad_get_pad_template_caps (instance->sinkpads->data);
  g_autoptr (GstCaps) caps = gst_caps_normalize (gst_caps_intersect (all, raw));
  GStrv formats = g_new0 (char *, gst_caps_get_size (caps) + 1);

  fail_if (gst_caps_is_empty (caps));
  for (guint f = 0; f < gst_caps_get_size (caps); f++)
    formats[f] = g_strdup (
        gst_structure_get_string (gst_caps_get_structure (caps, f), "format"));
  return formats;
}

GstVideoInfo
video_of (const char *format, int width, int height, const char *fields)
{
  g_autofree char *text = g_strdup_printf (
      "video/x-raw, format=%s, width=%d, height=%d, framerate=%d/1, %s", format,
      width, height, FEED_FPS, fields);
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  GstVideoInfo info;

  fail_unless (caps && gst_video_info_from_caps (&info, caps), "%s", text);
  return info;
}

static int
random_side (GRand *rand, int longest)
{
  const int halvings = g_rand_int_range (rand, 0, 5);
  const int limit = MAX (longest >> halvings, 1);

  return g_rand_int_range (rand, 1, limit + 1);
}

GstVideoInfo
video_up_to (
    GRand *rand, const char *format, int width, int height, const char *fields)
{
  const int random_width = random_side (rand, width);

  return video_of (format, random_width, random_side (rand, height), fields);
}

const char *
random_scan (GRand *rand)
{
  static const char *const scans[] = { PROGRESSIVE, TOP_FIRST, BOTTOM_FIRST };

  return scans[g_rand_int_range (rand, 0, G_N_ELEMENTS (scans))];
}

GstBuffer *
noise_frame (GRand *rand, const GstVideoInfo *info)
{
  return random_video_buffer (rand, info, 2 * g_rand_int_range (rand, 0, 9));
}

GstBuffer *
fading_frame (GRand *rand, const GstVideoInfo *info)
{
  GstBuffer *buffer = noise_frame (rand, info);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_READWRITE));
  for (int c = 0; c < (int) info->finfo->n_components; c++) {
    const int depth = (int) GST_VIDEO_INFO_COMP_DEPTH (info, c);
    const int grey = 1 << (depth - 1);
    const int width = GST_VIDEO_INFO_COMP_WIDTH (info, c);
    const int height = GST_VIDEO_INFO_COMP_HEIGHT (info, c);

    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        const int noise = (int) frame_sample (&frame, c, x, y) - grey;
        const int bits = g_rand_int_range (rand, 0, 500) ? depth * x / width
                                                         : depth * y / height;

        frame_set_sample (&frame, c, x, y, grey + noise / (grey >> bits));
      }
    }
  }
  gst_video_frame_unmap (&frame);
  return buffer;
}

static void
paint (const GstVideoInfo *info, GstBuffer *buffer, int first_component,
    guint even, guint odd)
{
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_WRITE));
  for (int c = first_component; c < (int) info->finfo->n_components; c++) {
    const guint max = (1U << GST_VIDEO_INFO_COMP_DEPTH (info, c)) - 1;

    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, c); y++) {
      for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (info, c); x++)
        frame_set_sample (&frame, c, x, y, MIN ((x + y) % 2 ? odd : even, max));
    }
  }
  gst_video_frame_unmap (&frame);
}

GstBuffer *
chessboard_frame (const GstVideoInfo *info, guint even, guint odd)
{
  GstBuffer *buffer =
      gst_buffer_new_wrapped (g_malloc0 (info->size), info->size);

  paint (info, buffer, 0, even, odd);
  return buffer;
}

void
make_opaque (const GstVideoInfo *info, GstBuffer *buffer)
{
  paint (info, buffer, GST_VIDEO_COMP_A, G_MAXUINT, G_MAXUINT);
}

void
configure (GstHarness *harness, const char *format, ...)
{
  GObject *element = G_OBJECT (child_named (harness->element, "it"));
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_auto (GStrv) words = g_strsplit_set (line, " =", -1);
  for (char **word = words; *word; word += 2) {
    fail_unless (
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), word[0]));
    gst_util_set_object_arg (element, word[0], word[1]);
  }
}

/* Returns how many came before. */
static guint
count_frame (GstHarness *harness)
{
  GObject *pad = G_OBJECT (harness->srcpad);
  const guint count = GPOINTER_TO_UINT (g_object_get_data (pad, "frames"));

  g_object_set_data (pad, "frames", GUINT_TO_POINTER (count + 1));
  return count;
}

GstFlowReturn
feed (GstHarness *harness, const GstVideoInfo *info, GstBuffer *frame)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (harness->srcpad);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  GstBuffer *copy = gst_buffer_copy (frame);

  if (!current || !gst_caps_is_equal (current, caps))
    gst_harness_set_src_caps (harness, gst_caps_ref (caps));
  GST_BUFFER_DURATION (copy) = GST_SECOND / FEED_FPS;
  GST_BUFFER_PTS (copy) = count_frame (harness) * GST_BUFFER_DURATION (copy);
  return gst_harness_push (harness, copy);
}

GstBuffer *
pass_through (GstHarness *harness, const GstVideoInfo *info, GstBuffer *frame)
{
  const GstFlowReturn flow = feed (harness, info, frame);
  GstBuffer *output = gst_harness_try_pull (harness);

  if (flow != GST_FLOW_OK || !output)
    fail ("%s %dx%d gave no frame (%s): %s", GST_VIDEO_INFO_NAME (info),
        info->width, info->height, gst_flow_get_name (flow),
        pop_message_text (harness->element, GST_MESSAGE_ERROR));
  return output;
}

static void
assert_caps_have (GstPad *pad, const char *fields)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const GstStructure *actual = gst_caps_get_structure (caps, 0);
  g_autofree char *text =
      g_strdup_printf ("%s, %s", gst_structure_get_name (actual), fields);
  g_autoptr (GstStructure) wanted = gst_structure_from_string (text, NULL);

  if (!gst_structure_is_subset (actual, wanted))
    fail ("%s lacks %s", gst_structure_to_string (actual), fields);
}

void
assert_output_has (GstHarness *harness, const char *fields)
{
  assert_caps_have (harness->sinkpad, fields);
}

void
assert_settles_on_input (GstElement *pipeline, const char *fields)
{
  g_autoptr (GstPad) input =
      gst_element_get_static_pad (child_named (pipeline, "it"), "sink");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  pipeline_await (pipeline, GST_MESSAGE_ASYNC_DONE);
  assert_caps_have (input, fields);
  pipeline_free (pipeline);
}
