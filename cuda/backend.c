#include "cuda/backend.h"

#include "cuda/lane.h"

bool
vc2_cuda_check (Vc2Lane *lane, cudaError_t result, const char *call)
{
  return result == cudaSuccess ||
      vc2_fail (&lane->error, VC2_ERROR_DEVICE, "CUDA failed in %.*s: %s",
          (int) strcspn (call, " ("), call, cudaGetErrorString (result));
}

void *
vc2_cuda_pinned_alloc (size_t size)
{
  void *memory = NULL;

  return cudaMallocHost (&memory, size) == cudaSuccess ? memory : NULL;
}

bool
vc2_cuda_pinned_free (void *memory)
{
  return cudaFreeHost (memory) == cudaSuccess;
}

static void
wait_for_lane (Vc2Lane *lane)
{
  Vc2CudaLane *self = VC2_CUDA_LANE (lane);

  self->pinned_in_use = false;
  if (self->report &&
      VC2_CUDA_CHECK (lane, cudaStreamSynchronize (self->stream))) {
    lane->overflowed |= self->report->overflowed;
    self->report->overflowed = 0;
    memcpy (
        lane->trial_sizes, self->report->trial_sizes, sizeof lane->trial_sizes);
    lane->packed_bytes = self->report->packed_bytes;
  }
}

static void
close_lane (Vc2Lane *lane)
{
  Vc2CudaLane *self = VC2_CUDA_LANE (lane);

  if (self->stream)
    VC2_CUDA_CHECK (lane, cudaStreamDestroy (g_steal_pointer (&self->stream)));
  if (self->neighbours_done)
    VC2_CUDA_CHECK (
        lane, cudaEventDestroy (g_steal_pointer (&self->neighbours_done)));
  VC2_CUDA_CHECK (lane, cudaFreeHost (g_steal_pointer (&self->report)));
  VC2_CUDA_CHECK (lane, cudaFreeHost (g_steal_pointer (&self->pinned.data)));
  VC2_CUDA_CHECK (lane, cudaFreeHost (g_steal_pointer (&self->spare.data)));
}

static void
open_lane (Vc2Lane *lane)
{
  Vc2CudaLane *self = VC2_CUDA_LANE (lane);

  for (int index = 0; index < VC2_QUANTISERS; index++)
    self->quantisers[index] = vc2_quantiser (index, true);

  if (VC2_CUDA_CHECK (lane,
          cudaStreamCreateWithFlags (&self->stream, cudaStreamNonBlocking)) &&
      VC2_CUDA_CHECK (lane,
          cudaEventCreateWithFlags (
              &self->neighbours_done, cudaEventDisableTiming)) &&
      VC2_CUDA_CHECK (lane,
          cudaMallocHost ((void **) &self->report, sizeof *self->report))) {
    *self->report = (Vc2CudaReport){};

    vc2_cuda_probe (lane);
    wait_for_lane (lane);
  }
  if (lane->error)
    close_lane (lane);
}

/* Other elements may let go of a buffer that their kernels still use. Their
 * streams are blocking, so the default stream follows them all. */
static void
begin_job (Vc2Lane *lane)
{
  const Vc2CudaLane *self = VC2_CUDA_LANE (lane);

  VC2_CUDA_CHECK (
      lane, cudaEventRecord (self->neighbours_done, cudaStreamLegacy));
  VC2_CUDA_CHECK (
      lane, cudaStreamWaitEvent (self->stream, self->neighbours_done, 0));
}

static void *
alloc (Vc2Lane *lane, size_t size)
{
  void *memory = NULL;

  return VC2_CUDA_CHECK (lane, cudaMalloc (&memory, size)) ? memory : NULL;
}

static void
release (Vc2Lane *lane, void *memory)
{
  if (memory)
    VC2_CUDA_CHECK (lane, cudaFree (memory));
}

static void
unpack (Vc2Lane *lane, const Vc2Picture *picture, int levels,
    const Vc2Coefficients *to)
{
  const Vc2DeviceSlices slices = vc2_cuda_upload_slices (lane, picture);

  vc2_cuda_unpack_slices (lane, &picture->slicing, slices, levels, to);
  if (picture->slicing.low_delay)
    vc2_cuda_predict_dc (lane, to);
}

static void
synthesise (
    Vc2Lane *lane, const Vc2Coefficients *from, int levels, const Vc2Image *to)
{
  const Vc2Transform transform = from->layout.transform;

  if (levels == vc2_transform_levels (transform) ||
      to->sample_size == VC2_SIGNED_SAMPLES) {
    vc2_cuda_synthesise (lane, from, levels, to);
    return;
  }

  const Vc2Image low_band = vc2_lane_signed_image (lane, to);
  VC2_STAGE (lane, synthesise, from, levels, &low_band);
  VC2_STAGE (
      lane, shrink, &low_band, vc2_shrink_after (transform, levels, 0, 0), to);
}

static void
decode (Vc2Lane *lane, const Vc2Picture *picture, const Vc2Layout *layout,
    int levels, const Vc2Image *to)
{
  const Vc2Coefficients coefficients = { .layout = *layout,
    .data = vc2_lane_scratch (lane, VC2_SCRATCH_COEFFICIENTS, layout->size),
    .on_device = true };

  VC2_STAGE (lane, unpack, picture, levels, &coefficients);
  VC2_STAGE (lane, synthesise, &coefficients, levels, to);
}

const Vc2Backend vc2_cuda_backend = {
  .name = "cuda",
  .on_device = true,
  .lane_size = sizeof (Vc2CudaLane),
  .trials_at_once = VC2_MAX_TRIALS,
  .open = open_lane,
  .close = close_lane,
  .begin = begin_job,
  .wait = wait_for_lane,
  .alloc = alloc,
  .release = release,
  .host_memory = vc2_cuda_lane_pinned,
  .copy = vc2_cuda_copy,
  .unpack = unpack,
  .synthesise = synthesise,
  .decode = decode,
  .analyse = vc2_cuda_analyse,
  .measure = vc2_cuda_measure,
  .pack = vc2_cuda_pack,
  .shrink = vc2_cuda_shrink,
  .remap = vc2_cuda_remap,
  .blur = vc2_cuda_blur,
  .reduce = vc2_cuda_reduce,
  .predict = vc2_cuda_predict,
  .upsample = vc2_cuda_upsample,
};
