#include "cpu/slice-cache.h"

bool
vc2_slice_source_init (Vc2SliceSource *source, Vc2Lane *lane,
    const Vc2Picture *picture, const Vc2Layout *layout)
{
  uint32_t *offsets = vc2_lane_scratch (lane, VC2_SCRATCH_SLICES,
      sizeof *offsets * vc2_slice_count (&picture->slicing));

  if (!offsets)
    return false;
  lane->missing_slices = vc2_picture_locate_slices (picture, offsets);
  source->lane = lane;
  source->picture = picture;
  source->layout = layout;
  source->offsets = offsets;
  for (int index = 0; index < VC2_QUANTISERS; index++)
    source->quantisers[index] = vc2_quantiser (index, true);
  return true;
}

/* The inverse of vc2_slice_edge (). */
static int
slice_holding (int position, int size, int count)
{
  return (int) (((uint32_t) (position + 1) * count - 1) / size);
}

static const Vc2Band *
band_of_level (const Vc2SliceCache *cache, int level)
{
  return vc2_layout_level (cache->source->layout, cache->component, level);
}

static Vc2Rectangle
slices_under (const Vc2Slicing *slicing, const Vc2Band *band, Vc2Rectangle area)
{
  const int x = slice_holding (area.x, band->width, slicing->columns);
  const int y = slice_holding (area.y, band->height, slicing->rows);

  return (Vc2Rectangle){ x, y,
    slice_holding (area.x + area.width - 1, band->width, slicing->columns) + 1 -
        x,
    slice_holding (area.y + area.height - 1, band->height, slicing->rows) + 1 -
        y };
}

static Vc2Rectangle
enclose (Vc2Rectangle a, Vc2Rectangle b)
{
  const int x = MIN (a.x, b.x);
  const int y = MIN (a.y, b.y);

  return (Vc2Rectangle){ x, y, MAX (a.x + a.width, b.x + b.width) - x,
    MAX (a.y + a.height, b.y + b.height) - y };
}

static bool
contains (Vc2Rectangle area, int x, int y)
{
  return x >= area.x && x < area.x + area.width && y >= area.y &&
      y < area.y + area.height;
}

static int
count_bands (const Vc2SliceCache *cache)
{
  return vc2_transform_bands (cache->source->layout->transform, cache->levels);
}

static int
block_index (const Vc2SliceCache *cache)
{
  return MIN (cache->component,
      vc2_blocks_per_slice (&cache->source->picture->slicing) - 1);
}

void
vc2_slice_cache_init (Vc2SliceCache *cache, Vc2Arena *arena,
    const Vc2SliceSource *source, int component, int levels,
    const Vc2Rectangle *windows, int rows_apart)
{
  const Vc2Slicing *slicing = &source->picture->slicing;
  const Vc2Band *bands = source->layout->bands[component];

  *cache = (Vc2SliceCache){ .source = source,
    .component = component,
    .levels = levels,
    .narrow = source->layout->narrow_levels > 0 };
  for (int level = 0; level <= levels; level++) {
    cache->slices[level] =
        slices_under (slicing, band_of_level (cache, level), windows[level]);
    cache->all_slices = enclose (
        cache->slices[level], level ? cache->all_slices : cache->slices[0]);
  }

  const size_t columns = cache->all_slices.width;
  cache->slice_capacity = VC2_BLOCK_SLACK +
      vc2_block_components (slicing, block_index (cache)) *
          vc2_slice_max_coefficients (slicing, bands, count_bands (cache));
  cache->n_slots = MIN (cache->all_slices.height,
      vc2_divide_up (rows_apart * slicing->rows, bands[0].height) + 1);

  const size_t n_blocks = cache->n_slots * columns;
  cache->slot_rows = vc2_arena_take (arena, sizeof (int) * cache->n_slots);
  cache->blocks = vc2_arena_take (arena, sizeof (Vc2BlockValues) * n_blocks);
  cache->starts =
      vc2_arena_take (arena, sizeof (int) * n_blocks * count_bands (cache));
  cache->values = vc2_arena_take (
      arena, n_blocks * cache->slice_capacity * (cache->narrow ? 2 : 4));
  for (int level = 0; level <= levels; level++)
    cache->edges[level] = vc2_arena_take (arena, sizeof (int) * (columns + 1));
  if (!arena->data)
    return;

  for (int slot = 0; slot < cache->n_slots; slot++)
    cache->slot_rows[slot] = -1;
  for (int level = 0; level <= levels; level++) {
    for (int s = 0; s <= (int) columns; s++)
      cache->edges[level][s] =
          vc2_slice_edge (band_of_level (cache, level)->width,
              cache->all_slices.x + s, slicing->columns);
  }
}

/* Sets where each band starts in the values of each slice, and how many values
 * each slice has to decode: none past the last level that it is needed for. */
static void
lay_out_row (
    const Vc2SliceCache *cache, int row, Vc2BlockValues *blocks, int *starts)
{
  const Vc2Slicing *slicing = &cache->source->picture->slicing;
  const Vc2Transform transform = cache->source->layout->transform;
  const int columns = cache->all_slices.width;
  int band = 0;

  for (int s = 0; s < columns; s++)
    blocks[s].count = 0;
  for (int level = 0; level <= cache->levels; level++) {
    const int *edges = cache->edges[level];
    const int height =
        vc2_slice_area (slicing, band_of_level (cache, level), 0, row).height;
    const int n_bands = vc2_transform_bands (transform, level) - band;

    for (int s = 0; s < columns; s++) {
      const int area = (edges[s + 1] - edges[s]) * height;
      const int origin = s * cache->slice_capacity;
      const int first = band ? starts[band * columns + s] : origin;

      for (int b = 0; b <= n_bands && band + b < count_bands (cache); b++)
        starts[(band + b) * columns + s] = first + b * area;
      if (contains (cache->slices[level], cache->all_slices.x + s, row))
        blocks[s].count = first + n_bands * area - origin;
    }
    band += n_bands;
  }
}

static void
keep_alternate_values (Vc2BlockValues *block, int first, bool narrow)
{
  for (ptrdiff_t i = 0; i < block->count / 2; i++) {
    if (narrow)
      ((int16_t *) block->values)[i] =
          ((int16_t *) block->values)[2 * i + first];
    else
      ((int32_t *) block->values)[i] =
          ((int32_t *) block->values)[2 * i + first];
  }
}

static void
decode_row (const Vc2SliceCache *cache, int row, Vc2BlockValues *blocks,
    uint8_t *values)
{
  const Vc2SliceSource *source = cache->source;
  const Vc2Picture *picture = source->picture;
  const int columns = cache->all_slices.width;
  const int block = block_index (cache);
  const int interleaved = vc2_block_components (&picture->slicing, block);
  const int first_slice = row * picture->slicing.columns + cache->all_slices.x;

  for (int s = 0; s < columns; s++) {
    blocks[s].block = vc2_slice_block (&picture->slicing, picture->data,
        source->offsets[first_slice + s], first_slice + s, block);
    blocks[s].values =
        values + (size_t) s * cache->slice_capacity * (cache->narrow ? 2 : 4);
    blocks[s].count *= interleaved;
  }
  if (vc2_cpu_kernels (source->lane)
          ->decode_blocks (
              picture->data, picture->size, blocks, columns, cache->narrow))
    g_atomic_int_set (&source->lane->overflowed, 1);
  for (int s = 0; interleaved > 1 && s < columns; s++)
    keep_alternate_values (&blocks[s], cache->component - 1, cache->narrow);
}

void
vc2_slice_cache_read (Vc2SliceCache *cache, int level, int band, int x, int y,
    int count, int32_t *to)
{
  const Vc2SliceSource *source = cache->source;
  const Vc2Slicing *slicing = &source->picture->slicing;
  const int height = source->layout->bands[cache->component][band].height;
  const int row = slice_holding (y, height, slicing->rows);
  const size_t slot = row % cache->n_slots;
  const size_t columns = cache->all_slices.width;
  const int skipped = cache->slices[level].x - cache->all_slices.x;
  Vc2BlockValues *blocks = cache->blocks + slot * columns;
  int *starts = cache->starts + slot * columns * count_bands (cache);
  uint8_t *values = cache->values +
      slot * columns * cache->slice_capacity * (cache->narrow ? 2 : 4);

  if (cache->slot_rows[slot] != row) {
    cache->slot_rows[slot] = row;
    lay_out_row (cache, row, blocks, starts);
    decode_row (cache, row, blocks, values);
  }

  const Vc2BandRow from = { .values = values,
    .narrow = cache->narrow,
    .starts = starts + band * columns + skipped,
    .edges = cache->edges[level] + skipped,
    .blocks = blocks + skipped,
    .quantisers = source->quantisers,
    .matrix_entry = slicing->matrix[band],
    .n_slices = cache->slices[level].width,
    .row = y - vc2_slice_edge (height, row, slicing->rows) };
  vc2_cpu_kernels (source->lane)->gather (to, &from, x, count);
}
