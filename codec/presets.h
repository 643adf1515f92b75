/* The tables that a sequence header indexes (11.4, annex B). Entry 0 of each
 * preset table stands for custom values. */
#pragma once

#include "codec/sequence.h"

#define VC2_BASE_FORMATS 23
#define VC2_FRAME_RATES 17
#define VC2_ASPECT_RATIOS 7
#define VC2_SIGNAL_RANGES 9
#define VC2_COLOURS 8

extern const Vc2Ratio vc2_frame_rates[VC2_FRAME_RATES];
extern const Vc2Ratio vc2_aspect_ratios[VC2_ASPECT_RATIOS];
extern const Vc2SignalRange vc2_signal_ranges[VC2_SIGNAL_RANGES];
extern const Vc2Colour vc2_colours[VC2_COLOURS];

/* Sets the source parameters of @sequence to those of a base video format. */
void vc2_sequence_set_base_format (Vc2Sequence *sequence, int index);
