/* Dirac's motion compensation, a sample at a time and in 64 bits. */
#pragma once

#include "tests/support/stream-writer.h"

/* What a block holds: a vector for each reference, then a DC value for each
 * component. */
#define DIRAC_VECTOR(reference, axis) (2 * (reference) + (axis))
#define DIRAC_DC(component) (4 + (component))
#define DIRAC_BLOCK_VALUES 7

typedef struct
{
  int mode; /* a bit for each reference that is used */
  bool global;
  int values[DIRAC_BLOCK_VALUES];
} DiracBlock;

typedef struct
{
  int pan[2];
  int matrix_exponent, matrix[2][2];
  int perspective_exponent, perspective[2];
} DiracGlobalMotion;

/* Pairs are horizontal and vertical, or for the two references. */
typedef struct
{
  int lengths[2], separations[2], counts[2];
  int precision;
  int weight_bits, weights[2];
  DiracGlobalMotion global[2];
  DiracBlock *blocks;
} DiracMotion;

/* Rounds down, as the specification's division does. */
int64_t dirac_divide (int64_t dividend, int64_t divisor);

/* Adds the prediction to @picture. All samples are signed, and @references has
 * NULL for one that is not used. */
void dirac_compensate (RefArray *picture, const DiracMotion *motion,
    const RefArray *const *references, const StreamFormat *format,
    int component);

/* Keeps signed samples within @bits. */
void dirac_clip (RefArray *picture, int bits);
