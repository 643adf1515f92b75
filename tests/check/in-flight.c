/* Frames in flight: how many there are, and what events and stalls do to them.
 */
#include "tests/check/streams.h"
#include "tests/check/suites.h"

GST_START_TEST (test_gap_and_eos_drain)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);

    push_frames (harness, stream, 0, 6);
    fail_unless (gst_harness_push_event (
        harness, gst_event_new_gap (6 * FRAME_DURATION, FRAME_DURATION)));
    assert_pulls_frames (harness, stream, 0, 6);

    push_frames (harness, stream, 6, 12);
    fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
    assert_pulls_frames (harness, stream, 6, 12);
  }
}
GST_END_TEST;

static void
await_frames (GstHarness *harness, int start, int end)
{
  for (int f = start; f < end; f++) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

    fail_unless (buffer, "frame %d is held", f);
    assert_equals_uint64 (GST_BUFFER_PTS (buffer), AT (f));
  }
}

/* A demuxer or a tee may be waiting for them, behind another branch's queue. */
GST_START_TEST (test_frames_in_flight_come_out_in_a_stall)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 24);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);

    for (int f = 0; f < 24; f += 8) {
      push_frames (harness, stream, f, f + 8);
      await_frames (harness, f, f + 8);
    }
  }
}
GST_END_TEST;

static GstPad *
decoder_pad (GstHarness *harness, const char *name)
{
  return gst_element_get_static_pad (
      child_named (harness->element, "decoder"), name);
}

static void
stall (void)
{
  g_usleep (10 * G_TIME_SPAN_MILLISECOND);
}

/* Each frame is done, and one is refused, before the next one comes. An event
 * between the two has no way to pass the refusal on. */
GST_START_TEST (test_slow_source_hears_of_a_refusal)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);

  for (int n = 0; n < 2 * N_DECODERS; n++) {
    const gboolean with_gaps = n % 2;
    g_autofree char *line =
        g_strconcat (decoders[n / 2], " ! identity eos-after=7", NULL);
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, line);
    g_autoptr (GstPad) input = decoder_pad (harness, "sink");
    GstFlowReturn flow = GST_FLOW_OK;

    for (int f = 0; f < 12 && flow == GST_FLOW_OK; f++) {
      flow = offer_frame (harness, stream, f);
      stall ();
      if (with_gaps)
        gst_pad_send_event (input, gst_event_new_gap (AT (f + 1), 0));
    }
    assert_equals_int (flow, GST_FLOW_EOS);
  }
}
GST_END_TEST;

static void
start_segment (GstHarness *harness, GstClockTime stop)
{
  g_autoptr (GstPad) input = decoder_pad (harness, "sink");
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.stop = stop;
  fail_unless (gst_pad_send_event (input, gst_event_new_segment (&segment)));
}

GST_START_TEST (test_frame_past_its_segment_does_not_end_the_next)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);

  for (int stalls = 0; stalls < 2; stalls++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[0]);

    push_frames (harness, stream, 0, 1);
    start_segment (harness, AT (7));
    push_frames (harness, stream, 1, 7);
    offer_frame (harness, stream, 7);
    if (stalls)
      stall ();
    start_segment (harness, GST_CLOCK_TIME_NONE);
    assert_pulls_frames (harness, stream, 0, 7);

    push_frames (harness, stream, 8, 12);
    fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
    assert_pulls_frames (harness, stream, 8, 12);
  }
}
GST_END_TEST;

/* As if the input were blocked. Returns the pad that it was linked to. */
static GstPad *
unlink_output (GstHarness *harness, GstPad *output)
{
  g_autoptr (GstPad) input = decoder_pad (harness, "sink");
  GstPad *peer = gst_pad_get_peer (output);

  GST_PAD_STREAM_LOCK (input);
  fail_unless (gst_pad_unlink (output, peer));
  GST_PAD_STREAM_UNLOCK (input);
  return peer;
}

/* The new neighbour is linked before it starts, and no more input follows. */
GST_START_TEST (test_relinking_in_a_stall_loses_nothing)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 8);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autofree char *line = g_strconcat (decoders[d], " ! identity", NULL);
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, line);
    g_autoptr (GstPad) output = decoder_pad (harness, "src");

    push_frames (harness, stream, 0, 8);

    g_autoptr (GstPad) peer = unlink_output (harness, output);
    gst_element_set_state (GST_PAD_PARENT (peer), GST_STATE_READY);
    stall ();
    assert_equals_int (gst_pad_link (output, peer), GST_PAD_LINK_OK);
    stall ();
    gst_element_set_state (GST_PAD_PARENT (peer), GST_STATE_PLAYING);
    await_frames (harness, 0, 8);
  }
}
GST_END_TEST;

/* Slower to decode than to push, so that several frames are in flight. */
static Stream *
slow_stream (void)
{
  StreamFormat format = small_format ();

  format.width = 1280;
  format.height = 720;
  return random_stream (format, 8);
}

/* A non-flushing seek holds the state lock, and may wait for these frames. */
GST_START_TEST (test_neighbours_state_lock_holds_up_no_frame)
{
  g_autoptr (Stream) stream = slow_stream ();

  for (int d = 0; d < N_DECODERS; d++) {
    g_autofree char *line = g_strconcat (decoders[d], " ! identity", NULL);
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, line);
    g_autoptr (GstPad) output = decoder_pad (harness, "src");
    g_autoptr (GstPad) peer = gst_pad_get_peer (output);

    GST_STATE_LOCK (GST_PAD_PARENT (peer));
    push_frames (harness, stream, 0, 8);
    await_frames (harness, 0, 8);
    GST_STATE_UNLOCK (GST_PAD_PARENT (peer));
  }
}
GST_END_TEST;

/* As when the decoder is in decodebin. */
GST_START_TEST (test_relinking_a_ghost_pad_loses_nothing)
{
  g_autoptr (Stream) stream = slow_stream ();
  g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[0]);
  g_autoptr (GstPad) ghost = gst_pad_get_peer (harness->sinkpad);

  push_frames (harness, stream, 0, 8);

  g_autoptr (GstPad) peer = unlink_output (harness, ghost);
  stall ();
  assert_equals_int (gst_pad_link (ghost, peer), GST_PAD_LINK_OK);
  await_frames (harness, 0, 8);
}
GST_END_TEST;

static GstPadProbeReturn
unlink_slowly (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_autoptr (GstPad) output = gst_pad_get_peer (pad);

  stall ();
  gst_pad_unlink (output, pad);
  return GST_PAD_PROBE_OK;
}

/* A slow neighbour leaves an application time for that. */
GST_START_TEST (test_relinking_between_held_frames_loses_nothing)
{
  g_autoptr (Stream) stream = slow_stream ();

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);
    g_autoptr (GstPad) output = decoder_pad (harness, "src");
    g_autoptr (GstPad) peer = gst_pad_get_peer (output);

    push_frames (harness, stream, 0, 8);
    gst_pad_add_probe (
        peer, GST_PAD_PROBE_TYPE_BUFFER, unlink_slowly, NULL, NULL);
    for (int n = 0; n < 500 && gst_harness_buffers_received (harness) < 8;
        n++) {
      stall ();
      if (!gst_pad_is_linked (output))
        assert_equals_int (gst_pad_link (output, peer), GST_PAD_LINK_OK);
    }
    await_frames (harness, 0, 8);
  }
}
GST_END_TEST;

static void
assert_reports_unlinking (GstHarness *harness, GstPad *output)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);

  push_frames (harness, stream, 0, 1);
  gst_object_unref (unlink_output (harness, output));
  for (int f = 1; f < 12; f++)
    assert_equals_int (offer_frame (harness, stream, f), GST_FLOW_NOT_LINKED);
}

/* Otherwise a source with few buffers would wait for them for ever. */
GST_START_TEST (test_unlinked_output_is_reported_at_once)
{
  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);
    g_autoptr (GstPad) output = decoder_pad (harness, "src");

    assert_reports_unlinking (harness, output);
  }
}
GST_END_TEST;

GST_START_TEST (test_unlinked_ghost_pad_is_reported_at_once)
{
  g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[0]);
  g_autoptr (GstPad) ghost = gst_pad_get_peer (harness->sinkpad);

  assert_reports_unlinking (harness, ghost);
}
GST_END_TEST;

GST_START_TEST (test_reconfiguring_keeps_the_caps)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);

    for (int f = 0; f < 12; f += 4) {
      push_frames (harness, stream, f, f + 4);
      gst_harness_push_upstream_event (harness, gst_event_new_reconfigure ());
      stall ();
    }
    fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));

    g_autoptr (GstCaps) last = gst_pad_get_current_caps (harness->sinkpad);
    for (GstEvent *event; (event = gst_harness_try_pull_event (harness));
        gst_event_unref (event)) {
      GstCaps *caps = last;

      if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
        gst_event_parse_caps (event, &caps);
      gst_check_caps_equal (caps, last);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_flush_drops_frames_in_flight)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);

    push_frames (harness, stream, 0, 6);
    gst_harness_push_event (harness, gst_event_new_flush_start ());
    gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
    assert_pulls_frames (
        harness, stream, 0, (int) gst_harness_buffers_in_queue (harness));
    gst_harness_push_event (harness, gst_event_new_segment (&segment));

    push_frames (harness, stream, 9, 12);
    fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
    assert_pulls_frames (harness, stream, 9, 12);
  }
}
GST_END_TEST;

/* The harness's own query would leave out latency that is not live. */
static GstClockTime
reported_latency (GstHarness *harness)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime latency;

  fail_unless (
      gst_element_query (child_named (harness->element, "decoder"), query));
  gst_query_parse_latency (query, NULL, &latency, NULL);
  return latency;
}

GST_START_TEST (test_live_stream_has_no_delay)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 6);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[d], "");

    gst_harness_set_live (harness, TRUE);
    for (int f = 0; f < 6; f++) {
      push_frames (harness, stream, f, f + 1);
      assert_pulls_frames (harness, stream, f, f + 1);
    }
    assert_equals_uint64 (reported_latency (harness), 0);
  }
}
GST_END_TEST;

/* As from a socket or a pipe, which is paced but does not say that it is live.
 */
GST_START_TEST (test_paced_input_has_no_delay)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 24);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[d], "");

    gst_harness_set_live (harness, FALSE);
    for (int f = 0; f < 24; f++) {
      /* Frames come alone and in bursts, for longer than any one burst. */
      g_usleep (f % 6 > 1 && f % 6 != 4 ? 0 : 10 * G_TIME_SPAN_MILLISECOND);
      push_frames (harness, stream, f, f + 1);
      assert_pulls_frames (harness, stream, f, f + 1);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_delay_of_a_file_is_reported)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 12);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);

    push_frames (harness, stream, 0, 12);

    const GstClockTime latency = reported_latency (harness);
    const guint held = 12 - gst_harness_buffers_received (harness);
    fail_unless (latency > 0 && held * FRAME_DURATION <= latency);
  }
}
GST_END_TEST;

static GstClockTime
latency_of_a_file (const char *backend, const char *decoder)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 2);
  g_autoptr (GstHarness) harness = file_harness_new (backend, decoder);

  push_frames (harness, stream, 0, 2);
  return reported_latency (harness);
}

GST_START_TEST (test_many_streams_keep_fewer_frames_each)
{
  for (int d = 0; d < N_DECODERS; d++) {
    const GstClockTime alone = latency_of_a_file (BACKEND, decoders[d]);
    GstHarness *others[15];

    fail_unless (alone > 2 * FRAME_DURATION);
    for (size_t n = 0; n < G_N_ELEMENTS (others); n++)
      others[n] = file_harness_new ("cpu", decoders[d]);
    assert_equals_uint64 (
        latency_of_a_file (BACKEND, decoders[d]), 2 * FRAME_DURATION);

    for (size_t n = 0; n < G_N_ELEMENTS (others); n++)
      gst_harness_teardown (others[n]);
    assert_equals_uint64 (latency_of_a_file (BACKEND, decoders[d]), alone);
  }
}
GST_END_TEST;

GST_START_TEST (test_live_streams_take_no_share)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 1);
  const GstClockTime alone = latency_of_a_file (BACKEND, decoders[0]);
  GstHarness *others[15];

  for (size_t n = 0; n < G_N_ELEMENTS (others); n++) {
    others[n] = parsing_harness_new ("cpu", decoders[n % N_DECODERS], "");
    gst_harness_set_live (others[n], TRUE);
    push_frames (others[n], stream, 0, 1);
  }
  assert_equals_uint64 (latency_of_a_file (BACKEND, decoders[0]), alone);
  for (size_t n = 0; n < G_N_ELEMENTS (others); n++)
    gst_harness_teardown (others[n]);
}
GST_END_TEST;

Suite *
in_flight_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("in-flight", &tcase);

  add_test_on_each_backend (tcase, test_gap_and_eos_drain);
  add_test_on_each_backend (tcase, test_frames_in_flight_come_out_in_a_stall);
  add_test_on_each_backend (tcase, test_slow_source_hears_of_a_refusal);
  add_test_on_each_backend (
      tcase, test_frame_past_its_segment_does_not_end_the_next);
  add_test_on_each_backend (tcase, test_relinking_in_a_stall_loses_nothing);
  add_test_on_each_backend (
      tcase, test_neighbours_state_lock_holds_up_no_frame);
  add_test_on_each_backend (tcase, test_relinking_a_ghost_pad_loses_nothing);
  add_test_on_each_backend (
      tcase, test_relinking_between_held_frames_loses_nothing);
  add_test_on_each_backend (tcase, test_unlinked_output_is_reported_at_once);
  add_test_on_each_backend (tcase, test_unlinked_ghost_pad_is_reported_at_once);
  add_test_on_each_backend (tcase, test_reconfiguring_keeps_the_caps);
  add_test_on_each_backend (tcase, test_flush_drops_frames_in_flight);
  add_test_on_each_backend (tcase, test_live_stream_has_no_delay);
  add_test_on_each_backend (tcase, test_paced_input_has_no_delay);
  add_test_on_each_backend (tcase, test_delay_of_a_file_is_reported);
  add_test_on_each_backend (tcase, test_many_streams_keep_fewer_frames_each);
  add_test_on_each_backend (tcase, test_live_streams_take_no_share);
  return suite;
}
