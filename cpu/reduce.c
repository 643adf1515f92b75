/* Reduces an image to a row or to a column. */
#include "cpu/lane.h"

/* A whole number of pixels of any format. */
#define SPAN 3072
#define COLUMN_SPAN 96

#define MIN_STRIP_ROWS 64

typedef struct
{
  Vc2Lane *lane;
  const Vc2Image *from;
  const Vc2Reduction *reduction;
  Vc2Plane planes[VC2_MAX_CHANNELS];
  int n_strips;
  GMutex lock; /* for totals that strips share */
} Job;

static void
start_totals (const Job *job, uint64_t *totals, int count)
{
  const uint64_t start = vc2_fold_start (job->reduction->fold);

  for (int i = 0; i < count; i++)
    totals[i] = start;
}

static uint64_t *
totals_of (const Job *job, const Vc2Plane *plane, int place)
{
  return job->reduction->totals +
      (size_t) plane->channels[place] * job->reduction->pitch;
}

/* The samples of all channels, as if they were one. */
static Vc2Channel
samples_of_strip (const Job *job, const Vc2Plane *plane, int top, int bottom)
{
  return (Vc2Channel){ .data = plane->data + top * plane->stride,
    .stride = plane->stride,
    .step = job->from->sample_size,
    .width = plane->width * plane->n_channels,
    .height = bottom - top,
    .shift = job->from->channels[0].shift };
}

static void
fold_down (Job *job, const Vc2Plane *plane, int top, int bottom)
{
  const Vc2Fold fold = job->reduction->fold;
  const Vc2Channel strip = samples_of_strip (job, plane, top, bottom);
  uint64_t totals[SPAN];

  for (int first = 0; first < strip.width; first += SPAN) {
    Vc2Channel span = strip;

    span.data = vc2_channel_at (&strip, first, 0);
    span.width = MIN (strip.width - first, SPAN);
    start_totals (job, totals, span.width);
    vc2_cpu_kernels (job->lane)->fold (totals, fold, span);

    g_mutex_lock (&job->lock);
    for (int place = 0; place < plane->n_channels; place++) {
      uint64_t *shared =
          totals_of (job, plane, place) + first / plane->n_channels;

      for (int i = place; i < span.width; i += plane->n_channels, shared++)
        *shared = VC2_FOLD (fold, *shared, totals[i]);
    }
    g_mutex_unlock (&job->lock);
  }
}

/* The row is cut into spans, which are folded as if they lay below each other.
 */
static void
fold_across (const Job *job, const Vc2Plane *plane, int y)
{
  const Vc2Fold fold = job->reduction->fold;
  Vc2Channel rest = samples_of_strip (job, plane, y, y + 1);
  Vc2Channel spans = rest;
  uint64_t totals[COLUMN_SPAN];

  spans.stride = COLUMN_SPAN * rest.step;
  spans.width = COLUMN_SPAN;
  spans.height = rest.width / COLUMN_SPAN;
  rest.data += spans.height * spans.stride;
  rest.width %= COLUMN_SPAN;
  start_totals (job, totals, COLUMN_SPAN);
  vc2_cpu_kernels (job->lane)->fold (totals, fold, spans);
  vc2_cpu_kernels (job->lane)->fold (totals, fold, rest);

  for (int place = 0; place < plane->n_channels; place++) {
    uint64_t total = vc2_fold_start (fold);

    for (int i = place; i < COLUMN_SPAN; i += plane->n_channels)
      total = VC2_FOLD (fold, total, totals[i]);
    totals_of (job, plane, place)[y] = total;
  }
}

static void
reduce_strip (void *data, int index)
{
  Job *job = data;
  const Vc2Plane *plane = &job->planes[index / job->n_strips];
  const int strip = index % job->n_strips;
  const int top = vc2_part_start (plane->height, strip, job->n_strips);
  const int bottom = vc2_part_start (plane->height, strip + 1, job->n_strips);

  if (!job->reduction->to_column) {
    fold_down (job, plane, top, bottom);
    return;
  }
  for (int y = top; y < bottom; y++)
    fold_across (job, plane, y);
}

void
vc2_cpu_reduce (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Reduction *reduction)
{
  Job job = { .lane = lane, .from = from, .reduction = reduction };
  const int n_planes = vc2_image_planes (from, job.planes);

  job.n_strips = vc2_cpu_strips (lane, job.planes[0].height, MIN_STRIP_ROWS);
  start_totals (&job, reduction->totals, from->n_channels * reduction->pitch);
  g_mutex_init (&job.lock);
  vc2_threads_run (lane->threads, n_planes * job.n_strips, reduce_strip, &job);
  g_mutex_clear (&job.lock);
}
