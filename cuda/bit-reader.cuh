/* Reads a block of codes in device memory. */
#pragma once

#include "codec/vlc.h"
#include "cuda/launch.cuh"

struct BitReader
{
  uint32_t high, low; /* the next bit is bit @used of @high, from the top */
  uint32_t used;
  uint32_t ahead; /* loaded one word early, to hide the wait */
  int left;       /* bits of the block from the start of @ahead */
  const uint32_t *next;

  __device__ __forceinline__ BitReader (
      const uint8_t *data, uint64_t begin, uint64_t end)
  {
    const int64_t length = (int64_t) (end - begin / 32 * 32);

    high = low = used = 0;
    left = (int) CLAMP (length, 0, INT32_MAX);
    next = (const uint32_t *) data + begin / 32;
    ahead = left > 0 ? *next : 0;
    skip (32);
    skip (32);
    skip (begin % 32);
  }

  /* The next 32 bits. Past the end they are ones (A.4.2). */
  __device__ __forceinline__ uint32_t peek () const
  {
    return __funnelshift_l (low, high, used);
  }

  /* Up to 32 bits. Lanes cross words at different times, so nothing branches.
   */
  __device__ __forceinline__ void skip (uint32_t n_bits)
  {
    const bool crosses = used + n_bits >= 32;
    const uint32_t word =
        __byte_perm (ahead, 0, 0x0123) | __funnelshift_rc (UINT32_MAX, 0, left);

    used = (used + n_bits) % 32;
    high = crosses ? low : high;
    low = crosses ? word : low;
    left = crosses ? MAX (left - 32, 0) : left;
    next += crosses;
    if (crosses && left > 0)
      ahead = *next;
  }

  /* Reads a code of any length. */
  __device__ __forceinline__ int32_t read ()
  {
    uint32_t digits = 1;
    uint32_t window = peek ();
    int taken = vc2_vlc_take_digits (window, &digits);
    const bool zero = taken == 0;

    while (taken == 32) {
      skip (32);
      window = peek ();
      taken = vc2_vlc_take_digits (window, &digits);
    }
    skip (taken + (zero ? 1 : 2));
    return (int32_t) (window << taken & 0x40000000U ? 1 - digits : digits - 1);
  }
};
