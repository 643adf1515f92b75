/* Tables of the short codes. */
#pragma once

#include "codec/portable.h"

#define VC2_CODE_TABLE_BITS 12
#define VC2_CODE_TABLE_VALUES 8
#define VC2_SHORT_CODES 128

typedef struct
{
  /* Decodes several codes at once, by the next bits of a block. Only @lengths
   * is on the critical path, so it is kept small. 0 means a long code. */
  uint8_t lengths[1 << VC2_CODE_TABLE_BITS];
  uint8_t counts[1 << VC2_CODE_TABLE_BITS];
  int8_t values[1 << VC2_CODE_TABLE_BITS][VC2_CODE_TABLE_VALUES];

  /* Encodes, by value + VC2_SHORT_CODES / 2. None is over 14 bits. */
  uint8_t short_lengths[VC2_SHORT_CODES];
  uint32_t short_codes[VC2_SHORT_CODES];
} Vc2CodeTable;

const Vc2CodeTable *vc2_code_table (void);
