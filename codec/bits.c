#include "codec/bits.h"

#include "codec/vlc.h"

bool
vc2_read_bool (Vc2Reader *reader)
{
  if (reader->position / 8 >= reader->size) {
    reader->failed = true;
    return true;
  }
  const size_t at = reader->position++;
  return (reader->data[at / 8] >> (7 - at % 8)) & 1;
}

uint32_t
vc2_read_bits (Vc2Reader *reader, int count)
{
  uint32_t value = 0;

  while (count-- > 0)
    value = value << 1 | vc2_read_bool (reader);
  return value;
}

int
vc2_read_uint (Vc2Reader *reader)
{
  uint32_t value = 1;

  while (!vc2_read_bool (reader)) {
    if (value >> 30) {
      reader->failed = true;
      return INT32_MAX;
    }
    value = value << 1 | vc2_read_bool (reader);
  }
  return (int) (value - 1);
}

int
vc2_read_sint (Vc2Reader *reader)
{
  const int magnitude = vc2_read_uint (reader);

  return magnitude && vc2_read_bool (reader) ? -magnitude : magnitude;
}

size_t
vc2_read_align (Vc2Reader *reader)
{
  reader->position = vc2_round_up (reader->position, 8);
  return reader->position / 8;
}

bool
vc2_write_bool (Vc2Writer *writer, bool value)
{
  const size_t at = writer->position++;

  writer->data[at / 8] |= value << (7 - at % 8);
  return value;
}

void
vc2_write_bits (Vc2Writer *writer, uint64_t value, int count)
{
  while (count-- > 0)
    vc2_write_bool (writer, (value >> count) & 1);
}

void
vc2_write_uint (Vc2Writer *writer, uint32_t value)
{
  const Vc2Code code = vc2_vlc_unsigned (value);

  vc2_write_bits (writer, code.bits, code.length);
}

size_t
vc2_write_align (Vc2Writer *writer)
{
  writer->position = vc2_round_up (writer->position, 8);
  return writer->position / 8;
}
