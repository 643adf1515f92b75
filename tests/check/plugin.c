/* The plugin as a file. */
#include "tests/check/programs.h"
#include "tests/check/suites.h"

/* Any other symbol could clash with the application's, such as its CUDA's. */
GST_START_TEST (test_exports_only_its_entry_points)
{
  g_autoptr (GstPlugin) plugin =
      gst_registry_find_plugin (gst_registry_get (), "vc2");

  fail_unless (plugin);

  g_autofree char *symbols =
      program_output ("nm --dynamic --defined-only --format=just-symbols '%s'",
          gst_plugin_get_filename (plugin));
  assert_equals_string (
      symbols, "gst_plugin_vc2_get_desc\ngst_plugin_vc2_register\n");
}
GST_END_TEST;

Suite *
plugin_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("plugin", &tcase);

  add_test_unless (
      tcase, test_exports_only_its_entry_points, program_obstacle ("nm"));
  return suite;
}
