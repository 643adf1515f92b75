/* What the GPU stages share. */
#pragma once

#include <cuda_runtime_api.h>

#include "codec/backend.h"
#include "codec/quantiser.h"

G_BEGIN_DECLS

/* Host memory that kernels write their few results to. */
typedef struct
{
  int overflowed;
  Vc2TrialSize trial_sizes[VC2_MAX_TRIALS];
  size_t packed_bytes;
} Vc2CudaReport;

typedef struct
{
  Vc2Lane lane;
  cudaStream_t stream;
  cudaEvent_t neighbours_done;
  bool overlaps_launches;
  Vc2CudaReport *report;
  Vc2Scratch pinned;
  bool pinned_in_use; /* by a copy that may not have run yet */
  Vc2Scratch spare;   /* pinned too, and never in use */
  Vc2Quantiser quantisers[VC2_QUANTISERS];
} Vc2CudaLane;

#define VC2_CUDA_LANE(lane) ((Vc2CudaLane *) (lane))

/* Notes a failed call in the lane. */
#define VC2_CUDA_CHECK(lane, call) vc2_cuda_check ((lane), (call), #call)
bool vc2_cuda_check (Vc2Lane *lane, cudaError_t result, const char *call);

/* The lane's pinned memory. Like vc2_lane_scratch (), but on the host, so it
 * waits for the copies that still read it. */
void *vc2_cuda_lane_pinned (Vc2Lane *lane, size_t size);

void vc2_cuda_copy (Vc2Lane *lane, uint8_t *to, size_t to_stride,
    const uint8_t *from, size_t from_stride, size_t row_bytes, int rows);

/* A picture's bytes, and the offset of each slice, on the device. */
typedef struct
{
  const uint8_t *data;
  const uint32_t *offsets;
} Vc2DeviceSlices;

Vc2DeviceSlices vc2_cuda_upload_slices (
    Vc2Lane *lane, const Vc2Picture *picture);
void vc2_cuda_unpack_slices (Vc2Lane *lane, const Vc2Slicing *slicing,
    Vc2DeviceSlices slices, int levels, const Vc2Coefficients *to);
void vc2_cuda_predict_dc (Vc2Lane *lane, const Vc2Coefficients *coefficients);
void vc2_cuda_synthesise (
    Vc2Lane *lane, const Vc2Coefficients *from, int levels, const Vc2Image *to);
void vc2_cuda_analyse (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Coefficients *to);
void vc2_cuda_measure (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials);
void vc2_cuda_pack (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials, const Vc2Choice *choice,
    uint8_t *to);
void vc2_cuda_shrink (
    Vc2Lane *lane, const Vc2Image *from, Vc2Shrink shrink, const Vc2Image *to);
void vc2_cuda_remap (Vc2Lane *lane, const Vc2Image *from, const Vc2Image *to);
void vc2_cuda_predict (Vc2Lane *lane, const Vc2Prediction *prediction,
    const Vc2Coefficients *residual, const Vc2Image *to);
void vc2_cuda_upsample (Vc2Lane *lane, const Vc2Reference *reference);
void vc2_cuda_blur (
    Vc2Lane *lane, const Vc2Image *from, int radius, const Vc2Image *to);
void vc2_cuda_reduce (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Reduction *reduction);

/* Runs a kernel, which shows that this build has code for the card, and finds
 * out whether launches may overlap. */
void vc2_cuda_probe (Vc2Lane *lane);

G_END_DECLS
