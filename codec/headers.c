#include "codec/headers.h"

#include "codec/matrices.h"
#include "codec/presets.h"

/* What version 2 has. FFmpeg reads nothing later. */
#define OLD_BASE_FORMATS 21
#define OLD_FRAME_RATES 12
#define OLD_SIGNAL_RANGES 5
#define OLD_COLOURS 5
#define OLD_COLOUR_PARTS 4

static void
write_numbers (Vc2Writer *writer, const int *numbers, size_t size)
{
  for (size_t n = 0; n < size / sizeof *numbers; n++)
    vc2_write_uint (writer, numbers[n]);
}

/* Writes a group of ints unless it has its default, as a preset if it is one.
 * Returns false if the custom values are still to be written. */
static bool
write_preset (Vc2Writer *writer, const void *value, const void *base,
    const void *presets, int count, size_t size)
{
  int index = count - 1;

  if (!vc2_write_bool (writer, memcmp (value, base, size) != 0))
    return true;
  while (index > 0 &&
      memcmp (value, (const uint8_t *) presets + index * size, size) != 0)
    index--;
  vc2_write_uint (writer, index);
  return index > 0;
}

#define WRITE_GROUP(writer, field, presets, count) \
  G_STMT_START \
  { \
    if (!write_preset (writer, &sequence->field, &base.field, presets, count, \
            sizeof base.field)) \
      write_numbers ( \
          writer, (const int *) &sequence->field, sizeof base.field); \
  } \
  G_STMT_END

static void
write_override (Vc2Writer *writer, int value, int base)
{
  if (vc2_write_bool (writer, value != base))
    vc2_write_uint (writer, value);
}

static Vc2Sequence
base_format (int index)
{
  Vc2Sequence base = {};

  vc2_sequence_set_base_format (&base, index);
  return base;
}

static size_t
write_with_base (uint8_t *data, const Vc2Sequence *sequence, int index)
{
  const Vc2Sequence base = base_format (index);
  const Vc2Rectangle *clean = &sequence->clean_area;
  const bool resized =
      sequence->width != base.width || sequence->height != base.height;
  Vc2Writer writer = { data, (size_t) 8 * VC2_UNIT_HEADER_BYTES };

  write_numbers (&writer,
      (int[]){ sequence->major_version, 0, sequence->profile, sequence->level,
          index },
      5 * sizeof (int));
  if (vc2_write_bool (&writer, resized))
    write_numbers (&writer, (int[]){ sequence->width, sequence->height },
        2 * sizeof (int));
  write_override (&writer, sequence->chroma_format, base.chroma_format);
  write_override (&writer, sequence->interlaced, base.interlaced);
  WRITE_GROUP (&writer, frame_rate, vc2_frame_rates, OLD_FRAME_RATES);
  WRITE_GROUP (
      &writer, pixel_aspect_ratio, vc2_aspect_ratios, VC2_ASPECT_RATIOS);
  if (vc2_write_bool (&writer,
          resized || memcmp (clean, &base.clean_area, sizeof *clean) != 0))
    write_numbers (&writer,
        (int[]){ clean->width, clean->height, clean->x, clean->y },
        4 * sizeof (int));
  WRITE_GROUP (&writer, range, vc2_signal_ranges, OLD_SIGNAL_RANGES);
  if (!write_preset (&writer, &sequence->colour, &base.colour, vc2_colours,
          OLD_COLOURS, sizeof base.colour)) {
    write_override (&writer, sequence->colour.primaries, 0);
    write_override (&writer, sequence->colour.matrix, 0);
    write_override (&writer, sequence->colour.transfer, 0);
  }
  vc2_write_uint (&writer, sequence->field_coding);
  return vc2_write_align (&writer);
}

/* Version 2 can only have BT.2020 from a base format. */
static int
version_with_base (const Vc2Sequence *sequence, int index)
{
  const Vc2Colour colour = sequence->colour;
  const Vc2Colour base = base_format (index).colour;
  const bool old = MAX (MAX (colour.primaries, colour.matrix),
                       colour.transfer) < OLD_COLOUR_PARTS;

  return old || memcmp (&colour, &base, sizeof base) == 0
      ? sequence->major_version
      : 3;
}

size_t
vc2_sequence_write (uint8_t *data, Vc2Sequence *sequence)
{
  size_t least_cost = SIZE_MAX;
  int best = 0;

  for (int index = 0; index < OLD_BASE_FORMATS; index++) {
    uint8_t trial[VC2_MAX_SEQUENCE_HEADER_BYTES] = {};
    const size_t cost = sizeof trial * version_with_base (sequence, index) +
        write_with_base (trial, sequence, index);

    /* The field order cannot be overridden. */
    if (cost < least_cost &&
        (!(sequence->interlaced || sequence->field_coding) ||
            base_format (index).top_field_first == sequence->top_field_first)) {
      least_cost = cost;
      best = index;
    }
  }
  sequence->major_version = version_with_base (sequence, best);
  return write_with_base (data, sequence, best);
}

size_t
vc2_picture_write (uint8_t *data, const Vc2Sequence *sequence, uint32_t number,
    Vc2Transform transform, const Vc2Slicing *slicing)
{
  Vc2Writer writer = { data, (size_t) 8 * VC2_UNIT_HEADER_BYTES };
  uint8_t matrix[VC2_MAX_BANDS];

  vc2_write_bits (&writer, number, 32);
  vc2_write_uint (&writer, transform.wavelet);
  vc2_write_uint (&writer, transform.depth);
  if (sequence->major_version >= 3) {
    write_override (&writer, transform.horizontal_wavelet, transform.wavelet);
    write_override (&writer, transform.horizontal_depth, 0);
  }
  write_numbers (&writer,
      (int[]){ slicing->columns, slicing->rows, slicing->prefix_bytes,
          slicing->size_scaler },
      4 * sizeof (int));
  if (vc2_write_bool (&writer, !vc2_default_matrix (transform, matrix))) {
    for (int band = 0; band <
        vc2_transform_bands (transform, vc2_transform_levels (transform));
        band++)
      vc2_write_uint (&writer, slicing->matrix[band]);
  }
  return vc2_write_align (&writer);
}
