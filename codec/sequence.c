#include "codec/sequence.h"

#include "codec/presets.h"

static int
read_index (Vc2Reader *reader, int count)
{
  const int index = vc2_read_uint (reader);

  if (index < count)
    return index;
  reader->failed = true;
  return 0;
}

static bool
is_positive (Vc2Ratio ratio)
{
  return ratio.numerator > 0 && ratio.denominator > 0;
}

static void
read_ratio (
    Vc2Reader *reader, Vc2Ratio *ratio, const Vc2Ratio *presets, int count)
{
  if (!vc2_read_bool (reader))
    return;

  const int index = read_index (reader, count);
  Vc2Ratio read = presets[index];
  if (index == 0) {
    read.numerator = vc2_read_uint (reader);
    read.denominator = vc2_read_uint (reader);
  }
  /* FFmpeg writes a zero for what it does not know. */
  if (is_positive (read))
    *ratio = read;
}

static void
read_clean_area (Vc2Reader *reader, Vc2Sequence *sequence, bool resized)
{
  Vc2Rectangle *area = &sequence->clean_area;
  const bool custom = vc2_read_bool (reader);

  if (custom) {
    area->width = vc2_read_uint (reader);
    area->height = vc2_read_uint (reader);
    area->x = vc2_read_uint (reader);
    area->y = vc2_read_uint (reader);
  }
  /* Encoders override the size and leave the base format's clean area. */
  if ((resized && !custom) || area->width == 0 || area->height == 0 ||
      area->width > sequence->width - area->x ||
      area->height > sequence->height - area->y)
    *area = (Vc2Rectangle){ 0, 0, sequence->width, sequence->height };
}

static void
read_signal_range (Vc2Reader *reader, Vc2SignalRange *range)
{
  if (!vc2_read_bool (reader))
    return;

  const int index = read_index (reader, VC2_SIGNAL_RANGES);
  *range = vc2_signal_ranges[index];
  if (index == 0) {
    range->luma_offset = vc2_read_uint (reader);
    range->luma_excursion = vc2_read_uint (reader);
    range->chroma_offset = vc2_read_uint (reader);
    range->chroma_excursion = vc2_read_uint (reader);
  }
}

static void
read_optional (Vc2Reader *reader, int *value)
{
  if (vc2_read_bool (reader))
    *value = vc2_read_uint (reader);
}

static void
read_colour (Vc2Reader *reader, Vc2Colour *colour)
{
  if (!vc2_read_bool (reader))
    return;

  const int index = read_index (reader, VC2_COLOURS);
  *colour = vc2_colours[index];
  if (index == 0) {
    read_optional (reader, &colour->primaries);
    read_optional (reader, &colour->matrix);
    read_optional (reader, &colour->transfer);
  }
}

static void
read_source_parameters (Vc2Reader *reader, Vc2Sequence *sequence)
{
  vc2_sequence_set_base_format (
      sequence, read_index (reader, VC2_BASE_FORMATS));

  const Vc2Sequence base = *sequence;
  if (vc2_read_bool (reader)) {
    sequence->width = vc2_read_uint (reader);
    sequence->height = vc2_read_uint (reader);
  }
  read_optional (reader, &sequence->chroma_format);
  read_optional (reader, &sequence->interlaced);
  read_ratio (reader, &sequence->frame_rate, vc2_frame_rates, VC2_FRAME_RATES);
  read_ratio (reader, &sequence->pixel_aspect_ratio, vc2_aspect_ratios,
      VC2_ASPECT_RATIOS);
  read_clean_area (reader, sequence,
      sequence->width != base.width || sequence->height != base.height);
  read_signal_range (reader, &sequence->range);
  read_colour (reader, &sequence->colour);
}

size_t
vc2_sequence_read (
    Vc2Sequence *sequence, const uint8_t *data, size_t size, GError **error)
{
  Vc2Reader reader = { .data = data, .size = size };
  Vc2Sequence read = {};

  read.major_version = vc2_read_uint (&reader);
  vc2_read_uint (&reader); /* the minor version changes no syntax */
  read.profile = vc2_read_uint (&reader);
  read.level = vc2_read_uint (&reader);
  read_source_parameters (&reader, &read);
  read.field_coding = read_index (&reader, 2);

  if (reader.failed)
    return vc2_fail (error, VC2_ERROR_DAMAGED, "A sequence header is damaged");
  if (!vc2_sequence_check (&read, error))
    return 0;
  *sequence = read;
  return vc2_read_align (&reader);
}

bool
vc2_sequence_check (const Vc2Sequence *sequence, GError **error)
{
  if ((unsigned) sequence->chroma_format > VC2_CHROMA_420 ||
      (unsigned) sequence->interlaced > 1 ||
      (unsigned) sequence->field_coding > 1 ||
      !is_positive (sequence->frame_rate) ||
      !is_positive (sequence->pixel_aspect_ratio) ||
      sequence->range.luma_excursion < 1 ||
      sequence->range.chroma_excursion < 1 ||
      vc2_sequence_picture_width (sequence, 1) < 1 ||
      vc2_sequence_picture_height (sequence, 1) < 1)
    return vc2_fail (error, VC2_ERROR_DAMAGED,
        "A sequence header describes no valid video format");
  if (sequence->major_version > 3)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "Major version %d is not supported", sequence->major_version);
  if (sequence->profile > VC2_PROFILE_HIGH_QUALITY &&
      sequence->profile != VC2_PROFILE_LONG_GOP)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "Profile %d is not supported", sequence->profile);
  if (MAX (sequence->width, sequence->height) > VC2_MAX_SIDE ||
      sequence->width * sequence->height > VC2_MAX_SAMPLES)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "A picture size of %dx%d is past the limit of %d samples a side and "
        "2^27 in all",
        sequence->width, sequence->height, VC2_MAX_SIDE);
  if (vc2_sequence_max_bit_depth (sequence) > VC2_MAX_BIT_DEPTH)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "A bit depth of %d is past the limit of %d",
        vc2_sequence_max_bit_depth (sequence), VC2_MAX_BIT_DEPTH);
  return true;
}

bool
vc2_sequence_equal (const Vc2Sequence *a, const Vc2Sequence *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

int
vc2_sequence_sub_x (const Vc2Sequence *sequence, int component)
{
  return component > 0 && sequence->chroma_format != VC2_CHROMA_444;
}

int
vc2_sequence_sub_y (const Vc2Sequence *sequence, int component)
{
  return component > 0 && sequence->chroma_format == VC2_CHROMA_420;
}

int
vc2_sequence_picture_width (const Vc2Sequence *sequence, int component)
{
  return sequence->width >> vc2_sequence_sub_x (sequence, component);
}

int
vc2_sequence_picture_height (const Vc2Sequence *sequence, int component)
{
  return sequence->height >>
      (vc2_sequence_sub_y (sequence, component) + sequence->field_coding);
}

int
vc2_sequence_bit_depth (const Vc2Sequence *sequence, int component)
{
  return (int) g_bit_storage (component ? sequence->range.chroma_excursion
                                        : sequence->range.luma_excursion);
}

int
vc2_sequence_max_bit_depth (const Vc2Sequence *sequence)
{
  return MAX (vc2_sequence_bit_depth (sequence, 0),
      vc2_sequence_bit_depth (sequence, 1));
}

int
vc2_sequence_pictures_per_frame (const Vc2Sequence *sequence)
{
  return sequence->field_coding ? 2 : 1;
}

void
vc2_sequence_set_video_size (Vc2Sequence *sequence, int width, int height)
{
  const int columns = 1 << vc2_sequence_sub_x (sequence, 1);
  const int rows =
      1 << (vc2_sequence_sub_y (sequence, 1) + sequence->field_coding);

  sequence->clean_area = (Vc2Rectangle){ 0, 0, width, height };
  sequence->width = (int) vc2_round_up (width, columns);
  sequence->height = (int) vc2_round_up (height, rows);
}

Vc2Rectangle
vc2_sequence_video_size (const Vc2Sequence *sequence)
{
  Vc2Sequence padded = *sequence;

  vc2_sequence_set_video_size (
      &padded, sequence->clean_area.width, sequence->clean_area.height);
  if (vc2_sequence_equal (&padded, sequence))
    return sequence->clean_area;
  return (Vc2Rectangle){ 0, 0, sequence->width, sequence->height };
}
