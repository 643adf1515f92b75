/* Duration, seeking and trick modes in a raw file with one sequence header. */
#include <fcntl.h>
#include <unistd.h>

#include "tests/check/encoders.h"
#include "tests/check/player.h"
#include "tests/check/suites.h"

#define N_FRAMES 30
#define NO_STOP GST_CLOCK_TIME_NONE

/* A queue makes the parser work in push mode. */
static const char *const routes[] = { "vc2parse ! vc2dec",
  "vc2parse ! vc2entropydec ! vc2wavelet", "playbin", "playbin3",
  "queue ! vc2parse ! vc2dec" };
#define N_PLAYING_ROUTES ((int) G_N_ELEMENTS (routes))
#define N_PULLING_ROUTES (N_PLAYING_ROUTES - 1)

static Stream *stream;
static const char *path;

static void
setup (void)
{
  stream = random_stream (small_format (), N_FRAMES);
  path = temporary_file ("raw.vc2", stream->bytes->data, stream->bytes->len);
}

static void
teardown (void)
{
  stream_free (stream);
}

/* Takes @sample. */
static void
assert_is_frame (GstSample *sample, int number)
{
  assert_equals_uint64 (sample_time (sample) / FRAME_DURATION, number);
  assert_sample_decoded (sample, stream_frame (stream, number % N_FRAMES));
  gst_sample_unref (sample);
}

static void
assert_plays (Player *player, int first, int last)
{
  const int step = last < first ? -1 : 1;

  for (int f = first; f != last + step; f += step)
    assert_is_frame (player_next (player), f);
}

static GstClockTime
duration_of (const Player *player)
{
  gint64 duration;

  fail_unless (gst_element_query_duration (
      player->pipeline, GST_FORMAT_TIME, &duration));
  return duration;
}

GST_START_TEST (test_duration)
{
  g_autoptr (Player) player = player_new ("cpu", routes[__i__], path);

  /* In push mode it is an estimate, until all has been seen. */
  fail_unless (duration_of (player) > 0);
  assert_plays (player, 0, N_FRAMES - 1);
  assert_player_ends (player);
  assert_equals_uint64 (duration_of (player), AT (N_FRAMES));
}
GST_END_TEST;

GST_START_TEST (test_codec_is_named)
{
  g_autoptr (Player) player = player_new ("cpu", routes[__i__], path);
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (
      GST_BASE_SINK_PAD (player->sink), GST_EVENT_TAG, 0);
  g_autofree char *codec = NULL;
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  gst_tag_list_get_string (tags, GST_TAG_VIDEO_CODEC, &codec);
  assert_equals_string (codec, "VC-2");
}
GST_END_TEST;

GST_START_TEST (test_accurate_seeks)
{
  static const int targets[] = { 20, 7, N_FRAMES - 1, 0, 13 };

  for (int r = 0; r < N_PLAYING_ROUTES; r++) {
    g_autoptr (Player) player = player_new (BACKEND, routes[r], path);

    for (size_t t = 0; t < G_N_ELEMENTS (targets); t++) {
      player_seek (player, 1, GST_SEEK_FLAG_ACCURATE,
          AT (targets[t]) + t * GST_MSECOND, NO_STOP);
      assert_is_frame (player_shown (player), targets[t]);
    }
    player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, AT (10), AT (15));
    assert_plays (player, 10, 14);
    assert_player_ends (player);

    player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, AT (25), NO_STOP);
    assert_plays (player, 25, N_FRAMES - 1);
    assert_player_ends (player);
  }
}
GST_END_TEST;

GST_START_TEST (test_seek_past_the_end)
{
  g_autoptr (Player) player = player_new ("cpu", routes[__i__], path);

  player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, 2 * AT (N_FRAMES), NO_STOP);
  assert_player_ends (player);
}
GST_END_TEST;

GST_START_TEST (test_key_unit_seek_snaps_to_a_frame)
{
  static const struct
  {
    GstSeekFlags snap;
    int quarters, frame;
  } seeks[] = {
    { 0, 4 * 9 + 3, 9 },
    { GST_SEEK_FLAG_SNAP_BEFORE, 4 * 9 + 3, 9 },
    { GST_SEEK_FLAG_SNAP_AFTER, 4 * 20 + 1, 21 },
    { GST_SEEK_FLAG_SNAP_AFTER, 4 * 5, 5 },
    { GST_SEEK_FLAG_SNAP_NEAREST, 4 * 3 + 1, 3 },
    { GST_SEEK_FLAG_SNAP_NEAREST, 4 * 27 + 3, 28 },
  };
  g_autoptr (Player) player = player_new ("cpu", routes[__i__], path);

  for (size_t s = 0; s < G_N_ELEMENTS (seeks); s++) {
    player_seek (player, 1, GST_SEEK_FLAG_KEY_UNIT | seeks[s].snap,
        AT (seeks[s].quarters) / 4, NO_STOP);

    GstSample *sample = player_shown (player);
    assert_equals_uint64 (
        gst_sample_get_segment (sample)->time, AT (seeks[s].frame));
    assert_is_frame (sample, seeks[s].frame);
  }
}
GST_END_TEST;

/* Beyond what push mode has indexed, a frame's time is worked out. One that is
 * a nanosecond early shows the frame before. */
GST_START_TEST (test_key_unit_seek_at_a_fractional_rate)
{
  StreamFormat format = small_format ();

  format.frame_rate[0] = 30000;
  format.frame_rate[1] = 1001;

  g_autoptr (Stream) ntsc = random_stream (format, 4 * N_FRAMES);
  g_autoptr (Player) player = player_new ("cpu", routes[N_PULLING_ROUTES],
      temporary_file ("ntsc.vc2", ntsc->bytes->data, ntsc->bytes->len));
  for (int f = 25; f < 4 * N_FRAMES; f += f % 7 + 11) {
    const GstClockTime time = f * GST_SECOND * 1001 / 30000;

    player_seek (player, 1, GST_SEEK_FLAG_KEY_UNIT, time + f % 2, NO_STOP);

    g_autoptr (GstSample) sample = player_shown (player);
    assert_equals_uint64 (gst_sample_get_segment (sample)->time, time);
    assert_sample_decoded (sample, stream_frame (ntsc, f));
  }
}
GST_END_TEST;

GST_START_TEST (test_segment_seek_loops)
{
  g_autoptr (Player) player = player_new ("cpu", routes[__i__], path);

  player_seek (player, 1, GST_SEEK_FLAG_SEGMENT, AT (5), AT (12));
  assert_plays (player, 5, 11);
  pipeline_await (player->pipeline, GST_MESSAGE_SEGMENT_DONE);
  fail_unless (gst_element_seek (player->pipeline, 1, GST_FORMAT_TIME, 0,
      GST_SEEK_TYPE_SET, AT (2), GST_SEEK_TYPE_SET, AT (4)));

  GstSample *sample = player_next (player);
  assert_equals_uint64 (gst_sample_get_segment (sample)->base, AT (12 - 5));
  assert_is_frame (sample, 2);
  assert_plays (player, 3, 3);
  assert_player_ends (player);
}
GST_END_TEST;

GST_START_TEST (test_stepping_then_playing_on)
{
  g_autoptr (Player) player = player_new ("cpu", routes[__i__], path);

  assert_is_frame (player_shown (player), 0);
  for (int f = 3; f <= 9; f += 3) {
    fail_unless (gst_element_send_event (GST_ELEMENT (player->sink),
        gst_event_new_step (GST_FORMAT_BUFFERS, 3, 1, TRUE, FALSE)));
    pipeline_await (player->pipeline, GST_MESSAGE_STEP_DONE);
    assert_is_frame (player_shown (player), f);
  }
  assert_plays (player, 9, N_FRAMES - 1);
  assert_player_ends (player);
}
GST_END_TEST;

GST_START_TEST (test_reverse_play)
{
  for (int r = 0; r < N_PULLING_ROUTES; r++) {
    g_autoptr (Player) player = player_new (BACKEND, routes[r], path);

    player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, 0, NO_STOP);
    assert_plays (player, N_FRAMES - 1, 0);
    assert_player_ends (player);

    player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, AT (4), AT (11));
    assert_plays (player, 10, 4);
    assert_player_ends (player);
  }
}
GST_END_TEST;

static GstPadProbeReturn
interrupt (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  if (GST_BUFFER_PTS (info->data) == AT (20)) {
    gst_pad_push_event (pad,
        gst_event_new_custom (
            GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty ("note")));
    gst_element_send_event (data, gst_event_new_reconfigure ());
  }
  return GST_PAD_PROBE_OK;
}

static const char *
write_matroska (const char *elements)
{
  const char *muxed = temporary_path ("muxed.mkv");

  pipeline_run (pipeline_new ("cpu",
      "filesrc location=\"%s\" ! %s ! matroskamux ! filesink location=\"%s\"",
      path, elements, muxed));
  return muxed;
}

/* That demuxer goes back a cluster at a time, and plays each one forwards. */
GST_START_TEST (test_reverse_play_of_matroska)
{
  static const char *const lines[] = { "vc2dec", "vc2entropydec ! vc2wavelet",
    "vc2entropydec ! vc2entropyenc rate-control=lossless ! vc2dec",
    "vc2dec ! vc2enc rate-control=lossless ! vc2entropydec ! vc2wavelet" };
  const char *muxed = write_matroska ("vc2parse");

  for (size_t n = 0; n < G_N_ELEMENTS (lines); n++) {
    g_autofree char *route =
        g_strconcat ("matroskademux ! vc2parse name=parser ! ", lines[n],
            " ! identity name=end", NULL);
    g_autoptr (Player) player = player_new (BACKEND, route, muxed);
    g_autoptr (GstPad) parsed = gst_element_get_static_pad (
        child_named (player->pipeline, "parser"), "src");

    gst_pad_add_probe (parsed, GST_PAD_PROBE_TYPE_BUFFER, interrupt,
        child_named (player->pipeline, "end"), NULL);
    player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, AT (4), AT (28));
    assert_plays (player, 27, 4);
    assert_player_ends (player);
  }
}
GST_END_TEST;

/* As videotestsrc sends its frames in reverse. */
static GstPadProbeReturn
make_one_run (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  info->data = gst_buffer_make_writable (info->data);
  GST_BUFFER_FLAG_UNSET (info->data, GST_BUFFER_FLAG_DISCONT);
  return GST_PAD_PROBE_OK;
}

/* @source makes raw video of @file, and @probe, if any, sees each frame. */
static void
assert_reverses_through_encoders (const char *backend, const char *file,
    const char *source, GstPadProbeCallback probe)
{
  static const char *const readers[] = { "vc2dec", "vc2parse ! vc2dec",
    "vc2parse ! vc2entropydec ! vc2wavelet" };

  for (int e = 0; e < N_ENCODER_ROUTES; e++) {
    for (size_t d = 0; d < G_N_ELEMENTS (readers); d++) {
      g_autofree char *route = g_strdup_printf (
          "%s ! identity name=raw ! %s rate-control=lossless ! %s", source,
          encoder_routes[e], readers[d]);
      g_autoptr (Player) player = player_new (backend, route, file);
      g_autoptr (GstPad) raw = gst_element_get_static_pad (
          child_named (player->pipeline, "raw"), "src");

      if (probe)
        gst_pad_add_probe (raw, GST_PAD_PROBE_TYPE_BUFFER, probe, NULL, NULL);
      player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, AT (4), AT (28));
      assert_plays (player, 27, 4);
      assert_player_ends (player);
    }
  }
}

/* They are in reverse already, and a decoder must not turn them again. */
GST_START_TEST (test_encoding_reversed_frames)
{
  assert_reverses_through_encoders (
      BACKEND, path, "vc2parse ! vc2dec", make_one_run);
}
GST_END_TEST;

/* A demuxer sends forward runs, which a decoder must turn. */
GST_START_TEST (test_encoding_forward_runs_in_reverse)
{
  assert_reverses_through_encoders (
      BACKEND, write_matroska ("vc2parse ! vc2dec"), "matroskademux", NULL);
}
GST_END_TEST;

GST_START_TEST (test_capture_is_recognised_and_seekable)
{
  g_autoptr (GByteArray) capture = g_byte_array_new ();
  const StreamFrame *cut = stream_frame (stream, N_FRAMES - 3);
  const gsize start = (cut->first_picture + cut->end) / 2;

  g_byte_array_append (
      capture, stream->bytes->data + start, stream->bytes->len - start);
  g_byte_array_append (capture, stream->bytes->data, stream->bytes->len);

  g_autoptr (Player) player = player_new ("cpu", routes[__i__],
      temporary_file ("capture", capture->data, capture->len));
  assert_plays (player, 0, N_FRAMES - 1);
  assert_player_ends (player);
  player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, AT (6), NO_STOP);
  assert_is_frame (player_shown (player), 6);
}
GST_END_TEST;

/* The frames repeat, one every @spacing bytes. The padding between is holes. */
static const char *
write_sparse_file (int n_frames, gsize spacing)
{
  const char *sparse = temporary_path ("sparse.vc2");
  const int file = open (sparse, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  guint8 padding[13] = "BBCD\x30";

  fail_unless (file >= 0);
  for (int f = 0; f < n_frames; f++) {
    const StreamFrame *frame = stream_frame (stream, f % N_FRAMES);
    const gssize size = (gssize) (frame->end - frame->start);
    const off_t offset = (off_t) (f * spacing);

    GST_WRITE_UINT32_BE (padding + 5, spacing - size);
    fail_unless (pwrite (file, stream->bytes->data + frame->start, size,
                     offset) == size);
    if (f + 1 < n_frames)
      fail_unless (pwrite (file, padding, sizeof padding, offset + size) > 0);
  }
  fail_unless (close (file) == 0);
  return sparse;
}

GST_START_TEST (test_seek_past_4_gib)
{
  const int n_frames = 140 * N_FRAMES;
  const int target = n_frames - 5;
  g_autoptr (Player) player =
      player_new ("cpu", routes[0], write_sparse_file (n_frames, 1 << 20));

  player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, AT (target), NO_STOP);
  assert_plays (player, target, n_frames - 1);
  assert_player_ends (player);
  assert_equals_uint64 (duration_of (player), AT (n_frames));
}
GST_END_TEST;

static gboolean
change_rate (Player *player, double rate)
{
  return gst_element_seek (player->pipeline, rate, GST_FORMAT_TIME,
      GST_SEEK_FLAG_INSTANT_RATE_CHANGE, GST_SEEK_TYPE_NONE, 0,
      GST_SEEK_TYPE_NONE, 0);
}

/* The file outlasts a player's queues, since no event can follow its end. */
GST_START_TEST (test_instant_rate_change)
{
  const int n_frames = 20 * N_FRAMES;
  g_autoptr (Player) player =
      player_new ("cpu", routes[__i__], write_sparse_file (n_frames, 1 << 16));

  player_seek (player, 2, GST_SEEK_FLAG_ACCURATE, AT (5), NO_STOP);
  fail_if (change_rate (player, -2));
  fail_unless (change_rate (player, 0.5));
  assert_plays (player, 5, n_frames - 1);
  assert_player_ends (player);
  assert_equals_float (GST_BASE_SINK (player->sink)->segment.rate, 0.5);
}
GST_END_TEST;

Suite *
seeking_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("seeking", &tcase);

  tcase_add_checked_fixture (tcase, setup, teardown);
  tcase_add_loop_test (tcase, test_duration, 0, N_PLAYING_ROUTES);
  tcase_add_loop_test (tcase, test_codec_is_named, 0, N_PLAYING_ROUTES);
  add_test_on_each_backend (tcase, test_accurate_seeks);
  tcase_add_loop_test (tcase, test_seek_past_the_end, 0, N_PLAYING_ROUTES);
  tcase_add_loop_test (
      tcase, test_key_unit_seek_snaps_to_a_frame, 0, N_PLAYING_ROUTES);
  tcase_add_test (tcase, test_key_unit_seek_at_a_fractional_rate);
  tcase_add_loop_test (tcase, test_segment_seek_loops, 0, N_PLAYING_ROUTES);
  tcase_add_loop_test (
      tcase, test_stepping_then_playing_on, 0, N_PLAYING_ROUTES);
  add_test_on_each_backend (tcase, test_reverse_play);
  add_test_on_each_backend (tcase, test_reverse_play_of_matroska);
  add_test_on_each_backend (tcase, test_encoding_reversed_frames);
  add_test_on_each_backend (tcase, test_encoding_forward_runs_in_reverse);
  tcase_add_loop_test (
      tcase, test_capture_is_recognised_and_seekable, 0, N_PLAYING_ROUTES);
  tcase_add_test (tcase, test_seek_past_4_gib);
  /* In GStreamer 1.22, playbin3 itself refuses this, for any file. */
  for (int r = 0; r < N_PLAYING_ROUTES; r++) {
    if (GST_CHECK_VERSION (1, 28, 0) || !g_str_equal (routes[r], "playbin3"))
      tcase_add_loop_test (tcase, test_instant_rate_change, r, r + 1);
  }
  return suite;
}
