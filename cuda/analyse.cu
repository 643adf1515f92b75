/* The forward transform: one launch for each level, over all components. */
#include "cuda/lifting.cuh"

namespace {

/* The rows around a strip take the horizontal steps too, so long strips repeat
 * less work. Short ones spread a small level over the whole card. */
constexpr int SHORT_STRIP = 2;
constexpr int SMALL_BAND = 1 << 18;
template <int W>
constexpr int LONG_STRIP = HAS_LONG_STEPS<W> ? 8 : 4;
constexpr int AHEAD = 5;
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

template <typename Coefficient>
__device__ __forceinline__ void
store_half (Vector<Coefficient, COLUMNS> &to, const int32_t *half)
{
  Vector<Coefficient, COLUMNS> values;

  VC2_UNROLL
  for (int i = 0; i < COLUMNS; i++)
    values.at[i] = (Coefficient) half[i];
  to = values;
}

template <typename Coefficient>
__device__ __forceinline__ void
store_bands (const Strip &strip, int y, const Row &even, const Row &odd)
{
  const BandColumns<Coefficient> bands (strip, strip.column);

  store_half (bands.low (y), even.halves[0]);
  store_half (bands.high (VC2_EVEN, 1, y), even.halves[1]);
  store_half (bands.high (VC2_ODD, 0, y), odd.halves[0]);
  store_half (bands.high (VC2_ODD, 1, y), odd.halves[1]);
}

/* A copy of long steps for each row would overflow the instruction cache. */
template <int W>
__device__ __noinline__ Row
call_lift_across (Row row, int column, int width)
{
  lift_across<W, true> (row, column, width);
  return row;
}

template <int W, typename Sample, int Rows>
__global__ void
__launch_bounds__ (
    WARP *STRIPS_PER_BLOCK, HAS_LONG_STEPS<W> ? 2 : BLOCKS_PER_SM)
    analyse_level (const __grid_constant__ Level level)
{
  const Strip strip =
      find_strip (level, outer_lanes (steps_of<W, true> ()), Rows);
  const Vc2Channel from = strip.component.samples;
  const int x = 2 * nearest_column (strip);
  const uint8_t *top =
      vc2_channel_at (&from, from.step < 0 ? x + SAMPLES - 1 : x, 0);

  await_previous_kernel ();
  if (strip.row >= strip.height)
    return;

  auto fetch = [&] (int parity, int y) {
    const int row = MIN (2 * y + parity, from.height - 1);

    return *(
        const Samples<Sample> *) (top + (ptrdiff_t) row * (int) from.stride);
  };
  auto prepare = [&] (int /*parity*/, const Samples<Sample> &samples) {
    constexpr int shift = steps_of<W, true> ().shift;
    Row row;

    VC2_UNROLL
    for (int i = 0; i < SAMPLES; i++)
      row.halves[i % 2][i / 2] =
          signed_sample<Sample> (from, samples, i) * (1 << shift);
    if constexpr (HAS_LONG_STEPS<W>)
      row = call_lift_across<W> (row, strip.column, strip.width);
    else
      lift_across<W, true> (row, strip.column, strip.width);
    return row;
  };
  auto store = [&] (int y, const Row &even, const Row &odd) {
    if (!strip.owns_columns || y >= strip.height)
      return;

    if (level.narrow)
      store_bands<int16_t> (strip, y, even, odd);
    else
      store_bands<int32_t> (strip, y, even, odd);
  };
  lift_down<W, true, Rows, AHEAD> (strip, fetch, prepare, store);
}

template <typename Sample, bool Small, int... W>
void
launch_analysis (Vc2Lane *lane, const Level &level,
    std::integer_sequence<int, W...> /*wavelets*/)
{
  void (*const kernels[]) (Level) = { analyse_level < W, Sample,
    Small ? SHORT_STRIP : LONG_STRIP < W >> ... };
  const int rows[] = { (Small ? SHORT_STRIP : LONG_STRIP<W>) ... };

  launch_level (lane, kernels[level.horizontal_wavelet], level,
      outer_lanes (vc2_wavelets[level.horizontal_wavelet]),
      rows[level.horizontal_wavelet]);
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
    const Level level = describe_level (to, number, low_bands, input);

    if (input.sample_size == 1)
      launch_analysis<uint8_t, false> (lane, level, Wavelets ());
    else if (input.sample_size == 2)
      launch_analysis<uint16_t, false> (lane, level, Wavelets ());
    else if (level.components[0].width * level.components[0].height >
        SMALL_BAND)
      launch_analysis<int32_t, false> (lane, level, Wavelets ());
    else
      launch_analysis<int32_t, true> (lane, level, Wavelets ());
    input = low_bands;
  }
}
