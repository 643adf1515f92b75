#include "codec/units.h"

#include "codec/error.h"

uint32_t
vc2_big_endian (const uint8_t *data, int n_bytes)
{
  uint32_t value = 0;

  for (int i = 0; i < n_bytes; i++)
    value = value << 8 | data[i];
  return value;
}

static Vc2UnitKind
kind_of (int code)
{
  switch (code) {
    case VC2_CODE_SEQUENCE_HEADER:
      return VC2_UNIT_SEQUENCE_HEADER;
    case VC2_CODE_END_OF_SEQUENCE:
      return VC2_UNIT_END_OF_SEQUENCE;
    case 0x88: /* how Schroedinger marks Low Delay pictures */
    case 0xc8:
    case VC2_CODE_HIGH_QUALITY_PICTURE:
      return VC2_UNIT_PICTURE;
    case 0xcc:
    case 0xec:
      return VC2_UNIT_FRAGMENT;
    case 0x08:
    case 0x09:
    case 0x0a:
    case 0x0c:
    case 0x0d:
    case 0x0e:
    case 0x48:
    case 0x4c:
      return VC2_UNIT_CORE_PICTURE;
    default:
      return VC2_UNIT_OTHER;
  }
}

bool
vc2_unit_read (Vc2Unit *unit, const uint8_t *data, size_t size)
{
  if (size < VC2_UNIT_HEADER_BYTES ||
      memcmp (data, VC2_UNIT_PREFIX, VC2_UNIT_PREFIX_BYTES) != 0)
    return false;

  unit->code = data[4];
  unit->kind = kind_of (unit->code);
  unit->size = vc2_big_endian (data + 5, 4);
  unit->previous_size = vc2_big_endian (data + 9, 4);
  if (unit->kind == VC2_UNIT_END_OF_SEQUENCE)
    unit->size = VC2_UNIT_HEADER_BYTES;
  if (unit->size < VC2_UNIT_HEADER_BYTES)
    unit->size = 0;
  return true;
}

void
vc2_unit_write (uint8_t *data, int code, size_t size, size_t previous_size)
{
  const uint32_t sizes[] = { GUINT32_TO_BE (size),
    GUINT32_TO_BE (previous_size) };

  for (int i = 0; i < VC2_UNIT_PREFIX_BYTES; i++)
    data[i] = VC2_UNIT_PREFIX[i];
  data[VC2_UNIT_PREFIX_BYTES] = code;
  memcpy (data + VC2_UNIT_PREFIX_BYTES + 1, sizes, sizeof sizes);
}

bool
vc2_unit_starts_picture (const Vc2Unit *unit, const uint8_t *data, size_t size)
{
  Vc2Fragment fragment;

  if (unit->kind == VC2_UNIT_FRAGMENT)
    return vc2_fragment_read (&fragment, data, size) && fragment.n_slices == 0;
  return (unit->kind == VC2_UNIT_PICTURE ||
             unit->kind == VC2_UNIT_CORE_PICTURE) &&
      size >= VC2_UNIT_HEADER_BYTES + 4;
}

size_t
vc2_unit_find (const uint8_t *data, size_t size)
{
  const uint8_t *found =
      memmem (data, size, VC2_UNIT_PREFIX, VC2_UNIT_PREFIX_BYTES);

  return found && data + size - found >= VC2_UNIT_HEADER_BYTES
      ? (size_t) (found - data)
      : size;
}

bool
vc2_fragment_read (Vc2Fragment *fragment, const uint8_t *data, size_t size)
{
  const uint8_t *fields = data + VC2_UNIT_HEADER_BYTES;

  *fragment = (Vc2Fragment){ .header_size = VC2_UNIT_HEADER_BYTES + 8 };
  if (size < fragment->header_size)
    return false;
  fragment->picture_number = vc2_big_endian (fields, 4);
  fragment->n_slices = (int) vc2_big_endian (fields + 6, 2);
  if (fragment->n_slices == 0)
    return true;

  fragment->header_size += 4;
  if (size < fragment->header_size)
    return false;
  fragment->x = (int) vc2_big_endian (fields + 8, 2);
  fragment->y = (int) vc2_big_endian (fields + 10, 2);
  return true;
}
