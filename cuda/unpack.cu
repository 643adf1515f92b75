/* Entropy decoding and dequantisation, with a thread for each segment. */
#include "cuda/bit-reader.cuh"
#include "cuda/checkpoints.cuh"

namespace {

/* Three codes of up to this length are read for each refill. */
constexpr int TABLE_BITS = 10;
constexpr int CODES_PER_REFILL = 3;

struct Unpacking
{
  SliceGrid grid;
  Vc2DeviceSlices slices;
  const uint64_t *checkpoints;
  int *overflowed;
  Vc2Quantiser quantisers[VC2_QUANTISERS];
};

/* An entry is 16 * value + length, or 0 for a longer code. */
__device__ __forceinline__ void
fill_table (int16_t *table)
{
  for (uint32_t index = threadIdx.x; index < 1 << TABLE_BITS;
       index += SEGMENT_THREADS) {
    int32_t value = 0;
    const int length = vc2_vlc_decode (index << (32 - TABLE_BITS), &value);

    table[index] = (int16_t) (length <= TABLE_BITS ? 16 * value + length : 0);
  }
  __syncthreads ();
}

template <int N>
__device__ __forceinline__ void
read_values (BitReader &reader, const int16_t *table, Vc2Quantiser quantiser,
    int32_t (&values)[N])
{
  reader.refill ();
  if (N >= 8 && ~reader.peek () >> (32 - N) == 0) {
    reader.skip (N);
    VC2_UNROLL
    for (int i = 0; i < N; i++)
      values[i] = 0;
    return;
  }

  VC2_UNROLL
  for (int i = 0; i < N; i++) {
    if (i > 0 && i % CODES_PER_REFILL == 0)
      reader.refill ();

    const int entry = table[reader.peek () >> (32 - TABLE_BITS)];
    int32_t value = entry >> 4;

    reader.skip (entry & 15);
    if (entry == 0)
      value = reader.read_long ();
    values[i] = vc2_dequantise (value, quantiser);
  }
}

/* Stores every @Step-th value. Returns bits above the 16th on overflow. */
template <int N, int Step>
__device__ __forceinline__ uint32_t
store_run (uint8_t *at, bool narrow, const int32_t *values)
{
  Vector<int16_t, N> narrow_run;
  Vector<int32_t, N> wide_run;
  uint32_t biased = 0;

  VC2_UNROLL
  for (ptrdiff_t i = 0; i < N; i++) {
    narrow_run.at[i] = (int16_t) values[i * Step];
    wide_run.at[i] = values[i * Step];
    biased |= (uint32_t) values[i * Step] - INT16_MIN;
  }
  if (narrow)
    *(Vector<int16_t, N> *) at = narrow_run;
  else
    *(Vector<int32_t, N> *) at = wide_run;
  return narrow ? biased : 0;
}

template <int Components>
__device__ __forceinline__ void
unpack_segment (const Unpacking &job, Segment segment, const int16_t *table)
{
  const SliceGrid &grid = job.grid;
  const Vc2Block block = vc2_slice_block (&grid.slicing, job.slices.data,
      job.slices.offsets[segment.slice], segment.slice, segment.block);
  BitReader reader (job.slices.data,
      segment.number ? job.checkpoints[segment_index (grid, segment)]
                     : block.begin,
      block.end);
  Vc2Quantiser quantiser = {};
  size_t second_band = 0;
  uint32_t biased = 0;

  auto enter = [&] (int b) {
    quantiser = job.quantisers[vc2_band_quantiser (
        block.quantiser, grid.slicing.matrix[b])];
    second_band = grid.bands[2][b].offset - grid.bands[1][b].offset;
  };
  for_each_run (grid, segment, enter,
      [&] (auto length, const Vc2Band &band, int x, int y) {
        uint8_t *at = vc2_band_at (grid.coefficients, &band, x, y);
        int32_t values[length.value * Components];

        read_values (reader, table, quantiser, values);
        VC2_UNROLL
        for (int c = 0; c < Components; c++)
          biased |= store_run<length.value, Components> (
              at + c * second_band, band.narrow, values + c);
      });
  if (biased > UINT16_MAX)
    *job.overflowed = 1;
}

__global__ void
__launch_bounds__ (SEGMENT_THREADS)
    unpack_segments (const __grid_constant__ Unpacking job)
{
  __shared__ int16_t table[1 << TABLE_BITS];
  const Segment segment = find_segment (job.grid);

  fill_table (table);
  await_previous_kernel ();
  if (segment.slice >= vc2_slice_count (&job.grid.slicing))
    return;
  if (vc2_block_components (&job.grid.slicing, segment.block) == 2)
    unpack_segment<2> (job, segment, table);
  else
    unpack_segment<1> (job, segment, table);
}

} // namespace

void
vc2_cuda_unpack_slices (Vc2Lane *lane, const Vc2Slicing *slicing,
    Vc2DeviceSlices slices, int levels, const Vc2Coefficients *to)
{
  Unpacking job;

  job.grid = describe_grid (slicing, to, levels);
  job.slices = slices;
  job.checkpoints = job.grid.n_segments > 1
      ? find_checkpoints (lane, job.grid, slices)
      : nullptr;
  job.overflowed = &VC2_CUDA_LANE (lane)->report->overflowed;
  memcpy (
      job.quantisers, VC2_CUDA_LANE (lane)->quantisers, sizeof job.quantisers);
  launch (lane, unpack_segments, segment_blocks (job.grid),
      dim3 (SEGMENT_THREADS), job);
}
