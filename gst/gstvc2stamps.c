#include "gst/gstvc2stamps.h"

typedef struct
{
  guint64 offset;
  GstVc2Times times;
} Stamp;

void
gst_vc2_stamps_read_caps (GstVc2Stamps *stamps, GstEvent *event)
{
  GstCaps *caps;

  /* No other demuxer gives stream headers. */
  gst_event_parse_caps (event, &caps);
  stamps->from_ogg = gst_structure_has_field (
      gst_caps_get_structure (caps, 0), "streamheader");
}

void
gst_vc2_stamps_add (
    GstVc2Stamps *stamps, GstBuffer *buffer, guint64 offset, guint64 oldest)
{
  /* What oggdemux calls a PTS is the decoding time. */
  const GstClockTime pts =
      stamps->from_ogg ? GST_CLOCK_TIME_NONE : GST_BUFFER_PTS (buffer);
  const GstClockTime dts =
      stamps->from_ogg ? GST_BUFFER_PTS (buffer) : GST_BUFFER_DTS (buffer);
  const Stamp stamp = { offset, { pts, dts, GST_BUFFER_DURATION (buffer) } };

  if (!GST_CLOCK_TIME_IS_VALID (pts) && !GST_CLOCK_TIME_IS_VALID (dts))
    return;
  /* Those of junk, which no frame will ask for, must not pile up. */
  if (oldest + VC2_UNIT_HEADER_BYTES >= offset)
    gst_vc2_stamps_clear (stamps);
  g_queue_push_tail (&stamps->queue, g_memdup2 (&stamp, sizeof stamp));
}

GstVc2Times
gst_vc2_stamps_take (GstVc2Stamps *stamps, guint64 picture_offset)
{
  GstVc2Times times = GST_VC2_NO_TIMES;

  for (const Stamp *stamp; (stamp = g_queue_peek_head (&stamps->queue)) &&
      stamp->offset <= picture_offset;) {
    times = stamp->times;
    g_free (g_queue_pop_head (&stamps->queue));
  }
  return times;
}

void
gst_vc2_stamps_clear (GstVc2Stamps *stamps)
{
  g_queue_clear_full (&stamps->queue, g_free);
}
