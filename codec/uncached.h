#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "codec/portable.h"

/* Copies to memory that this core will not read again, without fetching it
 * first. Other threads see it after vc2_uncached_finish (). */
static inline void
vc2_uncached_copy (uint8_t *to, const uint8_t *from, size_t size)
{
  size_t done = 0;

#ifdef __SSE2__
  done = MIN (-(uintptr_t) to % 64, size);
  memcpy (to, from, done);
  for (; done + 64 <= size; done += 64) {
    __builtin_prefetch (from + MIN (done + 4096, size), 0, 2);
    for (size_t at = done; at < done + 64; at += sizeof (__m128i))
      _mm_stream_si128 ((__m128i *) (to + at),
          _mm_loadu_si128 ((const __m128i *) (from + at)));
  }
#endif
  memcpy (to + done, from + done, size - done);
}

static inline void
vc2_uncached_finish (void)
{
#ifdef __SSE2__
  _mm_sfence ();
#endif
}
