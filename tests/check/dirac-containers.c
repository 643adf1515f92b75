/* Playing and seeking in open GOPs, in each container. */
#include "tests/check/dirac-streams.h"
#include "tests/check/suites.h"
#include "tests/support/ogg-writer.h"

static void
mux (const Dirac *dirac, const char *muxer, const char *name)
{
  GstElement *pipeline = pipeline_new ("cpu",
      "filesrc location=\"%s\" ! vc2parse ! %s ! filesink location=\"%s\"",
      dirac_file (dirac), muxer, temporary_path (name));

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pipeline_await (pipeline, GST_MESSAGE_EOS);
  pipeline_free (pipeline);
}

/* avimux does not take Dirac, so it is told that this is VP8. */
static void
write_avi (const Dirac *dirac, const char *muxer, const char *name)
{
  g_autofree char *disguised =
      g_strconcat ("capssetter join=false replace=true "
                   "caps=video/x-vp8,width=48,height=32,framerate=25/1 ! ",
          muxer, NULL);
  g_autofree char *avi = NULL;
  gsize size;

  mux (dirac, disguised, name);
  fail_unless (g_file_get_contents (temporary_path (name), &avi, &size, NULL));
  for (char *at = avi; at + 4 <= avi + size; at++) {
    if (GST_READ_UINT32_LE (at) == GST_MAKE_FOURCC ('V', 'P', '8', '0'))
      GST_WRITE_UINT32_LE (at, GST_MAKE_FOURCC ('d', 'r', 'a', 'c'));
  }
  temporary_file (name, avi, size);
}

static void
write_ogg (const Dirac *dirac, const char *muxer, const char *name)
{
  g_autoptr (GByteArray) ogg = dirac_to_ogg (dirac);

  temporary_file (name, ogg->data, ogg->len);
}

static const struct
{
  const char *name, *muxer, *demuxer;
  void (*write) (const Dirac *dirac, const char *muxer, const char *name);
  bool reverses; /* the other demuxers find no key frames backwards */
} containers[] = {
  { "dirac.mkv", "matroskamux", "matroskademux", mux, true },
  { "dirac.mov", "qtmux", "qtdemux", mux, true },
  { "dirac.ts", "mpegtsmux", "tsdemux", mux, false },
  { "dirac.avi", "avimux", "avidemux", write_avi, true },
  { "dirac.ogv", NULL, "oggdemux", write_ogg, false },
};

static Player *
container_player_new (int c, const Dirac *dirac, const char *elements)
{
  const char *name = containers[c].name;

  containers[c].write (dirac, containers[c].muxer, name);

  Player *player = player_new ("cpu", elements, temporary_path (name));
  g_autoptr (GstSample) first = player_shown (player);
  /* A transport stream starts with its clock, ahead of the first frame. */
  player->origin = g_str_has_suffix (name, ".ts") ? sample_time (first) : 0;
  return player;
}

GST_START_TEST (test_plays_and_seeks)
{
  static const char *const players[] = { "playbin", "playbin3" };
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  const int last = (int) dirac->pictures->len - 1;

  for (size_t p = 0; p < G_N_ELEMENTS (players); p++) {
    g_autoptr (Player) player = container_player_new (__i__, dirac, players[p]);

    assert_plays_frames (player, dirac, 0, last);
    for (int f = 15; f >= 9; f--) {
      player_seek (player, 1, GST_SEEK_FLAG_ACCURATE,
          player->origin + f * FRAME_DURATION, GST_CLOCK_TIME_NONE);
      assert_plays_frames (player, dirac, f, last);
      player_seek (player, 1, GST_SEEK_FLAG_ACCURATE,
          player->origin + 5 * FRAME_DURATION,
          player->origin + f * FRAME_DURATION);
      assert_plays_frames (player, dirac, 5, f - 1);
    }
  }
}
GST_END_TEST;

/* Makes a seek of @kind: plain, accurate or backwards. */
static void
seek_to_a_part (Player *player, int kind)
{
  player_seek (player, kind < 2 ? 1 : -1, kind ? GST_SEEK_FLAG_ACCURATE : 0,
      player->origin + 10 * FRAME_DURATION,
      player->origin + 14 * FRAME_DURATION);
}

/* tsdemux can miss a seek that comes while it is still reading for the last. */
static void
play_to_the_end (Player *player)
{
  gst_element_set_state (player->pipeline, GST_STATE_PLAYING);
  pipeline_await (player->pipeline, GST_MESSAGE_EOS);
}

static GstPad *
parser_input (Player *player)
{
  return gst_element_get_static_pad (
      child_named (player->pipeline, "parser"), "sink");
}

/* The other branch stands for audio, which keeps the demuxer's segment. */
GST_START_TEST (test_seeks_keep_sync_with_other_streams)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autofree char *route = g_strconcat (containers[__i__].demuxer,
      " ! tee name=t ! identity t. ! vc2parse name=parser ! vc2dec", NULL);
  g_autoptr (Player) player = container_player_new (__i__, dirac, route);
  g_autoptr (GstPad) demuxed = parser_input (player);

  assert_plays_frames (player, dirac, 0, 19);
  for (int kind = 0; kind < 2 + containers[__i__].reverses; kind++) {
    seek_to_a_part (player, kind);

    g_autoptr (GstSample) sample = player_shown (player);
    g_autoptr (GstEvent) event =
        gst_pad_get_sticky_event (demuxed, GST_EVENT_SEGMENT, 0);
    const GstClockTime pts = GST_BUFFER_PTS (gst_sample_get_buffer (sample));
    const GstSegment *segment;

    gst_event_parse_segment (event, &segment);
    assert_equals_uint64 (
        gst_segment_to_running_time (
            gst_sample_get_segment (sample), GST_FORMAT_TIME, pts),
        gst_segment_to_running_time (segment, GST_FORMAT_TIME, pts));
    play_to_the_end (player);
  }
}
GST_END_TEST;

GST_START_TEST (test_lone_video_starts_at_once_after_a_seek)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (Player) player = container_player_new (__i__, dirac, "playbin");

  assert_plays_frames (player, dirac, 0, 19);
  for (int kind = 0; kind < 2 + containers[__i__].reverses; kind++) {
    seek_to_a_part (player, kind);

    g_autoptr (GstSample) sample = player_shown (player);
    assert_equals_uint64 (gst_sample_get_segment (sample)->base, 0);
    play_to_the_end (player);
  }
}
GST_END_TEST;

static void
seek_with_no_stop (Player *player, int frame)
{
  fail_unless (gst_element_seek (player->pipeline, 1, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, GST_SEEK_TYPE_SET,
      (gint64) (player->origin + frame * FRAME_DURATION), GST_SEEK_TYPE_NONE,
      0));
}

GST_START_TEST (test_stop_outlasts_a_seek_that_names_none)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (Player) player = container_player_new (__i__, dirac, "playbin");

  assert_plays_frames (player, dirac, 0, 19);
  seek_to_a_part (player, 1);
  assert_plays_frames (player, dirac, 10, 13);
  seek_with_no_stop (player, 7);
  assert_plays_frames (player, dirac, 7, 13);
}
GST_END_TEST;

static gboolean
refuse (GstPad *pad, GstObject *parent, GstEvent *event)
{
  gst_event_unref (event);
  return FALSE;
}

static void
make_a_refused_seek (Player *player, GstPad *input)
{
  g_autoptr (GstPad) demuxer = gst_pad_get_peer (input);
  const GstPadEventFunction handler = GST_PAD_EVENTFUNC (demuxer);

  gst_pad_set_event_function (demuxer, refuse);
  fail_if (gst_element_seek (player->pipeline, 1, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET,
      (gint64) (player->origin + 14 * FRAME_DURATION)));
  gst_pad_set_event_function (demuxer, handler);
}

GST_START_TEST (test_only_a_stop_in_force_is_inherited)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autofree char *route = g_strconcat (
      containers[__i__].demuxer, " ! vc2parse name=parser ! vc2dec", NULL);
  g_autoptr (Player) player = container_player_new (__i__, dirac, route);
  g_autoptr (GstPad) input = parser_input (player);

  assert_plays_frames (player, dirac, 0, 19);
  make_a_refused_seek (player, input);
  seek_with_no_stop (player, 7);
  assert_plays_frames (player, dirac, 7, 19);

  /* This one passes the parser by, as if through the audio. */
  seek_to_a_part (player, 1);
  assert_plays_frames (player, dirac, 10, 13);
  fail_unless (gst_pad_push_event (input,
      gst_event_new_seek (1, GST_FORMAT_TIME,
          GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, GST_SEEK_TYPE_SET,
          (gint64) (player->origin + 7 * FRAME_DURATION), GST_SEEK_TYPE_SET,
          100 * GST_SECOND)));
  assert_plays_frames (player, dirac, 7, 19);
  seek_with_no_stop (player, 7);
  assert_plays_frames (player, dirac, 7, 19);
}
GST_END_TEST;

/* Both have the same picture numbers. */
GST_START_TEST (test_seeks_between_joined_sequences)
{
  g_autoptr (Dirac) dirac = joined_clip_new (OPEN_GOPS, false);
  g_autoptr (Player) player = container_player_new (__i__, dirac, "playbin");
  assert_plays_frames (player, dirac, 0, 39);
  player_seek (player, 1, GST_SEEK_FLAG_ACCURATE,
      player->origin + 2 * FRAME_DURATION, GST_CLOCK_TIME_NONE);
  assert_plays_frames (player, dirac, 2, 39);
}
GST_END_TEST;

/* In MOV, no PTS differs from its DTS, and the numbers seem to be reordered. */
GST_START_TEST (test_seeks_between_short_sequences)
{
  g_autoptr (Dirac) dirac = joined_clip_new ("|0 1<0 2<1 3<2 4<3 5<4", false);
  g_autoptr (Player) player = container_player_new (__i__, dirac, "playbin");

  assert_plays_frames (player, dirac, 0, 11);
  for (int f = 0; f <= 6; f += 6) {
    player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, f * FRAME_DURATION,
        (f + 2) * FRAME_DURATION);
    assert_plays_frames (player, dirac, f, f + 1);
  }
}
GST_END_TEST;

GST_START_TEST (test_last_frame_is_not_the_last_coded)
{
  g_autoptr (Dirac) dirac = long_gop_new ("|0 3<0 1<0,3 2<0,3", false);
  g_autoptr (Player) player = container_player_new (__i__, dirac, "playbin");

  assert_plays_frames (player, dirac, 0, 3);
}
GST_END_TEST;

GST_START_TEST (test_plays_backwards)
{
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);
  g_autoptr (Player) player = container_player_new (__i__, dirac, "playbin");

  for (int end = 19; end > 9; end--) {
    player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, 0, end * FRAME_DURATION);
    assert_plays_frames (player, dirac, end - 1, 0);
  }
}
GST_END_TEST;

static const char *
container_obstacle (int c)
{
  const char *obstacle = element_obstacle (containers[c].demuxer);

  if (!obstacle && containers[c].muxer)
    obstacle = element_obstacle (containers[c].muxer);
  if (!obstacle && containers[c].write == write_avi)
    obstacle = element_obstacle ("capssetter");
  return obstacle;
}

Suite *
dirac_containers_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("dirac-containers", &tcase);

  for (int c = 0; c < (int) G_N_ELEMENTS (containers); c++) {
    if (container_obstacle (c)) {
      skip_test (containers[c].name, container_obstacle (c));
      continue;
    }
    tcase_add_loop_test (tcase, test_plays_and_seeks, c, c + 1);
    tcase_add_loop_test (
        tcase, test_last_frame_is_not_the_last_coded, c, c + 1);
    tcase_add_loop_test (
        tcase, test_seeks_keep_sync_with_other_streams, c, c + 1);
    tcase_add_loop_test (
        tcase, test_lone_video_starts_at_once_after_a_seek, c, c + 1);
    tcase_add_loop_test (
        tcase, test_stop_outlasts_a_seek_that_names_none, c, c + 1);
    tcase_add_loop_test (
        tcase, test_only_a_stop_in_force_is_inherited, c, c + 1);
    tcase_add_loop_test (tcase, test_seeks_between_joined_sequences, c, c + 1);
    if (g_str_equal (containers[c].demuxer, "qtdemux"))
      tcase_add_loop_test (tcase, test_seeks_between_short_sequences, c, c + 1);
    if (containers[c].reverses)
      tcase_add_loop_test (tcase, test_plays_backwards, c, c + 1);
  }
  return suite;
}
