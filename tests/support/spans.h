/* Runs the framer over a stream in memory. */
#pragma once

#include "codec/framer.h"

typedef struct
{
  GArray *spans;    /* of Vc2Span */
  uint64_t offered; /* an upper bound on the bytes that the framer read */
  uint64_t peeks;
} Framing;

/* The stream arrives @chunk bytes at a time. Aborts if the framer asks for
 * bytes that it gave up, or returns a span that is out of order. */
Framing frame_stream (const uint8_t *data, size_t size, size_t chunk);

void framing_clear (Framing *framing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Framing, framing_clear)
