/* What the CPU stages share: their kernels, and memory for their tasks. */
#pragma once

#include "codec/backend.h"
#include "cpu/kernels.h"

typedef struct
{
  Vc2Lane lane;
  const Vc2Kernels *kernels;
} Vc2CpuLane;

static inline const Vc2Kernels *
vc2_cpu_kernels (const Vc2Lane *lane)
{
  return ((const Vc2CpuLane *) lane)->kernels;
}

/* Hands out pieces of one block. Without @data it only adds up their sizes, so
 * the code that sets a task up runs twice: to measure, then for real. */
typedef struct
{
  uint8_t *data;
  size_t used;
} Vc2Arena;

/* A piece is aligned, and has a vector's worth of slack on both sides. */
void *vc2_arena_take (Vc2Arena *arena, size_t size);

/* Gives a measured arena this thread's memory, and starts it again. */
bool vc2_arena_commit (Vc2Arena *arena, Vc2Lane *lane);

/* Cuts @size into @count parts, and returns the start of part @index. */
static inline int
vc2_part_start (int size, int index, int count)
{
  return (int) ((int64_t) size * index / count);
}

/* How many strips of at least @min_rows keep the threads busy. */
int vc2_cpu_strips (const Vc2Lane *lane, int rows, int min_rows);

void vc2_cpu_unpack (Vc2Lane *lane, const Vc2Picture *picture, int levels,
    const Vc2Coefficients *to);
void vc2_cpu_synthesise (
    Vc2Lane *lane, const Vc2Coefficients *from, int levels, const Vc2Image *to);
void vc2_cpu_decode (Vc2Lane *lane, const Vc2Picture *picture,
    const Vc2Layout *layout, int levels, const Vc2Image *to);
void vc2_cpu_analyse (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Coefficients *to);
void vc2_cpu_measure (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials);
void vc2_cpu_pack (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials, const Vc2Choice *choice,
    uint8_t *to);
void vc2_cpu_shrink (
    Vc2Lane *lane, const Vc2Image *from, Vc2Shrink shrink, const Vc2Image *to);
void vc2_cpu_remap (Vc2Lane *lane, const Vc2Image *from, const Vc2Image *to);
void vc2_cpu_predict (Vc2Lane *lane, const Vc2Prediction *prediction,
    const Vc2Coefficients *residual, const Vc2Image *to);
void vc2_cpu_upsample (Vc2Lane *lane, const Vc2Reference *reference);
void vc2_cpu_blur (
    Vc2Lane *lane, const Vc2Image *from, int radius, const Vc2Image *to);
void vc2_cpu_reduce (
    Vc2Lane *lane, const Vc2Image *from, const Vc2Reduction *reduction);
