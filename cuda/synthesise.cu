/* The inverse transform: one launch for each level, over all components. */
#include "cuda/lifting.cuh"

namespace {

/* Narrow levels are the large ones. Longer strips repeat less work at their
 * ends; shorter ones spread a small level over the whole card. */
template <typename Coefficient>
constexpr int ROWS = sizeof (Coefficient) == 2 ? 4 : 2;
constexpr int AHEAD = 6;
/* About as many as start while the level before is running, on a large card. */
constexpr int EARLY_BLOCKS = 128 * BLOCKS_PER_SM;
constexpr int SAMPLES = 2 * COLUMNS;

/* For levels whose horizontal wavelet is not the vertical one. */
constexpr int ANY_OUTER_LANES =
    outer_lanes (vc2_wavelets[VC2_WAVELET_FIDELITY]);

/* Offsets, clips and stores a lane's samples, one row after another. */
struct RowWriter
{
  uint8_t *at; /* the lowest address of the next row's vector */
  int stride;
  int rows_left;
  int sample_size;
  int depth, shift;
  uint32_t order; /* for __byte_perm () */
  int count;      /* of samples, if a vector does not fit; otherwise 0 */
  bool mirrored;

  __device__ __forceinline__ RowWriter (const Strip &strip, int size)
  {
    const Vc2Channel &to = strip.component.samples;
    const int x = 2 * strip.column;

    mirrored = to.step < 0;
    order = mirrored ? 0x5476 : 0x3210;
    at = vc2_channel_at (&to, mirrored ? x + SAMPLES - 1 : x, 2 * strip.row);
    stride = (int) to.stride;
    rows_left =
        strip.owns_columns && x < to.width ? to.height - 2 * strip.row : 0;
    sample_size = size;
    depth = to.depth;
    shift = to.shift;
    count = x + SAMPLES > to.width || (uintptr_t) at & (SAMPLES * size - 1)
        ? MIN (to.width - x, SAMPLES)
        : 0;
  }

  __device__ __forceinline__ void write_signed (const Row &row) const
  {
    Vector<int32_t, SAMPLES> samples;

    VC2_UNROLL
    for (int i = 0; i < SAMPLES; i++)
      samples.at[i] = row.halves[i % 2][i / 2];
    *(Vector<int32_t, SAMPLES> *) at = samples;
  }

  /* For the end of a row. It is a loop, to keep it small. */
  __device__ __forceinline__ void write_one_by_one (uint4 pairs) const
  {
#pragma unroll 1
    for (int i = 0; i < count; i++) {
      vc2_sample_store (
          at + (ptrdiff_t) (mirrored ? SAMPLES - 1 - i : i) * sample_size,
          sample_size, pairs.x);
      pairs = shift_down (pairs, 0, 16);
    }
  }

  __device__ __forceinline__ void write_samples (const Row &row) const
  {
    uint32_t pairs[COLUMNS];

    VC2_UNROLL
    for (int i = 0; i < COLUMNS; i++)
      pairs[i] = (vc2_sample_from_signed (row.halves[VC2_EVEN][i], depth, 0) +
                     vc2_sample_from_signed (row.halves[VC2_ODD][i], depth, 0) *
                         0x10000)
          << shift;

    const uint4 words = { __byte_perm (pairs[0], pairs[3], order),
      __byte_perm (pairs[1], pairs[2], order),
      __byte_perm (pairs[2], pairs[1], order),
      __byte_perm (pairs[3], pairs[0], order) };
    if (count > 0)
      write_one_by_one ({ pairs[0], pairs[1], pairs[2], pairs[3] });
    else if (sample_size == 1)
      store_once (*(uint2 *) at,
          { __byte_perm (words.x, words.y, 0x6420),
              __byte_perm (words.z, words.w, 0x6420) });
    else
      store_once (*(uint4 *) at, words);
  }

  __device__ __forceinline__ void write (const Row &row)
  {
    if (rows_left > 0 && sample_size == VC2_SIGNED_SAMPLES)
      write_signed (row);
    else if (rows_left > 0)
      write_samples (row);
    rows_left--;
    at += stride;
  }
};

template <int W>
__device__ __forceinline__ Row
finish_row (Row row, int column, int width)
{
  constexpr int shift = steps_of<W, false> ().shift;

  lift_across<W, false> (row, column, width);
  VC2_UNROLL
  for (int i = 0; i < SAMPLES; i++)
    row.halves[i % 2][i / 2] = vc2_descale (row.halves[i % 2][i / 2], shift);
  return row;
}

__device__ __noinline__ Row
finish_any_row (int wavelet, Row row, int column, int width)
{
  unrolled<VC2_WAVELETS> ([&] (auto w) {
    if (wavelet == w.value)
      row = finish_row<w.value> (row, column, width);
  });
  return row;
}

template <typename Coefficient>
struct Fetched
{
  Vector<int32_t, COLUMNS> low;
  Vector<Coefficient, COLUMNS> high[2];
};

template <int W, typename Coefficient, bool Symmetric>
__global__ void
__launch_bounds__ (
    WARP *STRIPS_PER_BLOCK, HAS_LONG_STEPS<W> ? 3 : BLOCKS_PER_SM)
    synthesise_level (const __grid_constant__ Level level)
{
  const Strip strip = find_strip (level,
      Symmetric ? outer_lanes (steps_of<W, false> ()) : ANY_OUTER_LANES,
      ROWS<Coefficient>);
  const BandColumns<Coefficient> bands (strip, nearest_column (strip));
  RowWriter writer (strip, level.sample_size);

  /* Only the low band comes from the level before, so memory need not idle. */
  const int early_rows =
      blockIdx.y * gridDim.x < EARLY_BLOCKS ? ROWS<Coefficient> : 0;
  for (int y = strip.row; y < MIN (strip.row + early_rows, strip.height); y++) {
    VC2_UNROLL
    for (int b = 1; b < 4; b++)
      prefetch_to_l2 (&bands.high (b / 2, b % 2, y));
  }
  await_previous_kernel ();
  if (strip.row >= strip.height)
    return;

  auto fetch = [&] (int parity, int y) {
    Fetched<Coefficient> fetched = {};

    if (parity == VC2_EVEN)
      fetched.low = bands.low (y);
    else
      fetched.high[0] = load_once (bands.high (parity, 0, y));
    fetched.high[1] = load_once (bands.high (parity, 1, y));
    return fetched;
  };
  auto widen = [] (int parity, const Fetched<Coefficient> &fetched) {
    Row row;

    VC2_UNROLL
    for (int i = 0; i < COLUMNS; i++) {
      row.halves[0][i] =
          parity == VC2_EVEN ? fetched.low.at[i] : fetched.high[0].at[i];
      row.halves[1][i] = fetched.high[1].at[i];
    }
    return row;
  };
  auto finish = [&] (const Row &row) {
    writer.write (Symmetric ? finish_row<W> (row, strip.column, strip.width)
                            : finish_any_row (level.horizontal_wavelet, row,
                                  strip.column, strip.width));
  };
  lift_down<W, false, ROWS<Coefficient>, AHEAD> (
      strip, fetch, widen, [&] (int /*y*/, const Row &even, const Row &odd) {
        finish (even);
        finish (odd);
      });
}

/* A horizontal-only level is a whole one with no vertical steps, whose bands
 * are the even and the odd rows of its own two. */
void
pair_rows (Level &level)
{
  for (Component &component : level.components) {
    for (int half = 0; half < 2; half++)
      component.bands[1][half] =
          component.bands[0][half] + component.high_stride;
    component.low_stride = component.high_stride *= 2;
    component.height = vc2_divide_up (component.height, 2);
  }
}

template <int... W>
void
launch_synthesis (Vc2Lane *lane, Level level, int wavelet,
    std::integer_sequence<int, W...> /*wavelets*/)
{
  using Kernel = void (*) (Level);
  const Kernel narrow[] = { synthesise_level<W, int16_t, true>... };
  const Kernel wide[] = { synthesise_level<W, int32_t, true>... };
  const Kernel asymmetric[] = { synthesise_level<W, int32_t, false>...,
    synthesise_level<VC2_WAVELET_NONE, int32_t, false> };
  const int outer = outer_lanes (vc2_wavelets[wavelet]);

  if (wavelet == VC2_WAVELET_NONE)
    pair_rows (level);
  if (wavelet != level.horizontal_wavelet)
    launch_level (
        lane, asymmetric[wavelet], level, ANY_OUTER_LANES, ROWS<int32_t>);
  else if (level.narrow)
    launch_level (lane, narrow[wavelet], level, outer, ROWS<int16_t>);
  else
    launch_level (lane, wide[wavelet], level, outer, ROWS<int32_t>);
}

} // namespace

void
vc2_cuda_synthesise (
    Vc2Lane *lane, const Vc2Coefficients *from, int levels, const Vc2Image *to)
{
  Vc2Image low_bands = vc2_lane_low_bands (lane, from, 1);

  if (levels == 0)
    vc2_cuda_shrink (lane, &low_bands, { 0, 0, VC2_SHRINK_ONE }, to);

  for (int number = 1; number <= levels; number++) {
    const Vc2Image output =
        number < levels ? vc2_lane_low_bands (lane, from, number + 1) : *to;

    launch_synthesis (lane, describe_level (from, number, low_bands, output),
        vc2_transform_vertical_wavelet (from->layout.transform, number),
        Wavelets ());
    low_bands = output;
  }
}
