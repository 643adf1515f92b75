#pragma once

#include "cpu/slice-cache.h"

/* The unpack stage, for slices that have been located already. */
void vc2_cpu_unpack_slices (
    const Vc2SliceSource *source, int levels, const Vc2Coefficients *to);
