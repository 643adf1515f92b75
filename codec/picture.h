/* Pictures made of slices, whole or in fragments (clauses 12 and 14). */
#pragma once

#include "codec/slices.h"
#include "codec/units.h"

G_BEGIN_DECLS

#define VC2_MAX_PICTURE_HEADER_BYTES 512

typedef struct
{
  const uint8_t *data; /* from the parse info of the first unit */
  size_t size;         /* to the end of the last unit, or beyond */
  size_t header_size;
  int code;
  bool core_syntax; /* then it has no slices: see codec/dirac/ */
  uint32_t number;
  Vc2Transform transform;
  Vc2Slicing slicing;
} Vc2Picture;

/* Reads the header of a picture, or of the fragment that starts one. */
bool vc2_picture_read (Vc2Picture *picture, const Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error);

/* The number of a fragment's first slice, at most the number of slices. */
int vc2_fragment_first_slice (
    const Vc2Fragment *fragment, const Vc2Slicing *slicing);

/* Steps over @count slices, from slice @first at *@position, and notes their
 * @offsets unless that is NULL. Returns how many lie wholly within @size. */
int vc2_slices_walk (const Vc2Slicing *slicing, const uint8_t *data,
    size_t size, size_t *position, int first, int count, uint32_t *offsets);

/* Sets the offset of every slice, and returns how many are missing. */
int vc2_picture_locate_slices (const Vc2Picture *picture, uint32_t *offsets);

/* Undoes the spatial prediction of a wide DC band, in place (13.4). */
void vc2_predict_dc (uint8_t *coefficients, const Vc2Band *band);

G_END_DECLS
