/* Quantises and writes the subbands of a core-syntax picture, with codeblocks
 * and quantisers chosen at random. */
#pragma once

#include "tests/support/bit-writer.h"
#include "tests/support/reference.h"

/* Writes the transform parameters and the three @components, and leaves in
 * those what a decoder gets. */
void dirac_put_transform (BitWriter *writer, RefBands *components,
    bool arithmetic, bool intra, GRand *rand);
