/* Turns signed samples into a picture, of the same size or smaller. */
#include "cuda/launch.cuh"

namespace {

struct Shrinking
{
  Vc2Image from, to;
  Vc2Shrink shrink;
};

__global__ void
shrink_samples (const __grid_constant__ Shrinking job)
{
  const Vc2Channel &to = job.to.channels[blockIdx.z];

  await_previous_kernel ();
  if (!to.data || thread_x () >= to.width || thread_y () >= to.height)
    return;

  uint8_t *at = vc2_channel_at (&to, thread_x (), thread_y ());
  const int32_t value = vc2_shrink_sample (
      &job.from.channels[blockIdx.z], job.shrink, thread_x (), thread_y ());
  if (job.to.sample_size == VC2_SIGNED_SAMPLES)
    *(int32_t *) at = value;
  else
    vc2_sample_store (at, job.to.sample_size,
        vc2_sample_from_signed (value, to.depth, to.shift));
}

} // namespace

void
vc2_cuda_shrink (
    Vc2Lane *lane, const Vc2Image *from, Vc2Shrink shrink, const Vc2Image *to)
{
  const dim3 block (128, 4);

  launch (lane, shrink_samples,
      grid_over (
          block, to->channels[0].width, to->channels[0].height, VC2_COMPONENTS),
      block, { *from, *to, shrink });
}

void
vc2_cuda_probe (Vc2Lane *lane)
{
  cudaFuncAttributes kernel;

  /* Code that was built for an older card does not wait for the one before. */
  VC2_CUDA_LANE (lane)->overlaps_launches =
      VC2_CUDA_CHECK (lane, cudaFuncGetAttributes (&kernel, shrink_samples)) &&
      kernel.ptxVersion >= 90;
  launch (lane, shrink_samples, dim3 (1), dim3 (1), {});
}
