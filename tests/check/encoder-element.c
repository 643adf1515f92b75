/* What the encoders say of a stream: its headers, caps and metas. */
#include "tests/check/encoders.h"
#include "tests/check/suites.h"

GST_START_TEST (test_headers_tell_the_truth)
{
  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_routes[r]);

    for (size_t f = 0; f < G_N_ELEMENTS (truthful_fields); f++) {
      const GstVideoInfo info =
          video_of ("I422_10LE", 32, 16, truthful_fields[f]);
      g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);
      GstHarness *decoder = harness_new ("cpu", "vc2parse ! vc2dec");

      /* With bare caps, only the stream can tell. */
      gst_harness_set_src_caps_str (decoder, "video/x-dirac");
      gst_buffer_unref (gst_harness_push_and_pull (
          decoder, pass_through (encoder, &info, frame)));
      assert_output_has (encoder, truthful_fields[f]);
      assert_output_has (decoder, truthful_fields[f]);
      fail_if (pop_message_text (encoder->element, GST_MESSAGE_WARNING));
      gst_harness_teardown (decoder);
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_hdr_metadata_reaches_the_muxer)
{
  static const char hdr[] =
      "content-light-level=(string)1000:400, mastering-display-info=(string)"
      "35400:14600:8500:39850:6550:2300:15635:16450:10000000:1";
  const GstVideoInfo info =
      video_of ("I420_10LE", 32, 16, "colorimetry=bt2100-pq");
  g_autoptr (GstCaps) plain = gst_video_info_to_caps (&info);
  g_autofree char *text = gst_caps_to_string (plain);
  g_autofree char *caps = g_strdup_printf ("%s, %s", text, hdr);
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_routes[r]);

    gst_harness_set_src_caps_str (encoder, caps);
    gst_buffer_unref (
        gst_harness_push_and_pull (encoder, gst_buffer_copy (frame)));
    assert_output_has (encoder, hdr);
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_field_order_may_come_from_buffers)
{
  const GstVideoInfo info =
      video_of ("I420", 32, 16, "interlace-mode=interleaved");
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *codec = harness_new (BACKEND, "%s ! vc2dec", encoder_routes[r]);

    for (int top = 0; top < 2; top++) {
      GST_BUFFER_FLAGS (frame) = top ? GST_VIDEO_BUFFER_FLAG_TFF : 0;
      gst_buffer_unref (pass_through (codec, &info, frame));
      assert_output_has (codec, top ? TOP_FIRST : BOTTOM_FIRST);
    }
    gst_harness_teardown (codec);
  }
}
GST_END_TEST;

static void
flush (GstHarness *harness)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
}

GST_START_TEST (test_picture_numbers_keep_rising)
{
  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_routes[r]);

    for (int n = 0; n < 9; n++) {
      const GstVideoInfo info = video_of ("I420", 32 + n / 4, 16, PROGRESSIVE);
      g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);
      g_autoptr (GstBuffer) coded = pass_through (encoder, &info, frame);

      assert_equals_int (picture_number (coded), n);
      if (n % 3 == 2)
        flush (encoder);
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_crop_becomes_the_clean_area)
{
  const GstVideoInfo info = video_of ("I420", 64, 32, PROGRESSIVE);

  for (int n = 0; n < 2 * N_ENCODER_ROUTES; n++) {
    const int discard = n % 2;
    g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);
    g_autoptr (GstHarness) harness = harness_new (
        "cpu", "%s ! vc2dec discard-levels=%d", encoder_routes[n / 2], discard);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (frame);

    *crop = (GstVideoCropMeta){ crop->meta, 8, 4, 40, 20 };

    g_autoptr (GstBuffer) output = pass_through (harness, &info, frame);
    assert_equals_int (
        gst_buffer_get_n_meta (output, GST_VIDEO_CROP_META_API_TYPE), 1);
    crop = gst_buffer_get_video_crop_meta (output);
    fail_unless (crop->x << discard == 8 && crop->y << discard == 4 &&
        crop->width << discard == 40 && crop->height << discard == 20);
  }
}
GST_END_TEST;

GST_START_TEST (test_region_stays_only_while_it_is_true)
{
  static const struct
  {
    const char *line;
    guint regions;
  } cases[] = {
    { WHOLE_ENCODER " ! vc2dec", 1 },
    { STAGED_ENCODER " ! vc2entropydec ! vc2wavelet", 1 },
    { "vc2filter blur-radius=1", 1 },
    { WHOLE_ENCODER " ! vc2dec discard-levels=1", 0 },
    { "vc2wavelet ! vc2wavelet discard-levels=1", 0 },
    { "vc2wavelet video-direction=vert", 0 },
    { "vc2filter video-direction=horiz", 0 },
  };
  const GstVideoInfo info = video_of ("I420", 64, 32, PROGRESSIVE);
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

  gst_buffer_add_video_region_of_interest_meta (frame, "face", 40, 20, 8, 8);
  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++) {
    g_autoptr (GstHarness) harness = harness_new (BACKEND, "%s", cases[c].line);
    g_autoptr (GstBuffer) output = pass_through (harness, &info, frame);

    fail_unless (
        gst_buffer_get_n_meta (output,
            GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) == cases[c].regions,
        "%s", cases[c].line);
  }
}
GST_END_TEST;

GST_START_TEST (test_encodebin_finds_the_encoder)
{
  GstElement *pipeline = pipeline_new (BACKEND,
      "videotestsrc num-buffers=2 ! encodebin "
      "profile=video/x-matroska:video/x-dirac ! fakesink");
  g_auto (GValue) found = G_VALUE_INIT;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pipeline_await (pipeline, GST_MESSAGE_EOS);

  g_autoptr (GstIterator) encoders =
      gst_bin_iterate_all_by_element_factory_name (
          GST_BIN (pipeline), "vc2enc");
  assert_equals_int (gst_iterator_next (encoders, &found), GST_ITERATOR_OK);
  pipeline_free (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_mixed_input_keeps_one_field_order)
{
  static const guint flags[] = { 0, GST_VIDEO_BUFFER_FLAG_INTERLACED,
    GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF };
  static const char *const orders[] = { TOP_FIRST, BOTTOM_FIRST, TOP_FIRST };

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_routes[r]);

    for (int first = 0; first < 3; first++) {
      const GstVideoInfo info =
          video_of ("I420", 32 + first, 16, "interlace-mode=mixed");
      g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

      for (int n = 0; n < 3; n++) {
        GST_BUFFER_FLAGS (frame) = flags[(first + n) % 3];
        gst_buffer_unref (pass_through (encoder, &info, frame));
        assert_output_has (encoder, orders[first]);
      }
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_no_gap_comes_before_caps)
{
  static const GstEventType expected[] = { GST_EVENT_STREAM_START,
    GST_EVENT_CAPS, GST_EVENT_SEGMENT, GST_EVENT_GAP };
  const GstVideoInfo info = video_of ("I420", 32, 16, PROGRESSIVE);
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);
  GstHarness *encoder = harness_new (BACKEND, STAGED_ENCODER);

  gst_harness_set_src_caps (encoder, gst_video_info_to_caps (&info));
  fail_unless (gst_harness_push_event (encoder, gst_event_new_gap (0, 0)));
  gst_buffer_unref (pass_through (encoder, &info, frame));
  for (size_t e = 0; e < G_N_ELEMENTS (expected); e++) {
    g_autoptr (GstEvent) event = gst_harness_try_pull_event (encoder);

    fail_unless (event);
    assert_equals_int (GST_EVENT_TYPE (event), expected[e]);
  }
  gst_harness_teardown (encoder);
}
GST_END_TEST;

GST_START_TEST (test_field_order_alone_may_change)
{
  static const char *const orders[] = { TOP_FIRST, BOTTOM_FIRST };

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_routes[r]);

    for (size_t o = 0; o < G_N_ELEMENTS (orders); o++) {
      const GstVideoInfo info = video_of ("I420", 32, 16, orders[o]);
      g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

      gst_buffer_unref (pass_through (encoder, &info, frame));
      assert_output_has (encoder, orders[o]);
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_hdr_metadata_follows_the_input)
{
  static const char *const routes[] = { WHOLE_ENCODER, STAGED_ENCODER,
    STAGED_ENCODER " ! vc2parse ! vc2dec",
    STAGED_ENCODER " ! vc2entropydec ! vc2wavelet" };
  static const char *const levels[] = { "100:50", "900:50", NULL };
  const GstVideoInfo info =
      video_of ("I420_10LE", 32, 16, "colorimetry=bt2100-pq");

  for (size_t r = 0; r < G_N_ELEMENTS (routes); r++) {
    GstHarness *harness = harness_new (BACKEND, "%s", routes[r]);

    for (size_t l = 0; l < G_N_ELEMENTS (levels); l++) {
      GstCaps *input = gst_video_info_to_caps (&info);

      if (levels[l])
        gst_caps_set_simple (
            input, "content-light-level", G_TYPE_STRING, levels[l], NULL);
      gst_harness_set_src_caps (harness, input);
      gst_buffer_unref (
          gst_harness_push_and_pull (harness, chessboard_frame (&info, 0, 0)));

      g_autoptr (GstCaps) output = gst_pad_get_current_caps (harness->sinkpad);
      assert_equals_string (
          gst_structure_get_string (
              gst_caps_get_structure (output, 0), "content-light-level"),
          levels[l]);
    }
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_caps_keep_what_the_header_cannot_say)
{
  static const char *const fields[] = { "colorimetry=2:3:7:11",
    "colorimetry=2:3:5:11", "colorimetry=2:3:7:1", "colorimetry=2:2:5:1" };

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_routes[r]);

    for (size_t f = 0; f < G_N_ELEMENTS (fields); f++) {
      const GstVideoInfo info = video_of ("I420", 32, 16, fields[f]);
      g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

      for (int n = 0; n < 2; n++)
        gst_buffer_unref (pass_through (encoder, &info, frame));
      assert_output_has (encoder, fields[f]);
      assert_posted (encoder->element, GST_MESSAGE_WARNING, "colorimetry");
      fail_if (pop_message_text (encoder->element, GST_MESSAGE_WARNING));
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_free_source_gives_what_other_decoders_read)
{
  static const char *const between[] = { "identity",
    "video/x-raw, width=64, height=48" };

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    for (size_t b = 0; b < G_N_ELEMENTS (between); b++)
      assert_settles_on_input (
          pipeline_new (BACKEND, "videotestsrc ! %s ! %s ! fakesink",
              between[b], encoder_routes[r]),
          "format=I422_10LE");
  }
}
GST_END_TEST;

GST_START_TEST (test_caps_keep_a_variable_rate)
{
  const GstVideoInfo info = video_of ("I420", 32, 16, "framerate=0/1");
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *codec = harness_new (BACKEND, "%s ! vc2dec", encoder_routes[r]);

    gst_buffer_unref (pass_through (codec, &info, frame));
    assert_output_has (codec, "framerate=0/1");
    gst_harness_teardown (codec);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_maximum_rate_is_not_a_fixed_one)
{
  const GstVideoInfo info = video_of ("I420", 32, 16, "");

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    g_autoptr (GstHarness) encoder =
        harness_new ("cpu", "%s", encoder_routes[r]);

    gst_harness_set_src_caps_str (encoder,
        "video/x-raw, format=I420, width=32, height=16, framerate=0/1, "
        "max-framerate=60/1");
    gst_buffer_unref (
        gst_harness_push_and_pull (encoder, chessboard_frame (&info, 0, 0)));
    assert_output_has (encoder, "framerate=0/1");
  }
}
GST_END_TEST;

GST_START_TEST (test_tags_of_an_earlier_coding_are_dropped)
{
  const GstVideoInfo info = video_of ("I420", 32, 16, "");
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 0);
  g_autoptr (GstTagList) lasting =
      gst_tag_list_new (GST_TAG_TITLE, "Sea", NULL);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    g_autoptr (GstHarness) encoder =
        harness_new ("cpu", "%s", encoder_routes[r]);
    GstTagList *tags;

    gst_buffer_unref (pass_through (encoder, &info, frame));
    gst_harness_push_event (encoder,
        gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, "Sea",
            GST_TAG_VIDEO_CODEC, "H.264", GST_TAG_ENCODER, "x264",
            GST_TAG_BITRATE, 400000U, NULL)));
    gst_buffer_unref (pass_through (encoder, &info, frame));

    g_autoptr (GstEvent) event =
        gst_pad_get_sticky_event (encoder->sinkpad, GST_EVENT_TAG, 0);
    gst_event_parse_tag (event, &tags);
    fail_unless (gst_tag_list_is_equal (tags, lasting));
  }
}
GST_END_TEST;

GST_START_TEST (test_downstream_chooses_the_input)
{
  static const char *const wishes[] = { "chroma-format=4:2:0",
    "width=64, height=48, framerate=50/1",
    "chroma-format=4:4:4, bit-depth-luma=(uint)12" };

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    for (size_t w = 0; w < G_N_ELEMENTS (wishes); w++)
      pipeline_run (pipeline_new (BACKEND,
          "videotestsrc num-buffers=1 ! %s ! video/x-dirac, %s ! fakesink",
          encoder_routes[r], wishes[w]));
  }
}
GST_END_TEST;

Suite *
encoder_element_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("encoder-element", &tcase);

  add_test_on_each_backend (tcase, test_headers_tell_the_truth);
  add_test_on_each_backend (tcase, test_hdr_metadata_reaches_the_muxer);
  add_test_on_each_backend (tcase, test_field_order_may_come_from_buffers);
  tcase_add_test (tcase, test_a_maximum_rate_is_not_a_fixed_one);
  tcase_add_test (tcase, test_tags_of_an_earlier_coding_are_dropped);
  add_test_on_each_backend (tcase, test_picture_numbers_keep_rising);
  tcase_add_test (tcase, test_crop_becomes_the_clean_area);
  add_test_on_each_backend (tcase, test_region_stays_only_while_it_is_true);
  add_test_on_each_backend (tcase, test_encodebin_finds_the_encoder);
  add_test_on_each_backend (tcase, test_mixed_input_keeps_one_field_order);
  add_test_on_each_backend (tcase, test_no_gap_comes_before_caps);
  add_test_on_each_backend (tcase, test_field_order_alone_may_change);
  add_test_on_each_backend (tcase, test_hdr_metadata_follows_the_input);
  add_test_on_each_backend (tcase, test_caps_keep_a_variable_rate);
  add_test_on_each_backend (
      tcase, test_a_free_source_gives_what_other_decoders_read);
  add_test_on_each_backend (tcase, test_caps_keep_what_the_header_cannot_say);
  add_test_on_each_backend (tcase, test_downstream_chooses_the_input);
  return suite;
}
