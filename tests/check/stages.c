#include "tests/check/suites.h"
#include "tests/support/engines.h"

GST_START_TEST (test_engine_starts)
{
  Vc2Engine *engine = engine_new (BACKEND, 2, NULL);

  assert_equals_string (vc2_engine_backend (engine)->name, BACKEND);
  vc2_engine_free (engine);
}
GST_END_TEST;

Suite *
stages_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("stages", &tcase);

  add_test_on_each_backend (tcase, test_engine_starts);
  return suite;
}
