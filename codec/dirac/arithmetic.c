#include "codec/dirac/arithmetic.h"

const uint16_t vc2_context_steps[256] = { 0, 2, 5, 8, 11, 15, 20, 24, 29, 35,
  41, 47, 53, 60, 67, 74, 82, 89, 97, 106, 114, 123, 132, 141, 150, 160, 170,
  180, 190, 201, 211, 222, 233, 244, 256, 267, 279, 291, 303, 315, 327, 340,
  353, 366, 379, 392, 405, 419, 433, 447, 461, 475, 489, 504, 518, 533, 548,
  563, 578, 593, 609, 624, 640, 656, 672, 688, 705, 721, 738, 754, 771, 788,
  805, 822, 840, 857, 875, 892, 910, 928, 946, 964, 983, 1001, 1020, 1038, 1057,
  1076, 1095, 1114, 1133, 1153, 1172, 1192, 1211, 1231, 1251, 1271, 1291, 1311,
  1332, 1352, 1373, 1393, 1414, 1435, 1456, 1477, 1498, 1520, 1541, 1562, 1584,
  1606, 1628, 1649, 1671, 1694, 1716, 1738, 1760, 1783, 1806, 1828, 1851, 1874,
  1897, 1920, 1935, 1942, 1949, 1955, 1961, 1968, 1974, 1980, 1985, 1991, 1996,
  2001, 2006, 2011, 2016, 2021, 2025, 2029, 2033, 2037, 2040, 2044, 2047, 2050,
  2053, 2056, 2058, 2061, 2063, 2065, 2066, 2068, 2069, 2070, 2071, 2072, 2072,
  2072, 2072, 2072, 2072, 2071, 2070, 2069, 2068, 2066, 2065, 2063, 2060, 2058,
  2055, 2052, 2049, 2045, 2042, 2038, 2033, 2029, 2024, 2019, 2013, 2008, 2002,
  1996, 1989, 1982, 1975, 1968, 1960, 1952, 1943, 1934, 1925, 1916, 1906, 1896,
  1885, 1874, 1863, 1851, 1839, 1827, 1814, 1800, 1786, 1772, 1757, 1742, 1727,
  1710, 1694, 1676, 1659, 1640, 1622, 1602, 1582, 1561, 1540, 1518, 1495, 1471,
  1447, 1422, 1396, 1369, 1341, 1312, 1282, 1251, 1219, 1186, 1151, 1114, 1077,
  1037, 995, 952, 906, 857, 805, 750, 690, 625, 553, 471, 376, 255 };

uint64_t
vc2_arithmetic_refill (Vc2ArithmeticInput *input, uint64_t code)
{
  const int mark = __builtin_ctzll (code);
  uint64_t word = 0;

  for (size_t at = input->position; at < input->position + 4; at++)
    word = word << 8 | (at < input->bytes.size ? input->bytes.data[at] : 0xff);
  input->position += 4;
  return (code & (code - 1)) | (word << 1 | 1) << (mark - 32);
}

Vc2Arithmetic
vc2_arithmetic_new (Vc2ArithmeticInput *input, Vc2Bytes bytes)
{
  *input = (Vc2ArithmeticInput){ bytes, 0 };
  return (Vc2Arithmetic){ vc2_arithmetic_refill (input, (uint64_t) 1 << 63),
    0xffff, input };
}

Vc2NumberContexts
vc2_number_contexts (int n_follow)
{
  Vc2NumberContexts contexts = { n_follow, {}, VC2_EVEN_CHANCE,
    VC2_EVEN_CHANCE };

  for (int n = 0; n < n_follow; n++)
    contexts.follow[n] = VC2_EVEN_CHANCE;
  return contexts;
}

uint32_t
vc2_arithmetic_uint (Vc2Arithmetic *decoder, Vc2NumberContexts *contexts)
{
  const int later = contexts->n_follow > 1;

  if (vc2_arithmetic_bool (decoder, contexts->follow))
    return 0;
  return vc2_arithmetic_nonzero (decoder, contexts->follow + later,
      contexts->n_follow - later, &contexts->data);
}

int32_t
vc2_arithmetic_sint (Vc2Arithmetic *decoder, Vc2NumberContexts *contexts)
{
  const int32_t magnitude = (int32_t) vc2_arithmetic_uint (decoder, contexts);

  return magnitude && vc2_arithmetic_bit (decoder, &contexts->sign) ? -magnitude
                                                                    : magnitude;
}
