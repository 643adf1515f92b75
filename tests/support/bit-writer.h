/* Appends bits and variable-length codes to a byte array (annex A). */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct
{
  GByteArray *bytes;
  int free_bits; /* in the last byte */
} BitWriter;

void put_bits (BitWriter *writer, uint64_t value, int count);
void put_uint (BitWriter *writer, uint64_t value);
void put_sint (BitWriter *writer, int64_t value);
void put_align (BitWriter *writer);

/* Writes whether @flag is set, and returns that. */
gboolean put_flag (BitWriter *writer, gboolean flag);

int signed_code_length (int64_t value);

/* Writes as much of a code as fits in the *@room bits that a block has left.
 * Returns what a decoder reads, which differs from @value if it was cut. */
int64_t put_bounded_sint (BitWriter *writer, int64_t value, int64_t *room);
