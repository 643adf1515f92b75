/* Running other programs from a test. */
#pragma once

#include <glib.h>

/* Why a test that needs the program cannot run, or NULL. */
const char *program_obstacle (const char *name);

/* Likewise, for one of GStreamer's tools, which must load the plugin. */
const char *tool_obstacle (const char *name);

/* The path of a program that is built under tests/. */
const char *built_program (const char *name);

/* Runs a command among the temporary files, and returns its standard output.
 * It must succeed. Words are quoted as in a shell. */
char *program_output (const char *format, ...) G_GNUC_PRINTF (1, 2);
