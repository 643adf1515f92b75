/* The forward transform, a level at a time, in strips. */
#include "cpu/lifter.h"

#define MIN_STRIP_ROWS 32

typedef struct
{
  Vc2Lane *lane;
  const Vc2Coefficients *to;
  int level;
  Vc2Image from, low_bands;
  int n_strips;
} Job;

typedef struct
{
  const Job *job;
  int component;
  Vc2Lifter lifter;
} Strip;

static void
supply_rows (void *data, int y)
{
  const Strip *strip = data;
  const Vc2Lifter *lifter = &strip->lifter;
  const Vc2Image *from = &strip->job->from;

  for (int parity = VC2_EVEN; parity <= VC2_ODD; parity++) {
    int32_t *row = vc2_lifter_row (lifter, parity, y);

    lifter->kernels->split (&from->channels[strip->component],
        from->sample_size, 2 * y + parity, row, row + lifter->half,
        lifter->horizontal_steps.shift, lifter->window.width);
    vc2_lifter_across (lifter, row, row);
  }
}

static void
store_rows (const Strip *strip, int y)
{
  const Job *job = strip->job;
  const Vc2Lifter *lifter = &strip->lifter;
  const Vc2Band *bands =
      vc2_layout_level (&job->to->layout, strip->component, job->level);
  const int32_t *even = vc2_lifter_row (lifter, VC2_EVEN, y);
  const int32_t *odd = vc2_lifter_row (lifter, VC2_ODD, y);
  const int32_t *high_bands[] = { even + lifter->half, odd,
    odd + lifter->half };

  lifter->kernels->write_band (
      vc2_channel_at (&job->low_bands.channels[strip->component], 0, y), false,
      even, bands->width);
  for (int b = 0; b < 3; b++)
    lifter->kernels->write_band (vc2_band_at (job->to->data, &bands[b], 0, y),
        bands->narrow, high_bands[b], bands->width);
}

static void
analyse_strip (void *data, int index)
{
  const Job *job = data;
  const Vc2Transform transform = job->to->layout.transform;
  const Vc2Kernels *kernels = vc2_cpu_kernels (job->lane);
  Strip strip = { .job = job, .component = index / job->n_strips };
  const Vc2Band *band =
      vc2_layout_level (&job->to->layout, strip.component, job->level);
  const int top =
      vc2_part_start (band->height, index % job->n_strips, job->n_strips);
  const int bottom =
      vc2_part_start (band->height, index % job->n_strips + 1, job->n_strips);
  const Vc2Rectangle window = vc2_lifter_window (transform, job->level, band,
      (Vc2Rectangle){ 0, top, band->width, bottom - top });
  Vc2Arena arena = {};

  vc2_lifter_init (
      &strip.lifter, &arena, kernels, transform, job->level, true, window);
  if (!vc2_arena_commit (&arena, job->lane))
    return;
  vc2_lifter_init (
      &strip.lifter, &arena, kernels, transform, job->level, true, window);

  for (int y = top; y < bottom; y++) {
    vc2_lifter_advance (&strip.lifter, y, supply_rows, &strip);
    store_rows (&strip, y);
  }
}

/* At depth 0 the picture is the DC band. */
static void
offset_component (void *data, int component)
{
  const Job *job = data;
  const Vc2Band *band = &job->to->layout.bands[component][0];

  for (int y = 0; y < band->height; y++) {
    int32_t *row = (int32_t *) vc2_band_at (job->to->data, band, 0, y);

    for (int x = 0; x < band->width; x++)
      row[x] = vc2_channel_signed_sample (
          &job->from.channels[component], job->from.sample_size, x, y);
  }
}

void
vc2_cpu_analyse (Vc2Lane *lane, const Vc2Image *from, const Vc2Coefficients *to)
{
  Job job = { .lane = lane, .to = to, .from = *from };

  if (to->layout.transform.depth == 0)
    vc2_threads_run (lane->threads, VC2_COMPONENTS, offset_component, &job);

  for (job.level = to->layout.transform.depth; job.level > 0; job.level--) {
    job.low_bands = vc2_lane_low_bands (lane, to, job.level);
    if (lane->error)
      return;
    job.n_strips =
        vc2_cpu_strips (lane, job.low_bands.channels[0].height, MIN_STRIP_ROWS);
    vc2_threads_run (
        lane->threads, VC2_COMPONENTS * job.n_strips, analyse_strip, &job);
    job.from = job.low_bands;
  }
}
