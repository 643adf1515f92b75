#include "tests/check/temporary.h"

#include <glib/gstdio.h>
#include <gst/check/check.h>

static char *directory;

static void
remove_directory (void)
{
  g_autoptr (GDir) entries = g_dir_open (directory, 0, NULL);

  for (const char *name; entries && (name = g_dir_read_name (entries));)
    g_remove (temporary_path (name));
  g_rmdir (directory);
}

const char *
temporary_path (const char *name)
{
  if (!directory) {
    directory = g_dir_make_tmp ("gst-vc2-XXXXXX", NULL);
    fail_unless (directory && atexit (remove_directory) == 0);
  }

  g_autofree char *path = g_build_filename (directory, name, NULL);
  return g_intern_string (path);
}

const char *
temporary_file (const char *name, gconstpointer data, gsize size)
{
  const char *path = temporary_path (name);

  fail_unless (g_file_set_contents (path, data, (gssize) size, NULL));
  return path;
}
