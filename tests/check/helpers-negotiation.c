/* What the filters settle with their neighbours: formats, sizes and memory. */
#include "tests/check/helpers-bench.h"
#include "tests/check/suites.h"

GST_START_TEST (test_new_layout_has_alpha_if_the_input_has)
{
  static const char *const cases[][3] = {
    { "BGRA", "video/x-raw, format={ GBR, RGBx, RGBA }", "format=RGBA" },
    { "BGRA", "video/x-raw, format=RGBx; video/x-raw, format=ARGB",
        "format=ARGB" },
    { "RGB", "video/x-raw, format={ RGBA, GBR }", "format=GBR" },
  };

  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++) {
    g_auto (Bench) bench = bench_new (
        "cpu", "vc2filter name=it", video_of (cases[c][0], 8, 8, PROGRESSIVE));

    gst_harness_set_sink_caps_str (bench.harness, cases[c][1]);
    run_frame (&bench);
    assert_output_has (bench.harness, cases[c][2]);
  }
}
GST_END_TEST;

GST_START_TEST (test_size_is_asked_for_through_discarded_levels)
{
  static const char *const cases[][2] = {
    { "video/x-raw", "width=400, height=84" },
    { "video/x-raw, width=397, height=82", "width=397, height=82" },
  };

  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++) {
    GstElement *pipeline = pipeline_new ("cpu",
        "videotestsrc ! %s ! vc2wavelet name=it ! vc2wavelet discard-levels=2 "
        "video-direction=90r ! video/x-raw, width=21, height=100 ! fakesink",
        cases[c][0]);

    assert_settles_on_input (pipeline, cases[c][1]);
  }
}
GST_END_TEST;

GST_START_TEST (test_idle_filter_passes_the_buffer_on)
{
  g_auto (Bench) bench = bench_new (
      BACKEND, "vc2filter name=it", video_of ("NV12", 8, 8, PROGRESSIVE));

  for (int radius = 0; radius < 4; radius++) {
    configure (bench.harness, "blur-radius=%d", radius % 2);
    run_frame (&bench);

    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (bench.harness, gst_buffer_ref (bench.input));
    assert_equals_int (output == bench.input, radius % 2 == 0);
  }

  /* A reduction adds a meta, but copies no samples. */
  configure (bench.harness, "blur-radius=0 reduce=sum");
  run_frame (&bench);
  fail_unless (gst_buffer_peek_memory (bench.output, 0) ==
      gst_buffer_peek_memory (bench.input, 0));
}
GST_END_TEST;

GST_START_TEST (test_idle_filter_does_not_upload)
{
  g_auto (Bench) bench = bench_new (
      BACKEND, "vc2filter name=it", video_of ("NV12", 8, 8, PROGRESSIVE));

  gst_harness_set_sink_caps_str (
      bench.harness, "video/x-raw(memory:CUDAMemory); video/x-raw");
  for (int n = 0; n < 5; n++) {
    const Helpers helpers = { .radius = n % 2 };

    configure_helpers (bench.harness, &helpers);
    assert_next_frame (&bench, helpers);

    GstMemory *memory = gst_buffer_peek_memory (bench.output, 0);
    assert_equals_int (
        memory == gst_buffer_peek_memory (bench.input, 0), n % 2 == 0);
    assert_equals_int (gst_memory_is_type (memory, "gst.cuda.memory"),
        n % 2 && g_str_equal (BACKEND, "cuda"));
  }
}
GST_END_TEST;

GST_START_TEST (test_idle_filter_offers_no_meta_that_a_helper_would_miss)
{
  g_auto (Bench) bench =
      bench_new ("cpu", "vc2filter", video_of ("NV12", 8, 8, PROGRESSIVE));
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&bench.info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  const GType of_the_sink[] = { GST_VIDEO_CROP_META_API_TYPE,
    GST_VIDEO_META_API_TYPE, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE };

  for (size_t m = 0; m < G_N_ELEMENTS (of_the_sink); m++)
    gst_harness_add_propose_allocation_meta (
        bench.harness, of_the_sink[m], NULL);
  run_frame (&bench);
  fail_unless (gst_pad_peer_query (bench.harness->srcpad, query));
  assert_equals_int (gst_query_get_n_allocation_metas (query), 1);
  fail_unless (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
}
GST_END_TEST;

/* The fewest buffers that a pool ahead of @line must have. */
static guint
pool_minimum (const char *backend, const char *line)
{
  const GstVideoInfo info = video_of ("I420", 64, 48, PROGRESSIVE);
  g_autoptr (GstHarness) harness = harness_new (backend, "%s", line);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  guint min;

  gst_harness_set_src_caps (harness, gst_caps_ref (caps));
  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min, NULL);
  return min;
}

GST_START_TEST (test_reduction_passes_the_pool_minimum_on)
{
  const guint held = pool_minimum (BACKEND, "vc2enc n-threads=8");

  fail_unless (held > 0);
  assert_equals_int (
      pool_minimum (
          BACKEND, "vc2filter reduce=sum ! video/x-raw ! vc2enc n-threads=8"),
      held);
}
GST_END_TEST;

Suite *
helpers_negotiation_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("helpers-negotiation", &tcase);

  tcase_add_test (tcase, test_new_layout_has_alpha_if_the_input_has);
  tcase_add_test (tcase, test_size_is_asked_for_through_discarded_levels);
  add_test_on_each_backend (tcase, test_idle_filter_passes_the_buffer_on);
  add_test_on_each_backend (tcase, test_idle_filter_does_not_upload);
  tcase_add_test (
      tcase, test_idle_filter_offers_no_meta_that_a_helper_would_miss);
  add_test_on_each_backend (tcase, test_reduction_passes_the_pool_minimum_on);
  return suite;
}
