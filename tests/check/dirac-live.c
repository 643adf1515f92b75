/* Parsing long GOPs that arrive in real time. */
#include "codec/units.h"
#include "tests/check/dirac-streams.h"
#include "tests/check/suites.h"

#define IN_ORDER "|0 1<0 2<1 3<2 4<3 5<4 |6 7<6 8<7 9<8 10<9 11<10"

GST_START_TEST (test_live_picture_in_pieces_is_not_held)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");

  for (int p = 0; p < (int) dirac->pictures->len; p++) {
    const DiracPicture *picture = dirac_picture (dirac, p);
    const gsize middle = (picture->start + picture->end) / 2;

    gst_harness_push (
        harness, stream_buffer (dirac->stream, picture->start, middle));
    gst_harness_push (
        harness, stream_buffer (dirac->stream, middle, picture->end));
    assert_equals_int (gst_harness_buffers_in_queue (harness), p + 1);
  }
}
GST_END_TEST;

GST_START_TEST (test_picture_from_a_socket_is_not_held)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");
  GstSegment bytes;

  gst_segment_init (&bytes, GST_FORMAT_BYTES);
  gst_harness_set_live (harness, FALSE);
  gst_harness_push_event (harness, gst_event_new_segment (&bytes));
  push_pictures (harness, dirac, 0, 4);
  assert_equals_int (gst_harness_buffers_in_queue (harness), 4);
}
GST_END_TEST;

GST_START_TEST (test_late_ends_of_sequence_are_passed_on)
{
  g_autoptr (Dirac) dirac = joined_clip_new (PYRAMIDS, false);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");
  const GByteArray *bytes = dirac->stream->bytes;
  g_autoptr (GstBuffer) output = gst_buffer_new ();
  GstClockTime end = 0;

  push_chunks (harness, dirac->stream, 0, 1);
  for (GstBuffer *buffer; (buffer = gst_harness_try_pull (harness));) {
    end = GST_BUFFER_PTS (buffer) + GST_BUFFER_DURATION (buffer);
    output = gst_buffer_append (output, buffer);
  }
  /* qtmux ends its track here. */
  assert_equals_uint64 (end, AT (dirac->stream->frames->len));
  assert_equals_uint64 (gst_buffer_get_size (output), bytes->len);
  fail_unless (gst_buffer_memcmp (output, 0, bytes->data, bytes->len) == 0);
}
GST_END_TEST;

/* Matroska gives none, and qtmux loses frames if only the last buffer has one.
 */
GST_START_TEST (test_last_units_have_no_dts_unless_the_frames_do)
{
  g_autoptr (Dirac) dirac = long_gop_new ("|0", false);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");
  const gsize end = dirac->stream->bytes->len - VC2_UNIT_HEADER_BYTES;
  GstBuffer *frame = stream_buffer (dirac->stream, 0, end);

  GST_BUFFER_PTS (frame) = 0;
  gst_buffer_unref (gst_harness_push_and_pull (harness, frame));
  push_chunks (harness, dirac->stream, end, G_MAXINT);

  g_autoptr (GstBuffer) last = gst_harness_try_pull (harness);
  fail_unless (last);
  assert_equals_uint64 (GST_BUFFER_DTS (last), GST_CLOCK_TIME_NONE);
  fail_unless (GST_BUFFER_PTS (last) < AT (1), "a sink would clip it");
}
GST_END_TEST;

static GstHarness *
live_parser_new (GstClockTime latency)
{
  GstHarness *harness = parsing_harness_new ("cpu", "identity", "");

  gst_harness_push_upstream_event (harness, gst_event_new_latency (latency));
  return harness;
}

/* Stamps a picture as udpsrc does, and returns the PTS that the parser gives.
 * It has no end of sequence. */
static GstClockTime
arrive (GstHarness *harness, const Dirac *dirac, int coded, GstClockTime time)
{
  const DiracPicture *picture = dirac_picture (dirac, coded);
  const gsize end =
      MIN (picture->end, dirac->stream->bytes->len - VC2_UNIT_HEADER_BYTES);
  GstBuffer *buffer = stream_buffer (dirac->stream, picture->start, end);

  GST_BUFFER_PTS (buffer) = GST_BUFFER_DTS (buffer) = time;
  assert_equals_int (gst_harness_push (harness, buffer), GST_FLOW_OK);

  g_autoptr (GstBuffer) parsed = gst_harness_try_pull (harness);
  fail_unless (parsed);
  return GST_BUFFER_PTS (parsed);
}

/* Each is in coded order. From @on_time on, pictures are in time again. */
static const struct
{
  const char *plan;
  int joins_at, stalls_at, on_time;
} delays[] = {
  { OPEN_GOPS, 4, 0, 7 },
  { OPEN_GOPS, 0, 5, 7 },
  { OPEN_GOPS, 0, 7, 10 },
  { PYRAMIDS, 0, 0, 9 },
  { IN_ORDER, 0, 4, 4 },
};

GST_START_TEST (test_times_follow_a_source_that_falls_behind)
{
  const int first = delays[__i__].joins_at;
  g_autoptr (Dirac) dirac = long_gop_new (delays[__i__].plan, false);
  g_autoptr (GstHarness) harness = live_parser_new (AT (1));
  GstClockTime shown_at[20] = {};

  for (int p = first; p < (int) dirac->pictures->len; p++) {
    const GstClockTime time = AT (p + (p < delays[__i__].stalls_at ? 10 : 17));
    const GstClockTime pts = arrive (harness, dirac, p, time);

    fail_unless (p < delays[__i__].on_time || pts + AT (1) >= time,
        "picture %d is late", p);
    shown_at[dirac_picture (dirac, p)->shown] = pts;
  }
  for (int f = first + 1; f < (int) dirac->pictures->len; f++)
    fail_unless (shown_at[f] >= shown_at[f - 1] + AT (1), "frame %d", f);
}
GST_END_TEST;

GST_START_TEST (test_times_go_on_when_the_sender_restarts)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness = live_parser_new (AT (1));

  for (int p = 0; p < 11; p++)
    arrive (harness, dirac, p, AT (p));
  /* Frame 12 has been stamped, so frame 0 comes after that. */
  assert_equals_uint64 (arrive (harness, dirac, 0, AT (11)), AT (13));
  for (int p = 1; p < 11; p++)
    assert_equals_uint64 (arrive (harness, dirac, p, AT (13 + p)),
        AT (13 + dirac_picture (dirac, p)->shown));
}
GST_END_TEST;

/* With no queue, the source reads on only once the sink has shown a frame. */
GST_START_TEST (test_waiting_sink_does_not_slow_the_stream)
{
  g_autoptr (Dirac) dirac = long_gop_new (__i__ ? OPEN_GOPS : IN_ORDER, false);
  g_autoptr (GstHarness) harness = live_parser_new (AT (4));
  GstClockTime read_at = 0;

  for (int p = 0; p < (int) dirac->pictures->len; p++) {
    const GstClockTime pts = arrive (harness, dirac, p, read_at);

    assert_equals_uint64 (pts, AT (dirac_picture (dirac, p)->shown));
    read_at = __i__ ? (GstClockTime) AT (p + 3) : pts + AT (1) + GST_MSECOND;
  }
}
GST_END_TEST;

/* From tsdemux, a real PTS equals the DTS if nothing is reordered. */
GST_START_TEST (test_times_of_pictures_in_order_are_kept)
{
  g_autoptr (Dirac) dirac = long_gop_new (IN_ORDER, false);
  g_autoptr (GstHarness) harness = live_parser_new (GST_SECOND);

  for (int p = 0; p < (int) dirac->pictures->len; p++)
    assert_equals_uint64 (
        arrive (harness, dirac, p, AT (p + p / 3)), AT (p + p / 3));
}
GST_END_TEST;

/* The pictures that a stall has held up all come at once. */
GST_START_TEST (test_delay_of_a_stall_is_made_up)
{
  g_autoptr (GString) plan = g_string_new ("|0");

  for (int f = 2; f <= 100; f += 2)
    g_string_append_printf (plan, " %d<%d %d<%d,%d", f, f - 2, f - 1, f - 2, f);

  g_autoptr (Dirac) dirac = long_gop_new (plan->str, false);
  g_autoptr (GstHarness) harness = live_parser_new (AT (1));
  GstClockTime shown_at[101] = {};

  for (int p = 0; p <= 100; p++)
    shown_at[dirac_picture (dirac, p)->shown] =
        arrive (harness, dirac, p, AT (p < 5 ? p : MAX (p, 20)));
  for (int f = 1; f <= 100; f++)
    fail_unless (shown_at[f] > shown_at[f - 1], "frame %d", f);
  fail_unless (shown_at[100] >= AT (100) && shown_at[100] <= AT (103));
}
GST_END_TEST;

Suite *
dirac_live_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("dirac-live", &tcase);

  tcase_add_test (tcase, test_live_picture_in_pieces_is_not_held);
  tcase_add_test (tcase, test_picture_from_a_socket_is_not_held);
  tcase_add_test (tcase, test_late_ends_of_sequence_are_passed_on);
  tcase_add_loop_test (tcase, test_times_follow_a_source_that_falls_behind, 0,
      G_N_ELEMENTS (delays));
  tcase_add_test (tcase, test_times_go_on_when_the_sender_restarts);
  tcase_add_loop_test (tcase, test_waiting_sink_does_not_slow_the_stream, 0, 2);
  tcase_add_test (tcase, test_times_of_pictures_in_order_are_kept);
  tcase_add_test (tcase, test_delay_of_a_stall_is_made_up);
  tcase_add_test (tcase, test_last_units_have_no_dts_unless_the_frames_do);
  return suite;
}
