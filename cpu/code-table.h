/* Tables for decoding blocks, and for encoding the short codes. */
#pragma once

#include "codec/quantiser.h"

#define VC2_CODES_PER_BYTE 8
#define VC2_SHORT_CODES 128

/* Which bit of a code comes next (A.4). */
typedef enum
{
  VC2_CODE_START,
  VC2_CODE_FOLLOW,
  VC2_CODE_DIGIT,
  VC2_CODE_SIGN,
  VC2_CODE_STATES,
} Vc2CodeState;

/* What a byte holds, in one state. */
typedef struct
{
  /* Takes the magnitude so far of the code that the byte continues. The upper
   * half of the result is that code's value, if it ends here. The lower half is
   * the magnitude so far for the next byte. */
  uint64_t multiplier, addend;
  /* Of the codes that end here. The first lacks the digits of earlier bytes. */
  int8_t values[VC2_CODES_PER_BYTE];
  uint32_t count;
  /* Only in the entry of the first state. Byte s of this is 8 times the state
   * that follows s. So a shift finds the next state, and no load waits for the
   * one before. */
  uint32_t next_states;
} Vc2CodeByte;

typedef struct
{
  alignas (64) Vc2CodeByte bytes[256][VC2_CODE_STATES];

  /* By UINT8_MAX + a slice's index - a band's entry in the matrix. */
  Vc2Quantiser quantisers[2 * UINT8_MAX + 1];

  /* By value + VC2_SHORT_CODES / 2. None is over 14 bits. */
  uint8_t short_lengths[VC2_SHORT_CODES];
  uint32_t short_codes[VC2_SHORT_CODES];
} Vc2CodeTable;

const Vc2CodeTable *vc2_code_table (void);
