/* The binary arithmetic decoder (Dirac, annex B). */
#pragma once

#include "codec/dirac/header.h"

/* The chance of a zero, out of 65536. */
typedef uint16_t Vc2Context;

#define VC2_EVEN_CHANCE 0x8000

/* How far a context moves, by its top byte (table B.1). */
extern const uint16_t vc2_context_steps[256];

#define VC2_CODE_SHIFT 48
#define VC2_QUARTER_RANGE 0x4000

typedef struct
{
  Vc2Bytes bytes;
  size_t position; /* which may pass the end */
} Vc2ArithmeticInput;

typedef struct
{
  /* The top 16 bits are the code, less the bottom of the range. Bits that are
   * read ahead follow, and then a one that marks their end. */
  uint64_t code;
  uint32_t range;
  Vc2ArithmeticInput *input;
} Vc2Arithmetic;

/* Returns @code with 32 more bits, once its mark is in the upper half. */
uint64_t vc2_arithmetic_refill (Vc2ArithmeticInput *input, uint64_t code);
Vc2Arithmetic vc2_arithmetic_new (Vc2ArithmeticInput *input, Vc2Bytes bytes);

/* An encoder ends a block within a few bytes of what its decoder reads. */
VC2_INLINE bool
vc2_arithmetic_ran_out (const Vc2Arithmetic *decoder)
{
  return decoder->input->position > decoder->input->bytes.size + 16;
}

VC2_INLINE bool
vc2_arithmetic_is_hungry (const Vc2Arithmetic *decoder)
{
  return (uint32_t) decoder->code == 0;
}

VC2_INLINE void
vc2_arithmetic_renormalise (Vc2Arithmetic *decoder)
{
  const int shift = __builtin_clz (decoder->range - 1) - 17;

  decoder->range <<= MAX (shift, 0);
  decoder->code <<= MAX (shift, 0);
  if (G_UNLIKELY (vc2_arithmetic_is_hungry (decoder)))
    decoder->code = vc2_arithmetic_refill (decoder->input, decoder->code);
}

/* The part of the range that stands for a zero. */
VC2_INLINE uint32_t
vc2_arithmetic_split (const Vc2Arithmetic *decoder, uint32_t chance)
{
  return decoder->range * chance >> 16;
}

/* For a bit that the caller branches on. */
VC2_INLINE bool
vc2_arithmetic_bool (Vc2Arithmetic *decoder, Vc2Context *context)
{
  const uint32_t chance = *context;
  const uint32_t split = vc2_arithmetic_split (decoder, chance);
  const uint64_t scaled = (uint64_t) split << VC2_CODE_SHIFT;
  const bool bit = decoder->code >= scaled;

  if (bit) {
    decoder->code -= scaled;
    decoder->range -= split;
    *context = chance - vc2_context_steps[chance >> 8];

    /* A one is the likelier bit, so it seldom needs a second shift. */
    const uint64_t doubles = -(uint64_t) (decoder->range <= VC2_QUARTER_RANGE);
    decoder->range += decoder->range & doubles;
    decoder->code += decoder->code & doubles;
    if (G_LIKELY (decoder->range > VC2_QUARTER_RANGE &&
            !vc2_arithmetic_is_hungry (decoder)))
      return true;
  } else {
    decoder->range = split;
    *context = chance + vc2_context_steps[255 - (chance >> 8)];
  }
  vc2_arithmetic_renormalise (decoder);
  return bit;
}

/* The same for a bit that is data, which no branch could foresee. */
VC2_INLINE uint32_t
vc2_arithmetic_bit (Vc2Arithmetic *decoder, Vc2Context *context)
{
  const uint32_t chance = *context;
  const uint32_t split = vc2_arithmetic_split (decoder, chance);
  const uint64_t scaled = (uint64_t) split << VC2_CODE_SHIFT;
  const uint32_t bit = decoder->code >= scaled;
  const uint32_t step = vc2_context_steps[(chance >> 8 ^ (bit - 1)) & 255];

  decoder->code -= scaled & -(uint64_t) bit;
  decoder->range = split + ((decoder->range - 2 * split) & -bit);
  *context = chance + ((step ^ -bit) + bit);
  vc2_arithmetic_renormalise (decoder);
  return bit;
}

/* The rest of a number whose first follow bit said that it is not zero. Later
 * follow bits have @n_follow contexts, the last of which repeats (A.4.3). */
VC2_INLINE uint32_t
vc2_arithmetic_nonzero (
    Vc2Arithmetic *decoder, Vc2Context *follow, int n_follow, Vc2Context *data)
{
  uint32_t digits = 1;
  for (int n = 0; n < 30; n++) {
    digits = digits << 1 | vc2_arithmetic_bit (decoder, data);
    if (vc2_arithmetic_bool (decoder, &follow[MIN (n, n_follow - 1)]))
      break;
  }
  return digits - 1;
}

/* The contexts of a kind of number. */
typedef struct
{
  int n_follow;
  Vc2Context follow[5], data, sign;
} Vc2NumberContexts;

Vc2NumberContexts vc2_number_contexts (int n_follow);
uint32_t vc2_arithmetic_uint (
    Vc2Arithmetic *decoder, Vc2NumberContexts *contexts);
int32_t vc2_arithmetic_sint (
    Vc2Arithmetic *decoder, Vc2NumberContexts *contexts);
