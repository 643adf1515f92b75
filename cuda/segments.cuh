/* Divides a picture's slices among threads, for entropy coding both ways.
 *
 * A thread has a segment: the coefficients of one block, or of a part of it if
 * the slices are large. Neighbouring threads have neighbouring slices, so they
 * move in step and their accesses lie side by side. */
#pragma once

#include <type_traits>

#include "cuda/launch.cuh"

constexpr int SEGMENT = 16 * VC2_GROUP;
constexpr int SEGMENT_THREADS = 128;

struct SliceGrid
{
  Vc2Slicing slicing;
  Vc2Band bands[VC2_COMPONENTS][VC2_MAX_BANDS];
  int n_bands;
  int n_segments; /* for each block */
  uint8_t *coefficients;
};

static inline SliceGrid
describe_grid (
    const Vc2Slicing *slicing, const Vc2Coefficients *coefficients, int levels)
{
  SliceGrid grid;
  int most = 0;

  grid.slicing = *slicing;
  memcpy (grid.bands, coefficients->layout.bands, sizeof grid.bands);
  grid.n_bands = vc2_transform_bands (coefficients->layout.transform, levels);
  grid.coefficients = coefficients->data;
  for (const Vc2Band *bands : grid.bands)
    most =
        MAX (most, vc2_slice_max_coefficients (slicing, bands, grid.n_bands));
  grid.n_segments = most <= 2 * SEGMENT ? 1 : vc2_divide_up (most, SEGMENT);
  return grid;
}

static inline dim3
segment_blocks (const SliceGrid &grid)
{
  return dim3 (vc2_divide_up (vc2_slice_count (&grid.slicing) * grid.n_segments,
                   SEGMENT_THREADS),
      vc2_blocks_per_slice (&grid.slicing));
}

struct Segment
{
  int slice, block, number;
};

/* The place of a segment in tables that hold something for each. */
static __host__ __device__ __forceinline__ size_t
segment_index (const SliceGrid &grid, Segment segment)
{
  return ((size_t) segment.block * vc2_slice_count (&grid.slicing) +
             segment.slice) *
      grid.n_segments +
      segment.number;
}

static __host__ __device__ __forceinline__ size_t
segment_count (const SliceGrid &grid)
{
  return segment_index (grid, { 0, vc2_blocks_per_slice (&grid.slicing), 0 });
}

static __device__ __forceinline__ Segment
find_segment (const SliceGrid &grid)
{
  return { thread_x () / grid.n_segments, (int) blockIdx.y,
    thread_x () % grid.n_segments };
}

/* Goes through a segment in coded order. It calls @enter (band index) at each
 * band, and @visit (length, address, narrow) for aligned runs of 8, 4, 2 or 1.
 */
template <typename Enter, typename Visit>
static __device__ __forceinline__ void
for_each_run (const SliceGrid &grid, Segment segment, Enter enter, Visit visit)
{
  const int column = segment.slice % grid.slicing.columns;
  const int row = segment.slice / grid.slicing.columns;
  int skip = segment.number * SEGMENT;
  int left = grid.n_segments > 1 ? SEGMENT : INT32_MAX;
  Vc2Rectangle area = {};

  for (int b = 0; b < grid.n_bands && left > 0; b++) {
    const Vc2Band band = grid.bands[segment.block][b];

    if (b == 0 || band.width != grid.bands[segment.block][b - 1].width)
      area = vc2_slice_area (&grid.slicing, &band, column, row);
    if (skip >= area.width * area.height) {
      skip -= area.width * area.height;
      continue;
    }

    int x = area.x;
    int y = area.y;
    if (skip > 0) {
      x += skip % area.width;
      y += skip / area.width;
      skip = 0;
    }
    enter (b);
    uint8_t *at = vc2_band_at (grid.coefficients, &band, x, y);
    const int size = band.narrow ? 2 : 4;
    const int to_next_row = band.stride - area.width * size;
    const int right = area.x + area.width;
    int count =
        MIN ((area.y + area.height - y) * area.width - (x - area.x), left);

    auto take = [&] (auto length) {
      visit (length, at, (bool) band.narrow);
      count -= length.value;
      x += length.value;
      at += length.value * size + (x == right ? to_next_row : 0);
      x = x == right ? area.x : x;
    };
    left -= count;
    while (count > 0) {
      while (x % 8 == 0 && MIN (right - x, count) >= 8)
        take (std::integral_constant<int, 8> ());
      if (x % 4 == 0 && MIN (right - x, count) >= 4)
        take (std::integral_constant<int, 4> ());
      else if (x % 2 == 0 && MIN (right - x, count) >= 2)
        take (std::integral_constant<int, 2> ());
      else if (count > 0)
        take (std::integral_constant<int, 1> ());
    }
  }
}
