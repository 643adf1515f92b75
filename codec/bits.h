/* Reads and writes the fields of headers (annex A). Coefficients have faster
 * code of their own. */
#pragma once

#include "codec/portable.h"

G_BEGIN_DECLS

/* A read past the end gives ones, and a number past 31 bits gives INT32_MAX.
 * Either sets @failed for good, so a parser checks once. */
typedef struct
{
  const uint8_t *data;
  size_t size;
  size_t position; /* in bits */
  bool failed;
} Vc2Reader;

bool vc2_read_bool (Vc2Reader *reader);
uint32_t vc2_read_bits (Vc2Reader *reader, int count);
int vc2_read_uint (Vc2Reader *reader);
int vc2_read_sint (Vc2Reader *reader);

/* Skips to a byte boundary, and returns the bytes read so far. */
size_t vc2_read_align (Vc2Reader *reader);

/* @data starts as zeros, and has room for all that is written. */
typedef struct
{
  uint8_t *data;
  size_t position; /* in bits */
} Vc2Writer;

/* Returns @value, since a flag is followed by what it announces. */
bool vc2_write_bool (Vc2Writer *writer, bool value);
void vc2_write_bits (Vc2Writer *writer, uint64_t value, int count);
void vc2_write_uint (Vc2Writer *writer, uint32_t value);

/* Pads to a byte boundary, and returns the bytes written so far. */
size_t vc2_write_align (Vc2Writer *writer);

G_END_DECLS
