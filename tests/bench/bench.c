/* Times each stage and each pipeline, beside its limit and its peers, and
 * prints the tables of docs/performance.md. */
#include "tests/bench/bench.h"

#include <stdlib.h>

#include "tests/support/engines.h"

Options options = { .seconds = 0.5 };

static const struct
{
  const char *name;
  void (*run) (void);
} sections[] = {
  /* First, while the process is still small. */
  { "memory", bench_memory },
  { "stages", bench_stages },
  { "helpers", bench_helpers },
  { "interfaces", bench_interfaces },
  { "wavelets", bench_wavelets },
  { "width", bench_width },
  { "cpu", bench_cpu },
  { "quality", bench_quality },
  { "dirac", bench_dirac },
};

void
table_begin (const char *title, const char *columns)
{
  g_print ("\n### %s\n\n| %s |\n|---|", title, columns);
  for (const char *c = columns; *c; c++)
    g_print ("%s", *c == '|' ? "---|" : "");
  g_print ("\n");
}

void
table_row (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *row = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_print ("| %s |\n", row);
}

const char *
verdict (gboolean met)
{
  return met ? "met" : "**missed**";
}

void
require (const GError *error)
{
  if (error) {
    g_printerr ("bench: %s\n", error->message);
    remove_scratch_files ();
    exit (1);
  }
}

int
main (int argc, char **argv)
{
  const GOptionEntry entries[] = {
    { "picture", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.pictures,
        "A photograph to use; more give more rows of quality", "FILE" },
    { "stream", 0, 0, G_OPTION_ARG_FILENAME, &options.stream,
        "A UHD frame for the headline rows", "FILE" },
    { "dirac", 0, 0, G_OPTION_ARG_FILENAME, &options.dirac,
        "A long-GOP Dirac stream", "FILE" },
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds,
        "How long to time each pipeline", "S" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("[SECTION...]");
  GError *error = NULL;

  g_option_context_set_summary (context,
      "Sections: memory stages helpers interfaces wavelets width cpu quality "
      "dirac");
  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_add_group (context, gst_init_get_option_group ());
  g_option_context_parse (context, &argc, &argv, &error);
  require (error);

  Vc2Engine *engine = engine_new ("cuda", 1, NULL);
  options.has_gpu = engine != NULL;
  g_clear_pointer (&engine, vc2_engine_free);

  for (size_t s = 0; s < G_N_ELEMENTS (sections); s++) {
    if (argc == 1 ||
        g_strv_contains ((const char **) argv + 1, sections[s].name))
      sections[s].run ();
  }
  remove_scratch_files ();
  return 0;
}
