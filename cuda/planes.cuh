/* Rows of planes as vectors, for the helper kernels. Rows are aligned, so the
 * vector that holds a row's last byte can be read whole. */
#pragma once

#include "cuda/launch.cuh"

constexpr int VECTOR_BYTES = VC2_DEVICE_ALIGNMENT;

/* Samples as they lie in memory. */
template <typename Sample, int N>
struct Packed
{
  static constexpr int BYTES = N * (int) sizeof (Sample);
  static constexpr int PER_WORD = 4 / sizeof (Sample);
  static constexpr int CHUNK_WORDS = BYTES % VECTOR_BYTES ? 2 : 4;
  using Chunk = Vector<uint32_t, CHUNK_WORDS>;

  Chunk chunks[BYTES / sizeof (Chunk)];

  __device__ __forceinline__ uint32_t &word (int i)
  {
    return chunks[i / CHUNK_WORDS].at[i % CHUNK_WORDS];
  }

  __device__ __forceinline__ uint32_t get (int i) const
  {
    const uint32_t whole =
        chunks[i / PER_WORD / CHUNK_WORDS].at[i / PER_WORD % CHUNK_WORDS];
    return (Sample) (whole >> (i % PER_WORD * 32 / PER_WORD));
  }

  /* Each word is set in order, from its first sample. */
  __device__ __forceinline__ void set (int i, uint32_t sample)
  {
    word (i / PER_WORD) = (i % PER_WORD ? word (i / PER_WORD) : 0) +
        (sample << (i % PER_WORD * 32 / PER_WORD));
  }

  /* The row has @bytes left at @at, and at least one. */
  __device__ __forceinline__ void load (const uint8_t *at, int bytes)
  {
    VC2_UNROLL
    for (int i = 0; i < BYTES / (int) sizeof (Chunk); i++)
      chunks[i] =
          ((const Chunk *) at)[i * (int) sizeof (Chunk) < bytes ? i : 0];
  }

  __device__ __forceinline__ void store (uint8_t *at, int bytes) const
  {
    VC2_UNROLL
    for (int i = 0; i < BYTES / (int) sizeof (Chunk); i++) {
      const int left = bytes - i * (int) sizeof (Chunk);
      uint4 words = { chunks[i].at[0], chunks[i].at[1],
        chunks[i].at[2 % CHUNK_WORDS], chunks[i].at[3 % CHUNK_WORDS] };

      if (left >= (int) sizeof (Chunk)) {
        ((Chunk *) at)[i] = chunks[i];
        continue;
      }
#pragma unroll 1
      for (int byte = 0; byte < left; byte++) {
        at[i * sizeof (Chunk) + byte] = (uint8_t) words.x;
        words = shift_down (words, 0, 8);
      }
    }
  }
};

static __device__ __forceinline__ uint8_t *
plane_row (const Vc2Plane &plane, int y)
{
  return plane.data + (ptrdiff_t) y * (int) plane.stride;
}

static __device__ __forceinline__ const uint8_t *
nearest_row (const Vc2Plane &plane, int y)
{
  return plane_row (plane, vc2_clamp (y, 0, plane.height - 1));
}
