/* vc2parse: framing, caps, flags and times. */
#include "tests/check/player.h"
#include "tests/check/suites.h"

static GstHarness *
parser_new (GstFormat format)
{
  GstHarness *harness = harness_new ("cpu", "vc2parse");
  GstSegment segment;

  gst_segment_init (&segment, format);
  gst_harness_set_live (harness, FALSE);
  gst_harness_set_src_caps_str (harness, "video/x-dirac");
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  return harness;
}

/* Every kind of unit, in sequences of different formats. */
static Stream *
varied_stream (guint32 seed)
{
  Stream *stream = stream_new (seed);

  for (int s = 0; s < 8; s++) {
    StreamFormat format = random_format (stream->rand, 24);

    memcpy (format.frame_rate, small_format ().frame_rate,
        sizeof format.frame_rate);
    /* The numbers wrap. */
    stream->picture_number = (guint32) -2;
    stream_put_random_sequence (stream, &format, 1 + s % 3);
  }
  return stream;
}

static void
assert_stamped (GstBuffer *buffer, GstClockTime time)
{
  assert_equals_uint64 (GST_BUFFER_PTS (buffer), time);
  assert_equals_uint64 (GST_BUFFER_DURATION (buffer), FRAME_DURATION);
  fail_if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_DELTA_UNIT));
}

/* Padding between two frames may go with either, so the buffers are checked to
 * add up to the stream, and each to end between its frame and the next. */
static void
assert_next_frame (
    GstBuffer *buffer, const Stream *stream, int index, gsize *at)
{
  const gsize size = gst_buffer_get_size (buffer);
  const StreamFrame *frame = stream_frame (stream, index);

  fail_unless (*at + size <= stream->bytes->len &&
          gst_buffer_memcmp (buffer, 0, stream->bytes->data + *at, size) == 0,
      "frame %d is not the next part of the stream", index);
  *at += size;
  fail_unless (*at >= frame->end, "frame %d is incomplete", index);
  if (index + 1 < (int) stream->frames->len)
    fail_unless (*at <= stream_frame (stream, index + 1)->first_picture,
        "frame %d runs into the next", index);
}

static void
assert_framed (GstHarness *harness, const Stream *stream, int from)
{
  const int count = (int) stream->frames->len;
  gsize at = stream_frame (stream, from)->start;

  assert_equals_int (gst_harness_buffers_in_queue (harness), count - from);
  for (int f = from; f < count; f++) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

    assert_next_frame (buffer, stream, f, &at);
    assert_stamped (buffer, (f - from) * FRAME_DURATION);
  }
}

static const gsize chunk_sizes[] = { 1, 2, 5, 13, 14, 100, 4096, 1 << 20 };

GST_START_TEST (test_any_chunk_size)
{
  for (int seed = 0; seed < 3; seed++) {
    g_autoptr (Stream) stream = varied_stream (3 * __i__ + seed);
    g_autoptr (GstHarness) harness = parser_new (GST_FORMAT_BYTES);

    push_chunks (harness, stream, 0, chunk_sizes[__i__]);
    assert_framed (harness, stream, 0);
    assert_equals_string (
        pop_message_text (harness->element, GST_MESSAGE_WARNING), NULL);
  }
}
GST_END_TEST;

GST_START_TEST (test_pull_mode)
{
  g_autoptr (Stream) stream = varied_stream (__i__);
  g_autoptr (Player) player = player_new ("cpu", "vc2parse",
      temporary_file ("varied.vc2", stream->bytes->data, stream->bytes->len));
  gsize at = 0;

  for (int f = 0; f < (int) stream->frames->len; f++) {
    g_autoptr (GstSample) sample = player_next (player);

    assert_next_frame (gst_sample_get_buffer (sample), stream, f, &at);
    assert_stamped (gst_sample_get_buffer (sample), f * FRAME_DURATION);
  }
  assert_player_ends (player);
}
GST_END_TEST;

/* Large frames are read into buffers that are used again. */
GST_START_TEST (test_pull_mode_with_large_frames)
{
  const char *path = temporary_path ("large.vc2");
  g_autofree char *contents = NULL;
  gsize size;
  gsize at = 0;

  pipeline_run (pipeline_new ("cpu",
      "videotestsrc pattern=snow num-buffers=8 ! "
      "video/x-raw,format=Y444_10LE,width=1024,height=768 ! "
      "vc2enc rate-control=lossless ! filesink location=\"%s\"",
      path));
  fail_unless (g_file_get_contents (path, &contents, &size, NULL));

  g_autoptr (Player) player = player_new ("cpu", "vc2parse", path);
  for (int f = 0; f < 8; f++) {
    g_autoptr (GstSample) sample = player_next (player);
    GstBuffer *frame = gst_sample_get_buffer (sample);
    const gsize length = gst_buffer_get_size (frame);

    fail_unless (frame->pool && length <= size - at);
    assert_equals_int (gst_buffer_memcmp (frame, 0, contents + at, length), 0);
    at += length;
  }
  assert_equals_uint64 (at, size);
  assert_player_ends (player);
}
GST_END_TEST;

GST_START_TEST (test_capture_starts_at_the_next_sequence_header)
{
  g_autoptr (Stream) stream = varied_stream (__i__);
  g_autoptr (GstHarness) harness = parser_new (GST_FORMAT_BYTES);
  /* The second sequence has frames 1 and 2. */
  const StreamFrame *cut = stream_frame (stream, 1);

  push_chunks (
      harness, stream, (cut->first_picture + cut->end) / 2, chunk_sizes[__i__]);
  assert_framed (harness, stream, 3);
}
GST_END_TEST;

GST_START_TEST (test_last_picture_needs_no_end_of_sequence)
{
  const StreamFormat format = small_format ();
  const StreamCoding coding = { .slicing = { .columns = 2, .rows = 2 },
    .without_offsets = __i__ };
  g_autoptr (Stream) stream = stream_new (1);
  g_autoptr (GstHarness) harness = parser_new (GST_FORMAT_BYTES);

  stream_put_sequence_header (stream, &format);
  for (int f = 0; f < 2; f++)
    stream_put_noise (stream, (RefTransform){ 1, 1, 2, 0 }, &coding, 8);
  push_chunks (harness, stream, 0, 1000);
  assert_framed (harness, stream, 0);
}
GST_END_TEST;

/* As FFmpeg writes them: each field is a sequence of its own. */
GST_START_TEST (test_fields_pair_across_an_end_of_sequence)
{
  const StreamCoding coding = { .slicing = { .columns = 2, .rows = 2 } };
  g_autoptr (Stream) stream = stream_new (1);
  g_autoptr (GstHarness) harness = parser_new (GST_FORMAT_BYTES);
  StreamFormat format = small_format ();

  format.interlaced = format.field_coding = true;
  for (int field = 0; field < 6; field++) {
    stream_put_sequence_header (stream, &format);
    stream_put_noise_picture (stream, (RefTransform){ 1, 1, 2, 0 }, &coding, 8);
    stream_put_end_of_sequence (stream);
  }
  push_chunks (harness, stream, 0, 100);
  assert_framed (harness, stream, 0);
}
GST_END_TEST;

/* avidemux gives only a DTS, and it and matroskademux mark no key frames. */
GST_START_TEST (test_demuxed_times_and_flags_are_repaired)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 4);
  g_autoptr (GstHarness) harness = parser_new (GST_FORMAT_TIME);

  for (int f = 0; f < 4; f++) {
    const StreamFrame *frame = stream_frame (stream, f);
    const GstClockTime time = GST_SECOND + f * (3 * FRAME_DURATION);
    GstBuffer *input = stream_buffer (stream, frame->start, frame->end);

    *(__i__ ? &GST_BUFFER_DTS (input) : &GST_BUFFER_PTS (input)) = time;
    GST_BUFFER_FLAG_SET (input, GST_BUFFER_FLAG_DELTA_UNIT);
    assert_equals_int (gst_harness_push (harness, input), GST_FLOW_OK);
    assert_equals_int (gst_harness_buffers_in_queue (harness), 1);

    g_autoptr (GstBuffer) output = gst_harness_pull (harness);
    assert_stamped (output, time);
    assert_equals_uint64 (GST_BUFFER_DTS (output), time);
  }
}
GST_END_TEST;

GST_START_TEST (test_caps_tell_what_a_decoder_may_refuse)
{
  StreamFormat format = small_format ();
  g_autoptr (GstHarness) harness = parser_new (GST_FORMAT_BYTES);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (
      "video/x-dirac, parsed=true, profile=vc2-low-delay, level=(string)0, "
      "width=48, height=32, framerate=25/1, pixel-aspect-ratio=1/1, "
      "chroma-format=(string)4:2:0, bit-depth-luma=(uint)10, "
      "bit-depth-chroma=(uint)8, colorimetry=bt709, "
      "interlace-mode=interleaved, field-order=top-field-first");

  format.low_delay = format.limited_range = true;
  format.interlaced = format.top_field_first = true;
  format.luma_bits = 10;

  g_autoptr (Stream) stream = random_stream (format, 1);
  push_stream_and_eos (harness, stream);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);
  fail_unless (
      gst_caps_is_subset (caps, wanted), "%s", gst_caps_to_string (caps));
}
GST_END_TEST;

Suite *
parser_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("parser", &tcase);

  tcase_add_loop_test (
      tcase, test_any_chunk_size, 0, G_N_ELEMENTS (chunk_sizes));
  tcase_add_loop_test (tcase, test_pull_mode, 0, 4);
  tcase_add_test (tcase, test_pull_mode_with_large_frames);
  tcase_add_loop_test (tcase, test_capture_starts_at_the_next_sequence_header,
      0, G_N_ELEMENTS (chunk_sizes));
  tcase_add_loop_test (tcase, test_last_picture_needs_no_end_of_sequence, 0, 2);
  tcase_add_test (tcase, test_fields_pair_across_an_end_of_sequence);
  tcase_add_loop_test (tcase, test_demuxed_times_and_flags_are_repaired, 0, 2);
  tcase_add_test (tcase, test_caps_tell_what_a_decoder_may_refuse);
  return suite;
}
