/* The pictures and reductions of the helpers equal the reference. */
#include "codec/filter.h"
#include "gst/gstvc2formats.h"
#include "tests/check/helpers-reference.h"
#include "tests/check/tiers.h"

#define FILTER "vc2filter name=it n-threads=3 post-messages=false"
#define WAVELET "vc2wavelet name=it n-threads=3 post-messages=false"

/* One of each sample size and number of interleaved channels. */
static const char *const layouts[] = { "GRAY8", "NV12", "RGB", "BGRx",
  "I422_10LE", "P010_10LE", "RGBA64_LE" };

/* Large enough for tiles, strips and warps to meet. */
static GstVideoInfo
large_video (GRand *rand, const char *format)
{
  const int width = g_rand_int_range (rand, 1101, 1200);
  const int height = g_rand_int_range (rand, 201, 230);

  return video_of (format, width, height, random_scan (rand));
}

static const char *
output_format (GstHarness *harness)
{
  return harness_output_info (harness).finfo->name;
}

/* Feeds @input, on which the helpers must act as on @picture. */
static void
assert_helps (GstHarness *harness, const Helpers *helpers,
    const GstVideoInfo *info, GstBuffer *input, const GstVideoInfo *seen,
    GstBuffer *picture)
{
  configure_helpers (harness, helpers);

  g_autoptr (GstBuffer) actual = pass_through (harness, info, input);
  const GstVideoInfo output = harness_output_info (harness);
  const GstVideoInfo to =
      reference_info (helpers, seen, GST_VIDEO_INFO_NAME (&output));
  g_autoptr (GstBuffer) expected =
      reference_frame (helpers, seen, picture, &to);

  assert_equals_int (output.width, to.width);
  assert_equals_int (output.height, to.height);
  assert_frames_equal (&to, actual, expected);
  assert_reduced (helpers, &to, actual, expected);
}

static void
assert_helps_noise (GstHarness *harness, GRand *rand, const Helpers *helpers,
    const GstVideoInfo *info)
{
  g_autoptr (GstBuffer) input = noise_frame (rand, info);

  assert_helps (harness, helpers, info, input, info, input);
}

GST_START_TEST (test_filter_on_every_format)
{
  GstHarness *harness = harness_new (BACKEND, FILTER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (GStrv) formats = formats_taken_by ("vc2filter");

  for (char **format = formats; *format; format++) {
    for (int n = 0; n < 24; n++) {
      const int side = n ? 150 : 1;
      const GstVideoInfo info =
          video_up_to (rand, *format, side, side, random_scan (rand));
      const Helpers helpers = random_helpers (rand, &info);

      assert_helps_noise (harness, rand, &helpers, &info);
      assert_equals_string (output_format (harness), *format);
    }
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_filter_on_large_pictures)
{
  static const int radii[] = { 1, 2, 15, 16, 17, 64, 37 };
  GstHarness *harness = harness_new (BACKEND, FILTER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (size_t n = 0; n < 2 * G_N_ELEMENTS (layouts); n++) {
    const GstVideoInfo info = large_video (rand, layouts[n / 2]);
    Helpers helpers = random_helpers (rand, &info);

    helpers.direction = n % GST_VIDEO_ORIENTATION_AUTO;
    helpers.radius = radii[n % G_N_ELEMENTS (radii)];
    helpers.reduce = REDUCE_SUM + n % (N_REDUCTIONS - 1);
    assert_helps_noise (harness, rand, &helpers, &info);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* A large plane in ordinary memory reaches the GPU in several bands. The
 * second picture's rows have the same stride there, and the first's do not. */
GST_START_TEST (test_upload_of_large_planes)
{
  const GstVideoInfo videos[] = { video_of ("I422_10LE", 4099, 2301, ""),
    video_of ("BGRx", 2048, 3100, "") };
  GstHarness *harness = harness_new ("cuda", FILTER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (14);

  for (size_t n = 0; n < G_N_ELEMENTS (videos); n++) {
    g_autoptr (GstBuffer) input = random_video_buffer (rand, &videos[n], 0);

    assert_helps (harness,
        &(Helpers){ .direction = GST_VIDEO_ORIENTATION_HORIZ }, &videos[n],
        input, &videos[n], input);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* The height of a GPU's strips grows with the picture's. */
GST_START_TEST (test_blur_of_tall_pictures)
{
  static const int radii[] = { 3, 17, 26, 64 };
  GstHarness *harness = harness_new (BACKEND, FILTER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (13);

  for (size_t n = 0; n < 3 * G_N_ELEMENTS (radii); n++) {
    const GstVideoInfo info =
        video_of (n % 3 ? "BGRx" : "P010_10LE", 3, 16384 - 1171 * (int) n, "");

    assert_helps_noise (harness, rand,
        &(Helpers){ .radius = radii[n % G_N_ELEMENTS (radii)] }, &info);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* Rows that are a whole number of words take another path than the rest. */
GST_START_TEST (test_turning_at_each_alignment)
{
  static const char *const formats[] = { "Y42B", "I422_10LE", "NV12", "BGRx" };
  static const GstVideoOrientationMethod turns[] = { GST_VIDEO_ORIENTATION_90R,
    GST_VIDEO_ORIENTATION_90L, GST_VIDEO_ORIENTATION_UL_LR,
    GST_VIDEO_ORIENTATION_UR_LL };
  GstHarness *harness = harness_new (BACKEND, FILTER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (12);

  for (size_t f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (int width = 129; width <= 136; width++) {
      for (size_t t = 0; t < 2 * G_N_ELEMENTS (turns); t++) {
        const GstVideoInfo info =
            video_of (formats[f], width, 130 + (int) t % 2, random_scan (rand));

        assert_helps_noise (
            harness, rand, &(Helpers){ .direction = turns[t / 2] }, &info);
      }
    }
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_filter_changes_layout)
{
  static const char *const families[][12] = {
    { "GBR", "RGB", "BGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGBA", "BGRA",
        "ARGB", "ABGR" },
    { "I420", "NV12" },
  };
  GstHarness *harness =
      harness_new (BACKEND, FILTER " ! capsfilter name=layout");
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (size_t f = 0; f < G_N_ELEMENTS (families); f++) {
    for (const char *const *to = families[f]; *to; to++) {
      g_autoptr (GstCaps) caps = gst_caps_new_simple (
          "video/x-raw", "format", G_TYPE_STRING, *to, NULL);

      g_object_set (
          child_named (harness->element, "layout"), "caps", caps, NULL);
      for (const char *const *from = families[f]; *from; from++) {
        const GstVideoInfo info = video_of (*from, 71, 37, random_scan (rand));
        const GstVideoInfo out = video_of (*to, 1, 1, PROGRESSIVE);
        Helpers helpers = random_helpers (rand, &out);

        for (int c = 0; c < helpers.map_length; c++)
          helpers.map[c] =
              MIN (helpers.map[c], (int) info.finfo->n_components - 1);
        assert_helps_noise (harness, rand, &(Helpers){}, &info);
        assert_helps_noise (harness, rand, &helpers, &info);
        assert_equals_string (output_format (harness), *to);

        /* Rows end at any place in a vector, or before the first is full. */
        for (int n = 0; n < 4; n++) {
          const GstVideoInfo narrow =
              video_up_to (rand, *from, 40, 3, PROGRESSIVE);

          assert_helps_noise (harness, rand,
              &(Helpers){ .direction = n % 2 ? GST_VIDEO_ORIENTATION_HORIZ
                                             : GST_VIDEO_ORIENTATION_IDENTITY },
              &narrow);
        }
      }
    }
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_nothing_overflows_at_8k)
{
  static const int sizes[][2] = { { 7680, 3 }, { 3, 4320 } };
  GstHarness *harness = harness_new (BACKEND, FILTER);

  for (size_t s = 0; s < G_N_ELEMENTS (sizes); s++) {
    const GstVideoInfo info =
        video_of ("GRAY16_LE", sizes[s][0], sizes[s][1], PROGRESSIVE);
    g_autoptr (GstBuffer) white =
        chessboard_frame (&info, G_MAXUINT, G_MAXUINT);

    for (int n = 0; n < 2 * N_REDUCTIONS; n++) {
      const Helpers helpers = {
        .radius = n ? 0 : 64, .reduce = n / 2, .to_column = n % 2
      };

      assert_helps (harness, &helpers, &info, white, &info, white);
    }
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_flip_equals_videoflip)
{
  GstHarness *ours = harness_new (BACKEND, FILTER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_auto (GStrv) formats = formats_taken_by ("vc2filter");
  g_auto (GStrv) stock = formats_taken_by ("videoflip");

  for (int direction = 1; direction < GST_VIDEO_ORIENTATION_AUTO; direction++) {
    GstHarness *theirs =
        harness_new (BACKEND, "videoflip video-direction=%d", direction);

    configure (ours, "video-direction=%d", direction);
    for (char **format = formats; *format; format++) {
      if (!g_strv_contains ((const char **) stock, *format))
        continue;

      /* videoflip reads out of bounds on 4:2:2 that is odd, or over twice as
       * wide as it is high. */
      const int odd = !strstr (*format, "42") || strstr (*format, "420");
      const GstVideoInfo info =
          video_of (*format, 46 + odd, 30 + odd, PROGRESSIVE);
      g_autoptr (GstBuffer) input = random_video_buffer (rand, &info, 0);
      g_autoptr (GstBuffer) actual = pass_through (ours, &info, input);
      g_autoptr (GstBuffer) expected = pass_through (theirs, &info, input);
      const GstVideoInfo output = harness_output_info (theirs);

      assert_frames_equal (&output, actual, expected);
    }
    gst_harness_teardown (theirs);
  }
  gst_harness_teardown (ours);
}
GST_END_TEST;

/* @line has the helpers, and @plain gives the pictures that they act on. */
static void
check_in_wavelet (
    const char *backend, const char *line, const char *plain, gboolean inverse)
{
  GstHarness *helped = harness_new (backend, "%s", line);
  GstHarness *unhelped = harness_new (backend, "%s", plain);
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_str_hash (line));
  g_auto (GStrv) formats = formats_taken_by ("vc2wavelet");

  for (guint n = 0; n <= 12 * g_strv_length (formats); n++) {
    const GstVideoInfo info = n == 0
        ? large_video (rand, "I422_10LE")
        : video_up_to (rand, formats[(n - 1) / 12], 90, 90, random_scan (rand));
    g_autoptr (GstBuffer) input = noise_frame (rand, &info);
    Helpers helpers = random_helpers (rand, &info);

    make_opaque (&info, input);
    if (inverse) {
      const int discard = n % 2 ? 0 : g_rand_int_range (rand, 1, 4);

      configure (helped, "discard-levels=%d", discard);
      configure (unhelped, "discard-levels=%d", discard);
    } else {
      /* Alpha does not survive the transform. */
      helpers.map[GST_VIDEO_COMP_A] = GST_VIDEO_COMP_A;
    }

    g_autoptr (GstBuffer) picture = pass_through (unhelped, &info, input);
    const GstVideoInfo seen = harness_output_info (unhelped);
    assert_helps (helped, &helpers, &info, input, &seen, picture);
  }
  gst_harness_teardown (helped);
  gst_harness_teardown (unhelped);
}

GST_START_TEST (test_before_forward_transform)
{
  check_in_wavelet (BACKEND, WAVELET " ! vc2wavelet", "identity", FALSE);
}
GST_END_TEST;

GST_START_TEST (test_after_inverse_transform)
{
  check_in_wavelet (BACKEND, "vc2wavelet depth=2 ! " WAVELET,
      "vc2wavelet depth=2 ! " WAVELET, TRUE);
}
GST_END_TEST;

#define FIELD_ENCODER "vc2enc picture-coding=fields rate-control=lossless"

GST_START_TEST (test_after_decoding_fields)
{
  check_in_wavelet (BACKEND, FIELD_ENCODER " ! vc2entropydec ! " WAVELET,
      FIELD_ENCODER " ! vc2dec name=it", TRUE);
}
GST_END_TEST;

GST_START_TEST (test_cuda_memory_in_and_out)
{
  GstHarness *harness = harness_new ("cuda",
      "vc2filter ! " CUDA_VIDEO " ! " FILTER " ! " CUDA_VIDEO " ! vc2filter");
  static const char *const formats[] = { "I420", "NV12", "P010_10LE", "RGBA" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (size_t n = 0; n < 8 * G_N_ELEMENTS (formats); n++) {
    const GstVideoInfo info =
        video_of (formats[n / 8], 131 + (int) n, 67, random_scan (rand));
    const Helpers helpers = random_helpers (rand, &info);

    assert_helps_noise (harness, rand, &helpers, &info);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

typedef struct
{
  Vc2Helpers helpers;
  Vc2Image from, to;
} StageJob;

static void
run_stages (Vc2Lane *lane, void *data)
{
  const StageJob *job = data;

  vc2_filter (lane, &job->helpers, &job->from, &job->to);
}

static Vc2Helpers
stage_helpers (const Helpers *helpers, const GstVideoInfo *to, guint64 *totals)
{
  static const Vc2Fold folds[N_REDUCTIONS] = { [REDUCE_SUM] = VC2_FOLD_SUM,
    [REDUCE_MIN] = VC2_FOLD_MIN,
    [REDUCE_MAX] = VC2_FOLD_MAX,
    [REDUCE_SUM_OF_SQUARES] = VC2_FOLD_SQUARES };
  Vc2Helpers stages = { .n_mapped = helpers->map_length,
    .transposed = transposes (helpers->direction),
    .mirrored = mirrors (helpers->direction),
    .upside_down = turns_upside_down (helpers->direction),
    .blur_radius = helpers->radius,
    .interlaced = GST_VIDEO_INFO_IS_INTERLACED (to),
    .reduction = { folds[helpers->reduce], helpers->to_column,
        helpers->to_column ? to->height : to->width, totals } };

  for (int c = 0; c < helpers->map_length; c++)
    stages.map[c] = helpers->map[c];
  return stages;
}

static void
assert_totals (const Vc2Reduction *reduction, const GValue *components)
{
  for (gsize c = 0; c < gst_value_array_get_size (components); c++) {
    const GValue *numbers = gst_value_array_get_value (components, c);

    for (guint i = 0; i < gst_value_array_get_size (numbers); i++) {
      if (reduction->totals[c * reduction->pitch + i] !=
          g_value_get_uint64 (gst_value_array_get_value (numbers, i)))
        fail ("total %u of component %zu differs", i, c);
    }
  }
}

static void
check_stages (Vc2Engine *engine, GRand *rand, const GstVideoInfo *info)
{
  Helpers helpers = random_helpers (rand, info);
  const GstVideoInfo to = reference_info (&helpers, info, NULL);
  g_autoptr (GstBuffer) input = noise_frame (rand, info);
  g_autoptr (GstBuffer) actual = noise_frame (rand, &to);
  g_autoptr (GstBuffer) expected = reference_frame (&helpers, info, input, &to);
  g_autofree guint64 *totals =
      g_new (guint64, (gsize) VC2_MAX_CHANNELS * MAX (to.width, to.height));
  GstVideoFrame source;
  GstVideoFrame result;

  /* Averages are the elements' work. */
  if (helpers.reduce == REDUCE_NONE || helpers.reduce == REDUCE_AVERAGE)
    helpers.reduce = REDUCE_SUM;
  fail_unless (gst_video_frame_map (&source, info, input, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&result, &to, actual, GST_MAP_WRITE));
  StageJob job = { stage_helpers (&helpers, &to, totals),
    gst_vc2_frame_to_image (&source), gst_vc2_frame_to_image (&result) };
  fail_unless (vc2_engine_run (engine, run_stages, &job, NULL));
  gst_video_frame_unmap (&source);
  gst_video_frame_unmap (&result);

  g_auto (GValue) wanted = reference_reduction (&helpers, &to, expected);
  assert_frames_equal (&to, actual, expected);
  assert_totals (&job.helpers.reduction, &wanted);
}

GST_START_TEST (test_stages)
{
  Vc2Engine *engine = tier_engine_new (__i__, 3);
  g_autoptr (GRand) rand = g_rand_new_with_seed (6 + __i__);

  for (size_t n = 0; n < 50 * G_N_ELEMENTS (layouts); n++) {
    const GstVideoInfo info = n % 50
        ? video_up_to (rand, layouts[n / 50], 200, 100, random_scan (rand))
        : large_video (rand, layouts[n / 50]);

    check_stages (engine, rand, &info);
  }
  vc2_engine_free (engine);
}
GST_END_TEST;

Suite *
helpers_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("helpers", &tcase);

  add_test_on_each_backend (tcase, test_filter_on_every_format);
  add_test_on_each_backend (tcase, test_filter_on_large_pictures);
  add_gpu_test (tcase, test_upload_of_large_planes);
  add_test_on_each_backend (tcase, test_blur_of_tall_pictures);
  add_test_on_each_backend (tcase, test_turning_at_each_alignment);
  add_test_on_each_backend (tcase, test_filter_changes_layout);
  add_test_on_each_backend (tcase, test_nothing_overflows_at_8k);
  add_test_on_each_backend (tcase, test_flip_equals_videoflip);
  add_test_on_each_backend (tcase, test_before_forward_transform);
  add_test_on_each_backend (tcase, test_after_inverse_transform);
  add_test_on_each_backend (tcase, test_after_decoding_fields);
  add_gpu_test (tcase, test_cuda_memory_in_and_out);
  add_test_on_each_tier (tcase, test_stages);
  return suite;
}
