/* What the measure stage leaves on the device for the pack stage. */
#pragma once

#include "cuda/segments.cuh"

constexpr int TABLE_THREADS = 1024;

struct Measurements
{
  SliceGrid grid;
  Vc2Trials trials;
  /* For each trial, by segment_index (). Once the blocks are tallied, @all is
   * what comes before the segment, and @end is the block's. */
  Vc2Tally *segments;
  Vc2Lengths *lengths; /* for each trial, by slice */
  Vc2CudaReport *report;
};

static inline Measurements
find_measurements (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials)
{
  Measurements found;

  found.grid = describe_grid (
      slicing, from, vc2_transform_levels (from->layout.transform));
  found.trials = *trials;
  found.report = VC2_CUDA_LANE (lane)->report;

  const size_t n_segments = segment_count (found.grid) * trials->count;
  found.segments = (Vc2Tally *) vc2_lane_scratch (lane, VC2_SCRATCH_TOTALS,
      sizeof (Vc2Tally) * n_segments +
          sizeof (Vc2Lengths) * vc2_slice_count (slicing) * trials->count);
  found.lengths = (Vc2Lengths *) (found.segments + n_segments);
  return found;
}

template <int N>
static __device__ __forceinline__ Vector<int32_t, N>
load_run (const uint8_t *at, bool is_narrow)
{
  if (!is_narrow)
    return *(const Vector<int32_t, N> *) at;

  const Vector<int16_t, N> narrow = *(const Vector<int16_t, N> *) at;
  Vector<int32_t, N> run;
  VC2_UNROLL
  for (int i = 0; i < N; i++)
    run.at[i] = narrow.at[i];
  return run;
}
