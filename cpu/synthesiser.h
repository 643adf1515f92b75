/* The inverse transform of an area of one component, a row at a time. Each
 * level pulls rows from the coarser one, so the work stays in cache. */
#pragma once

#include "cpu/lifter.h"
#include "cpu/unpack.h"

typedef struct
{
  const Vc2Kernels *kernels;
  const Vc2Layout *layout;
  int levels;
  int32_t multiplier; /* of the output, as in a Vc2Shrink */

  /* The first @stored_bands are in memory, and the rest come from slices. */
  int stored_bands;
  uint8_t *stored;
  const Vc2SliceSource *slices;
} Vc2BandSource;

Vc2BandSource vc2_stored_bands (
    const Vc2Lane *lane, const Vc2Coefficients *coefficients, int levels);

typedef struct Vc2Synthesiser Vc2Synthesiser;

typedef struct
{
  Vc2Synthesiser *synthesiser;
  int number;
  Vc2Lifter lifter;
  int32_t *row;
} Vc2SynthesisLevel;

struct Vc2Synthesiser
{
  const Vc2BandSource *source;
  int component;
  Vc2Rectangle area;
  int32_t *row; /* of the output, before it is multiplied */
  Vc2SliceCache cache;
  Vc2SynthesisLevel levels[VC2_MAX_LEVELS + 1];
};

/* @area starts on an even column. */
void vc2_synthesiser_init (Vc2Synthesiser *self, Vc2Arena *arena,
    const Vc2BandSource *source, int component, Vc2Rectangle area);

/* Writes the area's part of row @y at the start of @to. Rows go downwards. */
void vc2_synthesiser_row (
    Vc2Synthesiser *self, int y, const Vc2Channel *to, int sample_size);
