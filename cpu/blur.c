/* A box blur by running sums, down the columns and then along each row. */
#include "cpu/lane.h"

typedef struct
{
  Vc2Lane *lane;
  Vc2Plane from[VC2_MAX_CHANNELS], to[VC2_MAX_CHANNELS];
  int radius, sample_size, shift;
  int n_strips;
} Job;

static const uint8_t *
nearest_row (const Vc2Plane *plane, int y)
{
  return plane->data + vc2_clamp (y, 0, plane->height - 1) * plane->stride;
}

static void
blur_strip (void *data, int index)
{
  const Job *job = data;
  const Vc2Kernels *kernels = vc2_cpu_kernels (job->lane);
  const Vc2Plane *from = &job->from[index / job->n_strips];
  const Vc2Plane *to = &job->to[index / job->n_strips];
  const int top =
      vc2_part_start (to->height, index % job->n_strips, job->n_strips);
  const int bottom =
      vc2_part_start (to->height, index % job->n_strips + 1, job->n_strips);
  const int count = to->width * to->n_channels;
  const size_t size =
      sizeof (uint32_t) * (2 * count + (2 * job->radius + 1) * to->n_channels);
  Vc2Arena arena = {};

  vc2_arena_take (&arena, size);
  if (!vc2_arena_commit (&arena, job->lane))
    return;

  uint32_t *sums = vc2_arena_take (&arena, size);
  memset (sums, 0, sizeof *sums * count);
  for (int y = top - 2 * job->radius; y < bottom; y++) {
    kernels->slide (sums, nearest_row (from, y + job->radius),
        y > top ? nearest_row (from, y - job->radius - 1) : NULL,
        job->sample_size, job->shift, count);
    if (y >= top)
      kernels->box_row (to->data + y * to->stride, sums, sums + count,
          nearest_row (from, y + job->radius + 1), to, job->radius,
          job->sample_size, job->shift);
  }
}

void
vc2_cpu_blur (
    Vc2Lane *lane, const Vc2Image *from, int radius, const Vc2Image *to)
{
  Job job = { .lane = lane,
    .radius = radius,
    .sample_size = to->sample_size,
    .shift = to->channels[0].shift };
  const int n_planes = vc2_image_planes (from, job.from);

  vc2_image_planes (to, job.to);
  job.n_strips =
      vc2_cpu_strips (lane, to->channels[0].height, VC2_MAX_BLUR_RADIUS);
  vc2_threads_run (lane->threads, n_planes * job.n_strips, blur_strip, &job);
}
