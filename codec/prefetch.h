/* Each length in a stream says where the next one is, so a cache miss stalls a
 * whole walk over them. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define VC2_CACHE_LINE 64

/* Asks for @length bytes from @start, as far as they lie within @size. */
static inline void
vc2_prefetch (const uint8_t *data, size_t size, size_t start, size_t length)
{
  for (size_t at = start; at < MIN (start + length, size); at += VC2_CACHE_LINE)
    __builtin_prefetch (data + at);
}
