/* The size of a picture at several quantiser indices, in one pass. */
#include "cuda/trials.cuh"

namespace {

template <int Trials>
__global__ void
__launch_bounds__ (SEGMENT_THREADS)
    measure_segments (const __grid_constant__ Measurements job)
{
  const Segment segment = find_segment (job.grid);
  float multipliers[Trials] = {};
  Vc2Tally tallies[Trials] = {};
  uint32_t weights[Trials] = {}; /* of the group so far */
  uint32_t ends[Trials] = {};    /* after the last value that is not zero */
  uint32_t seen = segment.number * SEGMENT;

  await_previous_kernel ();
  if (segment.slice >= vc2_slice_count (&job.grid.slicing))
    return;

  VC2_UNROLL
  for (int t = 0; t < Trials; t++)
    tallies[t] = vc2_tally_start (segment.number ? 0 : job.trials.tolls[t]);

  auto end_group = [&] () {
    VC2_UNROLL
    for (int t = 0; t < Trials; t++) {
      vc2_tally_group (&tallies[t], weights[t], job.trials.tolls[t], ends[t]);
      weights[t] = 0;
    }
  };
  auto enter = [&] (int b) {
    VC2_UNROLL
    for (int t = 0; t < Trials; t++)
      multipliers[t] = job.trials.multipliers[t][b];
  };
  for_each_run (job.grid, segment, enter,
      [&] (auto length, const uint8_t *at, bool narrow) {
        const auto run = load_run<length.value> (at, narrow);

        VC2_UNROLL
        for (int i = 0; i < length.value; i++) {
          seen++;
          VC2_UNROLL
          for (int t = 0; t < Trials; t++) {
            const uint32_t magnitude =
                vc2_quantise (vc2_magnitude (run.at[i]), multipliers[t]);

            weights[t] += vc2_weigh (magnitude);
            ends[t] = magnitude ? seen : ends[t];
          }
          if (seen % VC2_GROUP == 0)
            end_group ();
        }
      });
  if (seen % VC2_GROUP)
    end_group ();

  VC2_UNROLL
  for (int t = 0; t < Trials; t++) {
    if (t < job.trials.count)
      job.segments[t * segment_count (job.grid) +
          segment_index (job.grid, segment)] = tallies[t];
  }
}

__device__ __forceinline__ uint32_t
tally_block (Vc2Tally *segments, int n_segments)
{
  Vc2Tally block = {};

  for (int number = 0; number < n_segments; number++) {
    const Vc2Tally segment = segments[number];

    segments[number].all = block.all;
    vc2_tally_append (&block, segment);
  }
  for (int number = 0; number < n_segments; number++)
    segments[number].end = block.end;
  return vc2_block_bytes (block.kept.extra_bits, block.end);
}

__global__ void
tally_blocks (const __grid_constant__ Measurements job)
{
  const int n_slices = vc2_slice_count (&job.grid.slicing);
  const Segment first = { thread_x (), (int) blockIdx.y, 0 };

  await_previous_kernel ();
  if (first.slice < n_slices)
    job.lengths[(size_t) blockIdx.z * n_slices + first.slice].of[first.block] =
        tally_block (job.segments + blockIdx.z * segment_count (job.grid) +
                segment_index (job.grid, first),
            job.grid.n_segments);
}

__global__ void
__launch_bounds__ (TABLE_THREADS)
    tally_picture (const __grid_constant__ Measurements job)
{
  __shared__ uint32_t longest;
  __shared__ unsigned long long total;
  const int n_slices = vc2_slice_count (&job.grid.slicing);
  const Vc2Lengths *lengths = job.lengths + (size_t) blockIdx.x * n_slices;
  uint32_t own_longest = 0;
  unsigned long long own_total = 0;

  await_previous_kernel ();
  if (threadIdx.x == 0)
    total = longest = 0;
  __syncthreads ();

#pragma unroll 4
  for (int slice = (int) threadIdx.x; slice < n_slices; slice += TABLE_THREADS)
    own_longest = MAX (own_longest, vc2_longest_block (lengths[slice]));
  atomicMax (&longest, own_longest);
  __syncthreads ();

  const int scaler = vc2_scaler_for (longest);
#pragma unroll 4
  for (int slice = (int) threadIdx.x; slice < n_slices; slice += TABLE_THREADS)
    own_total += vc2_slice_bytes (lengths[slice], scaler);
  own_total = fold_lanes<VC2_FOLD_SUM> (own_total, 1);
  if (threadIdx.x % WARP == 0)
    atomicAdd (&total, own_total);
  __syncthreads ();

  if (threadIdx.x == 0)
    job.report->trial_sizes[blockIdx.x] = { total, scaler };
}

} // namespace

void
vc2_cuda_measure (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials)
{
  const Measurements job = find_measurements (lane, from, slicing, trials);
  const dim3 threads (SEGMENT_THREADS);

  launch (lane,
      trials->count == 1 ? measure_segments<1>
                         : measure_segments<VC2_MAX_TRIALS>,
      segment_blocks (job.grid), threads, job);
  launch (lane, tally_blocks,
      grid_over (
          threads, vc2_slice_count (slicing), VC2_COMPONENTS, trials->count),
      threads, job);
  launch (lane, tally_picture, dim3 (trials->count), dim3 (TABLE_THREADS), job);
}
