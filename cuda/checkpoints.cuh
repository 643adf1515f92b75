#pragma once

#include "cuda/segments.cuh"

/* Finds the bit at which each segment of a large slice starts. Returns a table
 * on the device, in the order of segment_index (). */
const uint64_t *find_checkpoints (
    Vc2Lane *lane, const SliceGrid &grid, Vc2DeviceSlices slices);
