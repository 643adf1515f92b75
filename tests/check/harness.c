#include "tests/check/harness.h"

#include "tests/check/suites.h"

static gpointer
create_cuda_context (gpointer unused)
{
  GstElement *pipeline = gst_parse_launch ("( vc2dec backend=cuda )", NULL);
  g_autoptr (GstBus) bus = gst_bus_new ();
  GstContext *context = NULL;

  gst_element_set_bus (pipeline, bus);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);

  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_HAVE_CONTEXT);
  if (message)
    gst_message_parse_have_context (message, &context);
  pipeline_free (pipeline);
  gst_bus_set_flushing (bus, TRUE);
  return context;
}

static void
choose_backend (GstBin *top, GstBin *bin, GstElement *element, char *backend)
{
  if (g_object_class_find_property (
          G_OBJECT_GET_CLASS (element), "active-backend"))
    gst_util_set_object_arg (G_OBJECT (element), "backend", backend);
}

static void
choose_backend_of_item (const GValue *item, gpointer backend)
{
  choose_backend (NULL, NULL, g_value_get_object (item), backend);
}

static void
use_backend (GstElement *bin, const char *backend)
{
  static GOnce cuda_context = G_ONCE_INIT;
  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (GST_BIN (bin));
  gpointer name = (gpointer) g_intern_string (backend);

  gst_iterator_foreach (elements, choose_backend_of_item, name);
  g_signal_connect (
      bin, "deep-element-added", G_CALLBACK (choose_backend), name);
  if (!gpu_obstacle () && g_once (&cuda_context, create_cuda_context, NULL))
    gst_element_set_context (bin, cuda_context.retval);
}

GstHarness *
harness_new (const char *backend, const char *format, ...)
{
  GError *error = NULL;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autoptr (GstBus) bus = gst_bus_new ();
  GstElement *bin = gst_parse_bin_from_description (line, TRUE, &error);
  fail_if (error, "%s: %s", line, error ? error->message : "");
  gst_element_set_bus (gst_object_ref_sink (bin), bus);
  use_backend (bin, backend);

  GstHarness *harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_object_unref (bin);
  return harness;
}

static GstPadProbeReturn
claim_to_seek (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  GstFormat format;

  if (GST_QUERY_TYPE (query) != GST_QUERY_SEEKING)
    return GST_PAD_PROBE_OK;
  gst_query_parse_seeking (query, &format, NULL, NULL, NULL);
  gst_query_set_seeking (query, format, TRUE, 0, -1);
  return GST_PAD_PROBE_HANDLED;
}

void
harness_feed_as_file (GstHarness *harness)
{
  gst_harness_set_live (harness, FALSE);
  gst_pad_add_probe (harness->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM,
      claim_to_seek, NULL, NULL);
}

GstElement *
pipeline_new (const char *backend, const char *format, ...)
{
  GError *error = NULL;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  GstElement *pipeline = gst_parse_launch (line, &error);
  fail_if (error, "%s: %s", line, error ? error->message : "");
  use_backend (gst_object_ref_sink (pipeline), backend);
  return pipeline;
}

static char *
text_of (GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  gst_structure_get (gst_message_get_structure (message), "gerror",
      G_TYPE_ERROR, &error, NULL);
  return g_strdup (error->message);
}

void
pipeline_await (GstElement *pipeline, GstMessageType type)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), PATIENCE, type | GST_MESSAGE_ERROR);

  fail_unless (message, "no %s message", gst_message_type_get_name (type));
  if (!(GST_MESSAGE_TYPE (message) & type))
    fail ("%s: %s", GST_MESSAGE_SRC_NAME (message), text_of (message));
}

void
pipeline_free (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

void
pipeline_run (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pipeline_await (pipeline, GST_MESSAGE_EOS);
  pipeline_free (pipeline);
}

GstElement *
child_named (GstElement *bin, const char *name)
{
  GstElement *child = gst_bin_get_by_name (GST_BIN (bin), name);

  fail_unless (child, "no element is called %s", name);
  gst_object_unref (child);
  return child;
}

char *
pop_message_text (GstElement *bin, GstMessageType type)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (GST_ELEMENT_BUS (bin), type);

  return message ? text_of (message) : NULL;
}

void
assert_posted (GstElement *bin, GstMessageType type, const char *words)
{
  g_autofree char *text = pop_message_text (bin, type);

  fail_unless (text && strstr (text, words), "expected \"%s\" in the %s: %s",
      words, gst_message_type_get_name (type), text ? text : "there is none");
}

GstVideoInfo
harness_output_info (GstHarness *harness)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);
  GstVideoInfo info;

  fail_unless (caps && gst_video_info_from_caps (&info, caps));
  return info;
}

static gpointer
sample_address (const GstVideoFrame *frame, int component, int x, int y)
{
  /* GStreamer gives the V of P010 an odd offset, inside the U. */
  const gboolean misplaced =
      GST_VIDEO_FRAME_COMP_DEPTH (frame, component) > 8 &&
      GST_VIDEO_FRAME_COMP_POFFSET (frame, component) % 2;

  return GST_VIDEO_FRAME_COMP_DATA (frame, component) + misplaced +
      (ptrdiff_t) y * GST_VIDEO_FRAME_COMP_STRIDE (frame, component) +
      (ptrdiff_t) x * GST_VIDEO_FRAME_COMP_PSTRIDE (frame, component);
}

guint
frame_sample (const GstVideoFrame *frame, int component, int x, int y)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  gconstpointer at = sample_address (frame, component, x, y);

  return format->depth[component] > 8
      ? *(const guint16 *) at >> format->shift[component]
      : *(const guint8 *) at;
}

void
frame_set_sample (
    GstVideoFrame *frame, int component, int x, int y, guint value)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  gpointer at = sample_address (frame, component, x, y);

  if (format->depth[component] > 8)
    *(guint16 *) at = value << format->shift[component];
  else
    *(guint8 *) at = value;
}

static GstBuffer *
padded_video_buffer (const GstVideoInfo *info, int padding)
{
  GstVideoInfo padded = *info;
  gsize size = 0;

  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (info); p++) {
    padded.stride[p] += padding;
    padded.offset[p] = size;
    size += (gsize) padded.stride[p] * info->height;
  }

  GstBuffer *buffer = gst_buffer_new_wrapped (g_malloc0 (size), size);
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (info), info->width, info->height,
      GST_VIDEO_INFO_N_PLANES (info), padded.offset, padded.stride);
  return buffer;
}

GstBuffer *
random_video_buffer (GRand *rand, const GstVideoInfo *info, int padding)
{
  GstBuffer *buffer = padded_video_buffer (info, padding);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_WRITE));
  for (int c = 0; c < (int) GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    const int max = (1 << GST_VIDEO_INFO_COMP_DEPTH (info, c)) - 1;

    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, c); y++) {
      for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (info, c); x++) {
        const int value = g_rand_int_range (rand, -max / 8, max + max / 8);

        frame_set_sample (&frame, c, x, y, CLAMP (value, 0, max));
      }
    }
  }
  gst_video_frame_unmap (&frame);
  return buffer;
}

void
assert_frames_equal (
    const GstVideoInfo *info, GstBuffer *actual, GstBuffer *expected)
{
  GstVideoFrame ours;
  GstVideoFrame theirs;

  fail_unless (actual && expected, "a frame is missing");
  fail_unless (gst_video_frame_map (&ours, info, actual, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&theirs, info, expected, GST_MAP_READ));
  for (int c = 0; c < (int) GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, c); y++) {
      for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (info, c); x++) {
        const guint got = frame_sample (&ours, c, x, y);
        const guint wanted = frame_sample (&theirs, c, x, y);

        /* Check records each assertion that passes, which is slow. */
        if (got != wanted)
          fail ("%s %dx%d: component %d at %d,%d is %u, not %u",
              GST_VIDEO_INFO_NAME (info), info->width, info->height, c, x, y,
              got, wanted);
      }
    }
  }
  gst_video_frame_unmap (&ours);
  gst_video_frame_unmap (&theirs);
}
