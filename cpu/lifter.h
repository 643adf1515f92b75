/* One level of the transform, on rows that pass through a small ring.
 *
 * It works on a window of the level's bands, and treats the window's edges as
 * the picture's. Results within vc2_wavelet_reach () of any other edge are
 * wrong, so a window is that much larger than the part wanted. */
#pragma once

#include "cpu/lane.h"

#define VC2_MAX_RING 16

typedef struct
{
  const Vc2Kernels *kernels;
  bool analysis;
  int vertical, horizontal; /* indices of wavelets */
  Vc2Wavelet vertical_steps, horizontal_steps;
  int lags[VC2_MAX_STEPS + 1];
  Vc2Rectangle window;
  int half;     /* from the even half of a row to its odd half */
  int next_row; /* of the bands, to be supplied */
  int ring_size;
  int32_t *ring[2][VC2_MAX_RING];
} Vc2Lifter;

/* Grows @wanted by the reach of the wavelets, within @band. */
Vc2Rectangle vc2_lifter_window (Vc2Transform transform, int level,
    const Vc2Band *band, Vc2Rectangle wanted);

void vc2_lifter_init (Vc2Lifter *lifter, Vc2Arena *arena,
    const Vc2Kernels *kernels, Vc2Transform transform, int level, bool analysis,
    Vc2Rectangle window);

/* Room for a row of both halves. */
int32_t *vc2_lifter_take_row (const Vc2Lifter *lifter, Vc2Arena *arena);

/* The even or odd row that goes with row @y of the bands. */
static inline int32_t *
vc2_lifter_row (const Vc2Lifter *lifter, int parity, int y)
{
  return lifter->ring[parity][y % lifter->ring_size];
}

/* Fills both rows that go with row @y of the bands. */
typedef void (*Vc2SupplyFunc) (void *data, int y);

/* Has rows supplied until those of @y have taken every vertical step. */
void vc2_lifter_advance (
    Vc2Lifter *lifter, int y, Vc2SupplyFunc supply, void *data);

/* Takes the horizontal steps from one row to another, or to itself. */
void vc2_lifter_across (const Vc2Lifter *lifter, int32_t *to, int32_t *from);
