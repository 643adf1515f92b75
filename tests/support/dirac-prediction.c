#include "tests/support/dirac-prediction.h"

typedef struct
{
  const DiracMotion *motion;
  int component;
  int ratios[2]; /* of subsampling */
  RefArray upsampled[2];
} Component;

int64_t
dirac_divide (int64_t dividend, int64_t divisor)
{
  return dividend / divisor - (dividend % divisor < 0);
}

static int64_t
rounded_shift (int64_t value, int bits)
{
  return (value + ((int64_t) 1 << bits) / 2) >> bits;
}

void
dirac_clip (RefArray *picture, int bits)
{
  const int half = 1 << (bits - 1);

  for (int i = 0; i < picture->width * picture->height; i++)
    picture->values[i] = CLAMP (picture->values[i], -half, half - 1);
}

static int64_t
extended_at (const RefArray *array, int64_t x, int64_t y)
{
  return *ref_at (array, (int) CLAMP (x, 0, array->width - 1),
      (int) CLAMP (y, 0, array->height - 1));
}

/* Puts a row between each two, and transposes, so twice does both ways. */
static RefArray
interpolate_rows (const RefArray *from, int bits)
{
  static const int taps[] = { 21, -7, 3, -1 };
  RefArray to = ref_array_new (2 * from->height - 1, from->width);

  for (int y = 0; y < to.width; y++) {
    for (int x = 0; x < from->width; x++) {
      int64_t sum = 0;

      for (int i = 0; i < 4; i++)
        sum += taps[i] *
            (extended_at (from, x, y / 2 - i) +
                extended_at (from, x, y / 2 + 1 + i));
      *ref_at (&to, y, x) =
          y % 2 ? rounded_shift (sum, 5) : *ref_at (from, x, y / 2);
    }
  }
  dirac_clip (&to, bits);
  return to;
}

static RefArray
upsample (const RefArray *reference, int bits)
{
  RefArray tall = interpolate_rows (reference, bits);
  const RefArray both = interpolate_rows (&tall, bits);

  ref_array_clear (&tall);
  return both;
}

static int64_t
global_vector (const DiracGlobalMotion *global, int axis, int64_t x, int64_t y)
{
  const int bits = global->matrix_exponent + global->perspective_exponent;
  const int64_t scale = ((int64_t) 1 << global->perspective_exponent) -
      (global->perspective[0] * x + global->perspective[1] * y);
  const int64_t affine = global->matrix[axis][0] * x +
      global->matrix[axis][1] * y +
      ((int64_t) 1 << global->matrix_exponent) * global->pan[axis];

  return (scale * affine + ((int64_t) 1 << bits)) >> bits;
}

static int64_t
predict_from (
    const Component *self, int reference, const DiracBlock *block, int x, int y)
{
  const int precision = self->motion->precision;
  const RefArray *halves = &self->upsampled[reference];
  int64_t at[2] = { x, y };

  for (int axis = 0; axis < 2; axis++) {
    const int64_t vector = block->global
        ? global_vector (&self->motion->global[reference], axis, x, y)
        : block->values[DIRAC_VECTOR (reference, axis)];

    at[axis] =
        at[axis] * (1 << precision) + dirac_divide (vector, self->ratios[axis]);
  }
  if (precision == 0)
    return extended_at (halves, 2 * at[0], 2 * at[1]);

  const int steps = 1 << (precision - 1);
  const int64_t u = dirac_divide (at[0], steps);
  const int64_t v = dirac_divide (at[1], steps);
  const int64_t right = at[0] - u * steps;
  const int64_t down = at[1] - v * steps;
  return rounded_shift (
      (steps - down) * (steps - right) * extended_at (halves, u, v) +
          (steps - down) * right * extended_at (halves, u + 1, v) +
          down * (steps - right) * extended_at (halves, u, v + 1) +
          down * right * extended_at (halves, u + 1, v + 1),
      2 * precision - 2);
}

static int64_t
predict_sample (const Component *self, const DiracBlock *block, int x, int y)
{
  const int *weights = self->motion->weights;

  if (block->mode == 0)
    return block->values[DIRAC_DC (self->component)];
  return rounded_shift (block->mode == 3
          ? weights[0] * predict_from (self, 0, block, x, y) +
              weights[1] * predict_from (self, 1, block, x, y)
          : (weights[0] + weights[1]) *
              predict_from (self, block->mode - 1, block, x, y),
      self->motion->weight_bits);
}

static int
leading_weight (int place, int offset)
{
  return offset == 1 ? 3 + 2 * place
                     : 1 + (6 * place + offset - 1) / (2 * offset - 1);
}

/* The weight, out of 8, of the @block-th block along @axis at @position. */
static int
block_weight (const Component *self, int axis, int block, int position)
{
  const int length = self->motion->lengths[axis] / self->ratios[axis];
  const int separation = self->motion->separations[axis] / self->ratios[axis];
  const int offset = (length - separation) / 2;
  const int place = position - (block * separation - offset);

  if (place < 0 || place >= length)
    return 0;
  if (place < 2 * offset && block > 0)
    return leading_weight (place, offset);
  if (place >= separation && block < self->motion->counts[axis] - 1)
    return 8 - leading_weight (place - separation, offset);
  return 8;
}

static int64_t
overlap_blocks (const Component *self, int x, int y)
{
  const DiracMotion *motion = self->motion;
  int64_t sum = 0;

  for (int row = 0; row < motion->counts[1]; row++) {
    const int64_t vertical = block_weight (self, 1, row, y);

    for (int column = 0; vertical && column < motion->counts[0]; column++) {
      const int64_t weight = vertical * block_weight (self, 0, column, x);

      if (weight)
        sum += weight *
            predict_sample (
                self, &motion->blocks[row * motion->counts[0] + column], x, y);
    }
  }
  return rounded_shift (sum, 6);
}

void
dirac_compensate (RefArray *picture, const DiracMotion *motion,
    const RefArray *const *references, const StreamFormat *format,
    int component)
{
  Component self = { .motion = motion,
    .component = component,
    .ratios = { component && format->chroma_format != STREAM_444 ? 2 : 1,
        component && format->chroma_format == STREAM_420 ? 2 : 1 } };

  for (int r = 0; r < 2 && references[r]; r++)
    self.upsampled[r] =
        upsample (references[r], stream_format_bits (format, component));
  for (int y = 0; y < picture->height; y++) {
    for (int x = 0; x < picture->width; x++)
      *ref_at (picture, x, y) += overlap_blocks (&self, x, y);
  }
  for (int r = 0; r < 2; r++)
    ref_array_clear (&self.upsampled[r]);
}
