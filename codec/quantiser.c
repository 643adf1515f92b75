#include "codec/quantiser.h"

Vc2Quantiser
vc2_quantiser (int index, bool intra)
{
  /* 4 * 2^(index / 4), by rational approximations (13.3.2). */
  static const struct
  {
    uint64_t numerator, rounding, denominator;
  } quarters[4] = { { 4, 0, 1 }, { 503829, 52958, 105917 },
    { 665857, 58854, 117708 }, { 440253, 32722, 65444 } };
  const uint64_t factor = ((quarters[index % 4].numerator << (index / 4)) +
                              quarters[index % 4].rounding) /
      quarters[index % 4].denominator;
  uint64_t offset = intra ? (factor + 1) / 2 : (3 * factor + 4) / 8;

  if (index == 0)
    offset = 1;
  else if (index == 1 && intra)
    offset = 2;
  return (Vc2Quantiser){ (uint32_t) factor, (uint32_t) offset + 2 };
}
