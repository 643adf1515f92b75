/* Writes a block of Dirac's entropy-coded data: with the arithmetic coder
 * (annex B), or as the plain bits of the same codes. */
#pragma once

#include "tests/support/bit-writer.h"

#define DIRAC_CONTEXTS 32

typedef struct
{
  bool arithmetic;
  GByteArray *bits; /* one in each byte; all of the interval's lower bound */
  int range;
  int chances[DIRAC_CONTEXTS]; /* of a zero */
} DiracCoder;

/* The contexts of a code. Its last follow context serves all later bits. */
typedef struct
{
  int n_follow;
  int follow[6];
  int data, sign;
} DiracContexts;

DiracCoder dirac_coder_new (bool arithmetic);
void dirac_put_bool (DiracCoder *coder, int context, bool value);
void dirac_put_uint (DiracCoder *coder, DiracContexts contexts, int64_t value);
void dirac_put_sint (DiracCoder *coder, DiracContexts contexts, int64_t value);

/* Writes the block's length, *@quantiser if there is one, and the block. */
void dirac_coder_finish (
    DiracCoder *coder, BitWriter *writer, const int *quantiser);
