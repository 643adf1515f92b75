/* Low Delay's DC prediction (13.4), as a wavefront: a thread has a row, and
 * stays one column behind the thread above it. */
#include "cuda/launch.cuh"

namespace {

constexpr int MAX_THREADS = 1024;

__global__ void
__launch_bounds__ (MAX_THREADS)
    predict_dc (const __grid_constant__ Vc2Image bands)
{
  __shared__ int32_t newest[2][MAX_THREADS];
  const Vc2Channel &band = bands.channels[blockIdx.x];
  const int thread = (int) threadIdx.x;

  await_previous_kernel ();
  for (int top = 0; top < band.height; top += (int) blockDim.x) {
    const int y = top + thread;
    const int rows = MIN ((int) blockDim.x, band.height - top);
    auto *row = (int32_t *) vc2_channel_at (&band, 0, MIN (y, band.height - 1));
    int32_t left = 0;
    int32_t above_left = 0;

    for (int tick = 0; tick < band.width + rows - 1; tick++) {
      const int x = tick - thread;

      if (x >= 0 && x < band.width && thread < rows) {
        int32_t above = 0;

        if (thread > 0)
          above = newest[(tick + 1) % 2][thread - 1];
        else if (y > 0)
          above = *(const int32_t *) vc2_channel_at (&band, x, y - 1);

        const int32_t prediction = x > 0 && y > 0
            ? vc2_dc_prediction (left, above_left, above)
            : left + above;
        left = (int32_t) ((uint32_t) row[x] + (uint32_t) prediction);
        above_left = above;
        row[x] = newest[tick % 2][thread] = left;
      }
      __syncthreads ();
    }
  }
}

} // namespace

void
vc2_cuda_predict_dc (Vc2Lane *lane, const Vc2Coefficients *coefficients)
{
  const Vc2Image bands = vc2_lane_low_bands (lane, coefficients, 1);
  const int threads =
      MIN ((int) vc2_round_up (bands.channels[0].height, WARP), MAX_THREADS);

  launch (lane, predict_dc, dim3 (VC2_COMPONENTS), dim3 (threads), bands);
}
