#include "cpu/slice-cache.h"

#include "cpu/code-table.h"

#define PREFETCH_LINES 5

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
  source->quantisers = vc2_code_table ()->quantisers;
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
within (int position, int start, int size)
{
  return position >= start && position < start + size;
}

static int
block_index (const Vc2SliceCache *cache)
{
  return MIN (cache->component,
      vc2_blocks_per_slice (&cache->source->picture->slicing) - 1);
}

static size_t
value_size (const Vc2SliceCache *cache)
{
  return cache->narrow ? sizeof (int16_t) : sizeof (int32_t);
}

static void
set_up_level (Vc2SliceCache *cache, Vc2Arena *arena, int number)
{
  const int width = band_of_level (cache, number)->width;
  const int columns = cache->source->picture->slicing.columns;
  Vc2CacheLevel *level = &cache->levels[number];

  level->left = vc2_slice_edge (width, cache->slices.x, columns);
  level->widest = vc2_divide_up (width, columns);
  level->edges =
      vc2_arena_take (arena, sizeof (int) * (cache->slices.width + 1));
  for (int s = 0; level->edges && s <= cache->slices.width; s++)
    level->edges[s] =
        vc2_slice_edge (width, cache->slices.x + s, columns) - level->left;
}

static void
set_up_slots (Vc2SliceCache *cache, Vc2Arena *arena)
{
  const size_t columns = cache->slices.width;

  cache->slots = vc2_arena_take (arena, sizeof *cache->slots * cache->n_slots);
  for (int n = 0; n < cache->n_slots; n++) {
    Vc2CacheSlot slot = { .row = -1, .heights = { INT32_MAX } };

    slot.blocks = vc2_arena_take (arena, sizeof *slot.blocks * columns);
    slot.values = vc2_arena_take (
        arena, columns * cache->slice_capacity * value_size (cache));
    slot.counts = vc2_arena_take (arena, sizeof (int) * columns);
    slot.starts =
        vc2_arena_take (arena, sizeof (int) * columns * cache->n_bands);
    if (cache->slots)
      cache->slots[n] = slot;
  }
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
    .n_levels = levels,
    .n_bands = vc2_transform_bands (source->layout->transform, levels),
    .narrow = source->layout->narrow_levels > 0,
    .even = bands[0].width % slicing->columns == 0 };
  for (int level = 0; level <= levels; level++) {
    const Vc2Rectangle slices =
        slices_under (slicing, band_of_level (cache, level), windows[level]);

    cache->levels[level].slices = slices;
    cache->slices = enclose (slices, level ? cache->slices : slices);
  }
  cache->slice_capacity = VC2_BLOCK_SLACK +
      vc2_block_components (slicing, block_index (cache)) *
          vc2_slice_max_coefficients (slicing, bands, cache->n_bands);
  cache->n_slots = MIN (cache->slices.height,
      vc2_divide_up (rows_apart * slicing->rows, bands[0].height) + 1);

  for (int level = 0; level <= levels; level++)
    set_up_level (cache, arena, level);
  set_up_slots (cache, arena);
}

/* A slice is decoded no further than the last level that it is needed for. */
static void
lay_out_slice (const Vc2SliceCache *cache, Vc2CacheSlot *slot, int s)
{
  const Vc2Transform transform = cache->source->layout->transform;
  int count = 0;
  int b = 0;

  slot->counts[s] = 0;
  for (int number = 0; number <= cache->n_levels; number++) {
    const Vc2CacheLevel *level = &cache->levels[number];

    for (; b < vc2_transform_bands (transform, number); b++) {
      slot->starts[b * cache->slices.width + s] =
          s * cache->slice_capacity + count;
      count +=
          (level->edges[s + 1] - level->edges[s]) * ABS (slot->heights[number]);
    }
    if (slot->heights[number] > 0 &&
        within (cache->slices.x + s, level->slices.x, level->slices.width))
      slot->counts[s] = count;
  }
}

static void
lay_out_row (const Vc2SliceCache *cache, Vc2CacheSlot *slot)
{
  bool changed = false;

  for (int number = 0; number <= cache->n_levels; number++) {
    const Vc2Rectangle needed = cache->levels[number].slices;
    const int height = vc2_slice_area (&cache->source->picture->slicing,
                           band_of_level (cache, number), 0, slot->row)
                           .height *
        (within (slot->row, needed.y, needed.height) ? 1 : -1);

    changed |= height != slot->heights[number];
    slot->heights[number] = height;
  }
  for (int s = 0; changed && s < cache->slices.width; s++)
    lay_out_slice (cache, slot, s);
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
decode_row (const Vc2SliceCache *cache, const Vc2CacheSlot *slot)
{
  const Vc2SliceSource *source = cache->source;
  const Vc2Picture *picture = source->picture;
  const int columns = cache->slices.width;
  const int block = block_index (cache);
  const int interleaved = vc2_block_components (&picture->slicing, block);
  const int first = slot->row * picture->slicing.columns + cache->slices.x;
  const bool has_next_row = slot->row + 1 < picture->slicing.rows;

  for (int s = 0; s < columns; s++) {
    const uint32_t below = has_next_row
        ? source->offsets[first + s + picture->slicing.columns]
        : VC2_SLICE_MISSING;

    /* A tile has only a short piece of each row, too short to be foreseen. */
    for (size_t line = 0; below != VC2_SLICE_MISSING && line < PREFETCH_LINES;
        line++)
      __builtin_prefetch (
          picture->data + MIN (below + VC2_CACHE_LINE * line, picture->size), 0,
          2);
    slot->blocks[s] = (Vc2BlockValues){
      vc2_slice_block (&picture->slicing, picture->data,
          source->offsets[first + s], first + s, block),
      slot->values + (size_t) s * cache->slice_capacity * value_size (cache),
      slot->counts[s] * interleaved
    };
  }
  if (vc2_cpu_kernels (source->lane)
          ->decode_blocks (picture->data, picture->size, slot->blocks, columns,
              cache->narrow))
    g_atomic_int_set (&source->lane->overflowed, 1);
  for (int s = 0; interleaved > 1 && s < columns; s++)
    keep_alternate_values (
        &slot->blocks[s], cache->component - 1, cache->narrow);
}

/* Points @band at the slices that hold its row @y. */
static void
find_slices (Vc2SliceCache *cache, Vc2CacheBand *band, int height, int y)
{
  const int rows = cache->source->picture->slicing.rows;

  if (y >= band->top && y < band->bottom && band->slot->row == band->row)
    return;

  band->row = slice_holding (y, height, rows);
  band->top = vc2_slice_edge (height, band->row, rows);
  band->bottom = vc2_slice_edge (height, band->row + 1, rows);

  Vc2CacheSlot *slot = &cache->slots[band->row % cache->n_slots];
  band->slot = slot;
  if (slot->row != band->row) {
    slot->row = band->row;
    lay_out_row (cache, slot);
    decode_row (cache, slot);
  }
}

void
vc2_slice_cache_read (Vc2SliceCache *cache, int level, int b, int x, int y,
    int count, int32_t *to)
{
  const Vc2SliceSource *source = cache->source;
  Vc2CacheBand *band = &cache->bands[b];

  find_slices (
      cache, band, source->layout->bands[cache->component][b].height, y);
  const Vc2BandRun run = { .values = band->slot->values,
    .narrow = cache->narrow,
    .n_slices = cache->slices.width,
    .edges = cache->levels[level].edges,
    .widest = cache->levels[level].widest,
    .pitch = cache->even ? cache->slice_capacity : 0,
    .starts = band->slot->starts + (size_t) b * cache->slices.width,
    .blocks = band->slot->blocks,
    .quantisers =
        source->quantisers + UINT8_MAX - source->picture->slicing.matrix[b] };

  vc2_cpu_kernels (source->lane)
      ->gather (to, &run, x - cache->levels[level].left, y - band->top, count);
}
