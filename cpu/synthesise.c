/* The inverse transform, a tile at a time. Each level pulls rows from the
 * coarser one, so a tile stays in cache from its slices to its samples. */
#include "cpu/lifter.h"
#include "cpu/unpack.h"

#define TILE_WIDTH 2048
#define MIN_TILE_HEIGHT 256
/* Tiles decode the slices around them too, which must be the smaller part. */
#define MIN_SLICES_A_TILE 8

typedef struct
{
  Vc2Lane *lane;
  const Vc2Layout *layout;
  int levels;
  const Vc2Image *to;

  /* The first @stored_bands are in memory, and the rest come from slices. */
  int stored_bands;
  uint8_t *stored;
  const Vc2SliceSource *slices;

  int columns[VC2_COMPONENTS], rows; /* of tiles */
} Job;

typedef struct Tile Tile;

typedef struct
{
  Tile *tile;
  int number;
  Vc2Lifter lifter;
  int32_t *row;
} Level;

struct Tile
{
  const Job *job;
  int component;
  Vc2Rectangle area;
  Vc2SliceCache cache;
  Level levels[VC2_MAX_LEVELS + 1];
};

static void
read_band (Tile *tile, int level, int b, int x, int y, int count, int32_t *to)
{
  const Job *job = tile->job;
  const Vc2Band *band = &job->layout->bands[tile->component][b];

  if (b < job->stored_bands)
    vc2_cpu_kernels (job->lane)->read_band (
        to, vc2_band_at (job->stored, band, x, y), band->narrow, count);
  else
    vc2_slice_cache_read (&tile->cache, level, b, x, y, count, to);
}

static void supply_rows (void *data, int y);

/* Writes @count samples of a level's output, from (@x, @y), at the start of
 * @to. @x is even. */
static void
emit_row (Level *level, int x, int y, int count, const Vc2Channel *to,
    int sample_size)
{
  Vc2Lifter *lifter = &level->lifter;
  const bool doubles = lifter->vertical != VC2_WAVELET_NONE;
  const int32_t *even = level->row + x / 2 - lifter->window.x;

  vc2_lifter_advance (lifter, y >> doubles, supply_rows, level);
  vc2_lifter_across (
      lifter, level->row, vc2_lifter_row (lifter, y & doubles, y >> doubles));
  lifter->kernels->merge (to, sample_size, even, even + lifter->half,
      lifter->horizontal_steps.shift, count);
}

static void
supply_rows (void *data, int y)
{
  Level *level = data;
  Tile *tile = level->tile;
  const Vc2Transform transform = tile->job->layout->transform;
  const Vc2Lifter *lifter = &level->lifter;
  const Vc2Rectangle window = lifter->window;
  const int first = vc2_transform_bands (transform, level->number - 1);
  int32_t *even = vc2_lifter_row (lifter, VC2_EVEN, y);
  int32_t *odd = vc2_lifter_row (lifter, VC2_ODD, y);
  int32_t *const high_bands[] = { even + lifter->half, odd,
    odd + lifter->half };

  if (level->number == 1) {
    read_band (tile, 0, 0, window.x, y, window.width, even);
  } else {
    const Vc2Channel low_band = { .data = (uint8_t *) even };
    emit_row (
        level - 1, window.x, y, window.width, &low_band, VC2_SIGNED_SAMPLES);
  }
  for (int b = first; b < vc2_transform_bands (transform, level->number); b++)
    read_band (tile, level->number, b, window.x, y, window.width,
        high_bands[b - first]);
}

/* The rows and columns of a level's bands that @output is made from. */
static Vc2Rectangle
halve (Vc2Rectangle output, bool vertically)
{
  const int x = output.x / 2;
  const int y = output.y >> vertically;

  return (Vc2Rectangle){ x, y, (output.x + output.width + 1) / 2 - x,
    ((output.y + output.height + vertically) >> vertically) - y };
}

static void
tile_set_up (Tile *tile, Vc2Arena *arena)
{
  const Job *job = tile->job;
  const Vc2Transform transform = job->layout->transform;
  Vc2Rectangle windows[VC2_MAX_LEVELS + 1];
  Vc2Rectangle needed = tile->area;

  for (int n = job->levels; n > 0; n--) {
    Level *level = &tile->levels[n];

    windows[n] = needed = vc2_lifter_window (transform, n,
        vc2_layout_level (job->layout, tile->component, n),
        halve (needed, n > transform.horizontal_depth));
    level->tile = tile;
    level->number = n;
    vc2_lifter_init (&level->lifter, arena, vc2_cpu_kernels (job->lane),
        transform, n, false, needed);
    level->row = vc2_lifter_take_row (&level->lifter, arena);
  }
  windows[0] = needed;
  tile->levels[0].row = vc2_arena_take (arena, sizeof (int32_t) * needed.width);

  /* Each level runs its lag ahead of the next, in rows half the size. */
  const Vc2Wavelet wavelet = vc2_wavelets[transform.wavelet];
  if (job->slices)
    vc2_slice_cache_init (&tile->cache, arena, job->slices, tile->component,
        job->levels, windows,
        2 * vc2_wavelet_lag (wavelet, wavelet.n_steps) + 1);
}

static int
column_start (int width, int index, int count)
{
  return index == count ? width : vc2_part_start (width, index, count) & ~63;
}

static void
synthesise_tile (void *data, int index)
{
  const Job *job = data;
  const int row = index % job->rows;
  int column = index / job->rows;
  Vc2Arena arena = { 0 };
  Tile tile;

  tile.job = job;
  for (tile.component = 0; column >= job->columns[tile.component];)
    column -= job->columns[tile.component++];

  Vc2Channel to = job->to->channels[tile.component];
  const int columns = job->columns[tile.component];
  const int x = column_start (to.width, column, columns);
  const int top = vc2_part_start (to.height, row, job->rows);
  const int bottom = vc2_part_start (to.height, row + 1, job->rows);
  const int width = column_start (to.width, column + 1, columns) - x;

  if (!to.data || top == bottom)
    return;
  tile.area = (Vc2Rectangle){ x, top, width, bottom - top };
  tile_set_up (&tile, &arena);
  if (!vc2_arena_commit (&arena, job->lane))
    return;
  tile_set_up (&tile, &arena);

  for (int y = top; y < bottom; y++) {
    to.data = vc2_channel_at (&job->to->channels[tile.component], x, y);
    for (int i = 0; y + 1 < bottom && i < width; i += 64 / job->to->sample_size)
      __builtin_prefetch (vc2_channel_at (&to, i, 1), 1, 2);
    if (job->levels > 0) {
      emit_row (
          &tile.levels[job->levels], x, y, width, &to, job->to->sample_size);
    } else {
      read_band (&tile, 0, 0, x, y, width, tile.levels[0].row);
      vc2_cpu_kernels (job->lane)->store (&to, job->to->sample_size,
          tile.levels[0].row, 1 << VC2_SHRINK_BITS, width);
    }
  }
}

static void
run (Job *job)
{
  const Vc2Slicing *slicing =
      job->slices ? &job->slices->picture->slicing : NULL;
  int columns = 0;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    job->columns[c] = vc2_divide_up (job->to->channels[c].width, TILE_WIDTH);
    if (slicing)
      job->columns[c] =
          vc2_clamp (slicing->columns / MIN_SLICES_A_TILE, 1, job->columns[c]);
    columns += job->columns[c];
  }
  job->rows = vc2_clamp (job->to->channels[0].height / MIN_TILE_HEIGHT, 1,
      vc2_divide_up (2 * vc2_threads_count (job->lane->threads) - 1, columns));
  if (slicing)
    job->rows = vc2_clamp (slicing->rows / MIN_SLICES_A_TILE, 1, job->rows);
  vc2_threads_run (
      job->lane->threads, columns * job->rows, synthesise_tile, job);
}

void
vc2_cpu_synthesise (
    Vc2Lane *lane, const Vc2Coefficients *from, int levels, const Vc2Image *to)
{
  Job job = { .lane = lane,
    .layout = &from->layout,
    .levels = levels,
    .to = to,
    .stored_bands = from->layout.n_bands,
    .stored = from->data };

  run (&job);
}

void
vc2_cpu_decode (Vc2Lane *lane, const Vc2Picture *picture,
    const Vc2Layout *layout, int levels, const Vc2Image *to)
{
  Vc2SliceSource slices;
  Job job = { .lane = lane,
    .layout = layout,
    .levels = levels,
    .to = to,
    .slices = &slices };

  if (!vc2_slice_source_init (&slices, lane, picture, layout))
    return;

  /* DC prediction crosses slices and tiles, so that band is decoded first. */
  if (picture->slicing.low_delay) {
    const Vc2Coefficients dc = { .layout = *layout,
      .data = vc2_lane_scratch (lane, VC2_SCRATCH_COEFFICIENTS, layout->size) };

    if (!dc.data)
      return;
    vc2_cpu_unpack_slices (&slices, 0, &dc);
    job.stored_bands = 1;
    job.stored = dc.data;
  }
  run (&job);
}
