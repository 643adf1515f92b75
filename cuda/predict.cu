/* Dirac's motion compensation. A thread has a sample, and adds up the blocks
 * that overlap there. */
#include "cuda/launch.cuh"

namespace {

struct Predicting
{
  Vc2Prediction prediction;
  Vc2Image residual; /* signed; with no data if it is zero */
  Vc2Image to;
};

__global__ void
predict_samples (const __grid_constant__ Predicting job)
{
  const int c = (int) blockIdx.z;
  const Vc2Channel &to = job.to.channels[c];
  const Vc2Channel &residual = job.residual.channels[c];
  const Vc2BlockAxis across =
      vc2_block_axis (&job.prediction.motion, 0, to.sub_x);
  const Vc2BlockAxis down =
      vc2_block_axis (&job.prediction.motion, 1, to.sub_y);
  const int x = thread_x ();
  const int y = thread_y ();
  uint32_t sum = 0;

  await_previous_kernel ();
  if (x >= to.width || y >= to.height)
    return;

  const int shifted_x = x + vc2_block_offset (across);
  const int shifted_y = y + vc2_block_offset (down);
  for (int j = MIN (shifted_y / down.separation, down.count - 1);
      j >= 0 && shifted_y - j * down.separation < down.length; j--) {
    const int row_weight =
        vc2_block_weight (down, j, shifted_y - j * down.separation);

    for (int i = MIN (shifted_x / across.separation, across.count - 1);
        i >= 0 && shifted_x - i * across.separation < across.length; i--)
      sum += (uint32_t) vc2_block_prediction (&job.prediction,
                 &job.prediction.motion.blocks[j * across.count + i], c, x, y) *
          row_weight *
          vc2_block_weight (across, i, shifted_x - i * across.separation);
  }
  vc2_sample_store (vc2_channel_at (&to, x, y), job.to.sample_size,
      vc2_compensate (sum,
          residual.data ? *(const int32_t *) vc2_channel_at (&residual, x, y)
                        : 0,
          to.depth));
}

struct Upsampling
{
  Vc2Reference reference;
  bool across;
};

__device__ __forceinline__ void
interpolate (const Vc2Reference &reference, int from, int to, bool across)
{
  const Vc2Channel &channel = reference.picture.channels[blockIdx.z];
  int32_t line[VC2_HALF_PEL_TAPS];

  VC2_UNROLL
  for (int k = 0; k < VC2_HALF_PEL_TAPS; k++) {
    const int x =
        vc2_clamp (thread_x () + (across ? k - 3 : 0), 0, channel.width - 1);
    const int y =
        vc2_clamp (thread_y () + (across ? 0 : k - 3), 0, channel.height - 1);

    line[k] = (int32_t) vc2_sample_load (
        vc2_channel_at (&channel, x, y) + from * reference.phase_step,
        reference.picture.sample_size);
  }
  vc2_sample_store (vc2_channel_at (&channel, thread_x (), thread_y ()) +
          to * reference.phase_step,
      reference.picture.sample_size, vc2_half_pel (line, channel.depth));
}

/* The margins stay unset, since predict_samples () clamps. */
__global__ void
upsample (const __grid_constant__ Upsampling job)
{
  const Vc2Channel &channel = job.reference.picture.channels[blockIdx.z];

  await_previous_kernel ();
  if (thread_x () >= channel.width || thread_y () >= channel.height)
    return;
  if (job.across) {
    interpolate (job.reference, 0, 1, true);
    interpolate (job.reference, 2, 3, true);
  } else {
    interpolate (job.reference, 0, 2, false);
  }
}

const dim3 BLOCK (WARP, 8);

} // namespace

void
vc2_cuda_predict (Vc2Lane *lane, const Vc2Prediction *prediction,
    const Vc2Coefficients *residual, const Vc2Image *to)
{
  Predicting job = { *prediction, {}, *to };

  if (residual) {
    job.residual = vc2_lane_signed_image (lane, to);
    VC2_STAGE (lane, synthesise, residual, residual->layout.transform.depth,
        &job.residual);
  }
  launch (lane, predict_samples,
      grid_over (
          BLOCK, to->channels[0].width, to->channels[0].height, VC2_COMPONENTS),
      BLOCK, job);
}

void
vc2_cuda_upsample (Vc2Lane *lane, const Vc2Reference *reference)
{
  const Vc2Channel &luma = reference->picture.channels[0];
  const dim3 grid = grid_over (BLOCK, luma.width, luma.height, VC2_COMPONENTS);

  launch (lane, upsample, grid, BLOCK, { *reference, false });
  launch (lane, upsample, grid, BLOCK, { *reference, true });
}
