/* Tests that need a process of their own, to change what cannot be undone. */
#pragma once

#include <glib.h>

/* Whether this process runs one test on behalf of another. It has no GPU. */
gboolean is_isolated (void);

/* For the start of a test. In the usual process, this runs the test in a new
 * one, fails if that does, and returns NULL. In the new one it returns
 * @argument as it was given in the first. */
#define isolate(suite, argument) isolate_test (suite, __func__, argument)
const char *isolate_test (
    const char *suite, const char *test, const char *argument);
