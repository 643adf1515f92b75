/* Tests that run on each tier of the CPU back end. */
#pragma once

#include "tests/check/suites.h"
#include "tests/support/engines.h"

/* In such a test, @__i__ is the tier. */
Vc2Engine *tier_engine_new (int tier, int n_threads);

/* Reports the tiers that this machine lacks as skipped. */
int count_tiers (const char *test);

#define add_test_on_each_tier(tcase, test) \
  tcase_add_loop_test (tcase, test, 0, count_tiers (#test))
