/* Low Delay's DC prediction (13.4), as a wavefront: a thread has a row, and
 * stays one run of columns behind the thread above it. */
#include "cuda/launch.cuh"

namespace {

constexpr int MAX_THREADS = 1024;
constexpr int RUN = 4;
/* Runs are loaded this many ticks early, so that no tick waits for memory. */
constexpr int AHEAD = 4;

using Run = Vector<int32_t, RUN>;

struct RowPredictor
{
  bool has_above;
  int32_t left, above_left;

  __device__ __forceinline__ Run predict (Run run, const Run &above, bool first)
  {
    VC2_UNROLL
    for (int i = 0; i < RUN; i++) {
      const int32_t prediction = has_above && (i > 0 || !first)
          ? vc2_dc_prediction (left, above_left, above.at[i])
          : left + above.at[i];

      left = (int32_t) ((uint32_t) run.at[i] + (uint32_t) prediction);
      above_left = above.at[i];
      run.at[i] = left;
    }
    return run;
  }
};

__global__ void
__launch_bounds__ (MAX_THREADS)
    predict_dc (const __grid_constant__ Vc2Image bands)
{
  __shared__ Run newest[2][MAX_THREADS];
  const Vc2Channel band = bands.channels[blockIdx.x];
  const int thread = (int) threadIdx.x;
  const int runs = vc2_divide_up (band.width, RUN);

  await_previous_kernel ();
  for (int top = 0; top < band.height; top += (int) blockDim.x) {
    const int y = top + thread;
    const int ticks = runs + MIN ((int) blockDim.x, band.height - top) - 1;
    const unsigned own_runs = y < band.height ? runs : 0;
    auto *row = (Run *) vc2_channel_at (&band, 0, MIN (y, band.height - 1));
    RowPredictor predictor = { y > 0, 0, 0 };
    Run loaded[AHEAD] = {};

    for (int tick = -AHEAD; tick < ticks; tick += AHEAD) {
      VC2_UNROLL
      for (int k = 0; k < AHEAD; k++) {
        const int x = tick + k - thread;

        if ((unsigned) x < own_runs) {
          Run above = {};

          if (thread > 0)
            above = newest[(k + 1) % 2][thread - 1];
          else if (y > 0)
            above = *(const Run *) vc2_channel_at (&band, x * RUN, y - 1);
          row[x] = newest[k % 2][thread] =
              predictor.predict (loaded[k], above, x == 0);
        }
        if ((unsigned) (x + AHEAD) < own_runs)
          loaded[k] = row[x + AHEAD];
        __syncthreads ();
      }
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
