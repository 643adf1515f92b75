/* Decoding, through vc2dec and through the staged elements. */
#include "tests/check/streams.h"
#include "tests/check/suites.h"

static GstPadProbeReturn
note_output (GstPad *pad, GstPadProbeInfo *probe, gpointer samples)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  g_ptr_array_add (samples, gst_sample_new (probe->data, caps, NULL, NULL));
  return GST_PAD_PROBE_DROP;
}

/* Size, format and coding all change while earlier frames are in flight. */
GST_START_TEST (test_joined_random_sequences)
{
  g_autoptr (Stream) stream = stream_new (1);

  for (int s = 0; s < 30; s++) {
    const StreamFormat format = random_format (stream->rand, 64);

    stream->picture_number = 0;
    stream_put_random_sequence (stream, &format, 3);
  }

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness = file_harness_new (BACKEND, decoders[d]);
    g_autoptr (GPtrArray) samples =
        g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

    gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, note_output,
        samples, NULL);
    push_stream_and_eos (harness, stream);
    assert_equals_int (samples->len, stream->frames->len);
    for (int f = 0; f < (int) samples->len; f++)
      assert_sample_decoded (samples->pdata[f], stream_frame (stream, f));
    assert_equals_string (
        pop_message_text (harness->element, GST_MESSAGE_WARNING), NULL);
  }
}
GST_END_TEST;

GST_START_TEST (test_forward_then_inverse_changes_nothing)
{
  static const char *const formats[] = { "I420", "Y42B", "Y444", "GBR",
    "I420_10LE", "I422_10LE", "Y444_10LE", "GBR_10LE", "I420_12LE", "I422_12LE",
    "Y444_12LE", "GBR_12LE", "Y444_16LE" };
  g_autoptr (GstHarness) harness =
      harness_new (BACKEND, "vc2wavelet name=forward ! vc2wavelet");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 3 * (int) G_N_ELEMENTS (formats); i++) {
    const int width = random_between (rand, 1, 1 + i * i / 8);
    const int height = random_between (rand, 1, 1 + 2 * i);
    GstVideoInfo info;

    gst_video_info_set_format (&info,
        gst_video_format_from_string (formats[i % G_N_ELEMENTS (formats)]),
        width, height);
    gst_harness_set_src_caps (harness, gst_video_info_to_caps (&info));
    g_object_set (child_named (harness->element, "forward"), "wavelet",
        i % REF_WAVELETS, "depth", i % 5, NULL);

    g_autoptr (GstBuffer) input = random_video_buffer (rand, &info, 2 * i);
    assert_equals_int (
        gst_harness_push (harness, gst_buffer_ref (input)), GST_FLOW_OK);

    g_autoptr (GstBuffer) output = gst_harness_pull (harness);
    assert_frames_equal (&info, output, input);
  }
}
GST_END_TEST;

GST_START_TEST (test_jitter_drops_no_frame)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 8);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "vc2dec", "");

  for (int f = 0; f < 8; f++) {
    push_frames (harness, stream, f, f + 1);
    assert_pulls_frames (harness, stream, f, f + 1);
    gst_harness_push_upstream_event (harness,
        gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 1, 5 * GST_MSECOND * f,
            f * FRAME_DURATION));
  }
}
GST_END_TEST;

/* At a high rate, the sink would drop every frame that is this late. */
GST_START_TEST (test_file_is_not_allowed_a_late_frame)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 4);
  g_autoptr (GstHarness) harness = file_harness_new ("cpu", "vc2dec");

  push_frames (harness, stream, 0, 1);
  assert_pulls_frames (harness, stream, 0, 1);
  gst_harness_push_upstream_event (harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 1, 15 * GST_MSECOND, 0));
  push_frames (harness, stream, 1, 4);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
  assert_pulls_frames (harness, stream, 2, 4);
}
GST_END_TEST;

GST_START_TEST (test_late_frames_stay_without_qos)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 4);
  g_autoptr (GstHarness) harness =
      parsing_harness_new ("cpu", "vc2dec", "qos=false");

  push_frames (harness, stream, 0, 1);
  gst_harness_push_upstream_event (
      harness, gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
  push_frames (harness, stream, 1, 4);
  assert_pulls_frames (harness, stream, 0, 4);
}
GST_END_TEST;

GST_START_TEST (test_late_frames_are_dropped)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 8);
  g_autoptr (GstHarness) harness = file_harness_new (BACKEND, "vc2dec");

  push_frames (harness, stream, 0, 1);
  assert_pulls_frames (harness, stream, 0, 1);
  gst_harness_push_upstream_event (harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, 0, 5 * FRAME_DURATION));
  push_frames (harness, stream, 1, 8);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
  assert_pulls_frames (harness, stream, 5, 8);

  g_autoptr (GstMessage) report = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (harness->element), GST_MESSAGE_QOS);
  fail_unless (report);
}
GST_END_TEST;

/* What the reference makes of a flat picture, in @levels of analysis. */
static double
low_band_gain (int wavelet, int levels)
{
  const int bits = 24;
  RefArray black = ref_array_new (1, 1);
  RefBands bands =
      ref_analyse (&black, bits, (RefTransform){ wavelet, wavelet, levels, 0 });
  const double gain = (double) bands.bands[0].values[0] / -(1 << (bits - 1));

  ref_bands_clear (&bands);
  ref_array_clear (&black);
  return gain;
}

static void
assert_is_low_band (GstHarness *harness, const StreamFrame *coded, int discard)
{
  const GstVideoInfo info = harness_output_info (harness);
  const int scale = 1 << discard;
  g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
  GstVideoFrame frame;

  assert_equals_int (info.width, (coded->format.width + scale - 1) / scale);
  assert_equals_int (info.height, (coded->format.height + scale - 1) / scale);
  fail_unless (gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ));
  for (int c = 0; c < 3; c++) {
    const RefBands *bands = &coded->pictures[0][c];
    const double gain = low_band_gain (bands->transform.wavelet, discard);
    RefArray low = ref_synthesise (bands, discard);
    double worst = 0;

    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&info, c); y++) {
      for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (&info, c); x++) {
        const double exact = 128 + (double) *ref_at (&low, x, y) / gain;
        const double error =
            frame_sample (&frame, c, x, y) - CLAMP (exact, 0, 255);

        worst = MAX (worst, ABS (error));
      }
    }
    fail_unless (worst < 0.51, "a sample is off by %f", worst);
    ref_array_clear (&low);
  }
  gst_video_frame_unmap (&frame);
}

GST_START_TEST (test_discard_levels_gives_the_low_band)
{
  const StreamCoding coding = { .slicing = { .columns = 3, .rows = 2 } };
  g_autoptr (Stream) stream = stream_new (1);
  StreamFormat format = small_format ();

  format.width = 102;
  format.height = 58;
  stream_put_sequence_header (stream, &format);
  for (int wavelet = 0; wavelet < REF_WAVELETS; wavelet++)
    stream_put_noise (
        stream, (RefTransform){ wavelet, wavelet, 3, 0 }, &coding, 8);

  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[d], "");
    GstElement *inverse =
        child_named (harness->element, d ? "inverse" : "decoder");

    for (int f = 0; f < REF_WAVELETS; f++) {
      const int discard = 1 + (f + d) % 3;

      g_object_set (inverse, "discard-levels", discard, NULL);
      push_frames (harness, stream, f, f + 1);
      assert_is_low_band (harness, stream_frame (stream, f), discard);
    }
  }
}
GST_END_TEST;

static GstPadProbeReturn
count_new_memory (GstPad *pad, GstPadProbeInfo *probe, gpointer count)
{
  const GQuark seen = g_quark_from_static_string ("seen");
  GstMiniObject *memory =
      GST_MINI_OBJECT (gst_buffer_peek_memory (probe->data, 0));

  *(int *) count += !gst_mini_object_get_qdata (memory, seen);
  gst_mini_object_set_qdata (memory, seen, count, NULL);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_buffers_are_reused)
{
  const StreamCoding coding = { .slicing = { .columns = 3, .rows = 2 } };
  const StreamFormat format = small_format ();
  g_autoptr (Stream) stream = stream_new (1);

  stream_put_sequence_header (stream, &format);
  stream_put_noise (stream, (RefTransform){ 2, 2, 3, 0 }, &coding, 8);
  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (BACKEND, decoders[d], "");
    g_autoptr (GstPad) first_output = gst_element_get_static_pad (
        child_named (harness->element, "decoder"), "src");
    int allocated = 0;

    gst_pad_add_probe (first_output, GST_PAD_PROBE_TYPE_BUFFER,
        count_new_memory, &allocated, NULL);
    gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
        count_new_memory, &allocated, NULL);
    for (int f = 0; f < 16; f++) {
      allocated = f == 8 ? 0 : allocated;
      push_frames (harness, stream, 0, 1);
      assert_pulls_frames (harness, stream, 0, 1);
    }
    assert_equals_int (allocated, 0);
  }
}
GST_END_TEST;

Suite *
decoder_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("decoder", &tcase);

  add_test_on_each_backend (tcase, test_joined_random_sequences);
  add_test_on_each_backend (tcase, test_forward_then_inverse_changes_nothing);
  tcase_add_test (tcase, test_jitter_drops_no_frame);
  tcase_add_test (tcase, test_file_is_not_allowed_a_late_frame);
  tcase_add_test (tcase, test_late_frames_stay_without_qos);
  add_test_on_each_backend (tcase, test_late_frames_are_dropped);
  add_test_on_each_backend (tcase, test_discard_levels_gives_the_low_band);
  add_test_on_each_backend (tcase, test_buffers_are_reused);
  return suite;
}
