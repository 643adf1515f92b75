/* The parser's window on its input. In pull mode it moves to wherever the
 * framer looks; in push mode it holds what has arrived and is still needed. */
#pragma once

#include "codec/framer.h"
#include "gst/gstvc2memory.h"

G_BEGIN_DECLS

typedef struct
{
  GstPad *pull_pad;
  GstFlowReturn flow; /* of a pull that failed, until the owner resets it */

  GstVc2BytePool pool; /* for pulled frames; the owner clears it */

  /* private */
  GstBuffer *buffer;
  GstMapInfo map;
  guint64 offset;
  gsize size;
  guint8 *own_data; /* if the buffer is ours, and may be appended to */
} GstVc2Input;

/* Empties @input, whose next byte will be the one at @offset. */
void gst_vc2_input_reset (GstVc2Input *input, guint64 offset);

guint64 gst_vc2_input_end (const GstVc2Input *input);

/* Takes @buffer, and lets go of the bytes before @oldest. */
gboolean gst_vc2_input_append (
    GstVc2Input *input, GstBuffer *buffer, guint64 oldest);

/* A Vc2PeekFunc. */
const guint8 *gst_vc2_input_peek (
    gpointer input, guint64 offset, gsize wanted, gsize *size);

/* In pull mode, returns FALSE at the end of the stream or if a pull failed. */
gboolean gst_vc2_input_next_span (
    GstVc2Input *input, Vc2Framer *framer, Vc2Span *span);

/* Returns NULL and sets the flow on failure. */
GstBuffer *gst_vc2_input_get (GstVc2Input *input, guint64 offset, gsize size);

G_END_DECLS
