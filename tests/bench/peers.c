/* Times other programs, if they are on PATH: ffmpeg, and vc2decode and
 * vc2encode of the BBC's vc2hqdecode and vc2hqencode, and schro-decode, which
 * is any program that decodes its argument with Schroedinger. */
#include "tests/bench/bench.h"

#define FFMPEG "ffmpeg -nostdin -y -benchmark -nostats "

static char *run (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Returns all that the command printed, or NULL if it failed. */
static char *
run (const char *format, ...)
{
  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  va_list arguments;
  int status;

  va_start (arguments, format);
  g_autofree char *command = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (!g_spawn_command_line_sync (command, &output, &errors, &status, NULL) ||
      status != 0)
    return NULL;
  return g_strconcat (output, errors, NULL);
}

static double
number_in (const char *text, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!text || !g_regex_match (regex, text, 0, &match))
    return 0;

  g_autofree char *number = g_match_info_fetch (match, 1);
  return g_ascii_strtod (number, NULL);
}

/* These take the program's output. Neither counts its start-up. */
static double
ffmpeg_fps (char *output)
{
  g_autofree char *text = output;
  const double seconds = number_in (text, "rtime=([0-9.]+)");

  return seconds > 0 ? number_in (text, "(?s).*frame= *([0-9]+)") / seconds : 0;
}

static double
bbc_fps (char *output)
{
  g_autofree char *text = output;

  return number_in (text, "([0-9.]+) ?fps\\s*(\\n|$)");
}

static int
frames_for (int threads)
{
  return 6 + 2 * threads;
}

double
ffmpeg_decode_fps (const char *path, int threads)
{
  return ffmpeg_fps (run (FFMPEG
      "-threads %d -f dirac -i '%s' -fps_mode passthrough -f null -",
      threads, path));
}

double
vc2hqdecode_fps (const char *path, int threads)
{
  return bbc_fps (run ("vc2decode -d -n=%d -t=%d '%s' /dev/null",
      2 * frames_for (threads), threads, path));
}

double
schroedinger_fps (const char *path, int threads)
{
  g_autoptr (GstSample) stream = stream_from_file (path);
  const gint64 start = g_get_monotonic_time ();
  g_autofree char *output =
      run ("env SCHRO_THREADS=%d schro-decode '%s'", threads, path);
  const double seconds =
      (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;

  return output ? count_pictures (stream) / seconds : 0;
}

/* @picture is 4:2:2 at 10 bits. */
static char *
ffmpeg_input (GstSample *picture, int frames)
{
  const GstVideoInfo info = info_of (picture);

  return g_strdup_printf (FFMPEG
      "-stream_loop %d -f rawvideo -pix_fmt yuv422p10le -s %dx%d -r 25 -i '%s'",
      frames - 1, info.width, info.height,
      scratch_file ("picture.yuv", picture, 1));
}

static double
ffmpeg_user_seconds (char *output)
{
  g_autofree char *text = output;

  return number_in (text, "utime=([0-9.]+)");
}

/* By processor time, since FFmpeg reads its input on other threads. */
double
ffmpeg_filter_fps (const char *filter, GstSample *picture)
{
  const int frames = 16;
  g_autofree char *input = ffmpeg_input (picture, frames);
  const double filtered = ffmpeg_user_seconds (
      run ("%s -filter_threads 1 -vf %s -f null -", input, filter));
  const double plain = ffmpeg_user_seconds (run ("%s -f null -", input));

  return filtered > plain ? frames / (filtered - plain) : 0;
}

static double
keep_stream (double fps, const char *path, GstSample **coded)
{
  if (coded)
    *coded = fps > 0 ? stream_from_file (path) : NULL;
  return fps;
}

double
ffmpeg_encode_fps (GstSample *picture, const char *settings, int ratio,
    int threads, GstSample **coded)
{
  g_autofree char *input =
      ffmpeg_input (picture, coded ? 1 : frames_for (threads) / 2);
  const char *path = scratch_file ("peer.vc2", NULL, 0);

  return keep_stream (
      ffmpeg_fps (
          run ("%s -threads %d -c:v vc2 -b:v %uk %s -strict -2 -f dirac '%s'",
              input, threads, kbit_rate (picture, ratio), settings, path)),
      path, coded);
}

double
vc2hqencode_fps (GstSample *picture, const char *settings, int ratio,
    int threads, GstSample **coded)
{
  const GstVideoInfo info = info_of (picture);
  const char *path = scratch_file ("peer.vc2", NULL, 0);

  return keep_stream (
      bbc_fps (run (
          "vc2encode -n=%d -t=%d -r=%d --width=%d --height=%d %s '%s' '%s'",
          coded ? 1 : frames_for (threads), threads, ratio, info.width,
          info.height, settings, scratch_file ("picture.yuv", picture, 1),
          path)),
      path, coded);
}
