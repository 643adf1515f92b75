/* Pictures stay on the GPU where the neighbour takes them there. */
#include <gst/app/app.h>

#include "tests/check/feed.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"

static gboolean
is_on_gpu (GstBuffer *buffer)
{
  return gst_memory_is_type (
      gst_buffer_peek_memory (buffer, 0), "gst.cuda.memory");
}

static void
check_output_memory (StreamFormat format, const char *accepted, gboolean on_gpu)
{
  g_autoptr (Stream) stream = random_stream (format, 3);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new ("cuda", decoders[d], "");

    if (accepted)
      gst_harness_set_sink_caps_str (harness, accepted);
    push_stream_and_eos (harness, stream);

    const GstVideoInfo info = harness_output_info (harness);
    for (int f = 0; f < 3; f++) {
      g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

      assert_decoded (&info, buffer, stream_frame (stream, f));
      assert_equals_int (is_on_gpu (buffer), on_gpu);
    }
  }
}

GST_START_TEST (test_cuda_memory_when_asked_for)
{
  StreamFormat format = small_format ();

  check_output_memory (format, CUDA_VIDEO, TRUE);
  format.chroma_format = STREAM_422;
  format.luma_bits = format.chroma_bits = 10;
  format.interlaced = format.field_coding = true;
  check_output_memory (format, CUDA_VIDEO "; video/x-raw", TRUE);
}
GST_END_TEST;

GST_START_TEST (test_system_memory_otherwise)
{
  check_output_memory (small_format (), NULL, FALSE);
  check_output_memory (small_format (), "video/x-raw", FALSE);
}
GST_END_TEST;

static GstPadProbeReturn
count_if_on_gpu (GstPad *pad, GstPadProbeInfo *probe, gpointer count)
{
  g_atomic_int_add ((int *) count, is_on_gpu (probe->data));
  return GST_PAD_PROBE_OK;
}

/* Counts the buffers that enter and leave @name in CUDA memory. */
static void
watch_element (GstElement *bin, const char *name, int *count)
{
  for (GList *pad = child_named (bin, name)->pads; pad; pad = pad->next)
    gst_pad_add_probe (
        pad->data, GST_PAD_PROBE_TYPE_BUFFER, count_if_on_gpu, count, NULL);
}

GST_START_TEST (test_between_cudaupload_and_cudadownload)
{
  g_autoptr (GstHarness) harness = harness_new ("cuda",
      "cudaupload ! " CUDA_VIDEO " ! vc2wavelet name=forward ! "
      "vc2wavelet name=inverse ! cudadownload");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  GstVideoInfo info;
  int on_gpu = 0;

  watch_element (harness->element, "forward", &on_gpu);
  watch_element (harness->element, "inverse", &on_gpu);
  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420, 200, 120);
  gst_harness_set_sink_caps_str (harness, "video/x-raw");
  gst_harness_set_src_caps (harness, gst_video_info_to_caps (&info));

  g_autoptr (GstBuffer) input = random_video_buffer (rand, &info, 0);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (harness, gst_buffer_ref (input));
  assert_frames_equal (&info, output, input);
  assert_equals_int (on_gpu, 4);
}
GST_END_TEST;

/* Not given the tests' context: the elements must agree on one themselves. */
GST_START_TEST (test_into_cudaconvert_with_one_context)
{
  GstElement *pipeline = gst_parse_launch (
      "appsrc name=source caps=video/x-dirac ! vc2parse ! "
      "vc2entropydec backend=cuda ! vc2wavelet name=inverse backend=cuda ! "
      "cudaconvert ! " CUDA_VIDEO ",format=RGBA ! fakesink",
      NULL);
  GstAppSrc *source = GST_APP_SRC (child_named (pipeline, "source"));
  g_autoptr (Stream) stream = random_stream (small_format (), 3);
  int on_gpu = 0;

  watch_element (pipeline, "inverse", &on_gpu);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_app_src_push_buffer (
      source, stream_buffer (stream, 0, stream->bytes->len));
  gst_app_src_end_of_stream (source);
  pipeline_await (pipeline, GST_MESSAGE_HAVE_CONTEXT);

  g_autoptr (GstMessage) next =
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), PATIENCE,
          GST_MESSAGE_HAVE_CONTEXT | GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  pipeline_free (pipeline);
  assert_equals_string (next ? GST_MESSAGE_TYPE_NAME (next) : NULL, "eos");
  assert_equals_int (on_gpu, 2 * 3);
}
GST_END_TEST;

static const char *
obstacle_to (const char *element)
{
  return gpu_obstacle () ? gpu_obstacle () : element_obstacle (element);
}

Suite *
cuda_memory_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("cuda-memory", &tcase);

  add_gpu_test (tcase, test_cuda_memory_when_asked_for);
  add_gpu_test (tcase, test_system_memory_otherwise);
  add_test_unless (tcase, test_between_cudaupload_and_cudadownload,
      obstacle_to ("cudaupload"));
  add_test_unless (tcase, test_into_cudaconvert_with_one_context,
      obstacle_to ("cudaconvert"));
  return suite;
}
