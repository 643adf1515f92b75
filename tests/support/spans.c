#include "tests/support/spans.h"

typedef struct
{
  const uint8_t *data;
  size_t given_up, arrived;
  uint8_t *window;
  Framing framing;
} Source;

/* A copy of no more than was asked for, so that a sanitizer sees an overrun. */
static const uint8_t *
peek (void *data, uint64_t offset, size_t wanted, size_t *size)
{
  Source *source = data;

  g_assert_cmpuint (offset, >=, source->given_up);
  *size = offset < source->arrived ? MIN (wanted, source->arrived - offset) : 0;
  g_free (source->window);
  source->window = *size ? g_memdup2 (source->data + offset, *size) : NULL;
  source->framing.offered += *size;
  source->framing.peeks++;
  return source->window;
}

Framing
frame_stream (const uint8_t *data, size_t size, size_t chunk)
{
  Source source = { .data = data,
    .framing.spans = g_array_new (FALSE, FALSE, sizeof (Vc2Span)) };
  Vc2Framer framer = { .peek = peek, .source = &source };
  uint64_t last_end = 0;

  for (bool at_end = false; !at_end;) {
    at_end = source.arrived == size;
    source.arrived += MIN (chunk, size - source.arrived);
    for (Vc2Span span; vc2_framer_next (&framer, at_end, &span);) {
      g_assert_cmpuint (span.start, >=, last_end);
      g_assert_cmpuint (span.start, <=, span.end);
      g_assert_cmpuint (span.end, <=, source.arrived);
      last_end = span.end;
      source.given_up = vc2_framer_oldest (&framer);
      g_array_append_val (source.framing.spans, span);
    }
    source.given_up = vc2_framer_oldest (&framer);
  }
  g_clear_error (&framer.trouble);
  g_free (source.window);
  return source.framing;
}

void
framing_clear (Framing *framing)
{
  g_array_unref (framing->spans);
}
