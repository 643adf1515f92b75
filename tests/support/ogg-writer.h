/* Puts a Dirac stream into Ogg, which no muxer at hand can do. */
#pragma once

#include "tests/support/dirac-writer.h"

/* For one sequence of frames, none of them shown more than one frame before
 * its place in coded order. */
GByteArray *dirac_to_ogg (const Dirac *dirac);
