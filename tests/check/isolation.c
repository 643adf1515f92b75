#include "tests/check/isolation.h"

#include "tests/check/programs.h"
#include "tests/check/suites.h"

#define ARGUMENT "VC2_ISOLATED_TEST"

gboolean
is_isolated (void)
{
  return g_getenv (ARGUMENT) != NULL;
}

const char *
isolate_test (const char *suite, const char *test, const char *argument)
{
  if (is_isolated ())
    return g_getenv (ARGUMENT);

  char *words[] = { (char *) built_program ("check/suites"), (char *) suite,
    NULL };
  g_auto (GStrv) environment = g_get_environ ();
  g_autofree char *output = NULL;
  int status;

  environment = g_environ_setenv (environment, ARGUMENT, argument, TRUE);
  environment = g_environ_setenv (environment, "GST_CHECKS", test, TRUE);
  fail_unless (g_spawn_sync (NULL, words, environment, G_SPAWN_DEFAULT, NULL,
      NULL, &output, NULL, &status, NULL));
  fail_unless (status == 0, "%s: status %d\n%s", argument, status, output);
  return NULL;
}
