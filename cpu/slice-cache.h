/* Serves rows of bands straight from a picture's slices. It keeps the few rows
 * of slices that synthesis is working on, decoded but still quantised. */
#pragma once

#include "cpu/lane.h"

/* A picture, and what every task that decodes it needs. */
typedef struct
{
  Vc2Lane *lane;
  const Vc2Picture *picture;
  const Vc2Layout *layout;
  const uint32_t *offsets;
  Vc2Quantiser quantisers[VC2_QUANTISERS];
} Vc2SliceSource;

bool vc2_slice_source_init (Vc2SliceSource *source, Vc2Lane *lane,
    const Vc2Picture *picture, const Vc2Layout *layout);

typedef struct
{
  const Vc2SliceSource *source;
  int component;
  int levels;
  bool narrow;
  Vc2Rectangle slices[VC2_MAX_LEVELS + 1]; /* that each level needs */
  Vc2Rectangle all_slices;
  int *edges[VC2_MAX_LEVELS + 1];
  int slice_capacity; /* in values */

  /* Row r of slices is in slot r % n_slots. */
  int n_slots;
  int *slot_rows;
  Vc2BlockValues *blocks;
  int *starts;
  uint8_t *values;
} Vc2SliceCache;

/* Reads will stay within @windows, one for each level from 0 to @levels, and
 * within @rows_apart of each other, counted in rows of the DC band. */
void vc2_slice_cache_init (Vc2SliceCache *cache, Vc2Arena *arena,
    const Vc2SliceSource *source, int component, int levels,
    const Vc2Rectangle *windows, int rows_apart);

void vc2_slice_cache_read (Vc2SliceCache *cache, int level, int band, int x,
    int y, int count, int32_t *to);
