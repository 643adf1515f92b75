#include "codec/framer.h"

#include "codec/prefetch.h"

#define SEARCH_BYTES 4096
#define PREFIX_OVERLAP (VC2_UNIT_HEADER_BYTES - 1)

/* Fragments have similar sizes, so the header this many ahead is likely to be
 * within so many bytes of a guess. */
#define FRAGMENTS_AHEAD 4
#define GUESS_MARGIN 320

typedef enum
{
  GO_ON,
  NEED_DATA,
  SPAN_ENDS,
} Progress;

void
vc2_framer_restart (Vc2Framer *framer, uint64_t offset)
{
  *framer = (Vc2Framer){ .peek = framer->peek,
    .source = framer->source,
    .header = framer->header,
    .trouble = framer->trouble,
    .span = { .start = offset, .end = offset },
    .position = offset };
}

uint64_t
vc2_framer_oldest (const Vc2Framer *framer)
{
  return framer->span.start;
}

static bool
has_all_pictures (const Vc2Framer *framer)
{
  const Vc2Span *span = &framer->span;

  /* A field with an odd number is the second of its frame (12.2). */
  return span->n_pictures >=
      vc2_sequence_pictures_per_frame (&framer->header.sequence) ||
      (span->n_pictures == 1 && span->picture_number % 2);
}

/* A long GOP reorders its fields one by one. */
static bool
is_reordered (const Vc2Framer *framer)
{
  return framer->header.sequence.profile == VC2_PROFILE_LONG_GOP;
}

static bool
is_whole (const Vc2Framer *framer)
{
  return has_all_pictures (framer) && !framer->lacks_fragments;
}

/* Whether the span could end here, having all that it must have. */
static bool
can_end (const Vc2Framer *framer)
{
  return is_whole (framer) ||
      (framer->trailing && framer->span.end > framer->span.start);
}

static Progress
search_from (Vc2Framer *framer, uint64_t offset)
{
  framer->state = VC2_FRAMER_SEARCHING;
  framer->position = offset;
  return GO_ON;
}

static bool
is_plausible (const Vc2Framer *framer, const Vc2Unit *unit)
{
  if (framer->header.unit_size == 0)
    return unit->kind == VC2_UNIT_SEQUENCE_HEADER;
  return unit->kind != VC2_UNIT_OTHER || (unit->code & 0xe8) == 0x20;
}

static Progress
search (Vc2Framer *framer, bool at_end)
{
  Vc2Span *span = &framer->span;
  size_t size;
  const uint8_t *data =
      framer->peek (framer->source, framer->position, SEARCH_BYTES, &size);
  const size_t found = size ? vc2_unit_find (data, size) : 0;
  Vc2Unit unit;

  if (size < VC2_UNIT_HEADER_BYTES) {
    /* The last unit runs to the end if it gave no size, and else was cut. */
    if (at_end && framer->unit_end == UINT64_MAX)
      span->end = framer->position + size;
    return NEED_DATA;
  }

  if (!vc2_unit_read (&unit, data + found, size - found)) {
    framer->position += size - PREFIX_OVERLAP;
  } else if (is_plausible (framer, &unit)) {
    framer->position += found;
    framer->state = VC2_FRAMER_AT_UNIT;
  } else {
    framer->position += found + VC2_UNIT_PREFIX_BYTES;
  }

  /* The unit before reaches this far, and any junk after it is left out. */
  const bool passed_unit = framer->position > framer->unit_end;
  if (framer->state == VC2_FRAMER_AT_UNIT || passed_unit)
    span->end = MAX (MIN (framer->position, framer->unit_end), span->end);
  if (framer->position - span->start > VC2_MAX_FRAME_BYTES ||
      (passed_unit && span->n_pictures == 0)) {
    if (span->n_pictures > 0)
      return SPAN_ENDS;
    *span = (Vc2Span){ .start = framer->position, .end = framer->position };
  }
  return passed_unit && is_whole (framer) ? SPAN_ENDS : GO_ON;
}

/* Returns false if the header starts another sequence in mid-frame. */
static bool
take_sequence_header (Vc2Framer *framer, const uint8_t *data, size_t size)
{
  Vc2SequenceHeader *header = &framer->header;
  Vc2Sequence sequence;
  const size_t used =
      vc2_sequence_read (&sequence, data + VC2_UNIT_HEADER_BYTES,
          MIN (size, sizeof header->unit) - VC2_UNIT_HEADER_BYTES,
          &framer->trouble);

  if (used == 0)
    return true;
  if (framer->span.n_pictures > 0)
    return vc2_sequence_equal (&sequence, &header->sequence);

  header->sequence = sequence;
  header->unit_size = VC2_UNIT_HEADER_BYTES + used;
  memcpy (header->unit, data, header->unit_size);
  vc2_unit_write (header->unit, VC2_CODE_SEQUENCE_HEADER, header->unit_size, 0);
  framer->span.has_sequence_header = true;
  return true;
}

/* Returns false if the picture belongs to the next frame. */
static bool
take_picture (Vc2Framer *framer, const uint8_t *data, size_t size)
{
  const Vc2Unit *unit = &framer->unit;
  const uint32_t number = vc2_big_endian (data + VC2_UNIT_HEADER_BYTES, 4);
  Vc2Span *span = &framer->span;
  Vc2Picture picture;

  if (has_all_pictures (framer) ||
      (span->n_pictures == 1 &&
          (is_reordered (framer) ? number != span->picture_number + 1
                                 : number % 2 == 0)))
    return false;
  framer->newest_picture = framer->position;
  if (span->n_pictures++ == 0) {
    span->picture_offset = framer->position;
    span->picture_number = number;
    span->inter = vc2_unit_references (unit->code) > 0;
  }

  /* The decoder reports a bad header. Here its unit just cannot be walked. */
  framer->slicing = (Vc2Slicing){};
  framer->lacks_fragments = unit->kind == VC2_UNIT_FRAGMENT;
  if (unit->kind != VC2_UNIT_CORE_PICTURE &&
      vc2_picture_read (&picture, &framer->header.sequence, data, size, NULL)) {
    framer->slicing = picture.slicing;
    framer->unit_end = framer->position + picture.header_size;
    framer->end_slice =
        framer->lacks_fragments ? 0 : vc2_slice_count (&picture.slicing);
  }
  return true;
}

static void
take_fragment (Vc2Framer *framer, const Vc2Fragment *fragment)
{
  const int count = vc2_slice_count (&framer->slicing);

  /* If its first fragment was lost, the slicing is another picture's. */
  if (count == 0 || framer->span.n_pictures == 0)
    return;
  framer->next_slice = vc2_fragment_first_slice (fragment, &framer->slicing);
  framer->newest_picture = framer->position;
  framer->end_slice = MIN (framer->next_slice + fragment->n_slices, count);
  framer->unit_end = framer->position + fragment->header_size;
  framer->lacks_fragments &= framer->end_slice < count;
}

/* Returns false if the unit belongs to the next frame. */
static bool
take_unit (Vc2Framer *framer, const uint8_t *data, size_t size)
{
  const Vc2Unit *unit = &framer->unit;
  Vc2Fragment fragment;

  framer->unit_end = UINT64_MAX;
  framer->next_slice = framer->end_slice = 0;
  if (unit->kind == VC2_UNIT_OTHER || unit->kind == VC2_UNIT_END_OF_SEQUENCE)
    return true;
  if (can_end (framer))
    return false;

  framer->trailing = false;
  if (unit->kind == VC2_UNIT_SEQUENCE_HEADER)
    return take_sequence_header (framer, data, size);
  if (vc2_unit_starts_picture (unit, data, size))
    return take_picture (framer, data, size);
  if (unit->kind == VC2_UNIT_FRAGMENT &&
      vc2_fragment_read (&fragment, data, size))
    take_fragment (framer, &fragment);
  return true;
}

/* A larger size is taken for damage, or it could hold up a live stream. */
static size_t
credible_size (const Vc2Framer *framer)
{
  const Vc2Sequence *sequence = &framer->header.sequence;

  if (framer->unit.kind == VC2_UNIT_SEQUENCE_HEADER)
    return VC2_MAX_SEQUENCE_HEADER_BYTES;
  return MIN ((size_t) 16 * sequence->width * sequence->height + (1 << 20),
      VC2_MAX_FRAME_BYTES);
}

/* Whether the unit's own header is among the @size bytes at @data. */
static bool
holds_header (const Vc2Framer *framer, const uint8_t *data, size_t size)
{
  const Vc2Unit *unit = &framer->unit;
  Vc2Fragment fragment;
  Vc2Picture picture;

  if (size >= (unit->size ? MIN (unit->size, VC2_MAX_PICTURE_HEADER_BYTES)
                          : VC2_MAX_PICTURE_HEADER_BYTES))
    return true;
  if (unit->size)
    return false;
  if (vc2_unit_starts_picture (unit, data, size))
    return vc2_picture_read (
        &picture, &framer->header.sequence, data, size, NULL);
  return unit->kind == VC2_UNIT_FRAGMENT &&
      vc2_fragment_read (&fragment, data, size);
}

VC2_INLINE void
prefetch_later_header (
    const Vc2Unit *fragment, const uint8_t *data, size_t size)
{
  const size_t guess = FRAGMENTS_AHEAD * (size_t) fragment->size;

  vc2_prefetch (
      data, size, guess - MIN (guess, GUESS_MARGIN), (size_t) 2 * GUESS_MARGIN);
}

static Progress
read_unit (Vc2Framer *framer, bool at_end)
{
  const Vc2Unit *unit = &framer->unit;
  size_t size;
  const uint8_t *data = framer->peek (
      framer->source, framer->position, VC2_MAX_PICTURE_HEADER_BYTES, &size);

  if (size < VC2_UNIT_HEADER_BYTES)
    return size == 0 && can_end (framer) ? SPAN_ENDS : NEED_DATA;
  if (!vc2_unit_read (&framer->unit, data, size) ||
      framer->position - framer->span.start > VC2_MAX_FRAME_BYTES)
    return search_from (framer, framer->position);
  if (!at_end && !holds_header (framer, data, size))
    return NEED_DATA;
  if (!take_unit (framer, data, size))
    return SPAN_ENDS;
  framer->span.follows_loss |= unit->previous_size && framer->taken_size &&
      unit->previous_size != framer->taken_size;
  framer->taken_size = unit->size;

  if (framer->header.unit_size == 0) {
    framer->unit_end = framer->position;
    return search_from (framer, framer->position + VC2_UNIT_PREFIX_BYTES);
  }
  if (unit->kind == VC2_UNIT_FRAGMENT)
    prefetch_later_header (unit, data, size);
  if (unit->size && unit->size <= credible_size (framer)) {
    framer->unit_end = framer->position + unit->size;
    framer->state = VC2_FRAMER_CHECKING;
  } else if (framer->unit_end != UINT64_MAX &&
      framer->position >= framer->walked_end) {
    /* No byte is walked twice, or garbage could take quadratic time. */
    framer->state = VC2_FRAMER_WALKING;
  } else {
    framer->unit_end = UINT64_MAX;
    return search_from (framer, framer->position + VC2_UNIT_HEADER_BYTES);
  }
  return GO_ON;
}

/* The unit may be shorter than it seemed, so the search starts inside it. */
static Progress
lose_track (Vc2Framer *framer)
{
  vc2_fail (&framer->trouble, VC2_ERROR_DAMAGED,
      "The data unit at byte %" G_GUINT64_FORMAT " is damaged or cut short",
      framer->position);
  return search_from (framer, framer->position + VC2_UNIT_HEADER_BYTES);
}

static Progress
walk (Vc2Framer *framer, bool at_end)
{
  for (size_t wanted = SEARCH_BYTES; framer->next_slice < framer->end_slice;) {
    size_t size;
    size_t used = 0;
    const uint8_t *data =
        framer->peek (framer->source, framer->unit_end, wanted, &size);

    framer->next_slice += vc2_slices_walk (&framer->slicing, data, size, &used,
        framer->next_slice, framer->end_slice - framer->next_slice, NULL);
    framer->unit_end += used;
    framer->walked_end = framer->unit_end + (used ? 0 : size);
    if (used > 0)
      continue;
    if (size < wanted && !at_end)
      return NEED_DATA;
    if (size < wanted ||
        framer->walked_end - framer->position > VC2_MAX_FRAME_BYTES) {
      framer->unit_end = framer->walked_end + 1;
      return lose_track (framer);
    }
    wanted = 2 * size;
  }
  framer->walked_end = framer->unit_end;
  framer->state = VC2_FRAMER_CHECKING;
  return GO_ON;
}

/* A unit is believed if the data ends with it, or if another one follows. */
static Progress
check (Vc2Framer *framer, bool at_end)
{
  const bool ends_sequence = framer->unit.kind == VC2_UNIT_END_OF_SEQUENCE;
  size_t size;
  const uint8_t *last = framer->peek (
      framer->source, framer->unit_end - 1, 1 + VC2_UNIT_PREFIX_BYTES, &size);

  if (size == 0)
    return at_end ? lose_track (framer) : NEED_DATA;
  if (!ends_sequence &&
      memcmp (last + 1, VC2_UNIT_PREFIX,
          MIN (size - 1, VC2_UNIT_PREFIX_BYTES)) != 0)
    return lose_track (framer);

  framer->state = VC2_FRAMER_AT_UNIT;
  framer->position = framer->span.end = framer->unit_end;
  framer->span.ends_sequence = ends_sequence;
  /* Only fields that are not reordered may pair across sequences. */
  const bool closes = can_end (framer) ||
      (framer->span.n_pictures > 0 && is_reordered (framer));
  return ends_sequence && closes ? SPAN_ENDS : GO_ON;
}

bool
vc2_framer_next (Vc2Framer *framer, bool at_end, Vc2Span *span)
{
  static Progress (*const states[]) (Vc2Framer *, bool) = {
    [VC2_FRAMER_SEARCHING] = search,
    [VC2_FRAMER_AT_UNIT] = read_unit,
    [VC2_FRAMER_WALKING] = walk,
    [VC2_FRAMER_CHECKING] = check,
  };
  Progress progress;

  while ((progress = states[framer->state](framer, at_end)) == GO_ON)
    continue;
  if (progress == NEED_DATA && !at_end)
    return false;

  *span = framer->span;
  framer->span =
      (Vc2Span){ .start = framer->position, .end = framer->position };
  framer->trailing = !span->ends_sequence && framer->position == span->end;
  if (progress == SPAN_ENDS) {
    framer->lacks_fragments = false;
    return true;
  }

  /* The stream has ended. What is left counts if no picture of it was cut. */
  const bool cut =
      framer->lacks_fragments || span->end <= framer->newest_picture;
  framer->lacks_fragments = false;
  if (span->n_pictures > 0 && cut)
    return vc2_fail (&framer->trouble, VC2_ERROR_DAMAGED,
        "The stream is cut short in the middle of a picture");
  return span->n_pictures > 0;
}
