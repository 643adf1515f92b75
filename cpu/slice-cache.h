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
  const Vc2Quantiser *quantisers;
} Vc2SliceSource;

bool vc2_slice_source_init (Vc2SliceSource *source, Vc2Lane *lane,
    const Vc2Picture *picture, const Vc2Layout *layout);

typedef struct
{
  Vc2Rectangle slices; /* that it needs */
  int *edges;          /* of the cache's columns of slices, from 0 */
  int left;            /* where in the bands that 0 is */
  int widest;
} Vc2CacheLevel;

/* A row of slices. */
typedef struct
{
  int row;
  Vc2BlockValues *blocks;
  uint8_t *values;

  /* These follow from the height of each level, and mostly stay the same. A
   * height is negated if the row is not needed for that level. */
  int heights[VC2_MAX_LEVELS + 1];
  int *counts; /* of the values to decode in each slice */
  int *starts; /* of each band in each slice */
} Vc2CacheSlot;

/* The row of slices that a band was last read from. */
typedef struct
{
  int top, bottom;
  const Vc2CacheSlot *slot;
  int row;
} Vc2CacheBand;

typedef struct
{
  const Vc2SliceSource *source;
  int component;
  int n_levels, n_bands;
  bool narrow;
  bool even; /* all slices of a row have the same shape */
  Vc2Rectangle slices;
  int slice_capacity; /* in values */
  Vc2CacheLevel levels[VC2_MAX_LEVELS + 1];
  Vc2CacheBand bands[VC2_MAX_BANDS];
  int n_slots;
  Vc2CacheSlot *slots; /* row r is in r % n_slots */
} Vc2SliceCache;

/* Reads will stay within @windows, one for each level from 0 to @levels, and
 * within @rows_apart of each other, counted in rows of the DC band. */
void vc2_slice_cache_init (Vc2SliceCache *cache, Vc2Arena *arena,
    const Vc2SliceSource *source, int component, int levels,
    const Vc2Rectangle *windows, int rows_apart);

void vc2_slice_cache_read (Vc2SliceCache *cache, int level, int band, int x,
    int y, int count, int32_t *to);
