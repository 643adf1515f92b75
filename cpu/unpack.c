/* Entropy decoding into whole bands, for the staged elements. */
#include "cpu/unpack.h"

typedef struct
{
  const Vc2SliceSource *source;
  const Vc2Coefficients *to;
  int levels;
  int n_strips;
} Job;

static void
unpack_slice_row (const Job *job, Vc2SliceCache *cache, int row, int32_t *line)
{
  const Vc2Layout *layout = &job->to->layout;
  Vc2Lane *lane = job->source->lane;
  int b = 0;

  for (int level = 0; level <= job->levels; level++) {
    for (; b < vc2_transform_bands (layout->transform, level); b++) {
      const Vc2Band *band = &layout->bands[cache->component][b];
      const Vc2Rectangle area =
          vc2_slice_area (&job->source->picture->slicing, band, 0, row);

      for (int y = area.y; y < area.y + area.height; y++) {
        vc2_slice_cache_read (cache, level, b, 0, y, band->width, line);
        if (vc2_cpu_kernels (lane)->write_band (
                vc2_band_at (job->to->data, band, 0, y), band->narrow, line,
                band->width))
          g_atomic_int_set (&lane->overflowed, 1);
      }
    }
  }
}

static int32_t *
set_up (const Job *job, int component, Vc2SliceCache *cache, Vc2Arena *arena)
{
  const Vc2Layout *layout = &job->to->layout;
  Vc2Rectangle windows[VC2_MAX_LEVELS + 1] = {};

  for (int level = 0; level <= job->levels; level++) {
    const Vc2Band *band = vc2_layout_level (layout, component, level);
    windows[level] = (Vc2Rectangle){ 0, 0, band->width, band->height };
  }
  vc2_slice_cache_init (
      cache, arena, job->source, component, job->levels, windows, 0);
  return vc2_arena_take (arena, sizeof (int32_t) * windows[job->levels].width);
}

static void
unpack_strip (void *data, int index)
{
  const Job *job = data;
  const int rows = job->source->picture->slicing.rows;
  const int strip = index / VC2_COMPONENTS;
  Vc2SliceCache cache;
  Vc2Arena arena = {};

  set_up (job, index % VC2_COMPONENTS, &cache, &arena);
  if (!vc2_arena_commit (&arena, job->source->lane))
    return;

  int32_t *line = set_up (job, index % VC2_COMPONENTS, &cache, &arena);
  for (int row = vc2_part_start (rows, strip, job->n_strips);
      row < vc2_part_start (rows, strip + 1, job->n_strips); row++)
    unpack_slice_row (job, &cache, row, line);
}

void
vc2_cpu_unpack_slices (
    const Vc2SliceSource *source, int levels, const Vc2Coefficients *to)
{
  const Vc2Slicing *slicing = &source->picture->slicing;
  Job job = { source, to, levels,
    vc2_cpu_strips (source->lane, slicing->rows, 1) };

  vc2_threads_run (
      source->lane->threads, job.n_strips * VC2_COMPONENTS, unpack_strip, &job);
  for (int c = 0; slicing->low_delay && c < VC2_COMPONENTS; c++)
    vc2_predict_dc (to->data, &to->layout.bands[c][0]);
}

void
vc2_cpu_unpack (Vc2Lane *lane, const Vc2Picture *picture, int levels,
    const Vc2Coefficients *to)
{
  Vc2SliceSource source;

  if (vc2_slice_source_init (&source, lane, picture, &to->layout))
    vc2_cpu_unpack_slices (&source, levels, to);
}
