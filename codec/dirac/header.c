#include "codec/dirac/header.h"

#define MAX_BLOCK_SIDE 4096
#define MAX_EXPONENT 30
/* Times a sample, two of these fit in 32 bits. */
#define MAX_WEIGHT (1 << 13)

static void
read_block_sizes (
    Vc2Reader *reader, const Vc2Sequence *sequence, Vc2Motion *motion)
{
  static const int lengths[] = { 0, 8, 12, 16, 24 };
  static const int separations[] = { 0, 4, 8, 12, 16 };
  const int sizes[] = { sequence->width,
    vc2_sequence_picture_height (sequence, 0) };
  const int index = vc2_read_uint (reader);

  reader->failed |= index >= (int) G_N_ELEMENTS (lengths);
  for (int axis = 0; axis < 2 && !reader->failed; axis++)
    motion->axes[axis].length = index ? lengths[index] : vc2_read_uint (reader);
  for (int axis = 0; axis < 2 && !reader->failed; axis++) {
    Vc2BlockAxis *blocks = &motion->axes[axis];

    blocks->separation = index ? separations[index] : vc2_read_uint (reader);
    reader->failed |= blocks->separation == 0 ||
        blocks->length > MAX_BLOCK_SIDE ||
        (blocks->length | blocks->separation) % 4 ||
        blocks->length < blocks->separation ||
        blocks->length > 2 * blocks->separation;
    if (!reader->failed)
      blocks->count = 4 * vc2_divide_up (sizes[axis], 4 * blocks->separation);
  }
}

static void
read_signed (Vc2Reader *reader, int *values, int count)
{
  for (int i = 0; i < count; i++)
    values[i] = vc2_read_sint (reader);
}

static int
read_exponent (Vc2Reader *reader)
{
  const int exponent = vc2_read_uint (reader);

  reader->failed |= exponent > MAX_EXPONENT;
  return exponent;
}

static void
read_global_motion (Vc2Reader *reader, Vc2GlobalMotion *global)
{
  *global = (Vc2GlobalMotion){ .matrix = { 1, 0, 0, 1 } };
  if (vc2_read_bool (reader))
    read_signed (reader, global->pan, 2);
  if (vc2_read_bool (reader)) {
    global->matrix_exponent = read_exponent (reader);
    read_signed (reader, global->matrix, 4);
  }
  if (vc2_read_bool (reader)) {
    global->perspective_exponent = read_exponent (reader);
    read_signed (reader, global->perspective, 2);
  }
}

/* Takes @size bytes from the next byte boundary, or as many as there are. */
static Vc2Bytes
take_bytes (Vc2Reader *reader, size_t size)
{
  const size_t start = vc2_read_align (reader);
  const Vc2Bytes bytes = { reader->data + start,
    reader->failed ? 0 : MIN (size, reader->size - start) };

  reader->failed |= bytes.size < size;
  reader->position += 8 * bytes.size;
  return bytes;
}

static void
read_prediction (
    Vc2Reader *reader, const Vc2Sequence *sequence, Vc2CoreHeader *header)
{
  Vc2Motion *motion = &header->motion;

  read_block_sizes (reader, sequence, motion);
  motion->precision = vc2_read_uint (reader);
  header->uses_global_motion = vc2_read_bool (reader);
  for (int r = 0; header->uses_global_motion && r < header->n_references; r++)
    read_global_motion (reader, &motion->global[r]);
  /* There is only one picture prediction mode. */
  reader->failed |= vc2_read_uint (reader) != 0 || motion->precision > 3;

  motion->weight_bits = motion->weights[0] = motion->weights[1] = 1;
  if (vc2_read_bool (reader)) {
    motion->weight_bits = read_exponent (reader);
    read_signed (reader, motion->weights, header->n_references);
    reader->failed |=
        MAX (ABS (motion->weights[0]), ABS (motion->weights[1])) > MAX_WEIGHT;
  }

  vc2_read_align (reader);
  for (int part = 0; part < VC2_MOTION_PARTS; part++) {
    const bool of_second_reference = part == 4 || part == 5;

    if (header->n_references == 2 || !of_second_reference)
      header->motion_parts[part] = take_bytes (reader, vc2_read_uint (reader));
  }
}

static bool
read_transform (Vc2Reader *reader, const Vc2Sequence *sequence,
    Vc2CoreHeader *header, GError **error)
{
  header->transform.wavelet = header->transform.horizontal_wavelet =
      vc2_read_uint (reader);
  header->transform.depth = vc2_read_uint (reader);
  if (reader->failed)
    return true;
  if (!vc2_transform_check (header->transform, sequence, error))
    return false;

  const bool partitioned = vc2_read_bool (reader);
  for (int level = 0; level <= header->transform.depth; level++) {
    const int across = header->codeblocks_across[level] =
        partitioned ? vc2_read_uint (reader) : 1;
    const int down = header->codeblocks_down[level] =
        partitioned ? vc2_read_uint (reader) : 1;

    /* More codeblocks than samples would only be a way to waste time. */
    reader->failed |= across < 1 || down < 1 ||
        across > MAX (sequence->width, 64) || down > MAX (sequence->height, 64);
  }
  header->varies_quantiser = partitioned && vc2_read_uint (reader);
  return true;
}

static void
read_subbands (Vc2Reader *reader, Vc2CoreHeader *header)
{
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    for (int band = 0;
        band < vc2_transform_bands (header->transform, header->transform.depth);
        band++) {
      Vc2Subband *subband = &header->subbands[c][band];

      vc2_read_align (reader);
      const int size = vc2_read_uint (reader);
      subband->quantiser = size ? vc2_read_uint (reader) : 0;
      subband->bytes = take_bytes (reader, size);
    }
  }
  header->cut_short = reader->failed;
}

bool
vc2_core_header_read (Vc2CoreHeader *header, const Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error)
{
  Vc2Reader reader = { data, size, (size_t) 8 * VC2_UNIT_HEADER_BYTES, false };
  const int code = data[VC2_UNIT_PREFIX_BYTES];

  *header = (Vc2CoreHeader){ .number = vc2_read_bits (&reader, 32),
    .arithmetic = !(code & 0x40),
    .is_reference = code & VC2_CODE_REFERENCE_BIT,
    .n_references = vc2_unit_references (code) };
  for (int r = 0; r < header->n_references; r++)
    header->references[r] = header->number + vc2_read_sint (&reader);
  if (header->is_reference)
    header->retired = header->number + vc2_read_sint (&reader);
  vc2_read_align (&reader);

  if (header->n_references > 0)
    read_prediction (&reader, sequence, header);
  header->has_residual = header->n_references == 0 || !vc2_read_bool (&reader);
  if (header->has_residual &&
      !read_transform (&reader, sequence, header, error))
    return false;
  if (reader.failed)
    return vc2_fail (error, VC2_ERROR_DAMAGED,
        "The header of picture %u is damaged", header->number);
  if (header->has_residual)
    read_subbands (&reader, header);
  return true;
}

bool
vc2_core_picture_read (Vc2Picture *picture, const Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error)
{
  Vc2CoreHeader header;

  if (!vc2_core_header_read (&header, sequence, data, size, error))
    return false;
  *picture = (Vc2Picture){ .data = data,
    .size = size,
    .code = data[VC2_UNIT_PREFIX_BYTES],
    .core_syntax = true,
    .number = header.number,
    .transform = header.transform };
  return true;
}
