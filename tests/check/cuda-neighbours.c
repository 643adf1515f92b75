/* Neighbours on the GPU that use other contexts and other streams. */
#include "tests/check/feed.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"

#ifdef HAVE_CUDA
#include <cuda_runtime_api.h>
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudamemory.h>

#define TURN "vc2filter backend=cuda video-direction=180"
#define TURN_TWICE TURN " ! " TURN

static const char *const round_trips[] = { TURN_TWICE,
  "vc2wavelet backend=cuda ! vc2wavelet backend=cuda",
  "vc2enc backend=cuda rate-control=lossless ! vc2dec backend=cuda" };

static GstCudaContext *
context_of (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);

  fail_unless (gst_is_cuda_memory (memory));
  return ((GstCudaMemory *) memory)->context;
}

static GstCaps *
cuda_caps (const GstVideoInfo *info)
{
  GstCaps *caps = gst_video_info_to_caps (info);

  gst_caps_set_features_simple (caps,
      gst_caps_features_from_string (GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY));
  return caps;
}

/* A copy of @frame in the tests' context. */
static GstBuffer *
upload (const GstVideoInfo *info, GstBuffer *frame)
{
  g_autoptr (GstHarness) harness = harness_new ("cuda", TURN_TWICE);

  gst_harness_set_sink_caps_str (harness, CUDA_VIDEO);
  return pass_through (harness, info, frame);
}

/* Takes @input. */
static GstBuffer *
pass_on_gpu (GstHarness *harness, const GstVideoInfo *info, GstBuffer *input)
{
  gst_harness_set_sink_caps_str (harness, CUDA_VIDEO);
  gst_harness_set_src_caps (harness, cuda_caps (info));
  assert_equals_int (gst_harness_push (harness, input), GST_FLOW_OK);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
  return gst_harness_pull (harness);
}

GST_START_TEST (test_input_from_another_context)
{
  const GstVideoInfo info = video_of ("I420", 200, 120, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (GstBuffer) frame = noise_frame (rand, &info);
  g_autoptr (GstBuffer) input = upload (&info, frame);
  /* Not given the tests' context, it makes its own. */
  GstHarness *stranger = gst_harness_new_parse (round_trips[__i__]);
  g_autoptr (GstBuffer) foreign =
      pass_on_gpu (stranger, &info, gst_buffer_ref (input));

  /* Now only the buffer keeps that context alive. */
  gst_harness_teardown (stranger);
  fail_if (context_of (foreign) == context_of (input));

  g_autoptr (GstHarness) home = harness_new ("cuda", "%s", round_trips[__i__]);
  g_autoptr (GstBuffer) output =
      pass_on_gpu (home, &info, gst_buffer_ref (foreign));
  fail_unless (context_of (output) == context_of (input));
  assert_frames_equal (&info, output, frame);
}
GST_END_TEST;

static void
dawdle (void *unused)
{
  g_usleep (G_USEC_PER_SEC / 20);
}

/* A copy of @source, which from 1.24 on is not written yet when this returns.
 */
static GstBuffer *
produce_slowly (const GstVideoInfo *info, GstBuffer *source)
{
  GstCudaContext *context = context_of (source);
  g_autoptr (GstBufferPool) pool = gst_cuda_buffer_pool_new (context);
  g_autoptr (GstCaps) caps = cuda_caps (info);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  cudaStream_t stream = NULL;
  GstBuffer *copy;
  GstMapInfo from;
  GstMapInfo to;

#if GST_CHECK_VERSION(1, 24, 0)
  GstCudaStream *own = gst_cuda_stream_new (context);

  gst_buffer_pool_config_set_cuda_stream (config, own);
  stream = (cudaStream_t) gst_cuda_stream_get_handle (own);
  gst_cuda_stream_unref (own);
#endif
  gst_buffer_pool_config_set_params (config, caps, info->size, 0, 0);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
      gst_buffer_pool_set_active (pool, TRUE));
  fail_if (gst_buffer_pool_acquire_buffer (pool, &copy, NULL));
  gst_buffer_pool_set_active (pool, FALSE);

  fail_unless (gst_buffer_map (source, &from, GST_MAP_READ | GST_MAP_CUDA));
  fail_unless (gst_buffer_map (copy, &to, GST_MAP_WRITE | GST_MAP_CUDA));
  assert_equals_int (to.size, from.size);
  fail_unless (gst_cuda_context_push (context));
  fail_if (cudaMemsetAsync (to.data, 0, to.size, stream));
  fail_if (cudaLaunchHostFunc (stream, dawdle, NULL));
  fail_if (
      cudaMemcpyAsync (to.data, from.data, to.size, cudaMemcpyDefault, stream));
  if (!stream)
    fail_if (cudaStreamSynchronize (stream));
  gst_cuda_context_pop (NULL);
  gst_buffer_unmap (copy, &to);
  gst_buffer_unmap (source, &from);
  return copy;
}

/* Reads on the default stream, and heeds no other. */
static GstBuffer *
consume_at_once (GstBuffer *buffer)
{
  const gsize size = gst_buffer_get_size (buffer);
  gpointer data = g_malloc (size);
  GstBuffer *copy = gst_buffer_new_wrapped (data, size);
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ | GST_MAP_CUDA));
  fail_unless (gst_cuda_context_push (context_of (buffer)));
  fail_if (cudaMemcpyAsync (data, map.data, size, cudaMemcpyDefault, NULL));
  fail_if (cudaStreamSynchronize (NULL));
  gst_cuda_context_pop (NULL);
  gst_buffer_unmap (buffer, &map);
  gst_buffer_add_video_meta_full (copy, meta->flags, meta->format, meta->width,
      meta->height, meta->n_planes, meta->offset, meta->stride);
  return copy;
}

GST_START_TEST (test_slow_producer_and_hasty_consumer)
{
  const GstVideoInfo info = video_of ("Y444", 200, 120, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (GstBuffer) frame = noise_frame (rand, &info);
  g_autoptr (GstBuffer) source = upload (&info, frame);
  g_autoptr (GstHarness) harness =
      harness_new ("cuda", "%s", round_trips[__i__]);

  gst_harness_set_sink_caps_str (harness, CUDA_VIDEO);
  gst_harness_set_src_caps (harness, cuda_caps (&info));
  /* The first frame allocates, which may wait for the device by itself. */
  for (int f = 0; f < 3; f++) {
    assert_equals_int (
        gst_harness_push (harness, produce_slowly (&info, source)),
        GST_FLOW_OK);

    g_autoptr (GstBuffer) output = gst_harness_pull (harness);
    g_autoptr (GstBuffer) seen = consume_at_once (output);
    assert_frames_equal (&info, seen, frame);
  }
}
GST_END_TEST;
#endif

Suite *
cuda_neighbours_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("cuda-neighbours", &tcase);

  if (gpu_obstacle ()) {
    skip_test ("test_input_from_another_context", gpu_obstacle ());
    skip_test ("test_slow_producer_and_hasty_consumer", gpu_obstacle ());
    return suite;
  }
#ifdef HAVE_CUDA
  tcase_add_loop_test (
      tcase, test_input_from_another_context, 0, G_N_ELEMENTS (round_trips));
  tcase_add_loop_test (tcase, test_slow_producer_and_hasty_consumer, 0,
      G_N_ELEMENTS (round_trips));
#endif
  return suite;
}
