/* Brings host memory to the device. The copy to pinned memory takes longer than
 * all the kernels, so threads share it. */
#include "codec/slice-search.h"
#include "codec/uncached.h"
#include "cuda/lane.h"

/* A part is still in the cache when its slices are looked for. */
#define PART_BYTES ((size_t) 512 << 10)

typedef struct
{
  uint8_t *to;
  const uint8_t *from;
  size_t size;
  const Vc2Picture *picture; /* if that is what is copied */
  Vc2Guesses *guesses;
} Job;

static int
count_parts (size_t size)
{
  return (int) (vc2_round_up (size, PART_BYTES) / PART_BYTES);
}

static void
stage_part (void *data, int index)
{
  const Job *job = data;
  const size_t start = index * PART_BYTES;
  const size_t end = MIN (start + PART_BYTES, job->size);

  vc2_uncached_copy (job->to + start, job->from + start, end - start);
  vc2_uncached_finish ();
  if (job->picture) {
    job->guesses[index].end = end;
    vc2_picture_guess_slices (job->picture, start, &job->guesses[index]);
  }
}

const uint8_t *
vc2_cuda_pin (Vc2Lane *lane, const uint8_t *from, size_t size)
{
  struct cudaPointerAttributes attributes;

  if (size < PART_BYTES ||
      !VC2_CUDA_CHECK (lane, cudaPointerGetAttributes (&attributes, from)) ||
      attributes.type != cudaMemoryTypeUnregistered)
    return from;

  Job job = {
    .to = vc2_cuda_lane_pinned (lane, size), .from = from, .size = size
  };
  if (!job.to)
    return from;
  vc2_threads_run (lane->threads, count_parts (size), stage_part, &job);
  return job.to;
}

Vc2DeviceSlices
vc2_cuda_upload_slices (Vc2Lane *lane, const Vc2Picture *picture)
{
  const int n_parts = count_parts (picture->size);
  const size_t bytes = vc2_round_up (picture->size, 256);
  const size_t size = bytes +
      vc2_round_up (
          sizeof (uint32_t) * vc2_slice_count (&picture->slicing), 256);
  uint8_t *device = vc2_lane_scratch (lane, VC2_SCRATCH_STREAM, size);
  uint8_t *pinned =
      vc2_cuda_lane_pinned (lane, size + sizeof (Vc2Guesses) * n_parts);

  if (lane->error)
    return (Vc2DeviceSlices){};

  Job job = { pinned, picture->data, picture->size, picture,
    (Vc2Guesses *) (pinned + size) };
  vc2_threads_run (lane->threads, n_parts, stage_part, &job);
  lane->missing_slices = vc2_picture_confirm_slices (
      picture, job.guesses, n_parts, (uint32_t *) (pinned + bytes));
  VC2_STAGE (lane, copy, device, size, pinned, size, size, 1);
  return (Vc2DeviceSlices){ device, (const uint32_t *) (device + bytes) };
}
