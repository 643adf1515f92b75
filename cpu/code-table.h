/* Decodes several short codes with one look-up. */
#pragma once

#include "codec/portable.h"

#define VC2_CODE_TABLE_BITS 12
#define VC2_CODE_TABLE_VALUES 8

/* Indexed by the next bits of a block. Only @lengths is on the decoder's
 * critical path, so it is kept small. A length of 0 means a long code. */
typedef struct
{
  uint8_t lengths[1 << VC2_CODE_TABLE_BITS];
  uint8_t counts[1 << VC2_CODE_TABLE_BITS];
  int8_t values[1 << VC2_CODE_TABLE_BITS][VC2_CODE_TABLE_VALUES];
} Vc2CodeTable;

const Vc2CodeTable *vc2_code_table (void);
