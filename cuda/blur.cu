/* A box blur. Threads slide column sums down a strip, and a prefix sum along
 * each row turns any run of columns into one subtraction. */
#include "cuda/planes.cuh"

namespace {

/* A block is this wide, and its threads hold all its column sums. */
constexpr int BLOCK_PIXELS = 512;
template <int Channels>
constexpr int PIXELS = Channels % 2 ? 8 : 4;
template <int Channels>
constexpr int THREADS = BLOCK_PIXELS / PIXELS<Channels>;

/* Strips are shorter where that is needed to give a large card its threads. */
constexpr int MAX_STRIP_ROWS = 16;
constexpr int MIN_STRIP_ROWS = 2;
constexpr int BUSY_THREADS = 1 << 17;
constexpr int GROUP_ROWS = 16;
constexpr int SMALL_STRIP_ROWS = 8;

/* Planes with the same number of channels. */
struct Blurring
{
  Vc2Plane from[VC2_MAX_CHANNELS], to[VC2_MAX_CHANNELS];
  int radius, shift;
  int strip_rows;
  Vc2BoxMean mean;

  /* Column sums of each GROUP_ROWS rows, from row -radius. They spare a strip
   * from adding up the whole box above it. */
  void *groups;
  int groups_per_plane, group_pitch;
};

/* Holds a column of the largest box. Bytes are summed two to a word. */
template <typename Sample>
using ColumnSum = std::conditional_t<sizeof (Sample) == 1, uint16_t, uint32_t>;

/* A thread's pixels in the rows of a plane. Those outside it are the nearest
 * inside. */
template <typename Sample, int Channels, int Pixels>
struct Columns
{
  static constexpr int N = Channels * Pixels;
  using Samples = Packed<Sample, N>;
  using Sums = Packed<ColumnSum<Sample>, N>;

  int x;     /* of the pixels that are loaded */
  int bytes; /* that the row has from there */
  int last;  /* of those pixels, the last that counts */
  bool beyond;
  int shift;

  __device__ __forceinline__ Columns (
      const Vc2Plane &plane, int wanted, int value_shift)
  {
    x = vc2_clamp (wanted, 0, (plane.width - 1) / Pixels * Pixels);
    bytes = (plane.width - x) * Channels * (int) sizeof (Sample);
    last = wanted < 0 ? 0 : plane.width - 1 - x;
    beyond = wanted > x;
    shift = sizeof (Sample) == 2 ? value_shift : 0;
  }

  __device__ __forceinline__ ptrdiff_t offset () const
  {
    return (ptrdiff_t) x * Channels * sizeof (Sample);
  }

  __device__ __forceinline__ Samples load (const Vc2Plane &plane, int y) const
  {
    Samples samples;

    samples.load (nearest_row (plane, y) + offset (), bytes);
    return samples;
  }

  __device__ __forceinline__ void add (
      Sums &sums, Samples samples, int sign = 1) const
  {
    VC2_UNROLL
    for (int i = 0; i < Sums::BYTES / 4; i++)
      sums.word (i) += sign *
          (sizeof (Sample) == 1 ? __byte_perm (samples.word (i / 2), 0,
                                      i % 2 ? 0x4342 : 0x4140)
                                : samples.get (i) >> shift);
  }

  __device__ __forceinline__ void repeat_edge (uint32_t *values) const
  {
    if (last >= Pixels - 1 && !beyond)
      return;
    VC2_UNROLL
    for (int i = Channels; i < N; i++)
      values[i] = i / Channels > last ? values[i - Channels] : values[i];
    VC2_UNROLL
    for (int i = 0; i < N - Channels; i++)
      values[i] = beyond ? values[N - Channels + i % Channels] : values[i];
  }
};

/* Radius 1 needs no sums that outlast three rows, and no other thread. */
template <typename Sample, int Channels>
constexpr int SMALL_PIXELS =
    Channels == 3 ? 8 : VECTOR_BYTES / (Channels * sizeof (Sample));

template <typename Sample, int Channels>
__global__ void
blur_by_one (const __grid_constant__ Blurring job)
{
  using Own = Columns<Sample, Channels, SMALL_PIXELS<Sample, Channels>>;
  using Pixel = Vector<Sample, Channels>;
  constexpr Vc2BoxMean mean = vc2_box_mean_for (1);
  constexpr int ROWS = SMALL_STRIP_ROWS + 2;
  const Vc2Plane &from = job.from[blockIdx.z];
  const int x = thread_x () * SMALL_PIXELS<Sample, Channels>;
  const int top = thread_y () * SMALL_STRIP_ROWS;
  const Own own (from, x, job.shift);
  typename Own::Samples rows[ROWS];
  Pixel sides[ROWS][2];
  uint32_t across[ROWS][Own::N];

  await_previous_kernel ();
  if (x >= from.width || top >= from.height)
    return;

  VC2_UNROLL
  for (int n = 0; n < ROWS; n++) {
    const auto *row = (const Pixel *) nearest_row (from, top + n - 1);

    rows[n] = own.load (from, top + n - 1);
    sides[n][0] = row[MAX (x - 1, 0)];
    sides[n][1] = row[MIN (x + Own::N / Channels, from.width - 1)];
  }

  VC2_UNROLL
  for (int n = 0; n < ROWS; n++) {
    uint32_t line[Own::N + 2 * Channels] = {};
    typename Own::Samples result;

    VC2_UNROLL
    for (int i = 0; i < Own::N; i++)
      line[Channels + i] = rows[n].get (i) >> own.shift;
    own.repeat_edge (line + Channels);
    VC2_UNROLL
    for (int c = 0; c < Channels; c++) {
      line[c] = sides[n][0].at[c] >> own.shift;
      line[Channels + Own::N + c] = sides[n][1].at[c] >> own.shift;
    }
    VC2_UNROLL
    for (int i = 0; i < Own::N; i++) {
      across[n][i] = line[i] + line[i + Channels] + line[i + 2 * Channels];
      if (n >= 2)
        result.set (i,
            vc2_box_mean (
                mean, across[n - 2][i] + across[n - 1][i] + across[n][i])
                << own.shift);
    }
    if (n >= 2 && top + n - 2 < from.height)
      result.store (plane_row (job.to[blockIdx.z], top + n - 2) + own.offset (),
          own.bytes);
  }
}

template <typename Sample, int N>
__device__ __forceinline__ Packed<ColumnSum<Sample>, N> &
group_sums (const Blurring &job, int group, int sample)
{
  return *(Packed<ColumnSum<Sample>, N> *) ((ColumnSum<Sample> *) job.groups +
      ((size_t) blockIdx.z * job.groups_per_plane + group) * job.group_pitch +
      sample);
}

/* Channels do not matter here: a row is just samples. */
template <typename Sample>
__global__ void
sum_groups (const __grid_constant__ Blurring job)
{
  Vc2Plane from = job.from[blockIdx.z];
  from.width *= from.n_channels;
  const Columns<Sample, 1, PIXELS<1>> own (
      from, thread_x () * PIXELS<1>, job.shift);
  Packed<ColumnSum<Sample>, PIXELS<1>> sums = {};

  await_previous_kernel ();
  if (own.beyond)
    return;
  VC2_UNROLL
  for (int n = 0; n < GROUP_ROWS; n++)
    own.add (
        sums, own.load (from, (int) blockIdx.y * GROUP_ROWS + n - job.radius));
  group_sums<Sample, PIXELS<1>> (job, (int) blockIdx.y, own.x) = sums;
}

/* Threads on each side that only supply sums. */
template <int Channels>
__host__ __device__ __forceinline__ int
outer_threads (int radius)
{
  return vc2_divide_up (radius, PIXELS<Channels>);
}

template <int Channels>
using Totals = Vector<uint32_t, Channels>;
/* Those of each thread, after a column of zeros for the pixels before. */
template <int Channels>
using Prefixes = Totals<Channels>[PIXELS<Channels>][1 + THREADS<Channels>];

/* Leaves the running totals of the block's @sums in shared memory. */
template <int Channels>
__device__ __forceinline__ void
accumulate (uint32_t *sums, Prefixes<Channels> &prefixes)
{
  __shared__ Totals<Channels> of_warps[THREADS<Channels> / WARP];
  const int thread = (int) threadIdx.x;
  Totals<Channels> total;
  uint32_t before[Channels];

  VC2_UNROLL
  for (int i = Channels; i < PIXELS<Channels> * Channels; i++)
    sums[i] += sums[i - Channels];
  VC2_UNROLL
  for (int c = 0; c < Channels; c++) {
    const uint32_t own = sums[(PIXELS<Channels> - 1) * Channels + c];

    total.at[c] = warp_prefix_sum (own);
    before[c] = total.at[c] - own;
  }
  if (thread % WARP == WARP - 1)
    of_warps[thread / WARP] = total;
  __syncthreads ();

  VC2_UNROLL
  for (int warp = 0; warp < THREADS<Channels> / WARP - 1; warp++) {
    if (warp < thread / WARP) {
      total = of_warps[warp];
      VC2_UNROLL
      for (int c = 0; c < Channels; c++)
        before[c] += total.at[c];
    }
  }
  VC2_UNROLL
  for (int pixel = 0; pixel < PIXELS<Channels>; pixel++) {
    VC2_UNROLL
    for (int c = 0; c < Channels; c++)
      total.at[c] = before[c] + sums[pixel * Channels + c];
    prefixes[pixel][1 + thread] = total;
  }
  __syncthreads ();
}

template <int Channels>
__device__ __forceinline__ Totals<Channels>
totals_up_to (const Prefixes<Channels> &prefixes, int pixel)
{
  const unsigned place = pixel + PIXELS<Channels>;

  return prefixes[place % PIXELS<Channels>][place / PIXELS<Channels>];
}

template <typename Sample, int Channels>
__global__ void
__launch_bounds__ (THREADS<Channels>)
    blur_by_any (const __grid_constant__ Blurring job)
{
  using Own = Columns<Sample, Channels, PIXELS<Channels>>;
  __shared__ Prefixes<Channels> prefixes;
  const Vc2Plane &from = job.from[blockIdx.z];
  const int radius = job.radius;
  const int outer = outer_threads<Channels> (radius);
  const int thread = (int) threadIdx.x;
  const int left =
      (int) blockIdx.x * (THREADS<Channels> - 2 * outer) * PIXELS<Channels>;
  const int top = (int) blockIdx.y * job.strip_rows;
  const Own own (from, left + (thread - outer) * PIXELS<Channels>, job.shift);
  typename Own::Sums columns = {};

  await_previous_kernel ();
  if (left >= from.width || top >= from.height)
    return;
  if (thread < PIXELS<Channels>)
    prefixes[thread][0] = {};

  /* The box above the strip is some rows, whole groups, and more rows. */
  const int first_group = vc2_divide_up (top, GROUP_ROWS);
  const int n_groups =
      job.groups ? (top + 2 * radius) / GROUP_ROWS - first_group : 0;
  const int grouped_rows = n_groups * GROUP_ROWS;
#pragma unroll 4
  for (int group = 0; group < n_groups; group++) {
    auto sums =
        group_sums<Sample, Own::N> (job, first_group + group, own.x * Channels);

    VC2_UNROLL
    for (int i = 0; i < Own::Sums::BYTES / 4; i++)
      columns.word (i) += sums.word (i);
  }
#pragma unroll 8
  for (int y = top - radius; y < top + radius - grouped_rows; y++) {
    const bool is_before_groups = y + radius < first_group * GROUP_ROWS;

    own.add (
        columns, own.load (from, y + (is_before_groups ? 0 : grouped_rows)));
  }

  auto entering = own.load (from, top + radius);
  for (int y = top; y < MIN (top + job.strip_rows, from.height); y++) {
    uint32_t sums[Own::N];

    own.add (columns, entering);
    entering = own.load (from, y + radius + 1);
    const auto leaving = own.load (from, y - radius);
    VC2_UNROLL
    for (int i = 0; i < Own::N; i++)
      sums[i] = columns.get (i);
    own.repeat_edge (sums);
    accumulate<Channels> (sums, prefixes);

    if (thread >= outer && thread < THREADS<Channels> - outer && !own.beyond) {
      typename Own::Samples result;

      VC2_UNROLL
      for (int pixel = 0; pixel < PIXELS<Channels>; pixel++) {
        const int x = thread * PIXELS<Channels> + pixel;
        const auto end = totals_up_to<Channels> (prefixes, x + radius);
        const auto start = totals_up_to<Channels> (prefixes, x - radius - 1);

        VC2_UNROLL
        for (int c = 0; c < Channels; c++)
          result.set (pixel * Channels + c,
              vc2_box_mean (job.mean, end.at[c] - start.at[c]) << own.shift);
      }
      result.store (
          plane_row (job.to[blockIdx.z], y) + own.offset (), own.bytes);
    }
    own.add (columns, leaving, -1);
  }
}

template <typename Sample, int Channels>
void
launch_blur (Vc2Lane *lane, Blurring job, int n_planes)
{
  const Vc2Plane &plane = job.from[0];

  if (job.radius == 1) {
    const dim3 block (WARP, 4);

    launch (lane, blur_by_one<Sample, Channels>,
        grid_over (block,
            vc2_divide_up (plane.width, SMALL_PIXELS<Sample, Channels>),
            vc2_divide_up (plane.height, SMALL_STRIP_ROWS), n_planes),
        block, job);
    return;
  }
  if (job.radius > GROUP_ROWS) {
    job.groups_per_plane = (plane.height - 1 + 2 * job.radius) / GROUP_ROWS;
    job.group_pitch = (int) vc2_round_up (plane.width, PIXELS<1>) * Channels;
    job.groups = vc2_lane_scratch (lane, VC2_SCRATCH_TOTALS,
        sizeof (ColumnSum<Sample>) * n_planes * job.groups_per_plane *
            job.group_pitch);
    launch (lane, sum_groups<Sample>,
        grid_over (dim3 (THREADS<Channels>), job.group_pitch / PIXELS<1>,
            job.groups_per_plane, n_planes),
        dim3 (THREADS<Channels>), job);
  }

  const int across = vc2_divide_up (plane.width,
      (THREADS<Channels> - 2 * outer_threads<Channels> (job.radius)) *
          PIXELS<Channels>);
  const int threads_a_row = across * THREADS<Channels> * n_planes;
  job.strip_rows = vc2_clamp (threads_a_row * plane.height / BUSY_THREADS,
      MIN_STRIP_ROWS, MAX_STRIP_ROWS);
  launch (lane, blur_by_any<Sample, Channels>,
      dim3 (across, vc2_divide_up (plane.height, job.strip_rows), n_planes),
      dim3 (THREADS<Channels>), job);
}

} // namespace

void
vc2_cuda_blur (
    Vc2Lane *lane, const Vc2Image *from, int radius, const Vc2Image *to)
{
  void (*const launchers[2][VC2_MAX_CHANNELS]) (Vc2Lane *, Blurring, int) = {
    { launch_blur<uint8_t, 1>, launch_blur<uint8_t, 2>, launch_blur<uint8_t, 3>,
        launch_blur<uint8_t, 4> },
    { launch_blur<uint16_t, 1>, launch_blur<uint16_t, 2>,
        launch_blur<uint16_t, 3>, launch_blur<uint16_t, 4> },
  };
  Vc2Plane sources[VC2_MAX_CHANNELS];
  Vc2Plane targets[VC2_MAX_CHANNELS];
  const int n_planes = vc2_image_planes (from, sources);

  vc2_image_planes (to, targets);
  for (int first = 0, count = 0; first < n_planes; first += count) {
    Blurring job = {};

    job.radius = radius;
    job.shift = to->channels[0].shift;
    job.mean = vc2_box_mean_for (radius);
    for (count = 0; first + count < n_planes &&
        sources[first + count].n_channels == sources[first].n_channels;
        count++) {
      job.from[count] = sources[first + count];
      job.to[count] = targets[first + count];
    }
    launchers[to->sample_size - 1][sources[first].n_channels - 1](
        lane, job, count);
  }
}
