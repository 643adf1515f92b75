/* Finds the frames of a stream. It reads as little as it can, goes on from
 * where data ran out, and finds its way back after damage. */
#pragma once

#include "codec/picture.h"

G_BEGIN_DECLS

/* Returns the stream from @offset, and in @size how much of it: at least
 * @wanted bytes, unless there are no more for now. */
typedef const uint8_t *(*Vc2PeekFunc) (
    void *source, uint64_t offset, size_t wanted, size_t *size);

/* A frame. With no pictures, it is more units that follow the one before. */
typedef struct
{
  uint64_t start, end;
  uint64_t picture_offset;
  int n_pictures;
  uint32_t picture_number;
  bool has_sequence_header; /* before its first picture */
  bool ends_sequence;
  bool follows_loss; /* a unit names another size for the one before it */
  bool inter;        /* its first picture needs others */
} Vc2Span;

/* The sequence in force, and the unit that declared it. */
typedef struct
{
  Vc2Sequence sequence;
  uint8_t unit[VC2_MAX_SEQUENCE_HEADER_BYTES];
  size_t unit_size;
} Vc2SequenceHeader;

typedef struct
{
  Vc2PeekFunc peek;
  void *source;
  Vc2SequenceHeader header;
  GError *trouble; /* the first since the owner cleared it */
  bool trailing;   /* no unit of the next frame has been seen */

  /* private */
  enum
  {
    VC2_FRAMER_SEARCHING,
    VC2_FRAMER_AT_UNIT,
    VC2_FRAMER_WALKING,
    VC2_FRAMER_CHECKING,
  } state;
  Vc2Span span;
  uint64_t position;       /* of the unit, or of the search */
  uint64_t unit_end;       /* as far as it is known */
  uint64_t walked_end;     /* of any unit so far */
  uint64_t newest_picture; /* or fragment */
  Vc2Unit unit;
  size_t taken_size; /* of the last unit taken, or 0 if unknown */
  Vc2Slicing slicing;
  int next_slice, end_slice; /* of the unit */
  bool lacks_fragments;
} Vc2Framer;

/* Whether decoding can start at @span. Later pictures of a long GOP may refer
 * past an intra picture, but not past a sequence header. */
static inline bool
vc2_span_is_entry (const Vc2Span *span, const Vc2Sequence *sequence)
{
  return !span->inter &&
      (span->has_sequence_header || sequence->profile != VC2_PROFILE_LONG_GOP);
}

/* Starts afresh at @offset. The source and the header stay. */
void vc2_framer_restart (Vc2Framer *framer, uint64_t offset);

/* Returns false if there is no span yet, or with @at_end none at all. */
bool vc2_framer_next (Vc2Framer *framer, bool at_end, Vc2Span *span);

/* Nothing before this offset will be asked for again. */
uint64_t vc2_framer_oldest (const Vc2Framer *framer);

G_END_DECLS
