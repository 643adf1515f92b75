#include "tests/check/helpers-bench.h"

Bench
bench_new (const char *backend, const char *line, GstVideoInfo info)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  return (Bench){ harness_new (backend, "%s", line), info,
    noise_frame (rand, &info), NULL };
}

void
bench_clear (Bench *bench)
{
  gst_clear_buffer (&bench->input);
  gst_clear_buffer (&bench->output);
  gst_harness_teardown (bench->harness);
}

void
run_frame (Bench *bench)
{
  gst_clear_buffer (&bench->output);
  bench->output = pass_through (bench->harness, &bench->info, bench->input);
}

void
assert_next_frame (Bench *bench, Helpers helpers)
{
  const GstVideoInfo to = reference_info (&helpers, &bench->info, NULL);
  g_autoptr (GstBuffer) expected =
      reference_frame (&helpers, &bench->info, bench->input, &to);

  run_frame (bench);
  assert_equals_int (harness_output_info (bench->harness).width, to.width);
  assert_frames_equal (&to, bench->output, expected);
  assert_reduced (&helpers, &to, bench->output, expected);
}
