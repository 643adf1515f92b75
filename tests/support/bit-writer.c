#include "tests/support/bit-writer.h"

typedef struct
{
  uint64_t bits;
  int length;
} Code;

void
put_bits (BitWriter *writer, uint64_t value, int count)
{
  GByteArray *bytes = writer->bytes;

  while (count > 0) {
    if (writer->free_bits == 0) {
      g_byte_array_append (bytes, &(guint8){}, 1);
      writer->free_bits = 8;
    }

    const int taken = MIN (count, writer->free_bits);
    count -= taken;
    writer->free_bits -= taken;
    bytes->data[bytes->len - 1] |= (value >> count & ((1U << taken) - 1))
        << writer->free_bits;
  }
}

void
put_align (BitWriter *writer)
{
  writer->free_bits = 0;
}

gboolean
put_flag (BitWriter *writer, gboolean flag)
{
  put_bits (writer, flag != 0, 1);
  return flag;
}

/* Each bit of value + 1 but the first follows a 0, and a 1 ends the code. */
static Code
unsigned_code (uint64_t value)
{
  Code code = {};

  for (int bit = (int) g_bit_storage (value + 1) - 2; bit >= 0; bit--)
    code = (Code){ code.bits << 2 | ((value + 1) >> bit & 1), code.length + 2 };
  return (Code){ code.bits << 1 | 1, code.length + 1 };
}

static Code
signed_code (int64_t value)
{
  const Code code = unsigned_code (ABS (value));

  return value ? (Code){ code.bits << 1 | (value < 0), code.length + 1 } : code;
}

void
put_uint (BitWriter *writer, uint64_t value)
{
  const Code code = unsigned_code (value);

  put_bits (writer, code.bits, code.length);
}

void
put_sint (BitWriter *writer, int64_t value)
{
  const Code code = signed_code (value);

  put_bits (writer, code.bits, code.length);
}

int
signed_code_length (int64_t value)
{
  return signed_code (value).length;
}

/* Past the end of a block, every bit is 1. */
static int
take_bit (Code *code)
{
  return code->length > 0 ? (int) (code->bits >> --code->length & 1) : 1;
}

static int64_t
read_signed (Code code)
{
  int64_t value = 1;

  while (!take_bit (&code))
    value = 2 * value + take_bit (&code);
  value--;
  return value && take_bit (&code) ? -value : value;
}

int64_t
put_bounded_sint (BitWriter *writer, int64_t value, int64_t *room)
{
  Code code = signed_code (value);

  if (code.length > *room) {
    code = (Code){ code.bits >> (code.length - *room), (int) *room };
    value = read_signed (code);
  }
  put_bits (writer, code.bits, code.length);
  *room -= code.length;
  return value;
}
