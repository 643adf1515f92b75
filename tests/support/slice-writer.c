#include "tests/support/slice-writer.h"

#define LOW_DELAY_QUANTISER_BITS 7

typedef struct
{
  int quantiser;
  int64_t bits[3]; /* that each component needs */
} Slice;

typedef struct
{
  int64_t *value;
  int quantiser;
} Coefficient;

struct SliceWriter
{
  RefBands *components;
  Slicing slicing;
  bool low_delay;
  GRand *rand;
  int n_slices;
  Slice *slices;
  Coefficient *block;
};

/* Lists in self->block a slice's part of @n_components, interleaved, and
 * returns its length (13.5.6). */
static int
list_block (SliceWriter *self, int slice, int component, int n_components)
{
  const Slicing *slicing = &self->slicing;
  const RefBands *first = &self->components[component];
  const int column = slice % slicing->columns;
  const int row = slice / slicing->columns;
  int length = 0;

  for (int b = 0; b < first->count; b++) {
    const int width = first->bands[b].width;
    const int height = first->bands[b].height;
    const int left = width * column / slicing->columns;
    const int right = width * (column + 1) / slicing->columns;
    const int bottom = height * (row + 1) / slicing->rows;
    const int quantiser =
        MAX (self->slices[slice].quantiser - slicing->matrix[b], 0);

    for (int y = height * row / slicing->rows; y < bottom; y++) {
      for (int x = left; x < right; x++) {
        for (int c = 0; c < n_components; c++)
          self->block[length++] =
              (Coefficient){ ref_at (&first[c].bands[b], x, y), quantiser };
      }
    }
  }
  return length;
}

/* Predicts from what a decoder will have, so that errors do not add up. */
static void
subtract_dc_prediction (RefArray *band, int quantiser)
{
  RefArray decoded = ref_array_new (band->width, band->height);

  for (int y = 0; y < band->height; y++) {
    for (int x = 0; x < band->width; x++) {
      const int64_t prediction = ref_dc_prediction (&decoded, x, y);
      int64_t *value = ref_at (band, x, y);

      *value -= prediction;
      *ref_at (&decoded, x, y) = prediction +
          ref_dequantise (ref_quantise (*value, quantiser), quantiser);
    }
  }
  ref_array_clear (&decoded);
}

static void
add_dc_prediction (RefArray *band)
{
  for (int y = 0; y < band->height; y++) {
    for (int x = 0; x < band->width; x++)
      *ref_at (band, x, y) += ref_dc_prediction (band, x, y);
  }
}

static void
quantise_slice (SliceWriter *self, int index)
{
  Slice *slice = &self->slices[index];

  slice->quantiser = self->slicing.quantiser +
      g_rand_int_range (self->rand, 0, self->slicing.quantiser_spread + 1);
  for (int c = 0; c < 3; c++) {
    const int length = list_block (self, index, c, 1);

    for (int i = 0; i < length; i++) {
      int64_t *value = self->block[i].value;

      *value = ref_quantise (*value, self->block[i].quantiser);
      slice->bits[c] += signed_code_length (*value);
    }
  }
}

static int
divide_up (int64_t amount, int unit)
{
  return (int) ((amount + unit - 1) / unit);
}

static void
choose_sizes (SliceWriter *self)
{
  Slicing *slicing = &self->slicing;
  int largest = 0;

  for (int s = 0; s < self->n_slices; s++) {
    const int64_t *bits = self->slices[s].bits;
    const int64_t most = MAX (bits[0], MAX (bits[1], bits[2]));

    slicing->size_scaler =
        MAX (slicing->size_scaler, MAX (divide_up (most, 8 * UINT8_MAX), 1));
    /* With room for the quantiser and the length. */
    largest = MAX (largest, divide_up (bits[0] + bits[1] + bits[2], 8) + 5);
  }
  if (slicing->total_bytes == 0)
    slicing->total_bytes = g_rand_int_range (self->rand,
        self->n_slices * (slicing->ragged ? 1 : largest),
        self->n_slices * (largest + 1));
}

SliceWriter *
slice_writer_new (
    RefBands *components, const Slicing *slicing, bool low_delay, GRand *rand)
{
  SliceWriter *self = g_new (SliceWriter, 1);
  const int n_slices = slicing->columns * slicing->rows;
  gsize luma_block = 0;

  for (int b = 0; b < components->count; b++)
    luma_block +=
        (gsize) divide_up (components->bands[b].width, slicing->columns) *
        divide_up (components->bands[b].height, slicing->rows);
  *self = (SliceWriter){ components, *slicing, low_delay, rand, n_slices,
    g_new0 (Slice, n_slices), g_new (Coefficient, 2 * luma_block) };

  for (int c = 0; low_delay && c < 3; c++)
    subtract_dc_prediction (&components[c].bands[0],
        MAX (slicing->quantiser - slicing->matrix[0], 0));
  for (int s = 0; s < n_slices; s++)
    quantise_slice (self, s);
  choose_sizes (self);
  return self;
}

void
slice_writer_put_parameters (const SliceWriter *self, BitWriter *writer)
{
  const Slicing *slicing = &self->slicing;

  put_uint (writer, slicing->columns);
  put_uint (writer, slicing->rows);
  put_uint (
      writer, self->low_delay ? slicing->total_bytes : slicing->prefix_bytes);
  put_uint (writer, self->low_delay ? self->n_slices : slicing->size_scaler);
  put_flag (writer, TRUE);
  for (int b = 0; b < self->components->count; b++)
    put_uint (writer, slicing->matrix[b]);
}

static void
put_junk (SliceWriter *self, BitWriter *writer, int64_t bits)
{
  for (; bits > 0; bits -= 32)
    put_bits (writer, self->slicing.ragged ? g_rand_int (self->rand) : ~0U,
        (int) MIN (bits, 32));
}

/* Writes the @length coefficients of self->block in exactly @room bits. */
static void
put_block (SliceWriter *self, BitWriter *writer, int length, int64_t room)
{
  for (int i = 0; i < length; i++) {
    int64_t *value = self->block[i].value;

    *value = ref_dequantise (
        put_bounded_sint (writer, *value, &room), self->block[i].quantiser);
  }
  put_junk (self, writer, room);
}

static int
choose_length (SliceWriter *self, int needed, int limit)
{
  const int choices[] = { needed, needed, needed, 0, needed + 2,
    g_rand_int_range (self->rand, 0, needed + 1) };
  const int choice = self->slicing.ragged
      ? g_rand_int_range (self->rand, 0, G_N_ELEMENTS (choices))
      : 0;

  return MIN (choices[choice], limit);
}

/* 13.5.4 */
static void
put_high_quality_slice (SliceWriter *self, BitWriter *writer, int index)
{
  const Slice *slice = &self->slices[index];
  const int unit = 8 * self->slicing.size_scaler;

  put_junk (self, writer, (int64_t) 8 * self->slicing.prefix_bytes);
  put_bits (writer, slice->quantiser, 8);
  for (int c = 0; c < 3; c++) {
    const int length =
        choose_length (self, divide_up (slice->bits[c], unit), UINT8_MAX);

    put_bits (writer, length, 8);
    put_block (
        self, writer, list_block (self, index, c, 1), (int64_t) length * unit);
  }
}

/* 13.5.3 */
static void
put_low_delay_slice (SliceWriter *self, BitWriter *writer, int index)
{
  const Slice *slice = &self->slices[index];
  const int64_t total = self->slicing.total_bytes;
  const int bytes = (int) ((index + 1) * total / self->n_slices -
      index * total / self->n_slices);
  const int64_t needed = slice->bits[0] + slice->bits[1] + slice->bits[2];
  int room = 8 * bytes - LOW_DELAY_QUANTISER_BITS;
  int length_bits = 0;

  while (1 << length_bits < room)
    length_bits++;
  room -= length_bits;

  const int luma_share = (int) (slice->bits[0] * room / MAX (needed, room));
  const int luma =
      choose_length (self, luma_share, MIN (room, (1 << length_bits) - 1));
  put_bits (writer, slice->quantiser, LOW_DELAY_QUANTISER_BITS);
  put_bits (writer, luma, length_bits);
  put_block (self, writer, list_block (self, index, 0, 1), luma);
  put_block (self, writer, list_block (self, index, 1, 2), room - luma);
}

void
slice_writer_put_slice (SliceWriter *self, BitWriter *writer, int slice)
{
  if (self->low_delay)
    put_low_delay_slice (self, writer, slice);
  else
    put_high_quality_slice (self, writer, slice);
}

void
slice_writer_finish (SliceWriter *self)
{
  for (int c = 0; self->low_delay && c < 3; c++)
    add_dc_prediction (&self->components[c].bands[0]);
  g_free (self->block);
  g_free (self->slices);
  g_free (self);
}
