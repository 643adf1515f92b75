#include "tests/support/reference.h"

#include <glib.h>

#define SYNTHESIS 1
#define ANALYSIS (-1)

typedef enum
{
  EVEN_ADD,
  EVEN_SUBTRACT,
  ODD_ADD,
  ODD_SUBTRACT,
} LiftType;

typedef struct
{
  LiftType type;
  int scale, length, delay;
  int taps[8];
} Stage;

/* Tables 15.1 to 15.6. */
/* clang-format off */
static const struct
{
  int shift, n_stages;
  Stage stages[4];
} filters[REF_WAVELETS] = {
  { 1, 2, { { EVEN_SUBTRACT, 2, 2, 0, { 1, 1 } },
            { ODD_ADD, 4, 4, -1, { -1, 9, 9, -1 } } } },
  { 1, 2, { { EVEN_SUBTRACT, 2, 2, 0, { 1, 1 } },
            { ODD_ADD, 1, 2, 0, { 1, 1 } } } },
  { 1, 2, { { EVEN_SUBTRACT, 5, 4, -1, { -1, 9, 9, -1 } },
            { ODD_ADD, 4, 4, -1, { -1, 9, 9, -1 } } } },
  { 0, 2, { { EVEN_SUBTRACT, 1, 1, 1, { 1 } },
            { ODD_ADD, 0, 1, 0, { 1 } } } },
  { 1, 2, { { EVEN_SUBTRACT, 1, 1, 1, { 1 } },
            { ODD_ADD, 0, 1, 0, { 1 } } } },
  { 0, 2, { { ODD_ADD, 8, 8, -3, { -2, 10, -25, 81, 81, -25, 10, -2 } },
            { EVEN_SUBTRACT, 8, 8, -3,
              { -8, 21, -46, 161, 161, -46, 21, -8 } } } },
  { 1, 4, { { EVEN_SUBTRACT, 12, 2, 0, { 1817, 1817 } },
            { ODD_SUBTRACT, 12, 2, 0, { 3616, 3616 } },
            { EVEN_ADD, 12, 2, 0, { 217, 217 } },
            { ODD_ADD, 12, 2, 0, { 6497, 6497 } } } },
};
/* clang-format on */

RefArray
ref_array_new (int width, int height)
{
  return (RefArray){ width, height, g_new0 (int64_t, (gsize) width *height) };
}

void
ref_array_clear (RefArray *array)
{
  g_clear_pointer (&array->values, g_free);
}

void
ref_bands_clear (RefBands *bands)
{
  for (int b = 0; b < bands->count; b++)
    ref_array_clear (&bands->bands[b]);
}

/* 15.4.4 */
static void
lift (int64_t *line, int length, const Stage *stage, int direction)
{
  const int odd = stage->type == ODD_ADD || stage->type == ODD_SUBTRACT;
  const int sign = stage->type == EVEN_ADD || stage->type == ODD_ADD ? 1 : -1;

  for (int n = 0; n < length / 2; n++) {
    int64_t sum = (1 << stage->scale) / 2;

    for (int i = 0; i < stage->length; i++) {
      const int position = 2 * (n + i + stage->delay) - !odd;

      sum += stage->taps[i] * line[CLAMP (position, !odd, length - 1 - odd)];
    }
    line[2 * n + odd] += (sum >> stage->scale) * sign * direction;
  }
}

static void
filter_line (
    int64_t *first, ptrdiff_t step, int length, int wavelet, int direction)
{
  const int n_stages = filters[wavelet].n_stages;
  int64_t *line = g_new0 (int64_t, length);

  for (int i = 0; i < length; i++)
    line[i] = first[i * step];
  for (int s = 0; s < n_stages; s++)
    lift (line, length,
        &filters[wavelet].stages[direction == SYNTHESIS ? s : n_stages - 1 - s],
        direction);
  for (int i = 0; i < length; i++)
    first[i * step] = line[i];
  g_free (line);
}

static void
filter_rows (RefArray *array, int wavelet, int direction)
{
  for (int y = 0; y < array->height; y++)
    filter_line (ref_at (array, 0, y), 1, array->width, wavelet, direction);
}

static void
filter_columns (RefArray *array, int wavelet, int direction)
{
  for (int x = 0; x < array->width; x++)
    filter_line (
        ref_at (array, x, 0), array->width, array->height, wavelet, direction);
}

/* A level interleaves 2 bands (L, H) or 4 (LL, HL, LH, HH). */
static int
bands_of_level (RefTransform transform, int level)
{
  return level > transform.horizontal_depth ? 4 : 2;
}

static int
bands_up_to (RefTransform transform, int level)
{
  return 1 + level + 2 * MAX (level - transform.horizontal_depth, 0);
}

static int64_t *
interleaved_at (const RefArray *whole, int n_bands, int band, int x, int y)
{
  return ref_at (whole, 2 * x + band % 2, n_bands / 2 * y + band / 2);
}

static RefArray
extract_band (const RefArray *whole, int n_bands, int index)
{
  RefArray band = ref_array_new (whole->width / 2, whole->height * 2 / n_bands);

  for (int y = 0; y < band.height; y++) {
    for (int x = 0; x < band.width; x++)
      *ref_at (&band, x, y) = *interleaved_at (whole, n_bands, index, x, y);
  }
  return band;
}

static void
insert_band (RefArray *whole, int n_bands, int index, const RefArray *band)
{
  for (int y = 0; y < band->height; y++) {
    for (int x = 0; x < band->width; x++)
      *interleaved_at (whole, n_bands, index, x, y) = *ref_at (band, x, y);
  }
}

/* Crops @from or repeats its edges, and adds @offset. */
static RefArray
resized (const RefArray *from, int width, int height, int64_t offset)
{
  RefArray to = ref_array_new (width, height);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++)
      *ref_at (&to, x, y) = offset +
          *ref_at (from, MIN (x, from->width - 1), MIN (y, from->height - 1));
  }
  return to;
}

/* 13.2.3 */
static int
padded (int size, int levels)
{
  const int scale = 1 << levels;

  return (size + scale - 1) / scale * scale;
}

RefBands
ref_analyse (const RefArray *samples, int bit_depth, RefTransform transform)
{
  const int levels = transform.horizontal_depth + transform.depth;
  RefBands result = { .transform = transform,
    .count = bands_up_to (transform, levels) };
  RefArray low = resized (samples, padded (samples->width, levels),
      padded (samples->height, transform.depth), -(1 << (bit_depth - 1)));

  for (int level = levels; level > 0; level--) {
    const int n_bands = bands_of_level (transform, level);
    RefArray whole = low;

    for (int i = 0; i < whole.width * whole.height; i++)
      whole.values[i] *= 1 << filters[transform.horizontal_wavelet].shift;
    filter_rows (&whole, transform.horizontal_wavelet, ANALYSIS);
    if (n_bands == 4)
      filter_columns (&whole, transform.wavelet, ANALYSIS);

    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the indices differ. */
    for (int b = 1; b < n_bands; b++)
      result.bands[bands_up_to (transform, level - 1) + b - 1] =
          extract_band (&whole, n_bands, b);
    low = extract_band (&whole, n_bands, 0);
    ref_array_clear (&whole);
  }
  result.bands[0] = low;
  return result;
}

/* 15.4.1 to 15.4.3 */
RefArray
ref_synthesise (const RefBands *bands, int discard)
{
  const RefTransform transform = bands->transform;
  const int levels = transform.horizontal_depth + transform.depth - discard;
  const int shift = filters[transform.horizontal_wavelet].shift;
  const RefArray *next = bands->bands;
  RefArray low = resized (next, next->width, next->height, 0);

  for (int level = 1; level <= levels; level++) {
    const int n_bands = bands_of_level (transform, level);
    RefArray whole = ref_array_new (2 * low.width, n_bands / 2 * low.height);

    for (int b = 0; b < n_bands; b++)
      insert_band (&whole, n_bands, b, b ? ++next : &low);
    if (n_bands == 4)
      filter_columns (&whole, transform.wavelet, SYNTHESIS);
    filter_rows (&whole, transform.horizontal_wavelet, SYNTHESIS);
    for (int i = 0; i < whole.width * whole.height; i++)
      whole.values[i] = (whole.values[i] + (1 << shift) / 2) >> shift;

    ref_array_clear (&low);
    low = whole;
  }
  return low;
}

/* 15.4.5 and 15.5 */
RefArray
ref_to_samples (
    const RefArray *synthesised, int width, int height, int bit_depth)
{
  RefArray samples = resized (synthesised, width, height, 1 << (bit_depth - 1));

  for (int i = 0; i < width * height; i++)
    samples.values[i] = CLAMP (samples.values[i], 0, (1 << bit_depth) - 1);
  return samples;
}

/* 13.3.2 */
static int64_t
quant_factor (int index)
{
  const int64_t base = (int64_t) 1 << (index / 4);

  switch (index % 4) {
    case 0:
      return 4 * base;
    case 1:
      return (503829 * base + 52958) / 105917;
    case 2:
      return (665857 * base + 58854) / 117708;
    default:
      return (440253 * base + 32722) / 65444;
  }
}

int64_t
ref_quantise (int64_t value, int index)
{
  return 4 * value / quant_factor (index);
}

/* 13.3.1 */
static int64_t
scale (int64_t value, int index, int64_t offset)
{
  const int64_t magnitude =
      value ? (ABS (value) * quant_factor (index) + offset + 2) / 4 : 0;

  return value < 0 ? -magnitude : magnitude;
}

int64_t
ref_dequantise (int64_t value, int index)
{
  return scale (
      value, index, index < 2 ? index + 1 : (quant_factor (index) + 1) / 2);
}

int64_t
ref_dequantise_inter (int64_t value, int index)
{
  return scale (value, index, index ? (3 * quant_factor (index) + 4) / 8 : 1);
}

/* 13.4 */
int64_t
ref_dc_prediction (const RefArray *band, int x, int y)
{
  if (y == 0)
    return x ? *ref_at (band, x - 1, 0) : 0;
  if (x == 0)
    return *ref_at (band, 0, y - 1);

  const int64_t sum = *ref_at (band, x - 1, y) + *ref_at (band, x - 1, y - 1) +
      *ref_at (band, x, y - 1) + 1;
  /* The standard's division rounds down, and C's towards zero. */
  return sum / 3 - (sum % 3 < 0);
}
