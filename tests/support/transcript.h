/* Decodes any bytes as the elements would, and writes down what came of it. */
#pragma once

#include "codec/engine.h"

typedef struct
{
  int discard;
  bool staged;      /* by way of coefficients, where the syntax allows */
  size_t max_bytes; /* frames with more bytes of coefficients are passed over */
  uint8_t fill;     /* of the output beforehand, which must not show */
} DecodeOptions;

typedef struct
{
  GString *text; /* for each frame, its damage and checksum, or its error */
  int frames, damaged, refused;
  int failed; /* by the back end */
} Transcript;

/* Each @choice gives a mix of discarded levels and staging. */
DecodeOptions decode_options (size_t choice, size_t max_bytes);

Transcript transcribe (
    Vc2Engine *engine, const uint8_t *data, size_t size, DecodeOptions options);

/* Decodes on both @engines, and prints the transcripts if they differ.
 * Leaves the first in @transcript. */
bool engines_agree (Vc2Engine *const *engines, const uint8_t *data, size_t size,
    DecodeOptions options, Transcript *transcript);

void transcript_clear (Transcript *transcript);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Transcript, transcript_clear)
