/* The arithmetic of SMPTE ST 2042-1, as plainly as possible and in 64 bits. It
 * shares nothing with the code that it is compared with. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define REF_WAVELETS 7
#define REF_MAX_BANDS 31

typedef struct
{
  int width, height;
  int64_t *values;
} RefArray;

typedef struct
{
  int wavelet, horizontal_wavelet;
  int depth, horizontal_depth;
} RefTransform;

/* The subbands of one component, in coded order. */
typedef struct
{
  RefTransform transform;
  int count;
  RefArray bands[REF_MAX_BANDS];
} RefBands;

static inline int64_t *
ref_at (const RefArray *array, int x, int y)
{
  return &array->values[(ptrdiff_t) y * array->width + x];
}

/* Zeros. */
RefArray ref_array_new (int width, int height);
void ref_array_clear (RefArray *array);
void ref_bands_clear (RefBands *bands);

/* Offsets @samples, pads them with their edges, and transforms them. */
RefBands ref_analyse (
    const RefArray *samples, int bit_depth, RefTransform transform);

/* The inverse transform, less the @discard finest levels. It is still padded
 * and signed. */
RefArray ref_synthesise (const RefBands *bands, int discard);

/* Removes the padding of synthesis output, clips it and offsets it. */
RefArray ref_to_samples (
    const RefArray *synthesised, int width, int height, int bit_depth);

int64_t ref_quantise (int64_t value, int index);
int64_t ref_dequantise (int64_t value, int index);
int64_t ref_dequantise_inter (int64_t value, int index);

/* What the Low Delay profile adds to a DC value, from the ones before it. */
int64_t ref_dc_prediction (const RefArray *band, int x, int y);
