/* Reads a block of codes in device memory. */
#pragma once

#include "codec/vlc.h"
#include "cuda/launch.cuh"

struct BitReader
{
  uint64_t bits; /* the next @count, from the top */
  int count;
  uint32_t ahead; /* loaded one refill early, to hide the wait */
  int left;       /* bits of the block from the start of @ahead */
  const uint32_t *next;

  __device__ __forceinline__ BitReader (
      const uint8_t *data, uint64_t begin, uint64_t end)
  {
    const int64_t length = (int64_t) (end - begin / 32 * 32);

    bits = 0;
    count = 0;
    left = (int) CLAMP (length, 0, INT32_MAX);
    next = (const uint32_t *) data + begin / 32;
    ahead = left > 0 ? *next++ : 0;
    refill ();
    skip ((int) (begin % 32));
  }

  /* Makes at least 32 bits ready. Past the end they are ones (A.4.2). */
  __device__ __forceinline__ void refill ()
  {
    if (count > 32)
      return;

    const uint32_t word =
        __byte_perm (ahead, 0, 0x0123) | __funnelshift_rc (UINT32_MAX, 0, left);
    bits |= (uint64_t) word << (32 - count);
    count += 32;
    left = MAX (left - 32, 0);
    if (left > 0)
      ahead = *next++;
  }

  __device__ __forceinline__ uint32_t peek () const
  {
    return (uint32_t) (bits >> 32);
  }

  __device__ __forceinline__ void skip (int n_bits)
  {
    bits <<= n_bits;
    count -= n_bits;
  }

  /* Reads a code of any length but that of zero, and refills. */
  __device__ __forceinline__ int32_t read_long ()
  {
    uint32_t digits = 1;
    int taken;

    do {
      refill ();
      taken = vc2_vlc_take_digits (peek (), &digits);
      skip (taken);
    } while (taken == 32);

    const bool negative = peek () & 0x40000000U;
    skip (2);
    refill ();
    return (int32_t) (negative ? 1 - digits : digits - 1);
  }
};
