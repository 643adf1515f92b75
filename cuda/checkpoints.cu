/* Lets many threads decode one large block.
 *
 * Reading codes is a machine with four states. Each thread runs a span of the
 * block from all four, which is enough to chain the spans together; it then
 * knows its true state and count, and goes over the span again. */
#include "cuda/checkpoints.cuh"

#include "cuda/bit-reader.cuh"

namespace {

constexpr int MAX_THREADS = 1024;

enum State
{
  START,
  DIGIT,
  STOP_OR_MORE,
  SIGN,
  STATES
};

/* Progress is 4 * codes completed + state. */
using Progress = uint32_t;

__device__ __forceinline__ Progress
after_bit (Progress progress, bool bit)
{
  const uint32_t codes = progress / STATES * STATES;

  switch (progress % STATES) {
    case START:
      return bit ? codes + STATES : codes + DIGIT;
    case DIGIT:
      return codes + STOP_OR_MORE;
    case STOP_OR_MORE:
      return bit ? codes + SIGN : codes + DIGIT;
    default:
      return codes + STATES;
  }
}

using ByteTable = uint8_t[256][STATES];

__device__ __forceinline__ Progress
after_byte (const ByteTable &table, Progress progress, uint32_t byte)
{
  return (progress / STATES * STATES) + table[byte][progress % STATES];
}

__device__ __forceinline__ uint32_t
read_byte (BitReader &reader)
{

  const uint32_t byte = reader.peek () >> 24;
  reader.skip (8);
  return byte;
}

__device__ __forceinline__ void
fill_table (ByteTable &table)
{
  for (uint32_t entry = threadIdx.x; entry < 256 * STATES;
      entry += blockDim.x) {
    Progress progress = entry % STATES;

    for (int bit = 7; bit >= 0; bit--)
      progress = after_bit (progress, entry / STATES >> bit & 1);
    table[entry / STATES][entry % STATES] = (uint8_t) progress;
  }
}

struct Search
{
  Vc2Slicing slicing;
  Vc2DeviceSlices slices;
  int n_segments;
  uint64_t *checkpoints;
};

/* Padding can hold more codes than 30 bits count, and none of them matter. */
__device__ __forceinline__ Progress
saturate (Progress progress)
{
  constexpr Progress limit = 1U << 31;
  return progress < limit ? progress : limit + progress % STATES;
}

__global__ void
__launch_bounds__ (MAX_THREADS)
    search_block (const __grid_constant__ Search job)
{
  __shared__ ByteTable table;
  __shared__ Progress spans[MAX_THREADS][STATES];
  const int slice = (int) blockIdx.x;
  const uint32_t codes_per_segment =
      SEGMENT * vc2_block_components (&job.slicing, (int) blockIdx.y);
  uint64_t *checkpoints = job.checkpoints +
      ((size_t) blockIdx.y * gridDim.x + slice) * job.n_segments;

  await_previous_kernel ();
  const Vc2Block block = vc2_slice_block (&job.slicing, job.slices.data,
      job.slices.offsets[slice], slice, (int) blockIdx.y);
  const uint64_t span_bytes = (block.end - block.begin) / 8 / blockDim.x + 1;
  const uint64_t begin = block.begin + 8 * span_bytes * threadIdx.x;

  /* A segment that no code starts is all zeros. */
  for (uint32_t segment = threadIdx.x; segment < (uint32_t) job.n_segments;
      segment += blockDim.x)
    checkpoints[segment] = block.end;
  fill_table (table);
  __syncthreads ();

  Progress from_each[STATES] = { START, DIGIT, STOP_OR_MORE, SIGN };
  BitReader reader (job.slices.data, begin, block.end);
  for (uint64_t n = 0; n < span_bytes; n++) {
    const uint32_t byte = read_byte (reader);

    for (Progress &progress : from_each)
      progress = after_byte (table, progress, byte);
  }
  for (int state = 0; state < STATES; state++)
    spans[threadIdx.x][state] = from_each[state];
  __syncthreads ();

  if (threadIdx.x == 0) {
    Progress progress = START;

    for (uint32_t span = 0; span < blockDim.x; span++) {
      const Progress next =
          (progress / STATES * STATES) + spans[span][progress % STATES];
      spans[span][0] = progress;
      progress = saturate (next);
    }
  }
  __syncthreads ();

  Progress progress = spans[threadIdx.x][0];
  uint32_t segment = progress / STATES / codes_per_segment + 1;
  reader = BitReader (job.slices.data, begin, block.end);
  for (uint64_t n = 0; n < span_bytes && segment < (uint32_t) job.n_segments;
      n++) {
    const uint32_t byte = read_byte (reader);
    const Progress next = after_byte (table, progress, byte);

    if (next / STATES >= segment * codes_per_segment) {
      int bits = 0;

      for (; progress / STATES < segment * codes_per_segment; bits++)
        progress = after_bit (progress, byte << bits & 0x80);
      checkpoints[segment++] = begin + 8 * n + bits;
    }
    progress = next;
  }
}

} // namespace

const uint64_t *
find_checkpoints (Vc2Lane *lane, const SliceGrid &grid, Vc2DeviceSlices slices)
{
  auto *checkpoints = (uint64_t *) vc2_lane_scratch (
      lane, VC2_SCRATCH_SLICES, sizeof (uint64_t) * segment_count (grid));
  const int threads =
      MIN (WARP * vc2_divide_up (grid.n_segments, 8), MAX_THREADS);

  launch (lane, search_block,
      dim3 (vc2_slice_count (&grid.slicing),
          vc2_blocks_per_slice (&grid.slicing)),
      dim3 (threads), { grid.slicing, slices, grid.n_segments, checkpoints });
  return checkpoints;
}
