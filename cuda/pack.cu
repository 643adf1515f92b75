/* Shares out a picture's bytes, then quantises and codes its slices.
 *
 * The output starts as all ones, which is both padding and the code of zeros.
 * Threads only clear bits, so they need no order, and trailing zeros that have
 * no room in their block write nothing. */
#include "codec/vlc.h"
#include "cuda/trials.cuh"

namespace {

constexpr int SHORT_CODES = 256;

struct Packing
{
  Measurements measured;
  Vc2Choice choice;
  uint32_t *offsets;
  uint8_t *to;
};

/* The sum over the threads before this one. Adds the block's to @total. */
__device__ __forceinline__ uint32_t
block_offset (uint32_t size, uint32_t &total)
{
  __shared__ uint32_t of_warps[WARP];
  const uint32_t in_warp = warp_prefix_sum (size);

  __syncthreads ();
  if (threadIdx.x % WARP == WARP - 1)
    of_warps[threadIdx.x / WARP] = in_warp;
  __syncthreads ();

  const uint32_t warps = warp_prefix_sum (of_warps[threadIdx.x % WARP]);
  const uint32_t offset = total +
      __shfl_sync (ALL_LANES, warps, (int) threadIdx.x / WARP) -
      of_warps[threadIdx.x / WARP] + in_warp - size;
  total += __shfl_sync (ALL_LANES, warps, WARP - 1);
  return offset;
}

__global__ void
__launch_bounds__ (TABLE_THREADS)
    place_slices (const __grid_constant__ Packing job)
{
  __shared__ uint32_t class_bytes[VC2_SLICE_CLASSES];
  __shared__ int classes;
  const Vc2Lengths *lengths = job.measured.lengths;
  const int n_slices = vc2_slice_count (&job.measured.grid.slicing);
  const int scaler = job.choice.size.scaler;
  const int thread = (int) threadIdx.x;
  uint32_t total = 0;

  await_previous_kernel ();
  if (thread < VC2_SLICE_CLASSES)
    class_bytes[thread] = 0;
  __syncthreads ();
  for (int slice = thread; slice < n_slices; slice += TABLE_THREADS)
    atomicAdd (&class_bytes[vc2_slice_class (slice)],
        vc2_refinement_bytes (&job.choice, lengths, n_slices, slice));
  __syncthreads ();
  if (thread == 0)
    classes = vc2_affordable_classes (class_bytes, job.choice.spare_bytes);
  __syncthreads ();

  for (int first = 0; first < n_slices; first += TABLE_THREADS) {
    const int slice = MIN (first + thread, n_slices - 1);
    const int trial =
        vc2_slice_trial (&job.choice, classes, lengths, n_slices, slice);
    const Vc2Lengths own = lengths[(size_t) trial * n_slices + slice];
    const bool exists = first + thread < n_slices;
    const uint32_t offset =
        block_offset (exists ? vc2_slice_bytes (own, scaler) : 0, total);

    if (exists) {
      job.offsets[slice] = offset;
      vc2_slice_write_header (
          job.to + offset, job.measured.trials.first + trial, own, scaler);
    }
  }
  if (thread == 0)
    job.measured.report->packed_bytes = total;
}

/* Holds the bits that are to be cleared. */
struct BitWriter
{
  uint32_t *next;
  uint64_t zeros; /* the last @count are still to be written */
  int count;

  __device__ __forceinline__ void put (uint32_t inverted_bits, int length)
  {
    zeros = zeros << length | inverted_bits;
    count += length;
    if (count < 32)
      return;

    count -= 32;
    const uint32_t word = (uint32_t) (zeros >> count);
    if (word)
      atomicAnd (next, ~__byte_perm (word, 0, 0x0123));
    next++;
  }

  __device__ __forceinline__ void put_long (uint32_t magnitude, bool negative)
  {
    const Vc2Code code = vc2_vlc_signed (magnitude, negative);
    const uint64_t inverted = ~code.bits & UINT64_MAX >> (64 - code.length);

    put ((uint32_t) (inverted >> 32), MAX (code.length - 32, 0));
    put ((uint32_t) inverted, MIN (code.length, 32));
  }
};

/* By magnitude: 256 * the inverted code of the positive value + its length. */
__device__ __forceinline__ void
fill_table (uint32_t *table)
{
  for (uint32_t magnitude = threadIdx.x; magnitude < SHORT_CODES;
      magnitude += SEGMENT_THREADS) {
    const Vc2Code code = vc2_vlc_signed (magnitude, false);

    table[magnitude] =
        (~(uint32_t) code.bits & ((1U << code.length) - 1)) << 8 | code.length;
  }
  __syncthreads ();
}

__global__ void
__launch_bounds__ (SEGMENT_THREADS)
    pack_segments (const __grid_constant__ Packing job)
{
  __shared__ uint32_t table[SHORT_CODES];
  const SliceGrid &grid = job.measured.grid;
  const Segment segment = find_segment (grid);

  fill_table (table);
  await_previous_kernel ();
  if (segment.slice >= vc2_slice_count (&grid.slicing))
    return;

  const Vc2Block block = vc2_slice_block (&grid.slicing, job.to,
      job.offsets[segment.slice], segment.slice, segment.block);
  const int trial = vc2_trial_of (&job.measured.trials, block.quantiser);
  const Vc2Tally &tally = job.measured.segments[trial * segment_count (grid) +
      segment_index (grid, segment)];
  const uint64_t begin =
      block.begin + (uint64_t) segment.number * SEGMENT + tally.all.extra_bits;
  BitWriter writer = { (uint32_t *) job.to + begin / 32, 0,
    (int) (begin % 32) };
  float multiplier = 0;
  int left = (int) tally.end - segment.number * SEGMENT;

  auto enter = [&] (int b) {
    multiplier = job.measured.trials.multipliers[trial][b];
  };
  for_each_run (
      grid, segment, enter, [&] (auto length, const uint8_t *at, bool narrow) {
        if (left <= 0)
          return;

        const auto run = load_run<length.value> (at, narrow);
        VC2_UNROLL
        for (int i = 0; i < length.value; i++, left--) {
          const uint32_t magnitude = left > 0
              ? vc2_quantise (vc2_magnitude (run.at[i]), multiplier)
              : 0;

          if (magnitude < SHORT_CODES)
            writer.put (table[magnitude] >> 8 & ~(uint32_t) (run.at[i] < 0),
                (int) (table[magnitude] & 0xff));
          else
            writer.put_long (magnitude, run.at[i] < 0);
        }
      });
  writer.put (0, 31);
}

} // namespace

void
vc2_cuda_pack (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials, const Vc2Choice *choice,
    uint8_t *to)
{
  const Packing job = { find_measurements (lane, from, slicing, trials),
    *choice,
    (uint32_t *) vc2_lane_scratch (lane, VC2_SCRATCH_SLICES,
        sizeof (uint32_t) * vc2_slice_count (slicing)),
    to };

  VC2_CUDA_CHECK (lane,
      cudaMemsetAsync (to, 0xff, choice->size.bytes + choice->spare_bytes,
          VC2_CUDA_LANE (lane)->stream));
  launch (lane, place_slices, dim3 (1), dim3 (TABLE_THREADS), job);
  launch (lane, pack_segments, segment_blocks (job.measured.grid),
      dim3 (SEGMENT_THREADS), job);
}
