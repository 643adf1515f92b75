/* Recognises a capture that starts in the middle of a picture. GStreamer's own
 * type finder needs a data unit at byte 0. */
#include "codec/sequence.h"
#include "codec/units.h"
#include "gst/gstvc2.h"

/* A frame of 8K at 4:1 fits. */
#define SEARCH_LIMIT (32 << 20)
#define LARGEST_PEEK 65536
#define OVERLAP 64

static gboolean
starts_sequence (const guint8 *data, gsize size)
{
  Vc2Sequence sequence;
  Vc2Unit unit;

  return vc2_unit_read (&unit, data, size) &&
      unit.kind == VC2_UNIT_SEQUENCE_HEADER &&
      unit.size <= VC2_MAX_SEQUENCE_HEADER_BYTES &&
      vc2_sequence_read (&sequence, data + VC2_UNIT_HEADER_BYTES,
          size - VC2_UNIT_HEADER_BYTES, NULL);
}

static void
find_sequence (GstTypeFind *find, gpointer user_data)
{
  guint size = LARGEST_PEEK;

  for (gint64 offset = 0; offset < SEARCH_LIMIT && size > OVERLAP;) {
    const guint8 *data = gst_type_find_peek (find, offset, size);

    if (!data) {
      size /= 2;
      continue;
    }
    for (gsize at = 0; (at += vc2_unit_find (data + at, size - at)) < size;
        at++) {
      /* Not likely, so that a container around the stream wins. */
      if (starts_sequence (data + at, size - at)) {
        gst_type_find_suggest_empty_simple (
            find, GST_TYPE_FIND_POSSIBLE + 10, "video/x-dirac");
        return;
      }
    }
    offset += size - OVERLAP;
  }
}

GST_TYPE_FIND_REGISTER_DEFINE (vc2, "vc2-capture", GST_RANK_MARGINAL,
    find_sequence, "vc2,drc", NULL, NULL, NULL);
