/* The stages that copy samples from one image to another. */
#include "codec/remap.h"
#include "cpu/lane.h"

#define MIN_STRIP_ROWS 64
#define BAND_ROWS 128

typedef struct
{
  Vc2Lane *lane;
  const Vc2Image *from, *to;
  Vc2Shrink shrink;
  Vc2Plane planes[VC2_MAX_CHANNELS];
  int n_strips;
} Job;

static void
shrink_strip (void *data, int index)
{
  const Job *job = data;
  const Vc2Channel *from = &job->from->channels[index / job->n_strips];
  const Vc2Channel *to = &job->to->channels[index / job->n_strips];
  const int strip = index % job->n_strips;
  const int sample_size = job->to->sample_size;

  for (int y = vc2_part_start (to->height, strip, job->n_strips);
      to->data && y < vc2_part_start (to->height, strip + 1, job->n_strips);
      y++) {
    for (int x = 0; x < to->width; x++)
      vc2_sample_store (vc2_channel_at (to, x, y), sample_size,
          vc2_sample_from_signed (vc2_shrink_sample (from, job->shrink, x, y),
              to->depth, to->shift));
  }
}

void
vc2_cpu_shrink (
    Vc2Lane *lane, const Vc2Image *from, Vc2Shrink shrink, const Vc2Image *to)
{
  Job job = { .lane = lane, .from = from, .to = to, .shrink = shrink };

  job.n_strips = vc2_cpu_strips (lane, to->channels[0].height, MIN_STRIP_ROWS);
  vc2_threads_run (
      lane->threads, VC2_COMPONENTS * job.n_strips, shrink_strip, &job);
}

static Vc2Image
without_columns (Vc2Image image, const Vc2Plane *plane, int count)
{
  for (int n = 0; n < plane->n_channels; n++) {
    Vc2Channel *channel = &image.channels[plane->channels[n]];

    channel->data = channel->data ? vc2_channel_at (channel, count, 0) : NULL;
    channel->width -= count;
  }
  return image;
}

static void
remap_strip (void *data, int index)
{
  const Job *job = data;
  Vc2Plane plane = job->planes[index / job->n_strips];
  const int strip = index % job->n_strips;
  const int top = vc2_part_start (plane.height, strip, job->n_strips);
  const int bottom = vc2_part_start (plane.height, strip + 1, job->n_strips);
  const Vc2Kernels *kernels = vc2_cpu_kernels (job->lane);
  const int done = kernels->weave (job->from, job->to, &plane, top, bottom);
  const Vc2Image from = without_columns (*job->from, &plane, done);
  const Vc2Image to = without_columns (*job->to, &plane, done);
  Vc2Shuffle shuffle;

  plane.data = to.channels[plane.channels[0]].data;
  plane.width -= done;
  if (vc2_remap_find_shuffle (&shuffle, &from, &to, &plane)) {
    kernels->shuffle (&plane, &shuffle, top, bottom);
    return;
  }
  /* A few rows at a time, so that interleaved channels meet in the cache. */
  for (int y = top; y < bottom; y += BAND_ROWS) {
    for (int n = 0; n < plane.n_channels; n++)
      kernels->resample (&to.channels[plane.channels[n]],
          &from.channels[plane.channels[n]], to.sample_size, y,
          MIN (y + BAND_ROWS, bottom));
  }
}

void
vc2_cpu_remap (Vc2Lane *lane, const Vc2Image *from, const Vc2Image *to)
{
  Job job = { .lane = lane, .from = from, .to = to };
  const int n_planes = vc2_image_planes (to, job.planes);

  job.n_strips = vc2_cpu_strips (lane, to->channels[0].height, MIN_STRIP_ROWS);
  vc2_threads_run (lane->threads, n_planes * job.n_strips, remap_strip, &job);
}
