/* Quantises the subbands of a picture and writes its slices (clause 13). */
#pragma once

#include "tests/support/bit-writer.h"
#include "tests/support/reference.h"

typedef struct
{
  int columns, rows;
  int matrix[REF_MAX_BANDS];
  int quantiser;
  int quantiser_spread; /* each slice adds up to this much, at random */
  bool
      ragged; /* blocks are often empty, cut in mid-code, or followed by junk */

  int prefix_bytes; /* High Quality */
  int size_scaler;  /* High Quality; raised if the largest block needs it */
  int total_bytes;  /* Low Delay; 0 is enough for the largest slice */
} Slicing;

typedef struct SliceWriter SliceWriter;

/* Works in place on the three @components. */
SliceWriter *slice_writer_new (
    RefBands *components, const Slicing *slicing, bool low_delay, GRand *rand);

/* The slice parameters and the quantisation matrix. */
void slice_writer_put_parameters (const SliceWriter *self, BitWriter *writer);
void slice_writer_put_slice (SliceWriter *self, BitWriter *writer, int slice);

/* Leaves in the components what a decoder gets, and frees @self. */
void slice_writer_finish (SliceWriter *self);
