#include "codec/frame.h"

#include "codec/dirac/header.h"

/* How far the slices of a unit that does not give its size reach. */
static size_t
measure_slices (const Vc2Picture *picture, const Vc2Unit *unit,
    const uint8_t *data, size_t size)
{
  const Vc2Slicing *slicing = &picture->slicing;
  Vc2Fragment fragment;
  size_t end = VC2_UNIT_HEADER_BYTES;

  if (picture->core_syntax)
    return end;
  if (data == picture->data) {
    end = picture->header_size;
    if (unit->kind == VC2_UNIT_PICTURE)
      vc2_slices_walk (
          slicing, data, size, &end, 0, vc2_slice_count (slicing), NULL);
  } else if (unit->code == picture->code &&
      vc2_fragment_read (&fragment, data, size)) {
    end = fragment.header_size;
    vc2_slices_walk (slicing, data, size, &end,
        vc2_fragment_first_slice (&fragment, slicing), fragment.n_slices, NULL);
  }
  return end;
}

static bool
is_complete (const Vc2Frame *frame)
{
  return frame->n_pictures ==
      vc2_sequence_pictures_per_frame (&frame->sequence);
}

static bool
read_picture (Vc2Picture *picture, bool core_syntax,
    const Vc2Sequence *sequence, const uint8_t *data, size_t size,
    GError **error)
{
  if (!(core_syntax ? vc2_core_picture_read : vc2_picture_read) (
          picture, sequence, data, size, error))
    return false;
  /* Or a few bytes could ask for a great deal of work. */
  return (size_t) vc2_slice_count (&picture->slicing) <=
      MAX (size, (size_t) sequence->width * sequence->height) ||
      vc2_fail (error, VC2_ERROR_DAMAGED,
          "A picture has more slices than bytes or samples");
}

/* The first field ends at @end at the latest, and its header must do so too. */
static bool
end_first_field (Vc2Frame *frame, const uint8_t *end, GError **error)
{
  Vc2Picture *first = &frame->pictures[0];
  const size_t size = end - first->data;

  if (size < first->size &&
      !read_picture (first, first->core_syntax, &frame->sequence, first->data,
          size, error))
    frame->n_pictures = 0;
  return frame->n_pictures > 0;
}

static bool
add_picture (Vc2Frame *frame, const Vc2Sequence *sequence, const Vc2Unit *unit,
    const uint8_t *data, size_t size, GError **error)
{
  const bool core_syntax = unit->kind == VC2_UNIT_CORE_PICTURE;

  if (sequence->width == 0)
    return vc2_fail (
        error, VC2_ERROR_DAMAGED, "A picture has no sequence header before it");
  if (frame->n_pictures == 0) {
    frame->sequence = *sequence;
  } else if (!end_first_field (frame, data, error)) {
    return false;
  } else if (!vc2_sequence_equal (sequence, &frame->sequence) ||
      frame->pictures[0].core_syntax != core_syntax) {
    return vc2_fail (
        error, VC2_ERROR_DAMAGED, "The fields of a frame differ in format");
  }

  if (unit->kind != VC2_UNIT_FRAGMENT && unit->size)
    size = MIN (size, unit->size);
  if (!read_picture (&frame->pictures[frame->n_pictures], core_syntax, sequence,
          data, size, error))
    return false;
  frame->n_pictures++;
  return true;
}

/* Whether the units at @data lead to an end of sequence. */
static bool
reaches_end (const uint8_t *data, size_t size)
{
  Vc2Unit unit;

  for (size_t at = 0; at < size && vc2_unit_read (&unit, data + at, size - at);
      at += unit.size) {
    if (unit.kind == VC2_UNIT_END_OF_SEQUENCE || unit.size == 0)
      return unit.kind == VC2_UNIT_END_OF_SEQUENCE;
  }
  return false;
}

bool
vc2_frame_read (Vc2Frame *frame, Vc2Sequence *sequence, const uint8_t *data,
    size_t size, GError **error)
{
  size_t at = 0;

  frame->sequence = *sequence;
  frame->n_pictures = 0;
  frame->follows_end = frame->precedes_end = false;
  if (size > VC2_MAX_FRAME_BYTES)
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "A frame of %zu bytes is past the limit of 1 GiB", size);

  while (!is_complete (frame) &&
      (at += vc2_unit_find (data + at, size - at)) < size) {
    const uint8_t *start = data + at;
    const size_t left = size - at;
    Vc2Unit unit;

    vc2_unit_read (&unit, start, left);
    frame->follows_end |=
        unit.kind == VC2_UNIT_END_OF_SEQUENCE && frame->n_pictures == 0;
    if (unit.kind == VC2_UNIT_CORE_PICTURE)
      frame->precedes_end = reaches_end (start, left);
    if (unit.kind == VC2_UNIT_SEQUENCE_HEADER &&
        !vc2_sequence_read (sequence, start + VC2_UNIT_HEADER_BYTES,
            left - VC2_UNIT_HEADER_BYTES, error))
      return false;
    if (vc2_unit_starts_picture (&unit, start, left) &&
        !add_picture (frame, sequence, &unit, start, left, error))
      return false;

    if (unit.size && unit.size <= left)
      at += unit.size;
    else if (frame->n_pictures == 1 && !is_complete (frame))
      at += measure_slices (&frame->pictures[0], &unit, start, left);
    else
      at += VC2_UNIT_HEADER_BYTES;
  }
  return true;
}
