/* The frames that the encoders keep in flight, and when they come out. */
#include "tests/check/encoders.h"
#include "tests/check/suites.h"

#define N_FRAMES 20

static void
assert_stamped (GstBuffer *coded, int n)
{
  fail_unless (coded, "frame %d is missing", n);
  assert_equals_int (picture_number (coded), n);
  assert_equals_uint64 (GST_BUFFER_PTS (coded), n * GST_SECOND / FEED_FPS);
  assert_equals_uint64 (GST_BUFFER_DTS (coded), GST_BUFFER_PTS (coded));
  assert_equals_uint64 (GST_BUFFER_DURATION (coded), GST_SECOND / FEED_FPS);
  fail_if (GST_BUFFER_FLAG_IS_SET (coded, GST_BUFFER_FLAG_DELTA_UNIT));
}

GST_START_TEST (test_no_delay_when_live)
{
  const GstVideoInfo info = video_of ("I420", 64, 32, PROGRESSIVE);
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder =
        harness_new (BACKEND, "%s n-threads=4", encoder_routes[r]);

    gst_harness_set_live (encoder, TRUE);
    for (int n = 0; n < 8; n++) {
      g_autoptr (GstBuffer) coded = pass_through (encoder, &info, frame);

      assert_stamped (coded, n);
    }
    assert_equals_uint64 (gst_harness_query_latency (encoder), 0);
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_paced_input_has_no_delay)
{
  const GstVideoInfo info = video_of ("I420", 64, 32, PROGRESSIVE);
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    g_autoptr (GstHarness) encoder =
        harness_new (BACKEND, "%s n-threads=4", encoder_routes[r]);

    gst_harness_set_live (encoder, FALSE);
    for (int n = 0; n < 24; n++) {
      g_usleep (n % 3 ? 0 : 10 * G_TIME_SPAN_MILLISECOND);
      assert_equals_int (feed (encoder, &info, frame), GST_FLOW_OK);

      g_autoptr (GstBuffer) coded = gst_harness_try_pull (encoder);
      assert_stamped (coded, n);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_frames_in_flight_come_out_in_order)
{
  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder =
        harness_new (BACKEND, "%s n-threads=4", encoder_routes[r]);

    harness_feed_as_file (encoder);
    for (int n = 0; n < N_FRAMES; n++) {
      const GstVideoInfo info = video_of ("I420", 64 + n / 9, 32, PROGRESSIVE);
      g_autoptr (GstBuffer) frame = chessboard_frame (&info, n, 0);

      assert_equals_int (feed (encoder, &info, frame), GST_FLOW_OK);
    }
    gst_harness_push_event (encoder, gst_event_new_eos ());
    for (int n = 0; n < N_FRAMES; n++) {
      g_autoptr (GstBuffer) coded = gst_harness_try_pull (encoder);

      assert_stamped (coded, n);
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

/* The tee waits for the muxer, and that for the frames in flight. */
GST_START_TEST (test_short_queue_beside_it_is_no_deadlock)
{
  static const char *const branches[] = { "vc2enc n-threads=8",
    "vc2wavelet ! vc2entropyenc n-threads=8",
    "vc2enc n-threads=8 ! vc2dec n-threads=8",
    "vc2enc ! vc2entropydec n-threads=8 ! vc2wavelet" };

  for (size_t b = 0; b < G_N_ELEMENTS (branches); b++)
    pipeline_run (pipeline_new (BACKEND,
        "videotestsrc num-buffers=30 ! video/x-raw,format=I420 ! "
        "tee name=tee ! queue ! %s ! matroskamux name=muxer ! fakesink "
        "tee. ! queue max-size-buffers=1 ! muxer.",
        branches[b]));
}
GST_END_TEST;

GST_START_TEST (test_slow_source_hears_of_a_refusal)
{
  for (int r = 0; r < N_ENCODER_ROUTES; r++)
    pipeline_run (pipeline_new (BACKEND,
        "videotestsrc ! video/x-raw,format=I420 ! identity sleep-time=10000 ! "
        "%s n-threads=8 ! identity eos-after=5 ! fakesink",
        encoder_routes[r]));
}
GST_END_TEST;

GST_START_TEST (test_unlinked_encoder_keeps_no_frames)
{
  GstHarness *encoder = harness_new (BACKEND, WHOLE_ENCODER " n-threads=4");
  GstVideoEncoder *it =
      GST_VIDEO_ENCODER (child_named (encoder->element, "it"));
  g_autoptr (GstPad) source = gst_pad_get_peer (encoder->sinkpad);

  harness_feed_as_file (encoder);
  fail_unless (gst_pad_unlink (source, encoder->sinkpad));
  for (int n = 0; n < N_FRAMES; n++) {
    const GstVideoInfo info = video_of ("I420", 640 + n / 9, 360, PROGRESSIVE);
    g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

    feed (encoder, &info, frame);
  }
  gst_harness_push_event (encoder, gst_event_new_gap (GST_SECOND, GST_SECOND));
  fail_if (gst_video_encoder_get_oldest_frame (it));
  gst_harness_teardown (encoder);
}
GST_END_TEST;

Suite *
encoder_flight_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("encoder-flight", &tcase);

  add_test_on_each_backend (tcase, test_no_delay_when_live);
  add_test_on_each_backend (tcase, test_paced_input_has_no_delay);
  add_test_on_each_backend (tcase, test_frames_in_flight_come_out_in_order);
  add_test_on_each_backend (tcase, test_short_queue_beside_it_is_no_deadlock);
  add_test_on_each_backend (tcase, test_slow_source_hears_of_a_refusal);
  add_test_on_each_backend (tcase, test_unlinked_encoder_keeps_no_frames);
  return suite;
}
