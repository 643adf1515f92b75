/* Writes the headers of a High Quality stream. Each function takes memory that
 * starts as zeros, and returns how many bytes it wrote. */
#pragma once

#include "codec/picture.h"

/* Both include the parse info, but leave it to vc2_unit_write (). */

/* Raises the major version in @sequence if its colours need that. */
size_t vc2_sequence_write (uint8_t *data, Vc2Sequence *sequence);

size_t vc2_picture_write (uint8_t *data, const Vc2Sequence *sequence,
    uint32_t number, Vc2Transform transform, const Vc2Slicing *slicing);
