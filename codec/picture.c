#include "codec/picture.h"

#include "codec/matrices.h"
#include "codec/prefetch.h"

#define MAX_SLICES_A_SIDE 65535
#define PREFETCH_DISTANCE 2048
#define PREFETCH_PER_SLICE 384

static void
read_transform (
    Vc2Reader *reader, const Vc2Sequence *sequence, Vc2Transform *transform)
{
  transform->wavelet = vc2_read_uint (reader);
  transform->horizontal_wavelet = transform->wavelet;
  transform->depth = vc2_read_uint (reader);
  transform->horizontal_depth = 0;
  if (sequence->major_version < 3)
    return;
  if (vc2_read_bool (reader))
    transform->horizontal_wavelet = vc2_read_uint (reader);
  if (vc2_read_bool (reader))
    transform->horizontal_depth = vc2_read_uint (reader);
}

static bool
read_slicing (Vc2Reader *reader, Vc2Slicing *slicing, GError **error)
{
  slicing->columns = vc2_read_uint (reader);
  slicing->rows = vc2_read_uint (reader);
  if (slicing->low_delay) {
    slicing->bytes.numerator = vc2_read_uint (reader);
    slicing->bytes.denominator = vc2_read_uint (reader);
    reader->failed |= slicing->bytes.denominator == 0 ||
        slicing->bytes.numerator < slicing->bytes.denominator;
  } else {
    slicing->prefix_bytes = vc2_read_uint (reader);
    slicing->size_scaler = vc2_read_uint (reader);
    reader->failed |= slicing->size_scaler == 0;
  }

  if (reader->failed || slicing->columns == 0 || slicing->rows == 0)
    return vc2_fail (error, VC2_ERROR_DAMAGED, "A picture header is damaged");
  if (MAX (slicing->columns, slicing->rows) > MAX_SLICES_A_SIDE ||
      slicing->columns > VC2_MAX_SLICES / slicing->rows)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "A grid of %dx%d slices is past the limit of %d a side and %d in all",
        slicing->columns, slicing->rows, MAX_SLICES_A_SIDE, VC2_MAX_SLICES);
  return true;
}

static bool
read_matrix (Vc2Reader *reader, Vc2Transform transform, uint8_t *matrix)
{
  if (!vc2_read_bool (reader))
    return vc2_default_matrix (transform, matrix);

  const int levels = vc2_transform_levels (transform);
  for (int band = 0; band < vc2_transform_bands (transform, levels); band++)
    matrix[band] = vc2_clamp (vc2_read_uint (reader), 0, UINT8_MAX);
  return !reader->failed;
}

bool
vc2_picture_read (Vc2Picture *picture, const Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error)
{
  Vc2Reader reader = { .data = data, .size = size };
  Vc2Unit unit = {};

  reader.failed = !vc2_unit_read (&unit, data, size);
  reader.position = (size_t) 8 * VC2_UNIT_HEADER_BYTES;
  *picture = (Vc2Picture){ .data = data, .size = size, .code = unit.code };
  picture->slicing.low_delay = !(unit.code & 0x20);
  picture->number = vc2_read_bits (&reader, 32);
  if (unit.kind == VC2_UNIT_FRAGMENT)
    vc2_read_bits (&reader, 32); /* its length, and no slices */

  read_transform (&reader, sequence, &picture->transform);
  if (!read_slicing (&reader, &picture->slicing, error) ||
      !vc2_transform_check (picture->transform, sequence, error))
    return false;
  if (!read_matrix (&reader, picture->transform, picture->slicing.matrix))
    return vc2_fail (
        error, VC2_ERROR_DAMAGED, "A picture has no quantisation matrix");
  picture->header_size = vc2_read_align (&reader);
  return true;
}

int
vc2_fragment_first_slice (
    const Vc2Fragment *fragment, const Vc2Slicing *slicing)
{
  if (fragment->x >= slicing->columns || fragment->y >= slicing->rows)
    return vc2_slice_count (slicing);
  return fragment->y * slicing->columns + fragment->x;
}

int
vc2_slices_walk (const Vc2Slicing *slicing, const uint8_t *data, size_t size,
    size_t *position, int first, int count, uint32_t *offsets)
{
  const Vc2Slicing local = *slicing;
  size_t at = *position;
  int walked = 0;

  for (; walked < count; walked++) {
    if (!local.low_delay)
      vc2_prefetch (data, size, at + PREFETCH_DISTANCE, PREFETCH_PER_SLICE);

    const uint64_t end = vc2_slice_end (&local, data, size, at, first + walked);
    if (end > size)
      break;
    if (offsets)
      offsets[first + walked] = (uint32_t) at;
    at = end;
  }
  *position = at;
  return walked;
}

static void
locate_fragments (const Vc2Picture *picture, uint32_t *offsets)
{
  const Vc2Slicing *slicing = &picture->slicing;
  size_t at = picture->header_size;

  while ((at += vc2_unit_find (picture->data + at, picture->size - at)) <
      picture->size) {
    const size_t left = picture->size - at;
    Vc2Fragment fragment;
    Vc2Unit unit;

    vc2_unit_read (&unit, picture->data + at, left);
    const bool sized = unit.size && unit.size <= left;
    const size_t end = at + (sized ? unit.size : left);

    if (unit.code != picture->code ||
        !vc2_fragment_read (&fragment, picture->data + at, end - at) ||
        fragment.picture_number != picture->number) {
      at = sized ? end : at + VC2_UNIT_HEADER_BYTES;
      continue;
    }

    /* The walk looks no further than its fragment. */
    vc2_prefetch (picture->data, picture->size,
        MAX (at + PREFETCH_DISTANCE, end), MIN (end - at, PREFETCH_DISTANCE));

    const int first = vc2_fragment_first_slice (&fragment, slicing);
    at += fragment.header_size;
    vc2_slices_walk (slicing, picture->data, end, &at, first,
        MIN (fragment.n_slices, vc2_slice_count (slicing) - first), offsets);
  }
}

int
vc2_picture_locate_slices (const Vc2Picture *picture, uint32_t *offsets)
{
  const int count = vc2_slice_count (&picture->slicing);
  size_t at = picture->header_size;
  int missing = 0;
  Vc2Unit unit;

  for (int slice = 0; slice < count; slice++)
    offsets[slice] = VC2_SLICE_MISSING;

  vc2_unit_read (&unit, picture->data, picture->size);
  if (unit.kind == VC2_UNIT_FRAGMENT)
    locate_fragments (picture, offsets);
  else
    vc2_slices_walk (&picture->slicing, picture->data, picture->size, &at, 0,
        count, offsets);

  for (int slice = 0; slice < count; slice++)
    missing += offsets[slice] == VC2_SLICE_MISSING;
  return missing;
}

void
vc2_predict_dc (uint8_t *coefficients, const Vc2Band *band)
{
  const ptrdiff_t above = -band->stride / 4;

  for (int y = 0; y < band->height; y++) {
    int32_t *row = (int32_t *) vc2_band_at (coefficients, band, 0, y);

    row[0] += y ? row[above] : 0;
    for (int x = 1; x < band->width; x++)
      row[x] += y
          ? vc2_dc_prediction (row[x - 1], row[above + x - 1], row[above + x])
          : row[x - 1];
  }
}
