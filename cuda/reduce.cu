/* Reduces an image to a row or to a column, in one launch with no atomics. A
 * thread keeps a total for each place in a vector. */
#include "cuda/planes.cuh"

namespace {

/* To a row: a block goes down the whole plane, this many vectors wide. */
constexpr int BAND_VECTORS = 8;
constexpr int BAND_THREADS = 1024;
constexpr int BAND_LOADS = 6;
/* To a column: a block goes along a row, with a warp for each of these. */
constexpr int BYTES_PER_WARP = 4096;
constexpr int MAX_ROW_WARPS = 4;
constexpr int ROW_LOADS = 8;

struct Reducing
{
  Vc2Plane planes[VC2_MAX_CHANNELS];
  Vc2Reduction reduction;
  int shift;
};

template <typename Sample>
constexpr int PLACES = VECTOR_BYTES / sizeof (Sample);

/* Places of a vector that are @Period apart share a total. */
template <typename Sample, Vc2Fold Fold, int Period = PLACES<Sample>>
struct Totals
{
  static constexpr int N = PLACES<Sample>;
  /* A total covers no more than one row or column. */
  using Total =
      std::conditional_t<sizeof (Sample) == 2 && Fold == VC2_FOLD_SQUARES,
          uint64_t, uint32_t>;

  Total at[Period];

  __device__ __forceinline__ Totals ()
  {
    VC2_UNROLL
    for (int i = 0; i < Period; i++)
      at[i] = vc2_fold_start (Fold);
  }

  __device__ __forceinline__ void add (
      const Packed<Sample, N> &samples, int shift, int count = N)
  {
    VC2_UNROLL
    for (int i = 0; i < N; i++) {
      const Total term = vc2_fold_term (
          Fold, samples.get (i) >> (sizeof (Sample) == 2 ? shift : 0));
      Total &total = at[i % Period];

      total = i < count ? VC2_FOLD (Fold, total, term) : total;
    }
  }

  /* Adds @count vectors, @step bytes apart, with @Loads in flight. */
  template <int Loads>
  __device__ __forceinline__ void add_many (
      const uint8_t *first, ptrdiff_t step, int count, int shift)
  {
    for (int done = 0; done < count; done += Loads) {
      Packed<Sample, N> vectors[Loads];

      VC2_UNROLL
      for (int n = 0; n < Loads; n++)
        vectors[n].load (
            first + MIN (done + n, count - 1) * step, VECTOR_BYTES);
      VC2_UNROLL
      for (int n = 0; n < Loads; n++) {
        if (done + n < count)
          add (vectors[n], shift);
      }
    }
  }
};

__device__ __forceinline__ uint64_t &
total_of (const Reducing &job, const Vc2Plane &plane, int place, int index)
{
  return job.reduction
      .totals[plane.channels[place] * job.reduction.pitch + index];
}

template <typename Sample, Vc2Fold Fold>
__global__ void
__launch_bounds__ (BAND_THREADS)
    reduce_to_row (const __grid_constant__ Reducing job)
{
  constexpr int N = PLACES<Sample>;
  constexpr int ROWS = BAND_THREADS / BAND_VECTORS;
  __shared__ uint64_t of_warps[BAND_THREADS / WARP][BAND_VECTORS * N];
  const Vc2Plane &plane = job.planes[blockIdx.y];
  const int n_samples = plane.width * plane.n_channels;
  const int thread = (int) threadIdx.x;
  const int band = (int) blockIdx.x * BAND_VECTORS * N;
  const int first = band + thread % BAND_VECTORS * N;
  const int top = thread / BAND_VECTORS;
  Totals<Sample, Fold> totals;

  await_previous_kernel ();
  if (band >= n_samples)
    return;
  if (first < n_samples)
    totals.template add_many<BAND_LOADS> (
        plane_row (plane, top) + first * sizeof (Sample), ROWS * plane.stride,
        vc2_divide_up (plane.height - top, ROWS), job.shift);

  VC2_UNROLL
  for (int i = 0; i < N; i++) {
    const uint64_t total = fold_lanes<Fold> (totals.at[i], BAND_VECTORS);

    if (thread % WARP < BAND_VECTORS)
      of_warps[thread / WARP][thread % WARP * N + i] = total;
  }
  __syncthreads ();

  if (thread < BAND_VECTORS * N && band + thread < n_samples) {
    uint64_t total = vc2_fold_start (Fold);

    for (const uint64_t *warp : of_warps)
      total = VC2_FOLD (Fold, total, warp[thread]);
    total_of (job, plane, (band + thread) % plane.n_channels,
        (band + thread) / plane.n_channels) = total;
  }
}

/* Leaves this warp's totals of the block's row in @of_warp. */
template <typename Sample, Vc2Fold Fold, int Channels>
__device__ __forceinline__ void
fold_row (const Vc2Plane &plane, int shift, uint64_t *of_warp)
{
  constexpr int N = PLACES<Sample>;
  const uint8_t *row = plane_row (plane, thread_y ());
  const int n_samples = plane.width * Channels;
  const int whole = n_samples / N;
  const int lane = (int) threadIdx.x;
  /* So that a place in a lane's vectors always has the same channel. */
  const int lanes = (int) blockDim.x / Channels * Channels;
  Totals<Sample, Fold, Channels> totals;

  if (lane < lanes)
    totals.template add_many<ROW_LOADS> (row + (ptrdiff_t) lane * VECTOR_BYTES,
        (ptrdiff_t) lanes * VECTOR_BYTES, vc2_divide_up (whole - lane, lanes),
        shift);
  if (n_samples % N && lane == whole % lanes) {
    Packed<Sample, N> last;

    last.load (row + (ptrdiff_t) whole * VECTOR_BYTES, VECTOR_BYTES);
    totals.add (last, shift, n_samples % N);
  }

  VC2_UNROLL
  for (int channel = 0; channel < Channels; channel++) {
    auto total = totals.at[channel];

    VC2_UNROLL
    for (int i = 0; i < Channels; i++)
      total = (threadIdx.x * N + i) % Channels == (unsigned) channel
          ? totals.at[i]
          : total;
    total = fold_lanes<Fold> (total, 1);
    if (lane % WARP == 0)
      of_warp[channel] = total;
  }
}

template <typename Sample, Vc2Fold Fold>
__global__ void
__launch_bounds__ (WARP *MAX_ROW_WARPS)
    reduce_to_column (const __grid_constant__ Reducing job)
{
  __shared__ uint64_t of_warps[MAX_ROW_WARPS][VC2_MAX_CHANNELS];
  const Vc2Plane &plane = job.planes[blockIdx.z];
  const int lane = (int) threadIdx.x;

  await_previous_kernel ();
  if (thread_y () >= plane.height)
    return;

  unrolled<VC2_MAX_CHANNELS> ([&] (auto last) {
    if (plane.n_channels == last.value + 1)
      fold_row<Sample, Fold, last.value + 1> (
          plane, job.shift, of_warps[lane / WARP]);
  });
  __syncthreads ();

  if (lane < plane.n_channels) {
    uint64_t total = vc2_fold_start (Fold);

    for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
      total = VC2_FOLD (Fold, total, of_warps[warp][lane]);
    total_of (job, plane, lane, thread_y ()) = total;
  }
}

template <typename Sample, Vc2Fold Fold>
void
launch_reduction (Vc2Lane *lane, const Reducing &job, int n_planes)
{
  const Vc2Plane &first = job.planes[0];
  /* Interleaved chroma of an odd width is one sample longer than luma. */
  const int row_bytes =
      (first.width + 1) * first.n_channels * (int) sizeof (Sample);

  if (job.reduction.to_column)
    launch (lane, reduce_to_column<Sample, Fold>,
        dim3 (1, first.height, n_planes),
        dim3 (WARP *
            MIN (vc2_divide_up (row_bytes, BYTES_PER_WARP), MAX_ROW_WARPS)),
        job);
  else
    launch (lane, reduce_to_row<Sample, Fold>,
        dim3 (vc2_divide_up (row_bytes, BAND_VECTORS * VECTOR_BYTES), n_planes),
        dim3 (BAND_THREADS), job);
}

template <typename Sample>
void
launch_any_reduction (Vc2Lane *lane, const Reducing &job, int n_planes)
{
  void (*const launchers[]) (Vc2Lane *, const Reducing &,
      int) = { launch_reduction<Sample, VC2_FOLD_SUM>,
    launch_reduction<Sample, VC2_FOLD_MIN>,
    launch_reduction<Sample, VC2_FOLD_MAX>,
    launch_reduction<Sample, VC2_FOLD_SQUARES> };

  launchers[job.reduction.fold](lane, job, n_planes);
}

} // namespace

void
vc2_cuda_reduce (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Reduction *reduction)
{
  Reducing job = { {}, *reduction, from->channels[0].shift };
  const int n_planes = vc2_image_planes (from, job.planes);

  if (from->sample_size == 1)
    launch_any_reduction<uint8_t> (lane, job, n_planes);
  else
    launch_any_reduction<uint16_t> (lane, job, n_planes);
}
