/* Runs the example programs as a user would. */
#include "tests/check/programs.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"
#include "tests/check/temporary.h"

#define N_FRAMES 50

/* Two seconds, at 64x48. */
static const char *
clip_path (void)
{
  const char *path = temporary_path ("example.vc2");

  pipeline_run (pipeline_new ("cpu",
      "videotestsrc num-buffers=%d ! "
      "video/x-raw,format=I422_10LE,width=64,height=48,framerate=25/1 ! "
      "vc2enc ! filesink location=\"%s\"",
      N_FRAMES, path));
  return path;
}

GST_START_TEST (test_player_obeys_keys)
{
  g_autofree char *output = program_output (
      "sh -c 'printf \" 6rbc,q\" | \"$0\" \"$1\" fakesink' '%s' '%s'",
      built_program ("examples/player"), clip_path ());

  fail_unless (strstr (output,
                   "paused at 1.20 s, 64x48, blur 0\n"
                   "paused at 1.20 s, 48x64, blur 0\n"
                   "paused at 1.20 s, 48x64, blur 8\n"
                   "paused at 1.20 s, 48x64, blur 8\n"),
      "%s", output);
  fail_unless (g_str_has_suffix (output, "paused at 0.00 s, 48x64, blur 8\n"),
      "%s", output);
}
GST_END_TEST;

/* The program itself compares each frame with its reduction. */
GST_START_TEST (test_embed_takes_device_frames)
{
  g_autofree char *output = program_output (
      "'%s' '%s'", built_program ("examples/embed"), clip_path ());
  g_auto (GStrv) frames = g_strsplit (output, "64x48 I422_10LE at ", -1);

  assert_equals_int (g_strv_length (frames) - 1, N_FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_quickstart_finds_a_file_exact)
{
  g_autofree char *output = program_output ("'%s' '%s' '%s'",
      built_program ("quickstart/demo"), temporary_path ("."), clip_path ());

  fail_unless (strstr (output, " 50 of 64x48 I422_10LE\n") &&
          strstr (output, " yes, compared with vc2entropydec "),
      "%s", output);
  fail_unless (
      g_file_test (temporary_path ("quickstart.png"), G_FILE_TEST_IS_REGULAR));
}
GST_END_TEST;

Suite *
examples_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("examples", &tcase);

  tcase_add_test (tcase, test_player_obeys_keys);
  add_gpu_test (tcase, test_embed_takes_device_frames);
  add_test_unless (
      tcase, test_quickstart_finds_a_file_exact, element_obstacle ("pngenc"));
  return suite;
}
