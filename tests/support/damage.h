/* Seeded damage to streams. */
#pragma once

#include "tests/support/random-streams.h"

/* A few frames in any format. For every third @seed it is a Dirac long GOP. */
Stream *stream_to_damage (int seed, int max_side);

/* Flips, overwrites or removes bytes in a few places. The stream's frames no
 * longer describe it. */
void stream_damage (Stream *stream);
