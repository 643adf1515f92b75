/* Reduces an image to a row or to a column. */
#include "cpu/lane.h"

/* A whole number of pixels of any format. */
#define SPAN 1536
#define COLUMN_SPAN 96

typedef struct
{
  Vc2Lane *lane;
  const Vc2Image *from;
  const Vc2Reduction *reduction;
  Vc2Plane planes[VC2_MAX_CHANNELS];
  int n_parts;
} Job;

/* Folds @count samples from @first of each of @rows into @period totals. */
static void
fold_area (const Job *job, const Vc2Plane *plane, Vc2Rectangle samples,
    uint64_t *totals, int period)
{
  const int sample_size = job->from->sample_size;

  for (int i = 0; i < period; i++)
    totals[i] = vc2_fold_start (job->reduction->fold);
  for (int y = samples.y; y < samples.y + samples.height; y++)
    vc2_cpu_kernels (job->lane)->fold (totals, period, job->reduction->fold,
        plane->data + y * plane->stride + (ptrdiff_t) samples.x * sample_size,
        sample_size, job->from->channels[0].shift, samples.width);
}

static uint64_t *
totals_of (const Job *job, const Vc2Plane *plane, int place)
{
  return job->reduction->totals +
      (size_t) plane->channels[place] * job->reduction->pitch;
}

static void
reduce_to_row (void *data, int index)
{
  const Job *job = data;
  const Vc2Plane *plane = &job->planes[index / job->n_parts];
  const int first = index % job->n_parts * SPAN;
  const int count = MIN (plane->width * plane->n_channels - first, SPAN);
  uint64_t totals[SPAN];

  if (count > 0)
    fold_area (job, plane, (Vc2Rectangle){ first, 0, count, plane->height },
        totals, count);
  for (int i = 0; i < count; i++)
    totals_of (job, plane,
        i % plane->n_channels)[(first + i) / plane->n_channels] = totals[i];
}

static void
reduce_to_column (void *data, int index)
{
  const Job *job = data;
  const Vc2Fold fold = job->reduction->fold;
  const Vc2Plane *plane = &job->planes[index / job->n_parts];
  const int part = index % job->n_parts;
  uint64_t totals[COLUMN_SPAN];

  for (int y = vc2_part_start (plane->height, part, job->n_parts);
      y < vc2_part_start (plane->height, part + 1, job->n_parts); y++) {
    fold_area (job, plane,
        (Vc2Rectangle){ 0, y, plane->width * plane->n_channels, 1 }, totals,
        COLUMN_SPAN);
    for (int place = 0; place < plane->n_channels; place++) {
      uint64_t total = totals[place];

      for (int i = place + plane->n_channels; i < COLUMN_SPAN;
          i += plane->n_channels)
        total = VC2_FOLD (fold, total, totals[i]);
      totals_of (job, plane, place)[y] = total;
    }
  }
}

void
vc2_cpu_reduce (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Reduction *reduction)
{
  Job job = { .lane = lane, .from = from, .reduction = reduction };
  const int n_planes = vc2_image_planes (from, job.planes);

  job.n_parts = reduction->to_column
      ? vc2_cpu_strips (lane, job.planes[0].height, 64)
      : vc2_divide_up (
            (job.planes[0].width + 1) * job.planes[0].n_channels, SPAN);
  vc2_threads_run (lane->threads, n_planes * job.n_parts,
      reduction->to_column ? reduce_to_column : reduce_to_row, &job);
}
