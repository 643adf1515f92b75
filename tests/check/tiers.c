#include "tests/check/tiers.h"

static const char *const tiers[] = { "portable", "avx2", "avx512" };

Vc2Engine *
tier_engine_new (int tier, int n_threads)
{
  return engine_new (tiers[tier], n_threads, NULL);
}

int
count_tiers (const char *test)
{
  int count = 0;

  for (size_t tier = 0; tier < G_N_ELEMENTS (tiers); tier++) {
    g_autoptr (GError) error = NULL;
    Vc2Engine *engine = engine_new (tiers[tier], 1, &error);

    if (engine) {
      vc2_engine_free (engine);
      count++;
    } else {
      skip_test (test, error->message);
    }
  }
  return count;
}
