/* How every kernel is launched, and how it starts. */
#pragma once

#include <cuda_runtime.h>

#include <type_traits>
#include <utility>

#include "cuda/lane.h"

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;

/* From compute 9.0, a kernel is set up while the one before it still runs.
 * Each of its threads calls this before it touches that one's memory. */
static __device__ __forceinline__ void
await_previous_kernel ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile ("griddepcontrol.launch_dependents;");
  asm volatile ("griddepcontrol.wait;" ::: "memory");
#endif
}

static __device__ __forceinline__ void
prefetch_to_l2 (const void *address)
{
#ifdef __CUDA_ARCH__
  asm volatile ("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

template <typename Parameters>
static void
launch (Vc2Lane *lane, void (*kernel) (Parameters), dim3 grid, dim3 block,
    const Parameters &parameters)
{
  cudaLaunchAttribute overlap = {};
  cudaLaunchConfig_t config = {};

  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  config.gridDim = grid;
  config.blockDim = block;
  config.stream = VC2_CUDA_LANE (lane)->stream;
  config.attrs = &overlap;
  config.numAttrs = VC2_CUDA_LANE (lane)->overlaps_launches;
  if (!lane->error)
    VC2_CUDA_CHECK (lane, cudaLaunchKernelEx (&config, kernel, parameters));
}

/* The blocks that cover @width by @height threads. */
static inline dim3
grid_over (dim3 block, int width, int height, int depth = 1)
{
  return dim3 (vc2_divide_up (width, (int) block.x),
      vc2_divide_up (height, (int) block.y), depth);
}

static __device__ __forceinline__ int
thread_x ()
{
  return (int) (blockIdx.x * blockDim.x + threadIdx.x);
}

static __device__ __forceinline__ int
thread_y ()
{
  return (int) (blockIdx.y * blockDim.y + threadIdx.y);
}

/* Calls @body with each index below N as a compile-time constant. */
template <typename Body, int... I>
static __device__ __forceinline__ void
unrolled (std::integer_sequence<int, I...> /*indices*/, Body body)
{
  (body (std::integral_constant<int, I> ()), ...);
}

template <int N, typename Body>
static __device__ __forceinline__ void
unrolled (Body body)
{
  unrolled (std::make_integer_sequence<int, N> (), body);
}

/* N values that move in as few aligned accesses as their size allows. */
template <typename T, int N>
struct alignas ((sizeof (T) * N | 16) & -(sizeof (T) * N | 16)) Vector
{
  T at[N];
};

template <typename Value>
using Words =
    std::conditional_t<sizeof (Value) % sizeof (uint4) == 0, uint4, uint2>;

/* These two are for data that passes once, so that the cache keeps what the
 * next kernel reads. */

template <typename Value>
static __device__ __forceinline__ Value
load_once (const Value &from)
{
  Words<Value> words[sizeof (Value) / sizeof (Words<Value>)];
  Value value;

  VC2_UNROLL
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    words[i] = __ldcs ((const Words<Value> *) &from + i);
  memcpy (&value, words, sizeof value);
  return value;
}

template <typename Value>
static __device__ __forceinline__ void
store_once (Value &to, const Value &value)
{
  Words<Value> words;

  static_assert (sizeof words == sizeof value);
  memcpy (&words, &value, sizeof words);
  __stcs ((Words<Value> *) &to, words);
}

template <typename T>
static __host__ __device__ __forceinline__ bool
is_aligned (const void *address)
{
  return (uintptr_t) address % alignof (T) == 0;
}

/* Shifts @word and @words right, as one number. */
static __device__ __forceinline__ uint4
shift_down (uint4 words, uint32_t word, int bits)
{
  return { __funnelshift_r (words.x, words.y, bits),
    __funnelshift_r (words.y, words.z, bits),
    __funnelshift_r (words.z, words.w, bits),
    __funnelshift_r (words.w, word, bits) };
}

/* The sum over this lane and those before it. */
static __device__ __forceinline__ uint32_t
warp_prefix_sum (uint32_t value)
{
  VC2_UNROLL
  for (int distance = 1; distance < WARP; distance *= 2) {
    const uint32_t before = __shfl_up_sync (ALL_LANES, value, distance);
    value += (int) threadIdx.x % WARP >= distance ? before : 0;
  }
  return value;
}

/* Folds the lanes that are a multiple of @spacing apart. */
template <Vc2Fold Fold, typename Total>
static __device__ __forceinline__ Total
fold_lanes (Total total, int spacing)
{
  for (int distance = WARP / 2; distance >= spacing; distance /= 2) {
    const Total other = __shfl_xor_sync (ALL_LANES, total, distance);
    total = VC2_FOLD (Fold, total, other);
  }
  return total;
}
