/* The interleaved exp-Golomb code (A.4). The digits of magnitude + 1 that
 * follow its leading one each come after a 0; then a 1 stops the code, and a
 * sign follows unless the magnitude is zero. */
#pragma once

#include "codec/portable.h"

typedef struct
{
  uint64_t bits;
  int length;
} Vc2Code;

/* Appends to @digits those that start @window, and returns their bits. When
 * that is 32 the code goes on; otherwise its stop bit is next. @digits starts
 * as 1, and wraps on a code too long for any legal stream. */
VC2_INLINE int
vc2_vlc_take_digits (uint32_t window, uint32_t *digits)
{
  const int taken = vc2_leading_zeros (window & 0xaaaaaaaaU);
  uint32_t packed = (uint32_t) ((uint64_t) window << taken >> 32);

  packed = (packed | packed >> 1) & 0x33333333U;
  packed = (packed | packed >> 2) & 0x0f0f0f0fU;
  packed = (packed | packed >> 4) & 0x00ff00ffU;
  packed = (packed | packed >> 8) & 0x0000ffffU;
  *digits = *digits << (taken / 2) | packed;
  return taken;
}

/* Decodes the signed code that starts @window, and returns its length. A
 * result above 32 means that the code does not fit, and @value is not set. */
VC2_INLINE int
vc2_vlc_decode (uint32_t window, int32_t *value)
{
  uint32_t digits = 1;
  const int taken = vc2_vlc_take_digits (window, &digits);
  const int32_t magnitude = (int32_t) digits - 1;

  if (taken == 32)
    return 33;
  *value = window << taken & 0x40000000U ? -magnitude : magnitude;
  return taken ? taken + 2 : 1;
}

/* @value is below 2^31 - 1. */
VC2_INLINE Vc2Code
vc2_vlc_unsigned (uint32_t value)
{
  const int n_digits = 31 - vc2_leading_zeros (value + 1);
  uint64_t spread = (value + 1) ^ (1U << n_digits);

  spread = (spread | spread << 16) & 0x0000ffff0000ffffU;
  spread = (spread | spread << 8) & 0x00ff00ff00ff00ffU;
  spread = (spread | spread << 4) & 0x0f0f0f0f0f0f0f0fU;
  spread = (spread | spread << 2) & 0x3333333333333333U;
  spread = (spread | spread << 1) & 0x5555555555555555U;

  const Vc2Code code = { spread << 1 | 1, 2 * n_digits + 1 };
  return code;
}

VC2_INLINE Vc2Code
vc2_vlc_signed (uint32_t magnitude, bool negative)
{
  Vc2Code code = vc2_vlc_unsigned (magnitude);

  if (magnitude) {
    code.bits = code.bits << 1 | negative;
    code.length++;
  }
  return code;
}
