/* The test suites, and how their tests are added. */
#pragma once

#include <gst/check/check.h>

Suite *encoder_element_suite (void);
Suite *encoder_flight_suite (void);
Suite *encoder_peers_suite (void);
Suite *encoder_suite (void);
Suite *encoder_rate_suite (void);
Suite *helpers_element_suite (void);
Suite *helpers_negotiation_suite (void);
Suite *helpers_suite (void);
Suite *stages_suite (void);
Suite *decoder_suite (void);
Suite *decoder_caps_suite (void);
Suite *decoder_errors_suite (void);
Suite *in_flight_suite (void);
Suite *cuda_memory_suite (void);
Suite *damage_suite (void);
Suite *limits_suite (void);
Suite *devices_suite (void);
Suite *life_cycle_suite (void);
Suite *bad_buffers_suite (void);
Suite *cuda_neighbours_suite (void);
Suite *parser_suite (void);
Suite *container_suite (void);
Suite *seeking_suite (void);
Suite *playback_suite (void);
Suite *examples_suite (void);
Suite *manual_suite (void);
Suite *plugin_suite (void);
Suite *dirac_suite (void);
Suite *dirac_timing_suite (void);
Suite *dirac_live_suite (void);
Suite *dirac_containers_suite (void);

/* GStreamer's own waits for every task to end. Without a fork, that hangs once
 * a failed test has left a pipeline running. */
#undef GST_END_TEST
#define GST_END_TEST END_TEST

/* In a test that runs on each back end: "cpu" or "cuda". */
#define BACKEND (__i__ ? "cuda" : "cpu")

/* Why the GPU cannot be used, or NULL if it can. */
const char *gpu_obstacle (void);

/* Reports a test that cannot run here. */
void skip_test (const char *name, const char *reason);

/* Adds a test if @obstacle is NULL, and otherwise reports it as skipped. */
#define add_test_unless(tcase, test, obstacle) \
  G_STMT_START \
  { \
    const char *reason = (obstacle); \
    if (reason) \
      skip_test (#test, reason); \
    else \
      tcase_add_test (tcase, test); \
  } \
  G_STMT_END

#define add_gpu_test(tcase, test) add_test_unless (tcase, test, gpu_obstacle ())

#define add_test_on_each_backend(tcase, test) \
  G_STMT_START \
  { \
    tcase_add_loop_test (tcase, test, 0, gpu_obstacle () ? 1 : 2); \
    if (gpu_obstacle ()) \
      skip_test (#test " on cuda", gpu_obstacle ()); \
  } \
  G_STMT_END

/* A suite with one test case of the same name. */
Suite *suite_with_case (const char *name, TCase **tcase);
