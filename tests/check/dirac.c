/* Dirac's pictures, against the naive reference. */
#include "codec/dirac/decode.h"
#include "tests/check/dirac-streams.h"
#include "tests/check/tiers.h"

#define MIXED_PICTURES "|0 3<0 1<0,3 2<3,1 5<3,0 4<5"

static const DiracTools toolsets[] = {
  { .max_vector = 8 },
  { .max_vector = 3, .max_separation = 4 },
  { .max_vector = 40, .max_separation = 24 },
  { .max_vector = 8, .max_separation = 100 },
  { .max_vector = VC2_REFERENCE_MARGIN + 4, .extra_dc_bits = 2 },
  { .max_vector = 8, .extra_dc_bits = 3 },
  { .max_vector = 5000, .max_separation = 12 },
  { .max_vector = 8, .max_separation = 16, .weighted = true },
  { .max_vector = 20, .global = true },
  { .max_vector = 300, .max_separation = 32, .weighted = true, .global = true },
};
#define N_TOOLSETS ((int) G_N_ELEMENTS (toolsets))

static StreamFormat
random_core_format (GRand *rand, int profile)
{
  StreamFormat format = random_format (rand, 90);

  format.core_profile = profile;
  format.luma_bits = format.chroma_bits =
      one_in (rand, 2) ? 8 : random_between (rand, 9, 12);
  return format;
}

static Dirac *
random_long_gop (int seed, bool may_code_fields)
{
  Dirac *dirac = dirac_new (seed);
  StreamFormat format =
      random_core_format (dirac->stream->rand, STREAM_LONG_GOP);

  format.field_coding &= may_code_fields;
  dirac->tools = toolsets[seed % N_TOOLSETS];
  dirac_put_sequence (dirac, &format, MIXED_PICTURES);
  return dirac;
}

static GstHarness *
decoder_new (const char *backend, const char *decoder, const char *properties)
{
  GstHarness *harness = parsing_harness_new (backend, decoder, properties);

  harness_feed_as_file (harness);
  return harness;
}

static void
assert_no_warning (GstHarness *harness)
{
  assert_equals_string (
      pop_message_text (harness->element, GST_MESSAGE_WARNING), NULL);
}

static void
assert_decodes (const char *backend, const char *decoder, const Dirac *dirac)
{
  g_autoptr (GstHarness) harness = decoder_new (backend, decoder, "");

  push_pictures_and_eos (harness, dirac, 0);
  assert_no_warning (harness);
  assert_pulls_frames (
      harness, dirac->stream, 0, (int) dirac->stream->frames->len);
}

GST_START_TEST (test_intra_pictures)
{
  for (int seed = 0; seed < 12; seed++) {
    g_autoptr (Dirac) dirac = dirac_new (seed);
    const StreamFormat format = random_core_format (
        dirac->stream->rand, seed % 2 ? STREAM_SIMPLE : STREAM_MAIN_INTRA);

    dirac_put_sequence (dirac, &format, "|0 1 2 3");
    for (int d = 0; d < N_DECODERS; d++)
      assert_decodes (BACKEND, decoders[d], dirac);
  }
}
GST_END_TEST;

GST_START_TEST (test_inter_pictures)
{
  for (int seed = 0; seed < 5 * N_TOOLSETS; seed++) {
    g_autoptr (Dirac) dirac = random_long_gop (seed, true);

    assert_decodes (BACKEND, decoders[0], dirac);
  }
}
GST_END_TEST;

typedef struct
{
  Vc2Frame frame;
  Vc2Bookings bookings;
  Vc2Image image;
  Vc2Outcome outcome;
} Job;

static void
decode (Vc2Lane *lane, void *data)
{
  Job *job = data;

  vc2_core_decode_frame (
      lane, &job->frame, &job->bookings, 0, &job->image, &job->outcome);
}

static void
assert_image_is (const Vc2Image *image, const StreamFrame *frame, int seed)
{
  for (int c = 0; c < 3; c++) {
    RefArray expected = stream_frame_decode (frame, c);

    for (int i = 0; i < expected.width * expected.height; i++) {
      const int x = i % expected.width;
      const int y = i / expected.width;
      const uint8_t *at = vc2_channel_at (&image->channels[c], x, y);

      if ((image->sample_size == 1 ? *at : *(const uint16_t *) at) !=
          expected.values[i])
        fail ("seed %d: component %d differs at %d, %d", seed, c, x, y);
    }
    ref_array_clear (&expected);
  }
}

GST_START_TEST (test_inter_pictures_on_tier)
{
  Vc2Engine *engine = tier_engine_new (__i__, 2);

  for (int seed = 100; seed < 100 + 3 * N_TOOLSETS; seed++) {
    g_autoptr (Dirac) dirac = random_long_gop (seed, false);
    Vc2References *references = vc2_references_new ();
    Vc2Sequence sequence = {};

    for (int p = 0; p < (int) dirac->pictures->len; p++) {
      const DiracPicture *picture = dirac_picture (dirac, p);
      Job job = {};

      fail_unless (vc2_frame_read (&job.frame, &sequence,
          dirac->stream->bytes->data + picture->start,
          picture->end - picture->start, NULL));

      const Vc2Image like = vc2_reference_picture (&sequence);
      g_autofree uint8_t *samples =
          g_malloc (vc2_image_place (&job.image, &like, NULL));
      vc2_image_place (&job.image, &like, samples);
      fail_unless (
          vc2_core_frame_book (&job.bookings, references, &job.frame, NULL));
      fail_unless (vc2_engine_run (engine, decode, &job, NULL));
      vc2_bookings_release (&job.bookings);
      fail_if (job.outcome.damaged);
      assert_image_is (
          &job.image, stream_frame (dirac->stream, picture->shown), seed);
    }
    vc2_engine_run (engine, vc2_references_free, references, NULL);
  }
  vc2_engine_free (engine);
}
GST_END_TEST;

GST_START_TEST (test_reordering)
{
  g_autoptr (Dirac) frames = long_gop_new (PYRAMIDS, false);
  g_autoptr (Dirac) fields = long_gop_new (SCATTERED_FIELDS, true);

  assert_decodes (BACKEND, decoders[0], frames);
  assert_decodes (BACKEND, decoders[0], fields);
}
GST_END_TEST;

/* Unless the others are retired, they push picture 0 out of the buffer. */
GST_START_TEST (test_retirement_keeps_an_old_reference)
{
  g_autoptr (GString) plan = g_string_new ("|0");

  for (int p = 1; p < 40; p++)
    g_string_append_printf (plan, " %d<%d,0", p, p - 1);

  g_autoptr (Dirac) dirac = long_gop_new (plan->str, false);
  assert_decodes (BACKEND, decoders[0], dirac);
}
GST_END_TEST;

/* References stay whole, so there is no drift from the full-size pictures. */
GST_START_TEST (test_discard_levels)
{
  g_autoptr (Dirac) dirac = long_gop_new (MIXED_PICTURES, false);
  g_autoptr (GstHarness) harness =
      decoder_new (BACKEND, decoders[0], "discard-levels=1");
  g_autoptr (GstHarness) shrinking = decoder_new (BACKEND, decoders[0],
      "! vc2wavelet depth=0 ! vc2wavelet discard-levels=1");

  push_pictures_and_eos (harness, dirac, 0);
  push_pictures_and_eos (shrinking, dirac, 0);

  const GstVideoInfo info = harness_output_info (harness);
  assert_equals_int (info.width, dirac->stream->format.width / 2);
  assert_equals_int (
      gst_harness_buffers_in_queue (harness), dirac->pictures->len);
  for (guint f = 0; f < dirac->pictures->len; f++) {
    g_autoptr (GstBuffer) actual = gst_harness_pull (harness);
    g_autoptr (GstBuffer) expected = gst_harness_pull (shrinking);

    assert_frames_equal (&info, actual, expected);
  }
}
GST_END_TEST;

/* The frames with a bit in @wanted, and no others, are waiting. Their times
 * count from frame @origin. */
static void
assert_pulls_only (
    GstHarness *harness, const Dirac *dirac, guint32 wanted, int origin)
{
  const GstVideoInfo info = harness_output_info (harness);

  for (int f = 0; f < (int) dirac->stream->frames->len; f++) {
    if (!(wanted >> f & 1))
      continue;

    g_autoptr (GstBuffer) buffer = gst_harness_try_pull (harness);
    fail_unless (buffer, "frame %d is missing", f);
    assert_equals_uint64 (
        GST_BUFFER_PTS (buffer), (f - origin) * FRAME_DURATION);
    assert_decoded (&info, buffer, stream_frame (dirac->stream, f));
  }
  assert_equals_int (gst_harness_buffers_in_queue (harness), 0);
}

/* A bit for each frame that does not need the picture coded as number @lost. */
static guint32
frames_without (const Dirac *dirac, int lost)
{
  guint32 decodable = 0;

  for (int p = 0; p < (int) dirac->pictures->len; p++) {
    const DiracPicture *picture = dirac_picture (dirac, p);
    guint32 whole = p != lost;

    for (int r = 0; r < picture->n_references; r++)
      whole &= decodable >> picture->references[r];
    decodable |= whole << picture->shown;
  }
  return decodable;
}

GST_START_TEST (test_lost_picture_costs_only_its_dependants)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);

  for (int lost = 1; lost < 12; lost++) {
    g_autoptr (GstHarness) harness = decoder_new (BACKEND, decoders[0], "");

    push_pictures (harness, dirac, 0, lost);
    push_pictures_and_eos (harness, dirac, lost + 1);
    assert_pulls_only (harness, dirac, frames_without (dirac, lost), 0);
    if (dirac_picture (dirac, lost)->is_reference)
      assert_posted (harness->element, GST_MESSAGE_WARNING, "missing");
    else
      assert_no_warning (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_references_end_with_their_sequence)
{
  g_autoptr (Dirac) dirac = joined_clip_new ("|0 1<0 2<1,0", false);
  const gsize end = dirac_picture (dirac, 3)->start;

  /* The end of the sequence comes with its last picture, or after it. */
  for (gsize late = 0; late <= VC2_UNIT_HEADER_BYTES;
      late += VC2_UNIT_HEADER_BYTES) {
    g_autoptr (GstHarness) harness = decoder_new (BACKEND, decoders[0], "");

    gst_harness_push (harness, stream_buffer (dirac->stream, 0, end - late));
    if (late)
      gst_harness_push (
          harness, stream_buffer (dirac->stream, end - late, end));
    push_pictures_and_eos (harness, dirac, 4);
    assert_pulls_only (harness, dirac, 0x7, 0);
    assert_posted (harness->element, GST_MESSAGE_WARNING, "missing");
  }
}
GST_END_TEST;

static GstHarness *
live_decoder_after_a_loss (const char *backend, const Dirac *dirac, int lost)
{
  GstHarness *harness = parsing_harness_new (backend, decoders[0], "");

  push_pictures (harness, dirac, 0, lost);
  push_pictures (harness, dirac, lost + 1, lost + 2);
  return harness;
}

GST_START_TEST (test_live_frames_are_on_time_after_a_loss)
{
  static const struct
  {
    const char *plan;
    int depth, first_loss;
  } cases[] = { { OPEN_GOPS, 1, 2 }, { PYRAMIDS, 3, 5 } };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++) {
    g_autoptr (Dirac) dirac = long_gop_new (cases[c].plan, false);
    const int end = (int) dirac->pictures->len;

    for (int lost = cases[c].first_loss; lost < end - 1; lost++) {
      g_autoptr (GstHarness) harness =
          live_decoder_after_a_loss (BACKEND, dirac, lost);
      const guint32 decodable = frames_without (dirac, lost);

      for (int p = lost + 2; p < end; p++) {
        const guint32 due = decodable & ((2U << (p - cases[c].depth)) - 1);

        push_pictures (harness, dirac, p, p + 1);
        fail_unless ((int) gst_harness_buffers_in_queue (harness) >=
                __builtin_popcount (due),
            "without picture %d, a frame is late at %d", lost, p);
      }
      push_pictures_and_eos (harness, dirac, end);
      assert_pulls_only (harness, dirac, decodable, 0);
    }
  }
}
GST_END_TEST;

/* Frame 5 comes after the decoder has stopped waiting for it, and 9 in time. */
GST_START_TEST (test_live_wait_grows_with_the_reordering)
{
  g_autoptr (Dirac) dirac = long_gop_new (
      "|0 2<0 1<0,2 4<2 3<2,4 8<4 6<4,8 5<4,6 7<6,8 12<8 10<8,12 9<8,10 "
      "11<10,12",
      false);
  g_autoptr (GstHarness) harness =
      live_decoder_after_a_loss (BACKEND, dirac, 2);

  push_pictures_and_eos (harness, dirac, 4);
  assert_pulls_only (harness, dirac, ~(1U << 1 | 1U << 5), 0);
}
GST_END_TEST;

/* It also parts the two fields of a frame. */
GST_START_TEST (test_live_discont_alone_costs_nothing)
{
  g_autoptr (Dirac) dirac = long_gop_new (
      "|0 1<0 6<1 7<6 2<1,6 3<2,7 4<3,6 5<4,7 10<7 11<10 8<7,10 9<8,11", true);

  for (int p = 1; p < (int) dirac->pictures->len; p++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[0], "");
    const DiracPicture *picture = dirac_picture (dirac, p);
    GstBuffer *buffer =
        stream_buffer (dirac->stream, picture->start, picture->end);

    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
    push_pictures (harness, dirac, 0, p);
    assert_equals_int (gst_harness_push (harness, buffer), GST_FLOW_OK);
    push_pictures_and_eos (harness, dirac, p + 1);
    assert_pulls_frames (
        harness, dirac->stream, 0, (int) dirac->stream->frames->len);
  }
}
GST_END_TEST;

GST_START_TEST (test_capture_starts_at_the_next_entry)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness = decoder_new (BACKEND, decoders[0], "");

  push_pictures_and_eos (harness, dirac, 2);
  assert_pulls_only (harness, dirac, G_MAXUINT32 << 6, 6);
  assert_no_warning (harness);
}
GST_END_TEST;

/* As after a seek by a demuxer that knows no key frames. */
GST_START_TEST (test_flush_into_a_gop_is_no_fault)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness = decoder_new (BACKEND, decoders[0], "");
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  push_pictures (harness, dirac, 0, 1);
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  push_pictures_and_eos (harness, dirac, 7);
  assert_pulls_frames (harness, dirac->stream, 12, (int) dirac->pictures->len);
  assert_no_warning (harness);
}
GST_END_TEST;

/* The base class drops late frames too, but a reference must be decoded. */
GST_START_TEST (test_lateness_spares_references)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (GstHarness) harness = decoder_new (BACKEND, decoders[0], "");

  gst_harness_set_live (harness, TRUE);
  push_pictures (harness, dirac, 0, 4);
  gst_harness_push_upstream_event (harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, 0, 10 * FRAME_DURATION));
  push_pictures_and_eos (harness, dirac, 4);
  assert_no_warning (harness);

  /* Which of the first frames were out before the event is up to the threads.
   */
  while (gst_harness_buffers_in_queue (harness) > dirac->pictures->len - 10) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
    const GstClockTime frame = GST_BUFFER_PTS (buffer) / FRAME_DURATION;

    fail_unless (frame < 4 || frame % 3 == 0, "frame %d is late", (int) frame);
  }
  assert_pulls_only (harness, dirac, G_MAXUINT32 << 10, 0);
}
GST_END_TEST;

GST_START_TEST (test_stages_refuse_long_gops)
{
  g_autoptr (Dirac) dirac = long_gop_new (MIXED_PICTURES, false);
  g_autoptr (GstHarness) harness = decoder_new ("cpu", decoders[1], "");

  assert_equals_int (
      gst_harness_push (
          harness, stream_buffer (dirac->stream, 0, dirac->stream->bytes->len)),
      GST_FLOW_NOT_NEGOTIATED);
  assert_equals_int (gst_harness_buffers_received (harness), 0);
}
GST_END_TEST;

Suite *
dirac_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("dirac", &tcase);

  add_test_on_each_backend (tcase, test_intra_pictures);
  add_test_on_each_backend (tcase, test_inter_pictures);
  add_test_on_each_tier (tcase, test_inter_pictures_on_tier);
  add_test_on_each_backend (tcase, test_reordering);
  add_test_on_each_backend (tcase, test_retirement_keeps_an_old_reference);
  add_test_on_each_backend (tcase, test_discard_levels);
  add_test_on_each_backend (tcase, test_lost_picture_costs_only_its_dependants);
  add_test_on_each_backend (tcase, test_references_end_with_their_sequence);
  add_test_on_each_backend (tcase, test_live_frames_are_on_time_after_a_loss);
  add_test_on_each_backend (tcase, test_live_wait_grows_with_the_reordering);
  add_test_on_each_backend (tcase, test_live_discont_alone_costs_nothing);
  add_test_on_each_backend (tcase, test_capture_starts_at_the_next_entry);
  add_test_on_each_backend (tcase, test_flush_into_a_gop_is_no_fault);
  add_test_on_each_backend (tcase, test_lateness_spares_references);
  tcase_add_test (tcase, test_stages_refuse_long_gops);
  return suite;
}
