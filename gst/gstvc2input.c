#include "gst/gstvc2input.h"

/* Enough for the headers between two pictures, and for reading on. */
#define HOP_BYTES 4096
#define RUN_BYTES 65536
/* A frame this large would come in fresh pages, which cost more than reading.
 */
#define POOLED_BYTES (1 << 20)

void
gst_vc2_input_reset (GstVc2Input *input, guint64 offset)
{
  if (input->buffer) {
    gst_buffer_unmap (input->buffer, &input->map);
    gst_buffer_unref (input->buffer);
  }
  *input = (GstVc2Input){
    .pull_pad = input->pull_pad, .pool = input->pool, .offset = offset
  };
}

guint64
gst_vc2_input_end (const GstVc2Input *input)
{
  return input->offset + input->size;
}

static gboolean
hold (GstVc2Input *input, GstBuffer *buffer, guint64 offset)
{
  gst_vc2_input_reset (input, offset);
  if (!gst_buffer_map (buffer, &input->map, GST_MAP_READ)) {
    gst_buffer_unref (buffer);
    input->flow = GST_FLOW_ERROR;
    return FALSE;
  }
  input->buffer = buffer;
  input->size = input->map.size;
  return TRUE;
}

/* Frames that were handed out share the old block, so a full one is replaced
 * and never moved. Doubling keeps the copying linear. */
static gboolean
make_room (GstVc2Input *input, guint64 oldest, gsize extra)
{
  const gsize kept = gst_vc2_input_end (input) - oldest;
  const gsize capacity = 2 * (kept + extra) + RUN_BYTES;
  guint8 *data = g_try_malloc (capacity);

  if (!data)
    return FALSE;
  memcpy (data, input->map.data + (oldest - input->offset), kept);
  if (!hold (input, gst_buffer_new_wrapped (data, capacity), oldest))
    return FALSE;
  input->own_data = data;
  input->size = kept;
  return TRUE;
}

gboolean
gst_vc2_input_append (GstVc2Input *input, GstBuffer *buffer, guint64 oldest)
{
  const gsize extra = gst_buffer_get_size (buffer);

  /* With nothing left over, as after a demuxer, there is nothing to copy. */
  if (oldest >= gst_vc2_input_end (input))
    return hold (input, buffer, gst_vc2_input_end (input));

  const gboolean fits =
      (input->own_data && input->size + extra <= input->map.size) ||
      make_room (input, oldest, extra);
  if (fits)
    input->size +=
        gst_buffer_extract (buffer, 0, input->own_data + input->size, extra);
  gst_buffer_unref (buffer);
  return fits;
}

static gboolean
holds (const GstVc2Input *input, guint64 offset, gsize size)
{
  return input->buffer && offset >= input->offset &&
      offset + size <= gst_vc2_input_end (input);
}

/* Takes @into, which may be NULL. */
static GstBuffer *
pull (GstVc2Input *input, guint64 offset, gsize size, GstBuffer *into)
{
  GstBuffer *buffer = into;
  const GstFlowReturn flow =
      gst_pad_pull_range (input->pull_pad, offset, size, &buffer);

  if (flow != GST_FLOW_OK && flow != GST_FLOW_EOS)
    input->flow = flow;
  if (flow != GST_FLOW_OK)
    gst_clear_buffer (&buffer);
  return buffer;
}

const guint8 *
gst_vc2_input_peek (gpointer input, guint64 offset, gsize wanted, gsize *size)
{
  GstVc2Input *self = input;

  if (self->pull_pad && self->flow == GST_FLOW_OK &&
      !holds (self, offset, wanted)) {
    const gboolean runs_on = offset <= gst_vc2_input_end (self) + HOP_BYTES;
    GstBuffer *buffer = pull (
        self, offset, MAX (wanted, runs_on ? RUN_BYTES : HOP_BYTES), NULL);

    if (buffer)
      hold (self, buffer, offset);
  }

  *size = holds (self, offset, 1) ? gst_vc2_input_end (self) - offset : 0;
  return *size ? self->map.data + (offset - self->offset) : NULL;
}

gboolean
gst_vc2_input_next_span (GstVc2Input *input, Vc2Framer *framer, Vc2Span *span)
{
  return vc2_framer_next (framer, FALSE, span) ||
      (input->flow == GST_FLOW_OK && vc2_framer_next (framer, TRUE, span));
}

static GstBuffer *
room_for_frame (GstVc2Input *input, gsize size)
{
  GstBuffer *room = size < POOLED_BYTES
      ? NULL
      : gst_vc2_byte_pool_acquire (
            &input->pool, NULL, vc2_round_up (size, POOLED_BYTES), FALSE, NULL);

  if (room)
    gst_buffer_set_size (room, (gssize) size);
  return room;
}

GstBuffer *
gst_vc2_input_get (GstVc2Input *input, guint64 offset, gsize size)
{
  if (!holds (input, offset, size)) {
    GstBuffer *buffer =
        pull (input, offset, size, room_for_frame (input, size));

    if (!buffer && input->flow == GST_FLOW_OK)
      input->flow = GST_FLOW_EOS;
    return buffer ? gst_buffer_make_writable (buffer) : NULL;
  }
  return gst_buffer_copy_region (input->buffer,
      GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_META, offset - input->offset,
      size);
}
