/* Runs the suites that are named, or all of them. GST_CHECKS picks tests. */
#include "tests/check/isolation.h"
#include "tests/check/suites.h"
#include "tests/support/engines.h"

static const struct
{
  const char *name;
  Suite *(*create) (void);
} suites[] = {
  { "encoder", encoder_suite },
  { "encoder-rate", encoder_rate_suite },
  { "encoder-element", encoder_element_suite },
  { "encoder-flight", encoder_flight_suite },
  { "encoder-peers", encoder_peers_suite },
  { "helpers", helpers_suite },
  { "helpers-element", helpers_element_suite },
  { "helpers-negotiation", helpers_negotiation_suite },
  { "stages", stages_suite },
  { "decoder", decoder_suite },
  { "decoder-caps", decoder_caps_suite },
  { "decoder-errors", decoder_errors_suite },
  { "in-flight", in_flight_suite },
  { "cuda-memory", cuda_memory_suite },
  { "damage", damage_suite },
  { "limits", limits_suite },
  { "devices", devices_suite },
  { "life-cycle", life_cycle_suite },
  { "bad-buffers", bad_buffers_suite },
  { "cuda-neighbours", cuda_neighbours_suite },
  { "parser", parser_suite },
  { "container", container_suite },
  { "seeking", seeking_suite },
  { "playback", playback_suite },
  { "examples", examples_suite },
  { "manual", manual_suite },
  { "plugin", plugin_suite },
  { "dirac", dirac_suite },
  { "dirac-timing", dirac_timing_suite },
  { "dirac-live", dirac_live_suite },
  { "dirac-containers", dirac_containers_suite },
};

static int skipped;

const char *
gpu_obstacle (void)
{
  static GError *error;
  static gboolean tried;

  if (is_isolated ())
    return "this process is isolated";
  if (!tried) {
    Vc2Engine *engine = engine_new ("cuda", 1, &error);
    g_clear_pointer (&engine, vc2_engine_free);
  }
  tried = TRUE;
  return error ? error->message : NULL;
}

void
skip_test (const char *name, const char *reason)
{
  g_print ("SKIP %s: %s\n", name, reason);
  skipped++;
}

Suite *
suite_with_case (const char *name, TCase **tcase)
{
  Suite *suite = suite_create (name);

  *tcase = tcase_create (name);
  suite_add_tcase (suite, *tcase);
  return suite;
}

int
main (int argc, char **argv)
{
  int run = 0;
  int failed = 0;

  gst_check_init (&argc, &argv);
  for (size_t s = 0; s < G_N_ELEMENTS (suites); s++) {
    if (argc > 1 && !g_strv_contains ((const char **) argv + 1, suites[s].name))
      continue;

    SRunner *runner = srunner_create (suites[s].create ());
    /* CUDA does not survive a fork. */
    srunner_set_fork_status (runner, CK_NOFORK);
    srunner_run_all (runner, CK_NORMAL);
    run += srunner_ntests_run (runner);
    failed += srunner_ntests_failed (runner);
    srunner_free (runner);
  }
  g_print ("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
  /* gst_deinit () would wait for the pipelines of failed tests. */
  if (failed > 0)
    _Exit (EXIT_FAILURE);
  return run == 0;
}
