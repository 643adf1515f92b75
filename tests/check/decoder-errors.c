/* Bad input posts messages that name the cause. */
#include "tests/check/streams.h"
#include "tests/check/suites.h"

static const StreamCoding plain_coding = { .slicing = {
                                               .columns = 2, .rows = 2 } };

static void
assert_refused (const char *backend, GstBuffer *input, const char *words)
{
  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (backend, decoders[d], "");

    if (gst_harness_push (harness, gst_buffer_ref (input)) == GST_FLOW_OK)
      gst_harness_push_event (harness, gst_event_new_eos ());
    assert_posted (harness->element, GST_MESSAGE_ERROR, words);
    assert_equals_int (gst_harness_buffers_received (harness), 0);
  }
  gst_buffer_unref (input);
}

GST_START_TEST (test_not_vc2)
{
  const char text[] = "The BBCD in this text does not make it a stream.";

  assert_refused (
      BACKEND, gst_buffer_new_memdup (text, sizeof text), "not a VC-2");
}
GST_END_TEST;

GST_START_TEST (test_cut_short_in_the_first_picture)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 1);

  assert_refused (
      BACKEND, stream_buffer (stream, 0, stream->bytes->len / 2), "cut short");
}
GST_END_TEST;

GST_START_TEST (test_cut_short_later_keeps_the_whole_frames)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 3);
  const StreamFrame *last = stream_frame (stream, 2);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[d], "");

    gst_harness_push (
        harness, stream_buffer (stream, 0, (last->start + last->end) / 2));
    gst_harness_push_event (harness, gst_event_new_eos ());
    assert_pulls_frames (harness, stream, 0, 2);
    assert_posted (harness->element, GST_MESSAGE_WARNING, "cut short");
  }
}
GST_END_TEST;

static void
damage (GRand *rand, GByteArray *bytes, gsize start, gsize end)
{
  /* Half the time in the headers, where it does the most harm. */
  const int span = g_rand_boolean (rand) ? 32 : (int) (end - start);

  for (int hits = random_between (rand, 1, 4); hits > 0; hits--)
    bytes->data[start + random_between (rand, 0, span - 1)] ^= 1
        << random_between (rand, 0, 7);
}

GST_START_TEST (test_damage_costs_only_nearby_frames)
{
  for (int seed = 0; seed < 24; seed++) {
    g_autoptr (Stream) stream = stream_new (seed);
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[seed % N_DECODERS], "");
    const StreamFormat format = random_format (stream->rand, 32);

    for (int s = 0; s < 4; s++)
      stream_put_random_sequence (stream, &format, 1);

    const StreamFrame *victim = stream_frame (stream, 1);
    damage (stream->rand, stream->bytes, victim->first_picture, victim->end);
    push_stream_and_eos (harness, stream);

    const GstVideoInfo info = harness_output_info (harness);
    g_autoptr (GstBuffer) last = NULL;
    fail_unless (gst_harness_buffers_in_queue (harness) >= 2, "seed %d", seed);
    while (gst_harness_buffers_in_queue (harness) > 0) {
      gst_clear_buffer (&last);
      last = gst_harness_pull (harness);
    }
    assert_decoded (&info, last, stream_frame (stream, 3));
    assert_equals_string (
        pop_message_text (harness->element, GST_MESSAGE_ERROR), NULL);
  }
}
GST_END_TEST;

static GstBuffer *
one_frame (int bits, int depth)
{
  g_autoptr (Stream) stream = stream_new (1);
  StreamFormat format = small_format ();

  format.luma_bits = bits;
  stream_put_sequence_header (stream, &format);
  stream_put_noise (stream, (RefTransform){ 5, 5, depth, 0 }, &plain_coding, 8);
  return stream_buffer (stream, 0, stream->bytes->len);
}

GST_START_TEST (test_past_a_limit)
{
  assert_refused (BACKEND, one_frame (17, 1), "bit depth of 17");
  assert_refused (BACKEND, one_frame (16, 6), "transform depth of 6");
}
GST_END_TEST;

GST_START_TEST (test_max_errors_counts_lost_frames)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 1);

  for (int limit = -1; limit < 2; limit++) {
    g_autofree char *property = g_strdup_printf ("max-errors=%d", limit);
    g_autoptr (GstHarness) harness =
        harness_new (BACKEND, "vc2dec %s", limit < 0 ? "" : property);
    const int survived = limit < 0 ? 20 : limit;

    gst_harness_set_src_caps_str (harness, PARSED_CAPS);
    push_frames (harness, stream, 0, 1);
    for (int lost = 0; lost <= survived; lost++) {
      /* It ends within the sequence header. */
      GstBuffer *stub = stream_buffer (stream, 0, 14);

      assert_equals_int (gst_harness_push (harness, stub),
          lost == limit ? GST_FLOW_ERROR : GST_FLOW_OK);
    }
    if (limit < 0) {
      assert_posted (harness->element, GST_MESSAGE_WARNING, "sequence header");
      push_frames (harness, stream, 0, 1);
    } else {
      assert_posted (harness->element, GST_MESSAGE_ERROR, "max-errors");
    }
    assert_equals_int (
        gst_harness_buffers_received (harness), limit < 0 ? 2 : 1);
  }
}
GST_END_TEST;

Suite *
decoder_errors_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("decoder-errors", &tcase);

  add_test_on_each_backend (tcase, test_not_vc2);
  add_test_on_each_backend (tcase, test_cut_short_in_the_first_picture);
  add_test_on_each_backend (tcase, test_cut_short_later_keeps_the_whole_frames);
  add_test_on_each_backend (tcase, test_damage_costs_only_nearby_frames);
  add_test_on_each_backend (tcase, test_past_a_limit);
  add_test_on_each_backend (tcase, test_max_errors_counts_lost_frames);
  return suite;
}
