/* Damage costs no more than it must, and is reported. */
#include "tests/support/damage.h"
#include "codec/frame.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"
#include "tests/support/engines.h"
#include "tests/support/spans.h"
#include "tests/support/transcript.h"

#define N_FRAMES 3
#define VICTIM 1
#define DIRAC_INTRA_PICTURE 0x08
#define EMPTY_SUBBANDS "\xdf\xff\xff\xff"

static Stream *
plain_stream (StreamFormat format)
{
  const StreamCoding coding = { .slicing = { .columns = 4, .rows = 4 } };
  Stream *stream = stream_new (1);

  stream_put_sequence_header (stream, &format);
  for (int f = 0; f < N_FRAMES; f++)
    stream_put_noise (stream, (RefTransform){ 1, 1, 2, 0 }, &coding, 8);
  return stream;
}

/* As a demuxer would, pushes each frame but only @kept bytes of the victim. */
static GstHarness *
decode_with_loss (
    const char *backend, const char *decoder, const Stream *stream, gsize kept)
{
  GstHarness *harness = harness_new (backend, "%s", decoder);
  const StreamFrame *victim = stream_frame (stream, VICTIM);

  gst_harness_set_src_caps_str (harness, PARSED_CAPS);
  push_frames (harness, stream, 0, VICTIM);
  assert_equals_int (
      gst_harness_push (
          harness, stream_buffer (stream, victim->start, victim->start + kept)),
      GST_FLOW_OK);
  push_frames (harness, stream, VICTIM + 1, N_FRAMES);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
  return harness;
}

/* Without @concealed, the victim must be left out. */
static void
check_loss (const char *backend, const Stream *stream, gsize kept,
    const char *warning, gboolean concealed)
{
  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        decode_with_loss (backend, decoders[d], stream, kept);
    const GstVideoInfo info = harness_output_info (harness);

    assert_posted (harness->element, GST_MESSAGE_WARNING, warning);
    assert_equals_int (
        gst_harness_buffers_in_queue (harness), N_FRAMES - !concealed);
    for (int f = 0; f < N_FRAMES; f++) {
      if (f == VICTIM && !concealed)
        continue;

      g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
      assert_equals_int (
          GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_CORRUPTED),
          f == VICTIM);
      if (f != VICTIM)
        assert_decoded (&info, buffer, stream_frame (stream, f));
    }
  }
}

static gsize
victim_size (const Stream *stream)
{
  return stream_frame (stream, VICTIM)->end -
      stream_frame (stream, VICTIM)->start;
}

GST_START_TEST (test_lost_slices_are_concealed_and_flagged)
{
  g_autoptr (Stream) stream = plain_stream (small_format ());

  check_loss (
      BACKEND, stream, victim_size (stream) - 1, "1 slices are lost", TRUE);
}
GST_END_TEST;

GST_START_TEST (test_damaged_header_costs_its_picture)
{
  g_autoptr (Stream) stream = plain_stream (small_format ());

  check_loss (
      BACKEND, stream, VC2_UNIT_HEADER_BYTES + 5, "header is damaged", FALSE);
}
GST_END_TEST;

GST_START_TEST (test_lone_field_is_flagged)
{
  StreamFormat format = small_format ();

  format.interlaced = format.field_coding = true;

  g_autoptr (Stream) stream = plain_stream (format);
  check_loss (BACKEND, stream, victim_size (stream) / 4, "other field", TRUE);
}
GST_END_TEST;

/* One engine's memory holds earlier pictures, and the outputs start unlike. */
GST_START_TEST (test_old_memory_never_shows)
{
  Vc2Engine *engines[] = { engine_new (BACKEND, 2, NULL), NULL };
  int damaged = 0;

  for (int seed = 0; seed < 100; seed++) {
    g_autoptr (Stream) stream = stream_to_damage (seed, 24);
    g_auto (Transcript) transcript = {};

    stream_damage (stream);
    engines[1] = engine_new ("portable", 1, NULL);
    fail_unless (
        engines_agree (engines, stream->bytes->data, stream->bytes->len,
            decode_options (seed, 1 << 20), &transcript),
        "seed %d", seed);
    damaged += transcript.damaged;
    vc2_engine_free (engines[1]);
  }
  vc2_engine_free (engines[0]);
  fail_unless (damaged > 0);
}
GST_END_TEST;

GST_START_TEST (test_elements_go_on_or_say_why)
{
  for (int seed = 0; seed < 60; seed++) {
    g_autoptr (Stream) stream = stream_to_damage (seed, 24);
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[seed % 3 == 1], "");

    stream_damage (stream);
    harness_feed_as_file (harness);

    const GstFlowReturn flow = gst_harness_push (
        harness, stream_buffer (stream, 0, stream->bytes->len));
    gst_harness_push_event (harness, gst_event_new_eos ());

    g_autofree char *message = pop_message_text (
        harness->element, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    fail_unless (message ||
            (flow == GST_FLOW_OK && gst_harness_buffers_received (harness) > 0),
        "seed %d", seed);
  }
}
GST_END_TEST;

/* Dirac picture 0, in a unit that does not give its size. */
static void
append_unit (Stream *stream, const char *payload)
{
  guint8 start[VC2_UNIT_HEADER_BYTES + 4] = {};

  vc2_unit_write (start, DIRAC_INTRA_PICTURE, 0, 0);
  g_byte_array_append (stream->bytes, start, sizeof start);
  g_byte_array_append (
      stream->bytes, (const guint8 *) payload, strlen (payload));
}

/* A field-coded sequence, and a first field that starts with @header. */
static Stream *
stream_with_field (const char *header)
{
  Stream *stream = stream_new (1);
  StreamFormat format = small_format ();

  format.interlaced = format.field_coding = true;
  stream_put_sequence_header (stream, &format);
  append_unit (stream, header);
  return stream;
}

/* It was once taken for both fields, and then waited for itself. */
GST_START_TEST (test_dirac_field_with_no_size_is_read_once)
{
  g_autoptr (Stream) stream = stream_with_field (EMPTY_SUBBANDS);
  Vc2Frame frame;

  fail_unless (vc2_frame_read (
      &frame, &(Vc2Sequence){}, stream->bytes->data, stream->bytes->len, NULL));
  assert_equals_int (frame.n_pictures, 1);
}
GST_END_TEST;

/* The first field's header is read out of the unit of the second. */
GST_START_TEST (test_field_that_ends_inside_its_header)
{
  g_autoptr (Stream) stream = stream_with_field ("");
  g_autoptr (GError) error = NULL;
  Vc2Frame frame;

  append_unit (stream, EMPTY_SUBBANDS);
  vc2_frame_read (&frame, &(Vc2Sequence){}, stream->bytes->data,
      stream->bytes->len, &error);
  fail_unless (g_error_matches (error, VC2_ERROR, VC2_ERROR_DAMAGED));
  assert_equals_int (frame.n_pictures, 0);
}
GST_END_TEST;

static int
count_whole_frames (const Stream *stream, gsize size)
{
  g_auto (Framing) framing = frame_stream (stream->bytes->data, size, 100);
  int count = 0;

  for (guint s = 0; s < framing.spans->len; s++)
    count += g_array_index (framing.spans, Vc2Span, s).n_pictures ==
        stream_frame (stream, 0)->n_pictures;
  return count;
}

GST_START_TEST (test_cut_anywhere_keeps_each_whole_frame)
{
  g_autoptr (Stream) stream = stream_new (__i__);
  const StreamFormat format = random_format (stream->rand, 8);
  int whole = 0;

  stream_put_random_sequence (stream, &format, N_FRAMES);
  for (gsize size = 1; size <= stream->bytes->len; size++) {
    whole += size == stream_frame (stream, whole)->end;
    if (count_whole_frames (stream, size) < whole)
      fail ("a cut at byte %zu loses a whole frame", size);
  }
  assert_equals_int (whole, N_FRAMES);
}
GST_END_TEST;

Suite *
damage_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("damage", &tcase);

  add_test_on_each_backend (tcase, test_lost_slices_are_concealed_and_flagged);
  add_test_on_each_backend (tcase, test_damaged_header_costs_its_picture);
  add_test_on_each_backend (tcase, test_lone_field_is_flagged);
  add_test_on_each_backend (tcase, test_old_memory_never_shows);
  add_test_on_each_backend (tcase, test_elements_go_on_or_say_why);
  tcase_add_test (tcase, test_dirac_field_with_no_size_is_read_once);
  tcase_add_test (tcase, test_field_that_ends_inside_its_header);
  tcase_add_loop_test (tcase, test_cut_anywhere_keeps_each_whole_frame, 0, 6);
  return suite;
}
