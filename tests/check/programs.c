#include "tests/check/programs.h"

#include <gst/check/check.h>

#include "tests/check/temporary.h"

const char *
program_obstacle (const char *name)
{
  g_autofree char *path = g_find_program_in_path (name);
  g_autofree char *reason = g_strdup_printf ("%s is not on the PATH", name);

  return path ? NULL : g_intern_string (reason);
}

const char *
tool_obstacle (const char *name)
{
#ifdef SANITIZED
  return "the tool has no sanitizer, and cannot load the plugin";
#else
  return program_obstacle (name);
#endif
}

const char *
built_program (const char *name)
{
  g_autofree char *runner = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname (runner);
  g_autofree char *path = g_build_filename (directory, "..", name, NULL);

  return g_intern_string (path);
}

char *
program_output (const char *format, ...)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *errors = NULL;
  g_auto (GStrv) words = NULL;
  char *output;
  int status;
  va_list args;

  va_start (args, format);
  g_autofree char *command = g_strdup_vprintf (format, args);
  va_end (args);

  if (!g_shell_parse_argv (command, NULL, &words, &error) ||
      !g_spawn_sync (temporary_path ("."), words, NULL, G_SPAWN_SEARCH_PATH,
          NULL, NULL, &output, &errors, &status, &error))
    fail ("%s", error->message);
  fail_if (status, "%s: %.1000s%.500s", command, output, errors);
  return output;
}
