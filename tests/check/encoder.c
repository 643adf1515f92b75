/* What vc2enc and vc2wavelet ! vc2entropyenc code. */
#include "codec/encode.h"
#include "gst/gstvc2formats.h"
#include "tests/check/encoders.h"
#include "tests/check/tiers.h"

static void
assert_same_bytes (GstBuffer *actual, GstBuffer *expected)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (expected, &map, GST_MAP_READ));
  assert_equals_uint64 (gst_buffer_get_size (actual), map.size);
  fail_if (gst_buffer_memcmp (actual, 0, map.data, map.size));
  gst_buffer_unmap (expected, &map);
}

static void
choose_transform (GstHarness *encoder, int wavelet, int depth)
{
  g_autoptr (GstElement) transform =
      gst_bin_get_by_name (GST_BIN (encoder->element), "transform");

  g_object_set (transform ? transform : child_named (encoder->element, "it"),
      "wavelet", wavelet, "depth", depth, NULL);
}

static void
assert_lossless (GstHarness *codec, GRand *rand, const GstVideoInfo *info)
{
  g_autoptr (GstBuffer) source = g_rand_int_range (rand, 0, 4)
      ? noise_frame (rand, info)
      : chessboard_frame (info, G_MAXUINT, 0);

  make_opaque (info, source);

  g_autoptr (GstBuffer) decoded = pass_through (codec, info, source);
  const GstVideoInfo output = harness_output_info (codec);
  assert_equals_int (output.finfo->format, info->finfo->format);
  assert_equals_int (output.width, info->width);
  assert_equals_int (output.height, info->height);
  assert_frames_equal (info, decoded, source);
}

GST_START_TEST (test_lossless_returns_the_source)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (GStrv) formats = formats_taken_by ("vc2enc");

  for (size_t l = 0; l < G_N_ELEMENTS (encoder_lines); l++) {
    GstHarness *codec = harness_new (
        BACKEND, "%s rate-control=lossless ! vc2dec", encoder_lines[l]);

    for (guint n = 0; n < N_WAVELETS * g_strv_length (formats); n++) {
      const GstVideoInfo info = video_up_to (
          rand, formats[n / N_WAVELETS], 150, 100, random_scan (rand));

      choose_transform (
          codec, (int) n % N_WAVELETS, g_rand_int_range (rand, 0, 6));
      assert_lossless (codec, rand, &info);
    }
    gst_harness_teardown (codec);
  }
}
GST_END_TEST;

GST_START_TEST (test_any_slice_size)
{
  static const int sizes[][2] = { { 16384, 16384 }, { 1, 1 }, { 2, 3 },
    { 16384, 1 }, { 5, 16384 }, { 33, 17 } };
  const GstVideoInfo info = video_of ("I422_12LE", 203, 77, PROGRESSIVE);
  GstHarness *codec =
      harness_new (BACKEND, "vc2enc name=it rate-control=lossless ! vc2dec");
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (size_t s = 0; s < G_N_ELEMENTS (sizes); s++) {
    configure (
        codec, "slice-width=%d slice-height=%d", sizes[s][0], sizes[s][1]);
    assert_lossless (codec, rand, &info);
  }
  gst_harness_teardown (codec);
}
GST_END_TEST;

/* A random frame, and how to encode it. */
typedef struct
{
  GstVideoInfo info;
  GstBuffer *frame;
  Vc2Transform transform;
  Vc2EncodeSettings settings;
} Task;

static Task
random_task (GRand *rand, const char *format)
{
  Task task = { .info =
                    video_up_to (rand, format, 400, 200, random_scan (rand)) };

  task.frame = g_rand_boolean (rand) ? noise_frame (rand, &task.info)
                                     : fading_frame (rand, &task.info);
  task.transform.wavelet = task.transform.horizontal_wavelet =
      g_rand_int_range (rand, 0, N_WAVELETS);
  task.transform.depth = g_rand_int_range (rand, 0, 6);
  task.settings.control = g_rand_boolean (rand)
      ? VC2_RATE_CBR
      : g_rand_int_range (rand, VC2_RATE_CBR, VC2_RATE_LOSSLESS + 1);
  task.settings.quantiser = g_rand_int_range (rand, 0, 60);
  if (g_rand_boolean (rand)) {
    task.settings.slice_width = g_rand_int_range (rand, 4, 400);
    task.settings.slice_height = g_rand_int_range (rand, 4, 200);
  }
  return task;
}

static GstBuffer *
encode_with_element (gpointer encoder, const Task *task)
{
  choose_transform (encoder, task->transform.wavelet, task->transform.depth);
  configure (encoder,
      "rate-control=%d quantizer=%u slice-width=%u slice-height=%u",
      task->settings.control, task->settings.quantiser,
      task->settings.slice_width, task->settings.slice_height);
  return pass_through (encoder, &task->info, task->frame);
}

/* Asserts that @encode gives what one thread of vc2enc does on the CPU. */
static void
assert_same_stream (gpointer encoder, const char *picture_coding,
    GstBuffer *(*encode) (gpointer encoder, const Task *task))
{
  GstHarness *reference = harness_new (
      "cpu", "vc2enc name=it n-threads=1 picture-coding=%s", picture_coding);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_auto (GStrv) formats = formats_taken_by ("vc2enc");

  for (guint n = 0; n < 4 * g_strv_length (formats); n++) {
    const Task task = random_task (rand, formats[n / 4]);
    g_autoptr (GstBuffer) expected = encode_with_element (reference, &task);
    g_autoptr (GstBuffer) actual = encode (encoder, &task);

    assert_same_bytes (actual, expected);
    gst_buffer_unref (task.frame);
  }
  gst_harness_teardown (reference);
}

GST_START_TEST (test_routes_and_threads_give_the_same_bytes)
{
  const char *const runs[][2] = { { WHOLE_ENCODER, "frames" },
    { STAGED_ENCODER, "frames" }, { FIELD_ENCODER, "fields" } };

  for (size_t r = 0; r < G_N_ELEMENTS (runs); r++) {
    GstHarness *encoder =
        harness_new (BACKEND, "%s n-threads=%zu", runs[r][0], 2 + 3 * r);

    assert_same_stream (encoder, runs[r][1], encode_with_element);
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

typedef struct
{
  Vc2Engine *engine;
  Vc2Encoder encoder;
  Vc2EncodePlan plan;
  Vc2Transform transform;
  GstVideoFrame frame;
  GstBuffer *coded;
} Stages;

static uint8_t *
reserve (void *data, size_t size, GError **error)
{
  uint8_t *bytes = g_malloc (size);

  ((Stages *) data)->coded = gst_buffer_new_wrapped (bytes, size);
  return bytes;
}

static void
run_stages (Vc2Lane *lane, void *data)
{
  Stages *stages = data;
  const Vc2Image image = gst_vc2_frame_to_image (&stages->frame);

  vc2_encode_image (lane, &stages->plan, stages->transform, &image,
      gst_vc2_coded_order (&stages->frame.info), reserve, stages);
}

static GstBuffer *
encode_with_stages (gpointer data, const Task *task)
{
  Stages *stages = data;
  Vc2Sequence sequence;

  gst_vc2_sequence_from_info (&sequence, &task->info, task->frame, FALSE);
  stages->transform = task->transform;
  fail_unless (vc2_encode_plan (&stages->plan, &stages->encoder,
      &task->settings, &sequence, &task->transform, NULL));
  fail_unless (gst_video_frame_map (
      &stages->frame, &task->info, task->frame, GST_MAP_READ));
  fail_unless (vc2_engine_run (stages->engine, run_stages, stages, NULL));
  gst_video_frame_unmap (&stages->frame);
  return stages->coded;
}

GST_START_TEST (test_tiers_give_the_same_bytes)
{
  Stages stages = { .engine = tier_engine_new (__i__, 2) };

  assert_same_stream (&stages, "frames", encode_with_stages);
  vc2_engine_free (stages.engine);
}
GST_END_TEST;

GST_START_TEST (test_cuda_memory_gives_the_same_bytes)
{
  const GstVideoInfo info = video_of ("I420", 322, 130, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (GstBuffer) frame = noise_frame (rand, &info);
  GstHarness *reference = harness_new ("cpu", "vc2enc");
  g_autoptr (GstBuffer) expected = pass_through (reference, &info, frame);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (
        "cuda", "vc2filter ! " CUDA_VIDEO " ! %s", encoder_routes[r]);
    g_autoptr (GstBuffer) actual = pass_through (encoder, &info, frame);

    assert_same_bytes (actual, expected);
    gst_harness_teardown (encoder);
  }
  gst_harness_teardown (reference);
}
GST_END_TEST;

Suite *
encoder_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("encoder", &tcase);

  add_test_on_each_backend (tcase, test_lossless_returns_the_source);
  add_test_on_each_backend (tcase, test_any_slice_size);
  add_test_on_each_backend (tcase, test_routes_and_threads_give_the_same_bytes);
  add_test_on_each_tier (tcase, test_tiers_give_the_same_bytes);
  add_gpu_test (tcase, test_cuda_memory_gives_the_same_bytes);
  return suite;
}
