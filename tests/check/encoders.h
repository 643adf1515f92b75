/* What the encoder's suites share. */
#pragma once

#include "tests/check/feed.h"

#define N_WAVELETS 7

/* Launch lines that rate properties can be added to. */
#define WHOLE_ENCODER "vc2enc name=it"
#define STAGED_ENCODER "vc2wavelet name=transform ! vc2entropyenc name=it"
#define FIELD_ENCODER "vc2enc name=it picture-coding=fields"

#define N_ENCODER_ROUTES 2
static const char *const encoder_routes[N_ENCODER_ROUTES] = { WHOLE_ENCODER,
  STAGED_ENCODER };

/* Every way to encode. */
static const char *const encoder_lines[] = { WHOLE_ENCODER, STAGED_ENCODER,
  FIELD_ENCODER };

/* Each is as the decoder would name it. */
static const char *const truthful_fields[] = {
  "colorimetry=bt709, framerate=30000/1001",
  "colorimetry=bt601, pixel-aspect-ratio=10/11, " BOTTOM_FIRST,
  "colorimetry=2:4:16:3, pixel-aspect-ratio=12/11, " TOP_FIRST,
  "colorimetry=1:3:5:1, pixel-aspect-ratio=7/5, framerate=7/3",
  "colorimetry=2:3:1:1, framerate=120/1, " PROGRESSIVE,
  "colorimetry=bt2020-10, framerate=60000/1001",
  "colorimetry=bt2020-10, " BOTTOM_FIRST,
  "colorimetry=bt2100-pq, framerate=100/1",
  "colorimetry=bt2100-hlg, " TOP_FIRST,
};

#define UNIT_HEADER_BYTES 13
#define NEXT_OFFSET_AT 5

static inline guint32
read_number (GstBuffer *buffer, gsize offset)
{
  guint32 number;

  assert_equals_int (
      gst_buffer_extract (buffer, offset, &number, sizeof number),
      sizeof number);
  return GUINT32_FROM_BE (number);
}

/* The first picture follows the sequence header. */
static inline guint32
picture_number (GstBuffer *coded)
{
  return read_number (
      coded, read_number (coded, NEXT_OFFSET_AT) + UNIT_HEADER_BYTES);
}
