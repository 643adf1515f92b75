/* Autoplugging, on clips that FFmpeg makes and decodes for comparison. */
#include "tests/check/player.h"
#include "tests/check/programs.h"
#include "tests/check/suites.h"

#define N_FRAMES 30
#define ENCODING " -frames:v 30 -pix_fmt yuv420p -c:v vc2 -b:v 2M -muxdelay 0 "

static const struct
{
  const char *name, *muxer, *reader;
  bool reverses;  /* the other demuxers refuse to, with these files */
  bool has_index; /* tsdemux looks for key frames some seconds back */
} clips[] = {
  { "clip.vc2", "dirac", "vc2parse", true, true },
  { "clip.mkv", "matroska", "matroskademux", false, true },
  { "clip.mov", "mov", "qtdemux", true, true },
  { "clip.mp4", "mp4", "qtdemux", true, true },
  { "clip.avi", "avi", "avidemux", true, true },
  { "clip.ts", "mpegts", "tsdemux", false, false },
};

static const char *const players[] = { "playbin", "playbin3", "decodebin" };

static GBytes *
read_temporary (const char *name)
{
  char *data;
  gsize size;

  fail_unless (g_file_get_contents (temporary_path (name), &data, &size, NULL));
  return g_bytes_new_take (data, size);
}

static GBytes *decoded;

static void
make_clips (void)
{
  g_autoptr (GString) command = g_string_new (
      "ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=size=128x96:rate=25");

  if (decoded)
    return;
  for (size_t c = 0; c < G_N_ELEMENTS (clips); c++)
    g_string_append_printf (
        command, ENCODING "-f %s %s", clips[c].muxer, clips[c].name);
  g_free (program_output ("%s", command->str));
  g_free (program_output (
      "ffmpeg -nostdin -v error -y -cpuflags 0 -i clip.mkv clip.yuv"));
  decoded = read_temporary ("clip.yuv");
}

/* Takes @sample. */
static void
assert_is_frame (GstSample *sample, int number)
{
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  assert_equals_uint64 (g_bytes_get_size (decoded), N_FRAMES * info.size);

  g_autoptr (GstBuffer) expected =
      gst_buffer_new_memdup ((const guint8 *) g_bytes_get_data (decoded, NULL) +
              number % N_FRAMES * info.size,
          info.size);
  assert_equals_uint64 (sample_time (sample), number * FRAME_DURATION);
  assert_frames_equal (&info, gst_sample_get_buffer (sample), expected);
  gst_sample_unref (sample);
}

static void
assert_plays_to_the_end (Player *player, int first, int n_frames)
{
  for (int f = first; f < n_frames; f++)
    assert_is_frame (player_next (player), f);
  assert_player_ends (player);
}

static void
play_and_seek (const char *backend, const char *path, int n_frames)
{
  for (size_t p = 0; p < G_N_ELEMENTS (players); p++) {
    g_autoptr (Player) player = player_new (backend, players[p], path);
    const int target = n_frames - 10;

    assert_plays_to_the_end (player, 0, n_frames);
    player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, target * FRAME_DURATION,
        GST_CLOCK_TIME_NONE);
    assert_plays_to_the_end (player, target, n_frames);
  }
}

GST_START_TEST (test_plays_and_seeks)
{
  play_and_seek ("auto", temporary_path (clips[__i__].name), N_FRAMES);
}
GST_END_TEST;

/* Every frame is a key frame, though FFmpeg marks none in Matroska or AVI. */
GST_START_TEST (test_seeks_by_key_frames)
{
  g_autoptr (Player) player =
      player_new ("auto", "playbin", temporary_path (clips[__i__].name));

  player_seek (player, 1, GST_SEEK_FLAG_KEY_UNIT, 20 * FRAME_DURATION,
      GST_CLOCK_TIME_NONE);
  assert_plays_to_the_end (player, 20, N_FRAMES);
  player_seek (player, 4,
      GST_SEEK_FLAG_TRICKMODE | GST_SEEK_FLAG_TRICKMODE_KEY_UNITS, 0,
      GST_CLOCK_TIME_NONE);
  assert_plays_to_the_end (player, 0, N_FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_plays_backwards)
{
  g_autoptr (Player) player =
      player_new ("auto", "playbin", temporary_path (clips[__i__].name));

  player_seek (player, -1, GST_SEEK_FLAG_ACCURATE, 0, 20 * FRAME_DURATION);
  for (int f = 19; f >= 0; f--)
    assert_is_frame (player_next (player), f);
  assert_player_ends (player);
}
GST_END_TEST;

GST_START_TEST (test_joined_copies)
{
  g_autoptr (GByteArray) joined = g_byte_array_new ();
  g_autoptr (GBytes) raw = read_temporary ("clip.vc2");

  for (int copy = 0; copy < 2; copy++)
    g_byte_array_append (
        joined, g_bytes_get_data (raw, NULL), g_bytes_get_size (raw));
  play_and_seek (BACKEND,
      temporary_file ("joined.vc2", joined->data, joined->len), 2 * N_FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_discoverer)
{
  static const char *const facts[] = { "Duration: 0:00:01.", "Seekable: yes",
    "Width: 128", "Height: 96", "Frame rate: 25/1" };
  g_autofree char *report =
      program_output ("gst-discoverer-1.0 %s", clips[__i__].name);

  for (size_t f = 0; f < G_N_ELEMENTS (facts); f++)
    fail_unless (strstr (report, facts[f]), "no %s in %s", facts[f], report);
  fail_if (strstr (report, "Missing plugins"), "%s", report);
}
GST_END_TEST;

Suite *
playback_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("playback", &tcase);
  const char *no_ffmpeg = program_obstacle ("ffmpeg");
  const char *no_discoverer = tool_obstacle ("gst-discoverer-1.0");

  if (no_ffmpeg) {
    skip_test ("playback", no_ffmpeg);
    return suite;
  }
  if (no_discoverer)
    skip_test ("test_discoverer", no_discoverer);

  tcase_add_checked_fixture (tcase, make_clips, NULL);
  add_test_on_each_backend (tcase, test_joined_copies);
  for (int c = 0; c < (int) G_N_ELEMENTS (clips); c++) {
    const char *no_reader = element_obstacle (clips[c].reader);

    if (no_reader) {
      skip_test (clips[c].name, no_reader);
      continue;
    }
    tcase_add_loop_test (tcase, test_plays_and_seeks, c, c + 1);
    if (clips[c].has_index)
      tcase_add_loop_test (tcase, test_seeks_by_key_frames, c, c + 1);
    if (clips[c].reverses)
      tcase_add_loop_test (tcase, test_plays_backwards, c, c + 1);
    if (!no_discoverer)
      tcase_add_loop_test (tcase, test_discoverer, c, c + 1);
  }
  return suite;
}
