/* Flags, times, seeking and reverse play in raw long-GOP streams. */
#include "tests/check/dirac-streams.h"
#include "tests/check/suites.h"

static const struct
{
  const char *plan;
  bool field_coding;
  int n_sequences;
  guint32 first_number;
} clips[] = {
  { OPEN_GOPS, false, 1, 0 },
  { OPEN_GOPS, false, 2, 0 },
  { OPEN_GOPS, false, 1, G_MAXUINT32 - 4 },
  { PYRAMIDS, false, 1, 1000 },
  { SCATTERED_FIELDS, true, 2, 0 },
};
#define N_CLIPS ((int) G_N_ELEMENTS (clips))

static Dirac *
clip_new (int clip)
{
  const StreamFormat format = long_gop_format (clips[clip].field_coding);
  Dirac *dirac = dirac_new (clip);

  dirac->stream->picture_number = clips[clip].first_number;
  for (int s = 0; s < clips[clip].n_sequences; s++)
    dirac_put_sequence (dirac, &format, clips[clip].plan);
  return dirac;
}

/* The pictures from @first on are parsed, and times count from that one. */
static void
assert_stamps (const Dirac *dirac, int first)
{
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");
  const int origin = dirac_picture (dirac, first)->shown;
  GstClockTimeDiff last_dts = -1;

  push_pictures_and_eos (harness, dirac, first);
  for (int p = first; p < (int) dirac->pictures->len; p++) {
    const DiracPicture *picture = dirac_picture (dirac, p);
    g_autoptr (GstBuffer) buffer = gst_harness_try_pull (harness);

    fail_unless (buffer);
    assert_equals_int (
        GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_DELTA_UNIT),
        !picture->has_header);
    assert_equals_uint64 (GST_BUFFER_DURATION (buffer), FRAME_DURATION);
    assert_equals_uint64 (
        GST_BUFFER_PTS (buffer), AT (MAX (picture->shown - origin, 0)));
    fail_unless (GST_BUFFER_DTS (buffer) <= GST_BUFFER_PTS (buffer));
    if (picture->shown < origin)
      continue;
    fail_unless ((GstClockTimeDiff) GST_BUFFER_DTS (buffer) > last_dts,
        "the DTS of picture %d does not rise", p);
    last_dts = (GstClockTimeDiff) GST_BUFFER_DTS (buffer);
  }
}

GST_START_TEST (test_flags_and_times)
{
  for (int c = 0; c < N_CLIPS; c++) {
    g_autoptr (Dirac) dirac = clip_new (c);

    if (g_str_equal (clips[c].plan, OPEN_GOPS)) {
      assert_stamps (dirac, 0);
      assert_stamps (dirac, 4);
    }
  }
}
GST_END_TEST;

static GstHarness *
parse_in_chunks (const Dirac *dirac, gsize chunk, const char *after)
{
  GstHarness *harness = parsing_harness_new ("cpu", after, "");

  gst_harness_set_live (harness, FALSE);
  push_chunks (harness, dirac->stream, 0, chunk);
  return harness;
}

/* Byte by byte, the end of a sequence comes after its last frame is stamped. */
GST_START_TEST (test_times_do_not_depend_on_the_chunks)
{
  g_autoptr (Dirac) dirac = joined_clip_new (PYRAMIDS, false);
  g_autoptr (GstHarness) whole = parse_in_chunks (dirac, G_MAXINT, "identity");
  g_autoptr (GstHarness) bytes = parse_in_chunks (dirac, 1, "identity");

  for (int p = 0; p < (int) dirac->pictures->len; p++) {
    g_autoptr (GstBuffer) expected = gst_harness_try_pull (whole);
    g_autoptr (GstBuffer) actual = gst_harness_try_pull (bytes);

    fail_unless (expected && actual);
    assert_equals_uint64 (
        GST_BUFFER_PTS (actual), AT (dirac_picture (dirac, p)->shown));
    assert_equals_uint64 (GST_BUFFER_DTS (actual), GST_BUFFER_DTS (expected));
    assert_equals_uint64 (
        GST_BUFFER_DURATION (actual), GST_BUFFER_DURATION (expected));
  }
}
GST_END_TEST;

GST_START_TEST (test_sequence_ends_after_a_lone_field)
{
  g_autoptr (Dirac) dirac = joined_clip_new ("|0 3<0 1<0,3 2<0,3", true);
  g_autoptr (GstHarness) harness = parse_in_chunks (dirac, G_MAXINT, "vc2dec");

  assert_equals_int (gst_harness_buffers_in_queue (harness), 4);
  for (int f = 0; f < 4; f++) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

    assert_equals_uint64 (GST_BUFFER_PTS (buffer), AT (f));
  }
}
GST_END_TEST;

GST_START_TEST (test_dts_rises_across_sequences_of_fields)
{
  const StreamFormat format = long_gop_format (true);
  g_autoptr (Dirac) dirac = long_gop_new (SCATTERED_FIELDS, true);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");
  GstClockTimeDiff last_dts = -1;

  dirac_put_sequence (dirac, &format, SCATTERED_FIELDS);
  push_pictures_and_eos (harness, dirac, 0);
  fail_unless (
      gst_harness_buffers_in_queue (harness) >= dirac->stream->frames->len);
  while (gst_harness_buffers_in_queue (harness) > 0) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

    fail_unless ((GstClockTimeDiff) GST_BUFFER_DTS (buffer) > last_dts);
    last_dts = (GstClockTimeDiff) GST_BUFFER_DTS (buffer);
  }
}
GST_END_TEST;

/* As after trick mode, or when a queue has dropped buffers. */
GST_START_TEST (test_missing_pictures_do_not_widen_seeks)
{
  g_autoptr (Dirac) dirac =
      long_gop_new ("|0 1<0 2<1 3<2 |4 5<4 6<5 7<6 |8 9<8", false);
  g_autoptr (GstHarness) harness = parsing_harness_new ("cpu", "identity", "");
  gint64 stop = -1;

  push_pictures (harness, dirac, 0, 2);
  push_pictures (harness, dirac, 4, 5);
  push_pictures (harness, dirac, 7, 10);
  gst_harness_push_upstream_event (harness,
      gst_event_new_seek (1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
          GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, AT (5)));
  while (gst_harness_upstream_events_in_queue (harness) > 0) {
    g_autoptr (GstEvent) event = gst_harness_pull_upstream_event (harness);

    if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
      gst_event_parse_seek (event, NULL, NULL, NULL, NULL, NULL, NULL, &stop);
  }
  assert_equals_int64 (stop, AT (5));
}
GST_END_TEST;

GST_START_TEST (test_next_lap_starts_where_the_last_ended)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);

  for (int rate = -1; rate <= 1; rate += 2) {
    g_autoptr (Player) player =
        player_new ("cpu", "vc2parse ! vc2dec", dirac_file (dirac));

    player_seek (player, rate, GST_SEEK_FLAG_SEGMENT, AT (4), AT (13));
    for (int n = 0; n < 2 * 9; n++) {
      g_autoptr (GstSample) sample = player_next (player);

      assert_equals_uint64 (
          gst_sample_get_segment (sample)->base, n < 9 ? 0 : AT (9));
      if (n != 0)
        continue;
      pipeline_await (player->pipeline, GST_MESSAGE_SEGMENT_DONE);
      fail_unless (gst_element_seek (player->pipeline, rate, GST_FORMAT_TIME, 0,
          GST_SEEK_TYPE_SET, AT (4), GST_SEEK_TYPE_SET, AT (13)));
    }
    assert_player_ends (player);
  }
}
GST_END_TEST;

GST_START_TEST (test_seeks_to_every_frame)
{
  /* A queue makes the parser work in push mode. */
  static const char *const routes[] = { "vc2parse ! vc2dec",
    "queue ! vc2parse ! vc2dec" };
  g_autoptr (Dirac) dirac = clip_new (__i__);
  const int count = (int) dirac->stream->frames->len;

  for (size_t r = 0; r < G_N_ELEMENTS (routes); r++) {
    g_autoptr (Player) player =
        player_new ("cpu", routes[r], dirac_file (dirac));
    gint64 duration;

    assert_plays_frames (player, dirac, 0, count - 1);
    fail_unless (gst_element_query_duration (
        player->pipeline, GST_FORMAT_TIME, &duration));
    assert_equals_uint64 (duration, AT (count));
    for (int f = count - 1; f >= 0; f--) {
      const int end = MIN (f + 2, count);

      player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, AT (f), AT (end));
      assert_plays_frames (player, dirac, f, end - 1);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_key_unit_seek_snaps_to_an_entry)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (Player) player = player_new ("cpu", "playbin", dirac_file (dirac));

  player_seek (player, 1, GST_SEEK_FLAG_KEY_UNIT, AT (11), AT (14));
  assert_plays_frames (player, dirac, 6, 13);
}
GST_END_TEST;

GST_START_TEST (test_trick_mode_shows_only_entries)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (Player) player =
      player_new ("cpu", "vc2parse ! vc2dec", dirac_file (dirac));

  for (int rate = -2; rate <= 2; rate += 4) {
    player_seek (player, rate,
        GST_SEEK_FLAG_TRICKMODE | GST_SEEK_FLAG_TRICKMODE_KEY_UNITS, 0,
        GST_CLOCK_TIME_NONE);
    for (int n = 0; n <= 18; n += 6) {
      const int frame = rate < 0 ? 18 - n : n;
      g_autoptr (GstSample) sample = player_next (player);

      assert_equals_uint64 (sample_time (sample), AT (frame));
      assert_sample_decoded (sample, stream_frame (dirac->stream, frame));
    }
    assert_player_ends (player);
  }
}
GST_END_TEST;

GST_START_TEST (test_trick_mode_shows_whole_frames_of_fields)
{
  g_autoptr (Dirac) dirac = long_gop_new (SCATTERED_FIELDS, true);
  g_autoptr (Player) player =
      player_new ("cpu", "vc2parse ! vc2dec", dirac_file (dirac));

  player_seek (player, 2,
      GST_SEEK_FLAG_TRICKMODE | GST_SEEK_FLAG_TRICKMODE_KEY_UNITS, 0,
      GST_CLOCK_TIME_NONE);
  assert_plays_frames (player, dirac, 0, (int) dirac->stream->frames->len - 1);
}
GST_END_TEST;

GST_START_TEST (test_reverse_play)
{
  for (int c = 0; c < N_CLIPS; c++) {
    g_autoptr (Dirac) dirac = clip_new (c);
    g_autoptr (Player) player =
        player_new (BACKEND, "vc2parse ! vc2dec", dirac_file (dirac));

    player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, 0, GST_CLOCK_TIME_NONE);
    assert_plays_frames (
        player, dirac, (int) dirac->stream->frames->len - 1, 0);
    player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, AT (4), AT (11));
    assert_plays_frames (player, dirac, 10, 4);
  }
}
GST_END_TEST;

Suite *
dirac_timing_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("dirac-timing", &tcase);

  tcase_add_test (tcase, test_flags_and_times);
  tcase_add_test (tcase, test_times_do_not_depend_on_the_chunks);
  tcase_add_test (tcase, test_sequence_ends_after_a_lone_field);
  tcase_add_test (tcase, test_dts_rises_across_sequences_of_fields);
  tcase_add_test (tcase, test_missing_pictures_do_not_widen_seeks);
  tcase_add_test (tcase, test_next_lap_starts_where_the_last_ended);
  tcase_add_loop_test (tcase, test_seeks_to_every_frame, 0, N_CLIPS);
  tcase_add_test (tcase, test_key_unit_seek_snaps_to_an_entry);
  tcase_add_test (tcase, test_trick_mode_shows_only_entries);
  tcase_add_test (tcase, test_trick_mode_shows_whole_frames_of_fields);
  add_test_on_each_backend (tcase, test_reverse_play);
  return suite;
}
