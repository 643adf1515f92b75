/* Holds README.md and docs/ to the plugin: their pipelines must run, and their
 * table of properties must be true. */
#include "tests/check/harness.h"
#include "tests/check/programs.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"
#include "tests/check/temporary.h"

#define ELEMENTS_PAGE "docs/elements.md"
#define LAUNCH "gst-launch-1.0"
#define ALL_BUT_PARSER "all but the parser"

/* The pipelines that can run here. */
static GPtrArray *commands;

static char *
source_path (const char *name)
{
  return g_build_filename (g_getenv ("VC2_SOURCE_DIR"), name, NULL);
}

/* NULL if there is no such page. */
static char *
read_page (const char *name)
{
  g_autofree char *path = source_path (name);
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

/* The first group of each match. ^ and $ match at each line. */
static GStrv
find_all (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *found = g_ptr_array_new ();

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
      g_match_info_next (match, NULL))
    g_ptr_array_add (found, g_match_info_fetch (match, 1));
  g_ptr_array_add (found, NULL);
  return (GStrv) g_ptr_array_free (found, FALSE);
}

static const char *
command_obstacle (const char *command)
{
  /* Words that follow a link, or start the line, and are not caps or pads. */
  g_auto (GStrv) elements = find_all (
      "(?:^" LAUNCH "(?:\\s+-\\S+)*|\\s!)\\s+([a-z][\\w-]*)(?=[\\s\"']|$)",
      command);

  if (gpu_obstacle () &&
      g_regex_match_simple (
          "backend=cuda|CUDAMemory|cuda-device-id", command, 0, 0))
    return gpu_obstacle ();
  for (char **element = elements; *element; element++)
    if (element_obstacle (*element))
      return element_obstacle (*element);
  return tool_obstacle (LAUNCH);
}

static void
add_command (const char *text)
{
  g_autoptr (GString) command = g_string_new (text);

  g_string_replace (command, "\\\n", "", 0);
  g_string_replace (command, "autovideosink",
      element_obstacle ("fakevideosink") ? "fakesink" : "fakevideosink", 0);

  const char *obstacle = command_obstacle (command->str);
  if (obstacle)
    skip_test (command->str, obstacle);
  else
    g_ptr_array_add (commands, g_strdup (command->str));
}

static void
add_commands_of (const char *page)
{
  g_autofree char *text = read_page (page);
  g_auto (GStrv) blocks =
      find_all ("(?s)^ *```sh\\n(.*?)^ *```", text ? text : "");

  for (char **block = blocks; *block; block++) {
    g_auto (GStrv) lines =
        find_all ("^ *(" LAUNCH " (?:.*\\\\\\n)*.*)", *block);

    for (char **line = lines; *line; line++)
      add_command (*line);
  }
}

static void
collect_commands (void)
{
  g_autofree char *path = source_path ("docs");
  g_autoptr (GDir) docs = g_dir_open (path, 0, NULL);

  commands = g_ptr_array_new ();
  add_commands_of ("README.md");
  for (const char *name; docs && (name = g_dir_read_name (docs));) {
    g_autofree char *page = g_build_filename ("docs", name, NULL);

    if (g_str_has_suffix (name, ".md"))
      add_commands_of (page);
  }
}

static void
make_input (const char *name, const char *muxer)
{
  pipeline_run (pipeline_new ("cpu",
      "videotestsrc num-buffers=5 ! "
      "video/x-raw,format=I422_10LE,width=320,height=240,framerate=25/1 ! "
      "vc2enc ! %s ! filesink location=\"%s\"",
      muxer, temporary_path (name)));
}

GST_START_TEST (test_pipeline_runs)
{
  const char *command = g_ptr_array_index (commands, __i__);
  g_autofree char *quoted = g_shell_quote (command);

  make_input ("in.vc2", "identity");
  if (strstr (command, "in.mkv"))
    make_input ("in.mkv", "matroskamux");
  g_free (program_output (
      "timeout %d sh -c %s", (int) (PATIENCE / GST_SECOND), quoted));
}
GST_END_TEST;

/* An instance of each element of the plugin, named after its factory. */
static GPtrArray *
our_elements (void)
{
  GPtrArray *elements = g_ptr_array_new_with_free_func (gst_object_unref);
  GList *features =
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), "vc2");

  for (GList *f = features; f; f = f->next)
    if (GST_IS_ELEMENT_FACTORY (f->data))
      g_ptr_array_add (elements,
          gst_object_ref_sink (
              gst_element_factory_create (f->data, GST_OBJECT_NAME (f->data))));
  gst_plugin_feature_list_free (features);
  fail_unless (elements->len > 0);
  return elements;
}

static gboolean
is_our_type (GType type)
{
  return g_str_has_prefix (g_type_name (type), "GstVc2");
}

/* A property that we override belongs to its interface. */
static GParamSpec *
our_property (GObject *element, const char *name)
{
  GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);

  return spec &&
          (is_our_type (spec->owner_type) ||
              spec->owner_type == GST_TYPE_VIDEO_DIRECTION)
      ? spec
      : NULL;
}

static gboolean
quotes (const char *text, const char *word)
{
  g_autofree char *quoted = g_strdup_printf ("`%s`", word);

  return strstr (text, quoted) != NULL;
}

enum
{
  CELL_NAME = 1,
  CELL_ELEMENTS,
  CELL_DEFAULT,
};

/* The rows of each table whose first heading is "Property". */
static GStrv
property_rows (void)
{
  g_autofree char *page = read_page (ELEMENTS_PAGE);
  g_auto (GStrv) tables =
      find_all ("(?i)^\\| *property *\\|.*\\n((?:\\|.*\\n)+)", page);
  g_autofree char *rows = g_strjoinv ("", tables);

  return find_all ("^(\\| *`.*)", rows);
}

static GStrv
cells_of (const char *row)
{
  GStrv cells = g_strsplit (row, "|", -1);

  fail_unless (g_strv_length (cells) > CELL_DEFAULT + 1, "Too short: %s", row);
  for (char **cell = cells; *cell; cell++)
    g_strstrip (*cell);
  return cells;
}

static gboolean
row_covers (GStrv cells, const char *element)
{
  return g_str_equal (cells[CELL_ELEMENTS], ALL_BUT_PARSER)
      ? !g_str_equal (element, "vc2parse")
      : quotes (cells[CELL_ELEMENTS], element);
}

static char *
default_of (GObject *element, const GParamSpec *spec)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (element, spec->name, &value);
  if (GST_VALUE_HOLDS_ARRAY (&value) && !gst_value_array_get_size (&value))
    return g_strdup ("<>");
  if (G_VALUE_HOLDS_ENUM (&value))
    return g_strdup (g_enum_get_value (
        G_PARAM_SPEC_ENUM (spec)->enum_class, g_value_get_enum (&value))
            ->value_nick);
  return gst_value_serialize (&value);
}

static void
check_nicks (const char *row, const GParamSpec *spec)
{
  if (!G_IS_PARAM_SPEC_ENUM (spec) || !is_our_type (spec->value_type))
    return;
  for (const GEnumValue *value = G_PARAM_SPEC_ENUM (spec)->enum_class->values;
      value->value_nick; value++)
    fail_unless (quotes (row, value->value_nick), "The row of %s lacks `%s`",
        spec->name, value->value_nick);
}

static void
check_row (const char *row, const GPtrArray *elements)
{
  g_auto (GStrv) cells = cells_of (row);
  g_auto (GStrv) name = find_all ("`(.*?)`", cells[CELL_NAME]);
  g_auto (GStrv) named = find_all ("`(.*?)`", cells[CELL_ELEMENTS]);
  guint covered = 0;

  for (guint e = 0; e < elements->len; e++) {
    GObject *element = g_ptr_array_index (elements, e);
    const char *factory = GST_OBJECT_NAME (element);

    if (!row_covers (cells, factory))
      continue;
    covered++;

    const GParamSpec *spec = our_property (element, name[0]);
    fail_unless (spec, "%s has no %s", factory, name[0]);

    g_autofree char *value = default_of (element, spec);
    fail_unless (quotes (cells[CELL_DEFAULT], value),
        "The default of %s in %s is `%s`", name[0], factory, value);
    check_nicks (row, spec);
  }
  fail_unless (covered > 0 && covered >= g_strv_length (named),
      "The row of %s names an unknown element, or none", name[0]);
}

GST_START_TEST (test_each_row_is_true)
{
  g_autoptr (GPtrArray) elements = our_elements ();
  g_auto (GStrv) rows = property_rows ();

  for (char **row = rows; *row; row++)
    check_row (*row, elements);
}
GST_END_TEST;

static gboolean
has_row (GStrv rows, const char *element, const char *property)
{
  for (char **row = rows; *row; row++) {
    g_auto (GStrv) cells = cells_of (*row);

    if (quotes (cells[CELL_NAME], property) && row_covers (cells, element))
      return TRUE;
  }
  return FALSE;
}

GST_START_TEST (test_each_property_has_a_row)
{
  g_autoptr (GPtrArray) elements = our_elements ();
  g_auto (GStrv) rows = property_rows ();

  for (guint e = 0; e < elements->len; e++) {
    GObject *element = g_ptr_array_index (elements, e);
    guint n_specs;
    g_autofree GParamSpec **specs =
        g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n_specs);

    for (guint s = 0; s < n_specs; s++)
      fail_if (our_property (element, specs[s]->name) &&
              !has_row (rows, GST_OBJECT_NAME (element), specs[s]->name),
          "No row for %s of %s", specs[s]->name, GST_OBJECT_NAME (element));
  }
}
GST_END_TEST;

GST_START_TEST (test_each_element_has_a_heading)
{
  g_autoptr (GPtrArray) elements = our_elements ();
  g_autofree char *page = read_page (ELEMENTS_PAGE);
  g_auto (GStrv) headings = find_all ("^#+ (.*)", page);
  g_autofree char *text = g_strjoinv ("\n", headings);

  for (guint e = 0; e < elements->len; e++) {
    const char *name = GST_OBJECT_NAME (g_ptr_array_index (elements, e));

    fail_unless (quotes (text, name), "No heading for %s", name);
  }
}
GST_END_TEST;

static const char *
manual_obstacle (void)
{
  if (!g_getenv ("VC2_SOURCE_DIR"))
    return "VC2_SOURCE_DIR is not set";

  g_autofree char *page = read_page (ELEMENTS_PAGE);
  return page ? NULL : ELEMENTS_PAGE " is not in VC2_SOURCE_DIR";
}

Suite *
manual_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("manual", &tcase);

  if (manual_obstacle ()) {
    skip_test ("manual", manual_obstacle ());
    return suite;
  }
  collect_commands ();
  tcase_add_loop_test (tcase, test_pipeline_runs, 0, (int) commands->len);
  tcase_add_test (tcase, test_each_element_has_a_heading);
  tcase_add_test (tcase, test_each_property_has_a_row);
  tcase_add_test (tcase, test_each_row_is_true);
  return suite;
}
