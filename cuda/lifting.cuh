/* Lifting in registers, for both directions of the transform.
 *
 * A lane holds four columns of each band and works down a short strip of rows.
 * Shuffles bring its horizontal neighbours; the outer lanes of a warp only
 * serve as those. The table of steps unrolls into straight code. */
#pragma once

#include "cuda/launch.cuh"

constexpr int COLUMNS = 4;
constexpr int STRIPS_PER_BLOCK = 4;
/* It leaves a thread 128 registers. */
constexpr int BLOCKS_PER_SM = 4;

/* Fidelity's steps have eight taps, so a lane holds twice the rows. */
template <int W>
constexpr bool HAS_LONG_STEPS = W == VC2_WAVELET_FIDELITY;

using Wavelets = std::make_integer_sequence<int, VC2_WAVELETS>;

/* A lane's part of one row of samples. */
struct Row
{
  int32_t halves[2][COLUMNS];
};

/* One level of one component. */
struct Component
{
  uint8_t *bands[2][2];        /* by parity of row, then of column */
  int low_stride, high_stride; /* the same if all bands are wide */
  int width, height;           /* of the bands */
  Vc2Channel samples;
  int end_block;
};

struct Level
{
  Component components[VC2_COMPONENTS];
  int sample_size;
  int horizontal_wavelet;
  bool narrow;
};

/* Where a lane works. */
struct Strip
{
  const Component &component;
  int column, row;
  int width, height; /* of the bands */
  bool owns_columns;
};

static __host__ __device__ constexpr int
outer_lanes (Vc2Wavelet wavelet)
{
  return vc2_divide_up (vc2_wavelet_reach (wavelet), COLUMNS);
}

static __device__ __forceinline__ Strip
find_strip (const Level &level, int outer, int rows)
{
  const int block = (int) blockIdx.x;
  const int c = (block >= level.components[0].end_block) +
      (block >= level.components[1].end_block);
  const int tile = block - (c ? level.components[c - 1].end_block : 0);
  const int lane = (int) threadIdx.x;
  const int column = (tile * (WARP - 2 * outer) + lane - outer) * COLUMNS;

  return { level.components[c], column, thread_y () * rows,
    level.components[c].width, level.components[c].height,
    lane >= outer && lane < WARP - outer &&
        column < level.components[c].width };
}

/* A column that exists, for lanes outside the bands to load from. */
static __device__ __forceinline__ int
nearest_column (const Strip &strip)
{
  return vc2_clamp (strip.column, 0, (strip.width - 1) & -COLUMNS);
}

/* A lane's columns of the four bands. The low band is always wide. */
template <typename Coefficient>
struct BandColumns
{
  uint8_t *tops[2][2];
  int low_stride, high_stride;

  __device__ __forceinline__ BandColumns (const Strip &strip, int column)
  {
    VC2_UNROLL
    for (int b = 0; b < 4; b++)
      tops[b / 2][b % 2] = strip.component.bands[b / 2][b % 2] +
          column * (b ? sizeof (Coefficient) : sizeof (int32_t));
    low_stride = strip.component.low_stride;
    high_stride = strip.component.high_stride;
  }

  __device__ __forceinline__ Vector<int32_t, COLUMNS> &low (int y) const
  {
    return *(
        Vector<int32_t, COLUMNS> *) (tops[0][0] + (ptrdiff_t) y * low_stride);
  }

  __device__ __forceinline__ Vector<Coefficient, COLUMNS> &high (
      int parity, int half, int y) const
  {
    return *(Vector<Coefficient, COLUMNS> *) (tops[parity][half] +
        (ptrdiff_t) y * high_stride);
  }
};

template <int W, bool Analysis>
static __host__ __device__ constexpr Vc2Wavelet
steps_of ()
{
  constexpr Vc2Wavelet wavelet = vc2_wavelets[W];
  return Analysis ? vc2_wavelet_reversed (wavelet) : wavelet;
}

/* Takes the horizontal steps. The whole warp calls this. */
template <int W, bool Analysis>
static __device__ __forceinline__ void
lift_across (Row &row, int column, int width)
{
  unrolled<steps_of<W, Analysis> ().n_steps> ([&] (auto s) {
    constexpr Vc2Step step = steps_of<W, Analysis> ().steps[s.value];
    constexpr int before = vc2_step_before (step);
    const int32_t *other = row.halves[1 - step.parity];
    int32_t line[COLUMNS + VC2_MAX_TAPS] = {};

    VC2_UNROLL
    for (int i = 0; i < COLUMNS + vc2_step_after (step); i++) {
      const int32_t value = i < COLUMNS
          ? other[i]
          : __shfl_down_sync (ALL_LANES, other[i % COLUMNS], 1);
      line[before + i] =
          i > 0 && i >= width - column ? line[before + i - 1] : value;
    }
    VC2_UNROLL
    for (int i = 1; i <= before; i++) {
      const int32_t value = __shfl_up_sync (ALL_LANES, other[COLUMNS - i], 1);
      line[before - i] = column == 0 ? other[0] : value;
    }
    VC2_UNROLL
    for (int i = 0; i < COLUMNS; i++)
      row.halves[step.parity][i] =
          vc2_lift (step, row.halves[step.parity][i], line + i);
  });
}

/* Whether a strip of @rows depends on row @y of @parity, as it is after
 * @n_steps. */
static __host__ __device__ constexpr bool
is_needed (Vc2Wavelet wavelet, int rows, int n_steps, int parity, int y)
{
  int first[2] = { 0, 0 };
  int last[2] = { rows - 1, rows - 1 };

  for (int s = wavelet.n_steps - 1; s >= n_steps; s--) {
    const Vc2Step step = wavelet.steps[s];
    const int other = 1 - step.parity;

    first[other] =
        MIN (first[other], first[step.parity] - vc2_step_before (step));
    last[other] = MAX (last[other], last[step.parity] + vc2_step_after (step));
  }
  return y >= first[parity] && y <= last[parity];
}

template <int W, bool Analysis, int S>
static __device__ __forceinline__ Row
lift_row (const Row &row, const Row *others)
{
  constexpr Vc2Step step = steps_of<W, Analysis> ().steps[S];
  Row lifted;

  VC2_UNROLL
  for (int i = 0; i < 2 * COLUMNS; i++) {
    int32_t window[VC2_MAX_TAPS];

    VC2_UNROLL
    for (int k = 0; k < step.n_taps; k++)
      window[k] = others[k - vc2_step_before (step)].halves[i % 2][i / 2];
    lifted.halves[i % 2][i / 2] =
        vc2_lift (step, row.halves[i % 2][i / 2], window);
  }
  return lifted;
}

/* Takes step S on row Y of a strip. Rows outside the picture become copies of
 * its first and last, for the steps that follow. */
template <int W, bool Analysis, int Rows, int S, int Y>
static __device__ __forceinline__ void
step_down (const Strip &strip, Row *even, Row *odd)
{
  constexpr Vc2Wavelet wavelet = steps_of<W, Analysis> ();
  constexpr int parity = wavelet.steps[S].parity;
  constexpr bool is_read_again = S + 1 < wavelet.n_steps;

  if constexpr (is_needed (wavelet, Rows, S + 1, parity, Y)) {
    Row *rows = parity ? odd : even;

    rows[Y] = lift_row<W, Analysis, S> (rows[Y], (parity ? even : odd) + Y);
    if (is_read_again && Y > 0 && strip.row + Y >= strip.height)
      rows[Y] = rows[Y > 0 ? Y - 1 : 0];
    if (is_read_again && Y <= 0 && Y % Rows == 0 && strip.row + Y == 0) {
      VC2_UNROLL
      for (int y = -vc2_wavelet_reach (wavelet); y < Y; y++)
        rows[y] = rows[Y];
    }
  }
}

/* Takes the vertical steps. @fetch (parity, y) starts to load a row, which
 * @prepare turns into a Row once Ahead more are on their way. @emit (y, even,
 * odd) gets the results. */
template <int W, bool Analysis, int Rows, int Ahead, typename Fetch,
    typename Prepare, typename Emit>
static __device__ __forceinline__ void
lift_down (const Strip &strip, Fetch fetch, Prepare prepare, Emit emit)
{
  constexpr int n_steps = steps_of<W, Analysis> ().n_steps;
  constexpr int reach = vc2_wavelet_reach (steps_of<W, Analysis> ());
  constexpr int lag = vc2_wavelet_lag (steps_of<W, Analysis> (), n_steps);
  decltype (fetch (0, 0)) fetched[2][Rows + 2 * reach];
  Row rows[2][Rows + 2 * reach];

  unrolled<Ahead + reach + Rows + lag> ([&] (auto tick) {
    constexpr int newest = tick.value - Ahead - reach;

    unrolled<2> ([&] (auto parity) {
      constexpr Vc2Wavelet wavelet = steps_of<W, Analysis> ();
      constexpr int y = newest + Ahead;

      if constexpr (is_needed (wavelet, Rows, 0, parity.value, y))
        fetched[parity.value][reach + y] = fetch (
            parity.value, vc2_clamp (strip.row + y, 0, strip.height - 1));
    });
    unrolled<2> ([&] (auto parity) {
      if constexpr (is_needed (steps_of<W, Analysis> (), Rows, 0, parity.value,
                        newest))
        rows[parity.value][reach + newest] =
            prepare (parity.value, fetched[parity.value][reach + newest]);
    });
    unrolled<n_steps> ([&] (auto s) {
      constexpr int y =
          newest - vc2_wavelet_lag (steps_of<W, Analysis> (), s.value + 1);
      step_down<W, Analysis, Rows, s.value, y> (
          strip, rows[VC2_EVEN] + reach, rows[VC2_ODD] + reach);
    });
    if constexpr (newest >= lag)
      emit (strip.row + newest - lag, rows[VC2_EVEN][reach + newest - lag],
          rows[VC2_ODD][reach + newest - lag]);
  });
}

/* Describes level @number, between @low_bands and @samples. */
static inline Level
describe_level (const Vc2Coefficients *coefficients, int number,
    const Vc2Image &low_bands, const Vc2Image &samples)
{
  const Vc2Transform transform = coefficients->layout.transform;
  Level level = {};

  level.sample_size = samples.sample_size;
  level.horizontal_wavelet = transform.horizontal_wavelet;
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    const Vc2Band *high = vc2_layout_level (&coefficients->layout, c, number);
    Component &component = level.components[c];

    level.narrow = high->narrow;
    component.samples = samples.channels[c];
    component.width = high->width;
    component.height = high->height;
    component.bands[0][0] = low_bands.channels[c].data;
    component.low_stride = (int) low_bands.channels[c].stride;
    component.high_stride = high->stride;
    for (int b = 1; b < (number > transform.horizontal_depth ? 4 : 2); b++)
      component.bands[b / 2][b % 2] = coefficients->data + high[b - 1].offset;
  }
  return level;
}

static inline void
launch_level (
    Vc2Lane *lane, void (*kernel) (Level), Level level, int outer, int rows)
{
  int blocks = 0;

  for (Component &component : level.components) {
    if (component.samples.data)
      blocks += vc2_divide_up (component.width, (WARP - 2 * outer) * COLUMNS);
    component.end_block = blocks;
  }
  if (blocks > 0)
    launch (lane, kernel,
        dim3 (blocks,
            vc2_divide_up (
                level.components[0].height, rows * STRIPS_PER_BLOCK)),
        dim3 (WARP, STRIPS_PER_BLOCK), level);
}
