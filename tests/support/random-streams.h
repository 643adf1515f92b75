/* Seeded random pictures, and streams of them. */
#pragma once

#include "tests/support/stream-writer.h"

typedef enum
{
  PATTERN_NOISE,
  PATTERN_EXTREME_NOISE, /* each sample is black or white */
  PATTERN_CHEQUERS,      /* black and white, so that one band peaks */
  PATTERNS,
} Pattern;

/* From @low to @high, both included. */
int random_between (GRand *rand, int low, int high);

bool one_in (GRand *rand, int chances);

RefArray random_samples (
    GRand *rand, const StreamFormat *format, int component, Pattern pattern);

/* Any legal format of at most @max_side samples a side. */
StreamFormat random_format (GRand *rand, int max_side);
RefTransform random_transform (GRand *rand, const StreamFormat *format);
StreamCoding random_coding (GRand *rand, const StreamFormat *format);

/* Codes a picture of noise. A few coefficients, of any band but DC, are
 * replaced by values of up to @spike_bits. */
void stream_put_noise_picture (Stream *stream, RefTransform transform,
    const StreamCoding *coding, int spike_bits);

/* As many of those as make a frame. */
void stream_put_noise (Stream *stream, RefTransform transform,
    const StreamCoding *coding, int spike_bits);

/* A whole sequence, in which each frame is coded in another way. */
void stream_put_random_sequence (
    Stream *stream, const StreamFormat *format, int n_frames);
