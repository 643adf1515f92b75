/* The forward transform: one launch for each level, over all components. */
#include "cuda/lifting.cuh"

namespace {

/* The rows around a strip take the horizontal steps too, so long strips repeat
 * less work. Short ones spread a small level over the whole card. */
constexpr int SHORT_STRIP = 2;
constexpr int SMALL_BAND = 1 << 18;
template <int W>
constexpr int LONG_STRIP = W == VC2_WAVELET_FIDELITY ? SHORT_STRIP : 4;
constexpr int AHEAD = 5;

/* At the finest level, the strips of a block share those rows, in at most
 * 48 KiB. At coarser ones, that costs more than it saves. */
constexpr int SHARING_STRIPS = 8;
constexpr int SHARING_BLOCKS_PER_SM = 3;
template <int W>
constexpr int SHARING_STRIP = W == VC2_WAVELET_FIDELITY ? 1 : 2;

constexpr int SAMPLES = 2 * COLUMNS;

template <typename Sample>
using Samples = Vector<uint32_t, SAMPLES * sizeof (Sample) / 4>;

template <typename Sample>
__device__ __forceinline__ int32_t
signed_sample (const Vc2Channel &from, const Samples<Sample> &samples, int i)
{
  constexpr int per_word = 4 / sizeof (Sample);
  constexpr uint32_t reversed = sizeof (Sample) == 1 ? 0x4567 : 0x5476;

  if constexpr (sizeof (Sample) == VC2_SIGNED_SAMPLES) {
    return (int32_t) samples.at[i];
  } else {
    const uint32_t word = __byte_perm (samples.at[i / per_word],
        samples.at[(SAMPLES - 1 - i) / per_word],
        from.step < 0 ? reversed : 0x3210);
    return vc2_sample_to_signed (
        (Sample) (word >> (i % per_word * 8 * (int) sizeof (Sample))),
        from.depth);
  }
}

/* A lane's columns of the input, and their horizontal steps. */
template <int W, typename Sample>
struct RowReader
{
  const Strip &strip;
  const Vc2Channel from;
  const uint8_t *top;

  __device__ __forceinline__ explicit RowReader (const Strip &strip)
      : strip (strip), from (strip.component.samples)
  {
    const int x = 2 * nearest_column (strip);

    top = vc2_channel_at (&from, from.step < 0 ? x + SAMPLES - 1 : x, 0);
  }

  __device__ __forceinline__ Samples<Sample> load (int parity, int y) const
  {
    const int row = MIN (2 * y + parity, from.height - 1);

    return load_once (
        *(const Samples<Sample> *) (top + (ptrdiff_t) row * (int) from.stride));
  }

  __device__ __forceinline__ Row lift (const Samples<Sample> &samples) const
  {
    constexpr int shift = steps_of<W, true> ().shift;
    Row row;

    VC2_UNROLL
    for (int i = 0; i < SAMPLES; i++)
      row.halves[i % 2][i / 2] =
          signed_sample<Sample> (from, samples, i) * (1 << shift);
    lift_across<W, true> (row, strip.column, strip.width);
    return row;
  }
};

template <typename Coefficient>
__device__ __forceinline__ Vector<Coefficient, COLUMNS>
vector_of (const int32_t *half)
{
  Vector<Coefficient, COLUMNS> values;

  VC2_UNROLL
  for (int i = 0; i < COLUMNS; i++)
    values.at[i] = (Coefficient) half[i];
  return values;
}

template <typename Coefficient>
__device__ __forceinline__ void
store_bands_as (const Strip &strip, int y, const Row &even, const Row &odd)
{
  const BandColumns<Coefficient> bands (strip, strip.column);

  bands.low (y) = vector_of<int32_t> (even.halves[0]);
  VC2_UNROLL
  for (int b = 1; b < 4; b++)
    store_once (bands.high (b / 2, b % 2, y),
        vector_of<Coefficient> ((b / 2 ? odd : even).halves[b % 2]));
}

/* Takes the vertical steps, as lift_down () does, and stores the bands. */
template <int W, int Rows, int Ahead, typename Fetch, typename Prepare>
__device__ __forceinline__ void
analyse_strip (const Strip &strip, bool narrow, Fetch fetch, Prepare prepare)
{
  if (strip.row >= strip.height)
    return;

  lift_down<W, true, Rows, Ahead> (
      strip, fetch, prepare, [&] (int y, const Row &even, const Row &odd) {
        if (!strip.owns_columns || y >= strip.height)
          return;

        if (narrow)
          store_bands_as<int16_t> (strip, y, even, odd);
        else
          store_bands_as<int32_t> (strip, y, even, odd);
      });
}

template <int W, int Rows>
__global__ void
__launch_bounds__ (WARP *STRIPS_PER_BLOCK, BLOCKS_PER_SM)
    analyse_low_band (const __grid_constant__ Level level)
{
  const Strip strip =
      find_strip (level, outer_lanes (steps_of<W, true> ()), Rows);
  const RowReader<W, int32_t> reader (strip);

  await_previous_kernel ();
  analyse_strip<W, Rows, AHEAD> (
      strip, level.narrow,
      [&] (int parity, int y) { return reader.load (parity, y); },
      [&] (int /*parity*/, const auto &samples) {
        return reader.lift (samples);
      });
}

template <int W, typename Sample>
__global__ void
__launch_bounds__ (WARP *SHARING_STRIPS, SHARING_BLOCKS_PER_SM)
    analyse_picture (const __grid_constant__ Level level)
{
  constexpr int height = SHARING_STRIP<W> * SHARING_STRIPS;
  constexpr int reach = vc2_wavelet_reach (steps_of<W, true> ());
  constexpr int n_rows = 2 * (height + 2 * reach);
  constexpr int turns = vc2_divide_up (n_rows, SHARING_STRIPS);
  __shared__ Vector<int32_t, COLUMNS> lifted[n_rows][2][WARP];
  const Strip strip =
      find_strip (level, outer_lanes (steps_of<W, true> ()), SHARING_STRIP<W>);
  const RowReader<W, Sample> reader (strip);
  const int top = (int) blockIdx.y * height - reach;
  Samples<Sample> samples[turns];

  auto for_own_rows = [] (auto body) {
    unrolled<turns> ([&] (auto turn) {
      const int row = turn.value * SHARING_STRIPS + (int) threadIdx.y;

      if (turn.value < n_rows / SHARING_STRIPS || row < n_rows)
        body (turn.value, row);
    });
  };

  await_previous_kernel ();
  if (top + reach >= strip.height)
    return;

  for_own_rows ([&] (int turn, int row) {
    samples[turn] =
        reader.load (row % 2, vc2_clamp (top + row / 2, 0, strip.height - 1));
  });
  for_own_rows ([&] (int turn, int row) {
    const Row values = reader.lift (samples[turn]);

    VC2_UNROLL
    for (int half = 0; half < 2; half++)
      lifted[row][half][threadIdx.x] = vector_of<int32_t> (values.halves[half]);
  });
  __syncthreads ();

  auto fetch = [&] (int parity, int y) {
    Row row;

    VC2_UNROLL
    for (int half = 0; half < 2; half++) {
      const auto values = lifted[2 * (y - top) + parity][half][threadIdx.x];

      memcpy (row.halves[half], &values, sizeof values);
    }
    return row;
  };
  analyse_strip<W, SHARING_STRIP<W>, 0> (strip, level.narrow, fetch,
      [] (int /*parity*/, const Row &row) { return row; });
}

template <int... W>
void
launch_analysis (Vc2Lane *lane, const Level &level,
    std::integer_sequence<int, W...> /*wavelets*/)
{
  struct Kernel
  {
    void (*function) (Level);
    int rows, strips;
  };
  const Kernel of_bytes[] = { { analyse_picture<W, uint8_t>, SHARING_STRIP<W>,
      SHARING_STRIPS }... };
  const Kernel of_words[] = { { analyse_picture<W, uint16_t>, SHARING_STRIP<W>,
      SHARING_STRIPS }... };
  const Kernel of_large_band[] = { { analyse_low_band<W, LONG_STRIP<W>>,
      LONG_STRIP<W>, STRIPS_PER_BLOCK }... };
  const Kernel of_small_band[] = { { analyse_low_band<W, SHORT_STRIP>,
      SHORT_STRIP, STRIPS_PER_BLOCK }... };
  const Kernel *kernels = of_small_band;

  if (level.sample_size == 1)
    kernels = of_bytes;
  else if (level.sample_size == 2)
    kernels = of_words;
  else if (level.components[0].width * level.components[0].height > SMALL_BAND)
    kernels = of_large_band;

  const Kernel kernel = kernels[level.horizontal_wavelet];
  launch_level (lane, kernel.function, level,
      outer_lanes (vc2_wavelets[level.horizontal_wavelet]), kernel.rows,
      kernel.strips);
}

struct Offsetting
{
  Vc2Image from, to;
};

/* At depth 0 the picture is the DC band. */
__global__ void
offset_samples (const __grid_constant__ Offsetting job)
{
  const Vc2Channel &to = job.to.channels[blockIdx.z];

  await_previous_kernel ();
  if (thread_x () < to.width && thread_y () < to.height)
    *(int32_t *) vc2_channel_at (&to, thread_x (), thread_y ()) =
        vc2_channel_signed_sample (&job.from.channels[blockIdx.z],
            job.from.sample_size, thread_x (), thread_y ());
}

/* The kernels read whole, aligned vectors up to the padded width. */
Vc2Image
readable_picture (Vc2Lane *lane, const Vc2Image *from, const Vc2Layout *layout)
{
  Vc2Image padded = *from;
  bool readable = true;

  padded.n_channels = VC2_COMPONENTS;
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    Vc2Channel &channel = padded.channels[c];
    const int width =
        2 * vc2_layout_level (layout, c, layout->transform.depth)->width;

    readable &=
        channel.width == width && (channel.step > 0 || width % SAMPLES == 0);
    channel.width = width;
    channel.step = from->sample_size;
  }
  if (readable)
    return *from;

  padded = vc2_lane_image (lane, VC2_SCRATCH_PLANAR, &padded);
  VC2_STAGE (lane, remap, from, &padded);
  return padded;
}

} // namespace

void
vc2_cuda_analyse (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Coefficients *to)
{
  if (to->layout.transform.depth == 0) {
    const Vc2Image dc = vc2_lane_low_bands (lane, to, 1);
    const dim3 block (128, 4);

    launch (lane, offset_samples,
        grid_over (
            block, dc.channels[0].width, dc.channels[0].height, VC2_COMPONENTS),
        block, { *from, dc });
    return;
  }

  Vc2Image input = readable_picture (lane, from, &to->layout);

  for (int number = to->layout.transform.depth; number > 0; number--) {
    const Vc2Image low_bands = vc2_lane_low_bands (lane, to, number);

    launch_analysis (
        lane, describe_level (to, number, low_bands, input), Wavelets ());
    input = low_bands;
  }
}
