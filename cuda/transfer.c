/* Moves bytes between the host and the device. The copy to pinned memory takes
 * longer than all the kernels, so threads share it. */
#include "codec/slice-search.h"
#include "codec/uncached.h"
#include "cuda/lane.h"

/* A part is still in the cache when its slices are looked for. */
#define STREAM_PART_BYTES ((size_t) 512 << 10)
/* Smaller, since the planes of an image come one at a time. */
#define IMAGE_PART_BYTES ((size_t) 128 << 10)
/* The device fetches one band of an image while threads pin the next. */
#define BAND_BYTES ((size_t) 8 << 20)

typedef struct
{
  uint8_t *to;
  const uint8_t *from;
  size_t size, part_bytes;
  const Vc2Picture *picture; /* if that is what is copied */
  Vc2Guesses *guesses;
} Job;

static int
count_parts (size_t size, size_t part_bytes)
{
  return (int) (vc2_round_up (size, part_bytes) / part_bytes);
}

static void
stage_part (void *data, int index)
{
  const Job *job = data;
  const size_t start = index * job->part_bytes;
  const size_t end = MIN (start + job->part_bytes, job->size);

  vc2_uncached_copy (job->to + start, job->from + start, end - start);
  vc2_uncached_finish ();
  if (job->picture) {
    job->guesses[index].end = end;
    vc2_picture_guess_slices (job->picture, start, &job->guesses[index]);
  }
}

static void *
reserve_pinned (Vc2Lane *lane, Vc2Scratch *pinned, size_t size)
{
  if (size > pinned->size && !lane->error) {
    size += size / 4;
    VC2_CUDA_CHECK (lane, cudaFreeHost (pinned->data));
    *pinned = (Vc2Scratch){};
    if (VC2_CUDA_CHECK (lane, cudaMallocHost (&pinned->data, size)))
      pinned->size = size;
  }
  return lane->error ? NULL : pinned->data;
}

static void
await_pinned (Vc2Lane *lane)
{
  if (VC2_CUDA_LANE (lane)->pinned_in_use)
    lane->backend->wait (lane);
}

void *
vc2_cuda_lane_pinned (Vc2Lane *lane, size_t size)
{
  await_pinned (lane);
  return reserve_pinned (lane, &VC2_CUDA_LANE (lane)->pinned, size);
}

/* Returns a copy of @from in the lane's pinned memory, or NULL. */
static const uint8_t *
pin (Vc2Lane *lane, const uint8_t *from, size_t size)
{
  Vc2CudaLane *self = VC2_CUDA_LANE (lane);
  Job job = { .to = reserve_pinned (lane, &self->spare, size),
    .from = from,
    .size = size,
    .part_bytes = IMAGE_PART_BYTES };

  if (!job.to)
    return NULL;
  vc2_threads_run (
      lane->threads, count_parts (size, job.part_bytes), stage_part, &job);
  await_pinned (lane);

  const Vc2Scratch filled = self->spare;
  self->spare = self->pinned;
  self->pinned = filled;
  return job.to;
}

static bool
is_ordinary_memory (Vc2Lane *lane, const uint8_t *from)
{
  struct cudaPointerAttributes attributes;

  return VC2_CUDA_CHECK (lane, cudaPointerGetAttributes (&attributes, from)) &&
      attributes.type == cudaMemoryTypeUnregistered;
}

static void
enqueue_copy (Vc2Lane *lane, uint8_t *to, size_t to_stride, const uint8_t *from,
    size_t from_stride, size_t row_bytes, int rows)
{
  Vc2CudaLane *self = VC2_CUDA_LANE (lane);

  self->pinned_in_use |=
      (uintptr_t) from - (uintptr_t) self->pinned.data < self->pinned.size;
  if (to_stride == row_bytes && from_stride == row_bytes)
    VC2_CUDA_CHECK (lane,
        cudaMemcpyAsync (
            to, from, row_bytes * rows, cudaMemcpyDefault, self->stream));
  else
    VC2_CUDA_CHECK (lane,
        cudaMemcpy2DAsync (to, to_stride, from, from_stride, row_bytes, rows,
            cudaMemcpyDefault, self->stream));
}

void
vc2_cuda_copy (Vc2Lane *lane, uint8_t *to, size_t to_stride,
    const uint8_t *from, size_t from_stride, size_t row_bytes, int rows)
{
  if (!is_ordinary_memory (lane, from)) {
    enqueue_copy (lane, to, to_stride, from, from_stride, row_bytes, rows);
    return;
  }

  const int band_rows = MAX ((int) (BAND_BYTES / from_stride), 1);
  for (int y = 0; y < rows; y += band_rows) {
    const int count = MIN (band_rows, rows - y);
    const uint8_t *band = pin (
        lane, from + y * from_stride, (count - 1) * from_stride + row_bytes);

    if (band)
      enqueue_copy (lane, to + y * to_stride, to_stride, band, from_stride,
          row_bytes, count);
  }
}

Vc2DeviceSlices
vc2_cuda_upload_slices (Vc2Lane *lane, const Vc2Picture *picture)
{
  const int n_parts = count_parts (picture->size, STREAM_PART_BYTES);
  const size_t bytes = vc2_round_up (picture->size, 256);
  const size_t size = bytes +
      vc2_round_up (
          sizeof (uint32_t) * vc2_slice_count (&picture->slicing), 256);
  uint8_t *device = vc2_lane_scratch (lane, VC2_SCRATCH_STREAM, size);
  uint8_t *pinned =
      vc2_cuda_lane_pinned (lane, size + sizeof (Vc2Guesses) * n_parts);

  if (lane->error)
    return (Vc2DeviceSlices){};

  Job job = { pinned, picture->data, picture->size, STREAM_PART_BYTES, picture,
    (Vc2Guesses *) (pinned + size) };
  vc2_threads_run (lane->threads, n_parts, stage_part, &job);
  lane->missing_slices = vc2_picture_confirm_slices (
      picture, job.guesses, n_parts, (uint32_t *) (pinned + bytes));
  VC2_STAGE (lane, copy, device, size, pinned, size, size, 1);
  return (Vc2DeviceSlices){ device, (const uint32_t *) (device + bytes) };
}
