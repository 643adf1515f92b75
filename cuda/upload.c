/* Brings a coded picture to the device. The host's share of this takes longer
 * than all the kernels, so threads split it. */
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "cuda/lane.h"

#define PART_BYTES ((size_t) 1 << 20)

typedef struct
{
  Vc2Lane *lane;
  const Vc2Picture *picture;
  uint8_t *bytes;
  uint32_t *offsets;
} Job;

/* Only the device reads @to, so it is kept out of the cache. */
static void
copy_past_cache (uint8_t *to, const uint8_t *from, size_t size)
{
  size_t done = 0;

#ifdef __SSE2__
  for (; done + sizeof (__m128i) <= size; done += sizeof (__m128i))
    _mm_stream_si128 ((__m128i *) (to + done),
        _mm_loadu_si128 ((const __m128i *) (from + done)));
  _mm_sfence ();
#endif
  memcpy (to + done, from + done, size - done);
}

static void
stage_part (void *data, int index)
{
  const Job *job = data;
  const Vc2Picture *picture = job->picture;

  if (index == 0) {
    job->lane->missing_slices =
        vc2_picture_locate_slices (picture, job->offsets);
  } else {
    const size_t start = (index - 1) * PART_BYTES;
    copy_past_cache (job->bytes + start, picture->data + start,
        MIN (PART_BYTES, picture->size - start));
  }
}

Vc2DeviceSlices
vc2_cuda_upload_slices (Vc2Lane *lane, const Vc2Picture *picture)
{
  const size_t bytes = vc2_round_up (picture->size, 256);
  const size_t size =
      bytes + sizeof (uint32_t) * vc2_slice_count (&picture->slicing);
  uint8_t *device = vc2_lane_scratch (lane, VC2_SCRATCH_STREAM, size);
  uint8_t *pinned = vc2_cuda_lane_pinned (lane, size);

  if (lane->error)
    return (Vc2DeviceSlices){ 0 };

  Job job = { lane, picture, pinned, (uint32_t *) (pinned + bytes) };
  if (picture->size > PART_BYTES / 4) {
    vc2_threads_run (lane->threads,
        1 + (int) (vc2_round_up (picture->size, PART_BYTES) / PART_BYTES),
        stage_part, &job);
  } else {
    stage_part (&job, 1);
    stage_part (&job, 0);
  }
  VC2_STAGE (lane, copy, device, size, pinned, size, size, 1);
  return (Vc2DeviceSlices){ device, (const uint32_t *) (device + bytes) };
}
