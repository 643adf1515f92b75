/* What the elements take from a demuxer's caps, durations and gaps. */
#include "tests/check/dirac-streams.h"
#include "tests/check/feed.h"
#include "tests/check/suites.h"

#define N_FRAMES 3

static const char *const routes[] = { "vc2parse", "vc2parse ! vc2dec",
  "vc2parse ! vc2entropydec ! vc2wavelet", "vc2parse ! vc2dec ! vc2enc",
  "vc2parse ! vc2entropydec ! vc2entropyenc" };

/* The stream's header says 25/1 and 10/11. */
static const struct
{
  const char *container, *given, *wanted;
  GstClockTime step, given_duration, wanted_duration;
} demuxers[] = {
  { "Matroska", "framerate=50/1, pixel-aspect-ratio=4/3",
      "framerate=50/1, pixel-aspect-ratio=4/3", FRAME_DURATION / 2,
      FRAME_DURATION / 2, FRAME_DURATION / 2 },
  { "Matroska", "framerate=0/1, pixel-aspect-ratio=109/120",
      "framerate=25/1, pixel-aspect-ratio=10/11", FRAME_DURATION,
      FRAME_DURATION / 4, FRAME_DURATION / 4 },
  { "Quicktime", "framerate=49/2, pixel-aspect-ratio=1/1",
      "framerate=25/1, pixel-aspect-ratio=10/11", FRAME_DURATION,
      FRAME_DURATION, FRAME_DURATION },
  { "Ogg", "framerate=25/1", "framerate=25/1", FRAME_DURATION, 0,
      FRAME_DURATION },
  { "AVI", "framerate=50/1", "framerate=25/1", FRAME_DURATION,
      FRAME_DURATION / 2, FRAME_DURATION },
  { "AVI", "framerate=10/1", "framerate=10/1", GST_SECOND / 10, GST_SECOND / 10,
      GST_SECOND / 10 },
};

static Stream *
anamorphic_stream (void)
{
  StreamFormat format = small_format ();

  format.aspect_ratio[0] = 10;
  format.aspect_ratio[1] = 11;
  return random_stream (format, N_FRAMES);
}

static GstHarness *
demuxed_into (const char *backend, const char *route, const char *fields)
{
  GstHarness *harness = harness_new (backend, "%s", route);
  g_autofree char *caps = g_strconcat ("video/x-dirac, ", fields, NULL);

  gst_harness_set_src_caps_str (harness, caps);
  return harness;
}

static GstBuffer *
stamped_frame (
    const Stream *stream, int number, GstClockTime pts, GstClockTime duration)
{
  const StreamFrame *frame = stream_frame (stream, number);
  GstBuffer *buffer = stream_buffer (stream, frame->start, frame->end);

  GST_BUFFER_PTS (buffer) = pts;
  GST_BUFFER_DURATION (buffer) = duration;
  return buffer;
}

GST_START_TEST (test_rate_aspect_and_durations)
{
  g_autoptr (Stream) stream = anamorphic_stream ();

  for (size_t r = 0; r < G_N_ELEMENTS (routes); r++) {
    g_autoptr (GstHarness) harness =
        demuxed_into ("cpu", routes[r], demuxers[__i__].given);

    gst_harness_push_event (harness,
        gst_event_new_tag (gst_tag_list_new (
            GST_TAG_CONTAINER_FORMAT, demuxers[__i__].container, NULL)));
    for (int f = 0; f < N_FRAMES; f++) {
      const GstClockTime pts = f * demuxers[__i__].step;
      g_autoptr (GstBuffer) output = gst_harness_push_and_pull (harness,
          stamped_frame (stream, f, pts, demuxers[__i__].given_duration));

      assert_equals_uint64 (GST_BUFFER_PTS (output), pts);
      assert_equals_uint64 (
          GST_BUFFER_DURATION (output), demuxers[__i__].wanted_duration);
    }
    assert_output_has (harness, demuxers[__i__].wanted);
  }
}
GST_END_TEST;

/* As from multifilesrc. */
GST_START_TEST (test_frames_without_times_follow_the_given_rate)
{
  g_autoptr (Stream) stream = anamorphic_stream ();
  g_autoptr (GstHarness) harness =
      demuxed_into ("cpu", routes[__i__], "framerate=50/1");

  for (int f = 0; f < N_FRAMES; f++) {
    g_autoptr (GstBuffer) output = gst_harness_push_and_pull (harness,
        stamped_frame (stream, f, GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE));

    assert_equals_uint64 (GST_BUFFER_PTS (output), f * GST_SECOND / 50);
    assert_equals_uint64 (GST_BUFFER_DURATION (output), GST_SECOND / 50);
  }
}
GST_END_TEST;

GST_START_TEST (test_stereo_layout_is_kept)
{
  static const char layout[] = "multiview-mode=side-by-side, multiview-flags="
                               "(GstVideoMultiviewFlagsSet)1:ffffffff";
  g_autoptr (Stream) stream = anamorphic_stream ();
  g_autoptr (GstHarness) harness = demuxed_into ("cpu", routes[__i__], layout);

  gst_buffer_unref (gst_harness_push_and_pull (
      harness, stamped_frame (stream, 0, 0, FRAME_DURATION)));
  assert_output_has (harness, layout);
}
GST_END_TEST;

GST_START_TEST (test_half_aspect_is_applied_once)
{
  g_autoptr (Stream) stream = anamorphic_stream ();
  g_autoptr (GstHarness) harness = demuxed_into ("cpu", routes[__i__],
      "multiview-mode=side-by-side, "
      "multiview-flags=(GstVideoMultiviewFlagsSet)4000:ffffffff");

  gst_buffer_unref (gst_harness_push_and_pull (
      harness, stamped_frame (stream, 0, 0, FRAME_DURATION)));
  assert_output_has (harness,
      "pixel-aspect-ratio=20/11, "
      "multiview-flags=(GstVideoMultiviewFlagsSet)0:ffffffff");
}
GST_END_TEST;

GST_START_TEST (test_header_may_change_where_the_container_agreed)
{
  g_autoptr (Stream) stream = anamorphic_stream ();
  StreamFormat wide = small_format ();

  wide.aspect_ratio[0] = 40;
  wide.aspect_ratio[1] = 33;
  stream_put_random_sequence (stream, &wide, 1);
  for (size_t r = 0; r < G_N_ELEMENTS (routes); r++) {
    g_autoptr (GstHarness) harness =
        demuxed_into ("cpu", routes[r], "pixel-aspect-ratio=10/11");

    for (int f = 0; f <= N_FRAMES; f++)
      gst_buffer_unref (gst_harness_push_and_pull (harness,
          stamped_frame (stream, f, f * FRAME_DURATION, FRAME_DURATION)));
    assert_output_has (harness, "pixel-aspect-ratio=40/33");
  }
}
GST_END_TEST;

/* As in FFmpeg's files of a custom size. */
GST_START_TEST (test_container_puts_the_top_field_first)
{
  StreamFormat format = small_format ();

  format.interlaced = format.field_coding = true;

  g_autoptr (Stream) stream = random_stream (format, 1);
  StreamFrame expected = *stream_frame (stream, 0);

  expected.format.top_field_first = true;
  for (int r = 1; r <= 2; r++) {
    g_autoptr (GstHarness) harness =
        demuxed_into (BACKEND, routes[r], TOP_FIRST);
    g_autoptr (GstBuffer) output = gst_harness_push_and_pull (
        harness, stamped_frame (stream, 0, 0, FRAME_DURATION));
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);
    g_autoptr (GstSample) sample = gst_sample_new (output, caps, NULL, NULL);

    assert_output_has (harness, TOP_FIRST);
    assert_sample_decoded (sample, &expected);
  }
}
GST_END_TEST;

/* Takes the events up to the first gap, and returns the caps before it. */
static GstCaps *
caps_before_gap (GstHarness *harness)
{
  GstCaps *caps = NULL;

  for (;;) {
    g_autoptr (GstEvent) event = gst_harness_try_pull_event (harness);

    fail_unless (event, "no gap came out");
    if (GST_EVENT_TYPE (event) == GST_EVENT_GAP)
      return caps;
    if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
      GstCaps *given;

      gst_event_parse_caps (event, &given);
      gst_caps_replace (&caps, given);
    }
  }
}

/* Sinks preroll on gaps, so audio plays while the video has yet to start. */
GST_START_TEST (test_gap_before_the_first_frame_goes_through)
{
  g_autoptr (Stream) stream = anamorphic_stream ();

  for (int r = 1; r <= 2; r++) {
    g_autoptr (GstCaps) at_its_rate =
        gst_caps_from_string ("video/x-raw(ANY), framerate=25/1");
    g_autoptr (GstHarness) harness =
        demuxed_into (BACKEND, routes[r], "framerate=25/1");

    gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));

    g_autoptr (GstCaps) caps = caps_before_gap (harness);
    g_autoptr (GstBuffer) output = gst_harness_push_and_pull (
        harness, stamped_frame (stream, 0, GST_SECOND, FRAME_DURATION));
    g_autoptr (GstCaps) later = gst_pad_get_current_caps (harness->sinkpad);
    g_autoptr (GstSample) sample = gst_sample_new (output, later, NULL, NULL);
    fail_unless (gst_caps_is_subset (caps, at_its_rate));
    assert_sample_decoded (sample, stream_frame (stream, 0));
  }
}
GST_END_TEST;

GST_START_TEST (test_caps_for_a_gap_suit_players_and_muxers)
{
  g_autoptr (Stream) stream = anamorphic_stream ();
  g_autoptr (GstElementFactory) decoder = gst_element_factory_find ("vc2dec");
  g_autoptr (GstHarness) harness = demuxed_into ("cpu", "vc2parse",
      "width=48, height=32, framerate=49/2, pixel-aspect-ratio=109/120");

  gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));

  g_autoptr (GstCaps) caps = caps_before_gap (harness);
  g_autoptr (GstBuffer) output = gst_harness_push_and_pull (
      harness, stamped_frame (stream, 0, GST_SECOND, FRAME_DURATION));
  g_autoptr (GstCaps) later = gst_pad_get_current_caps (harness->sinkpad);
  fail_unless (gst_element_factory_can_sink_all_caps (decoder, caps));
  fail_unless (gst_caps_is_subset (later, caps));
  assert_output_has (harness, "profile=vc2-high-quality");
}
GST_END_TEST;

/* A muxer writes its header from the first caps. */
GST_START_TEST (test_caps_for_a_gap_have_what_only_a_container_can_say)
{
  static const char *const remuxers[] = { "vc2parse",
    "vc2parse ! vc2entropydec ! vc2entropyenc" };
  static const char fields[] =
      "content-light-level=(string)900:50, multiview-mode=side-by-side";
  g_autoptr (Stream) stream = anamorphic_stream ();

  for (size_t r = 0; r < G_N_ELEMENTS (remuxers); r++) {
    g_autoptr (GstHarness) harness = demuxed_into ("cpu", remuxers[r], fields);

    gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));
    assert_output_has (harness, fields);
    gst_buffer_unref (gst_harness_push_and_pull (
        harness, stamped_frame (stream, 0, GST_SECOND, FRAME_DURATION)));
    assert_output_has (harness, fields);
  }
}
GST_END_TEST;

GST_START_TEST (test_long_gop_keeps_its_rate_after_a_gap)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness =
      demuxed_into ("cpu", "vc2parse", "framerate=39/1");

  gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));
  push_pictures_and_eos (harness, dirac, 0);
  assert_output_has (harness, "framerate=25/1");
}
GST_END_TEST;

GST_START_TEST (test_gap_is_no_usable_picture)
{
  g_autoptr (GstHarness) harness = demuxed_into ("cpu", "vc2entropydec",
      "parsed=true, profile=vc2-high-quality, width=48, height=32");

  gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));
  gst_harness_push (harness, gst_buffer_new_memdup ("no picture", 10));
  gst_harness_push_event (harness, gst_event_new_eos ());
  assert_posted (harness->element, GST_MESSAGE_ERROR, "no usable picture");
}
GST_END_TEST;

Suite *
container_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("container", &tcase);

  tcase_add_loop_test (
      tcase, test_rate_aspect_and_durations, 0, G_N_ELEMENTS (demuxers));
  add_test_on_each_backend (
      tcase, test_gap_before_the_first_frame_goes_through);
  tcase_add_loop_test (tcase, test_frames_without_times_follow_the_given_rate,
      0, G_N_ELEMENTS (routes));
  tcase_add_loop_test (
      tcase, test_stereo_layout_is_kept, 0, G_N_ELEMENTS (routes));
  tcase_add_loop_test (
      tcase, test_half_aspect_is_applied_once, 1, G_N_ELEMENTS (routes));
  tcase_add_test (tcase, test_caps_for_a_gap_suit_players_and_muxers);
  tcase_add_test (
      tcase, test_caps_for_a_gap_have_what_only_a_container_can_say);
  tcase_add_test (tcase, test_header_may_change_where_the_container_agreed);
  tcase_add_test (tcase, test_long_gop_keeps_its_rate_after_a_gap);
  add_test_on_each_backend (tcase, test_container_puts_the_top_field_first);
  tcase_add_test (tcase, test_gap_is_no_usable_picture);
  return suite;
}
