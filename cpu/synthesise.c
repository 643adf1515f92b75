/* The inverse transform of a picture, in tiles that stay in cache from their
 * slices to their samples. */
#include "cpu/synthesiser.h"

#define TILE_WIDTH 2048
#define MIN_TILE_HEIGHT 256
/* Tiles decode the slices around them too, which must be the smaller part. */
#define MIN_SLICES_A_TILE 8

typedef struct
{
  Vc2Lane *lane;
  Vc2BandSource source;
  const Vc2Image *to;
  int columns[VC2_COMPONENTS], rows; /* of tiles */
} Job;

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
  int c = 0;

  while (column >= job->columns[c])
    column -= job->columns[c++];

  Vc2Channel to = job->to->channels[c];
  const int x = column_start (to.width, column, job->columns[c]);
  const int top = vc2_part_start (to.height, row, job->rows);
  const int bottom = vc2_part_start (to.height, row + 1, job->rows);
  const int width = column_start (to.width, column + 1, job->columns[c]) - x;
  const Vc2Rectangle area = { x, top, width, bottom - top };
  Vc2Arena arena = {};
  Vc2Synthesiser synthesiser;

  if (!to.data || top == bottom)
    return;
  vc2_synthesiser_init (&synthesiser, &arena, &job->source, c, area);
  if (!vc2_arena_commit (&arena, job->lane))
    return;
  vc2_synthesiser_init (&synthesiser, &arena, &job->source, c, area);

  for (int y = top; y < bottom; y++) {
    to.data = vc2_channel_at (&job->to->channels[c], x, y);
    vc2_synthesiser_row (&synthesiser, y, &to, job->to->sample_size);
  }
}

static void
run (Job *job)
{
  Vc2BandSource *source = &job->source;
  const Vc2Slicing *slicing =
      source->slices ? &source->slices->picture->slicing : NULL;
  int columns = 0;

  if (job->to->sample_size != VC2_SIGNED_SAMPLES)
    source->multiplier =
        vc2_shrink_after (source->layout->transform, source->levels, 0, 0)
            .multiplier;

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
  Job job = {
    .lane = lane, .source = vc2_stored_bands (lane, from, levels), .to = to
  };

  run (&job);
}

void
vc2_cpu_decode (Vc2Lane *lane, const Vc2Picture *picture,
    const Vc2Layout *layout, int levels, const Vc2Image *to)
{
  Vc2SliceSource slices;
  Job job = { .lane = lane,
    .source = { vc2_cpu_kernels (lane), layout, levels, VC2_SHRINK_ONE,
        .slices = &slices },
    .to = to };

  if (!vc2_slice_source_init (&slices, lane, picture, layout))
    return;

  /* DC prediction crosses slices and tiles, so that band is decoded first. */
  if (picture->slicing.low_delay) {
    const Vc2Coefficients dc = { .layout = *layout,
      .data = vc2_lane_scratch (lane, VC2_SCRATCH_COEFFICIENTS, layout->size) };

    if (!dc.data)
      return;
    vc2_cpu_unpack_slices (&slices, 0, &dc);
    job.source.stored_bands = 1;
    job.source.stored = dc.data;
  }
  run (&job);
}
