/* Applies the helpers to a frame: alone, after synthesis or before analysis.
 * Channels are in GStreamer's order, and images may be in any memory. */
#pragma once

#include "codec/backend.h"

G_BEGIN_DECLS

/* In the order that they take effect. Zeros do nothing. */
typedef struct
{
  int n_mapped;
  int map[VC2_MAX_CHANNELS];
  bool opaque; /* the fourth channel is padding, and alpha is wanted */
  bool transposed, mirrored, upside_down;
  int blur_radius;
  bool interlaced;        /* blur within each field */
  Vc2Reduction reduction; /* into host memory, if it has totals */
} Vc2Helpers;

/* Whether the helpers change a picture. */
bool vc2_helpers_change (const Vc2Helpers *helpers);

/* With NULL for @to, only reduces. */
void vc2_filter (Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *from,
    const Vc2Image *to);

/* @order gives the channel of each coded component. */
void vc2_filter_synthesise (Vc2Lane *lane, const Vc2Helpers *helpers,
    const Vc2Sequence *sequence, const Vc2Coefficients *pictures, int discard,
    const int *order, const Vc2Image *to);
void vc2_filter_analyse (Vc2Lane *lane, const Vc2Helpers *helpers,
    const Vc2Image *from, const int *order, const Vc2Sequence *sequence,
    const Vc2Coefficients *pictures);

G_END_DECLS
