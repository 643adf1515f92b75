/* The default quantisation matrices (annex D). */
#pragma once

#include "codec/layout.h"

/* Fills @matrix with an entry for each band. Returns false if the standard
 * has no default for @transform. */
bool vc2_default_matrix (Vc2Transform transform, uint8_t *matrix);
