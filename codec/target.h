/* Takes the output of synthesis to an image of any size and layout. */
#pragma once

#include "codec/backend.h"

G_BEGIN_DECLS

#define VC2_MAX_DISCARD_LEVELS 3

typedef struct
{
  /* Synthesise this many levels into this image. Most often it is the output
   * itself, and nothing is left to do. */
  int levels;
  Vc2Image image;

  Vc2Shrink shrink; /* if the transform has too few levels to leave out */
  Vc2Image planar;
  Vc2Image output;
  bool shrinks, remaps;
} Vc2Target;

/* @output is one picture, with its channels in coded order, 2^@discard times
 * smaller than those of @sequence. */
Vc2Target vc2_target_begin (Vc2Lane *lane, const Vc2Sequence *sequence,
    Vc2Transform transform, int discard, const Vc2Image *output);

/* Whether such an output needs no remapping. Only then may it be flipped, or
 * lack channels. */
bool vc2_target_is_direct (
    const Vc2Sequence *sequence, int discard, const Vc2Image *output);

void vc2_target_finish (Vc2Lane *lane, const Vc2Target *target);

/* The inverse transform of @coefficients, into such an output. */
void vc2_synthesise (Vc2Lane *lane, const Vc2Sequence *sequence,
    const Vc2Coefficients *coefficients, int discard, const Vc2Image *output);

G_END_DECLS
