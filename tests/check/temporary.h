/* Files that last as long as the test run. */
#pragma once

#include <glib.h>

/* A path in a directory that is removed when the program ends. */
const char *temporary_path (const char *name);
const char *temporary_file (const char *name, gconstpointer data, gsize size);
