/* Reads codes from a block in host memory. */
#pragma once

#include "codec/vlc.h"

typedef struct
{
  const uint8_t *data;
  size_t size;            /* of all that may be loaded */
  uint64_t position, end; /* in bits */
} Vc2BlockReader;

/* The next 57 bits or more, with ones past the end of the block (A.4.2). */
VC2_INLINE uint64_t
vc2_block_peek (const Vc2BlockReader *reader)
{
  const size_t at = reader->position / 8;
  const int64_t left = (int64_t) (reader->end - reader->position);
  uint64_t word = 0;

  if (G_LIKELY (at + sizeof word <= reader->size)) {
    memcpy (&word, reader->data + at, sizeof word);
    word = GUINT64_FROM_BE (word);
  } else {
    for (size_t i = at; i < at + sizeof word; i++)
      word = word << 8 | (i < reader->size ? reader->data[i] : 0);
  }
  return word << reader->position % 8 | UINT64_MAX >> CLAMP (left, 0, 63);
}

VC2_INLINE int32_t
vc2_block_read_sint (Vc2BlockReader *reader)
{
  uint32_t digits = 1;
  uint64_t window;
  bool zero = true;
  int taken;

  do {
    window = vc2_block_peek (reader);
    taken = vc2_vlc_take_digits (window >> 32, &digits);
    reader->position += taken;
    zero &= taken == 0;
  } while (taken == 32);

  reader->position += zero ? 1 : 2;
  return (int32_t) ((window << taken >> 62 & 1) ? 1 - digits : digits - 1);
}
