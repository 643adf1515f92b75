#include "tests/check/streams.h"

const char *const decoders[N_DECODERS] = { "vc2dec name=decoder n-threads=3",
  "vc2entropydec name=decoder n-threads=3 ! vc2wavelet name=inverse" };

StreamFormat
small_format (void)
{
  return (StreamFormat){ .width = 48,
    .height = 32,
    .chroma_format = STREAM_420,
    .luma_bits = 8,
    .chroma_bits = 8,
    .frame_rate = { GST_SECOND / FRAME_DURATION, 1 } };
}

Stream *
random_stream (StreamFormat format, int n_frames)
{
  Stream *stream = stream_new (n_frames);

  stream_put_random_sequence (stream, &format, n_frames);
  return stream;
}

GstBuffer *
stream_buffer (const Stream *stream, gsize start, gsize end)
{
  return gst_buffer_new_memdup (stream->bytes->data + start, end - start);
}

GstHarness *
parsing_harness_new (
    const char *backend, const char *elements, const char *properties)
{
  GstHarness *harness =
      harness_new (backend, "vc2parse ! %s %s", elements, properties);

  gst_harness_set_src_caps_str (harness, "video/x-dirac");
  return harness;
}

GstHarness *
file_harness_new (const char *backend, const char *decoder)
{
  GstHarness *harness = parsing_harness_new (backend, decoder, "");

  harness_feed_as_file (harness);
  return harness;
}

void
push_chunks (
    GstHarness *harness, const Stream *stream, gsize start, gsize chunk)
{
  const gsize size = stream->bytes->len;

  for (gsize at = start; at < size; at += chunk) {
    if (gst_harness_push (harness,
            stream_buffer (stream, at, MIN (at + chunk, size))) != GST_FLOW_OK)
      fail ("the chunk at %" G_GSIZE_FORMAT " was refused", at);
  }
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
}

GstFlowReturn
offer_frame (GstHarness *harness, const Stream *stream, int number)
{
  const StreamFrame *frame = stream_frame (stream, number);

  return gst_harness_push (
      harness, stream_buffer (stream, frame->start, frame->end));
}

void
push_frames (GstHarness *harness, const Stream *stream, int first, int end)
{
  for (int f = first; f < end; f++) {
    const GstFlowReturn flow = offer_frame (harness, stream, f);

    fail_unless (flow == GST_FLOW_OK, "frame %d: %s: %s", f,
        gst_flow_get_name (flow),
        pop_message_text (harness->element, GST_MESSAGE_ERROR));
  }
}

void
push_stream_and_eos (GstHarness *harness, const Stream *stream)
{
  push_frames (harness, stream, 0, (int) stream->frames->len);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
}

static void
paint_component (GstVideoFrame *frame, int coded, const StreamFrame *source)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  /* RGB is coded as G, B, R. */
  const int c = GST_VIDEO_FORMAT_INFO_IS_RGB (format) ? (coded + 1) % 3 : coded;
  const int width = GST_VIDEO_FRAME_COMP_WIDTH (frame, c);
  const int height = GST_VIDEO_FRAME_COMP_HEIGHT (frame, c);
  const int spare_bits =
      (int) format->depth[c] - stream_format_bits (&source->format, coded);
  RefArray samples = stream_frame_decode (source, coded);

  fail_unless (
      spare_bits >= 0 && width >= samples.width && height >= samples.height,
      "%s cannot hold the picture", format->name);
  for (int y = 0; y < height; y++) {
    /* Rows are repeated within their field. */
    const int fields = source->n_pictures;
    const int row = y / fields * samples.height / height * fields + y % fields;

    for (int x = 0; x < width; x++)
      frame_set_sample (frame, c, x, y,
          *ref_at (&samples, x * samples.width / width, row) << spare_bits);
  }
  ref_array_clear (&samples);
}

void
assert_decoded (
    const GstVideoInfo *info, GstBuffer *buffer, const StreamFrame *expected)
{
  g_autoptr (GstBuffer) painted = gst_buffer_new_and_alloc (info->size);
  GstVideoFrame frame;

  assert_equals_int (info->width, expected->format.width);
  assert_equals_int (info->height, expected->format.height);
  /* Any alpha is opaque. */
  gst_buffer_memset (painted, 0, 0xff, info->size);
  fail_unless (gst_video_frame_map (&frame, info, painted, GST_MAP_WRITE));
  for (int c = 0; c < 3; c++)
    paint_component (&frame, c, expected);
  gst_video_frame_unmap (&frame);
  assert_frames_equal (info, buffer, painted);
}

void
assert_sample_decoded (GstSample *sample, const StreamFrame *expected)
{
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  assert_decoded (&info, gst_sample_get_buffer (sample), expected);
}

void
assert_pulls_frames (
    GstHarness *harness, const Stream *stream, int first, int end)
{
  const GstVideoInfo info = harness_output_info (harness);
  const int count = end - first; /* the macro has a "first" of its own */

  assert_equals_int (gst_harness_buffers_in_queue (harness), count);
  for (int f = first; f < end; f++) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

    assert_decoded (&info, buffer, stream_frame (stream, f));
  }
}

const char *
element_obstacle (const char *name)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);
  g_autofree char *reason = g_strdup_printf ("%s is not installed", name);

  return factory ? NULL : g_intern_string (reason);
}
