/* Seeded damage to streams. */
#pragma once

#include "tests/support/random-streams.h"

/* Flips, overwrites or removes bytes in a few places. The stream's frames no
 * longer describe it. */
void stream_damage (Stream *stream);
