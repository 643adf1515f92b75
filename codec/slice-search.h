/* Locates slices in several parts of a picture at once.
 *
 * A slice is only found from the one before. But a guess can be checked: once
 * the true chain reaches a guessed slice, all that follow it are true too. */
#pragma once

#include "codec/picture.h"

G_BEGIN_DECLS

#define VC2_MAX_GUESSES 16384

typedef struct
{
  size_t end; /* of the part */
  int count;
  uint32_t offsets[VC2_MAX_GUESSES];
} Vc2Guesses;

/* Guesses the slices that start from byte @start to @guesses->end. */
void vc2_picture_guess_slices (
    const Vc2Picture *picture, size_t start, Vc2Guesses *guesses);

/* Like vc2_picture_locate_slices (), and with the same result. */
int vc2_picture_confirm_slices (const Vc2Picture *picture,
    const Vc2Guesses *parts, int n_parts, uint32_t *offsets);

G_END_DECLS
