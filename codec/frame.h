/* A coded frame: the units of one picture or of two fields, and whatever
 * headers and padding come with them. */
#pragma once

#include "codec/picture.h"

G_BEGIN_DECLS

#define VC2_MAX_PICTURES 2

typedef struct
{
  Vc2Sequence sequence;
  int n_pictures;
  Vc2Picture pictures[VC2_MAX_PICTURES];
  bool follows_end;  /* of a sequence */
  bool precedes_end; /* known only for core syntax */
} Vc2Frame;

/* Reads the headers in @data, which must outlive @frame. @sequence is the one
 * in force, or zeros if there is none yet; a sequence header replaces it.
 * There may be fewer pictures than the sequence calls for, even none. */
bool vc2_frame_read (Vc2Frame *frame, Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error);

G_END_DECLS
