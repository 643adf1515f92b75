/* Makes up the motion of an inter picture, and writes it. */
#pragma once

#include "tests/support/dirac-prediction.h"

/* What the random choices may be. */
typedef struct
{
  int max_separation; /* of blocks; 0 is the presets */
  int max_vector;     /* in whole samples */
  int extra_dc_bits;  /* beyond the range of a sample */
  bool weighted, global;
} DiracTools;

/* The caller frees the blocks. */
DiracMotion dirac_put_motion (BitWriter *writer, const StreamFormat *format,
    int n_references, const DiracTools *tools, GRand *rand);
