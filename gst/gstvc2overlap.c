#include "gst/gstvc2overlap.h"

static void
clear_frames (GQueue *frames)
{
  g_queue_clear_full (frames, (GDestroyNotify) gst_buffer_unref);
}

void
gst_vc2_overlap_clear (GstVc2Overlap *overlap)
{
  clear_frames (&overlap->held);
  clear_frames (&overlap->of_this_run);
  clear_frames (&overlap->of_last_run);
}

/* Takes @frame, and pushes it if @flow is still good. */
static GstFlowReturn
push (GstPad *pad, GstBuffer *frame, GstFlowReturn flow)
{
  if (flow == GST_FLOW_OK)
    return gst_pad_push (pad, frame);
  gst_buffer_unref (frame);
  return flow;
}

/* Empties @frames onto the end of the GOP that has just been sent. */
static GstFlowReturn
append_to_gop (GQueue *frames, GstPad *pad, GstFlowReturn flow)
{
  if (frames->length > 1) {
    GstBuffer *key = gst_buffer_make_writable (g_queue_pop_head (frames));

    GST_BUFFER_FLAG_UNSET (key, GST_BUFFER_FLAG_DISCONT);
    GST_BUFFER_FLAG_SET (
        key, GST_BUFFER_FLAG_DECODE_ONLY | GST_BUFFER_FLAG_DELTA_UNIT);
    flow = push (pad, key, flow);
    while (frames->length > 0)
      flow = push (pad, g_queue_pop_head (frames), flow);
  }
  clear_frames (frames);
  return flow;
}

static GstFlowReturn
start_held_gop (GstVc2Overlap *overlap, GstPad *pad)
{
  if (overlap->held.length == 0)
    return GST_FLOW_OK;

  GstBuffer *key = gst_buffer_ref (g_queue_peek_head (&overlap->held));
  return push (pad, key, append_to_gop (&overlap->held, pad, GST_FLOW_OK));
}

static GstFlowReturn
end_run (GstVc2Overlap *overlap, GstPad *pad)
{
  const GstFlowReturn flow =
      append_to_gop (&overlap->of_last_run, pad, start_held_gop (overlap, pad));

  overlap->of_last_run = overlap->of_this_run;
  g_queue_init (&overlap->of_this_run);
  return flow;
}

static gboolean
leads (GQueue *frames, const GstBuffer *frame)
{
  const GstBuffer *key = g_queue_peek_head (frames);

  return key && GST_BUFFER_PTS (frame) < GST_BUFFER_PTS (key);
}

GstFlowReturn
gst_vc2_overlap_push (GstVc2Overlap *overlap, GstPad *pad, GstBuffer *frame)
{
  const gboolean starts_run = GST_BUFFER_IS_DISCONT (frame);
  const gboolean is_key =
      !GST_BUFFER_FLAG_IS_SET (frame, GST_BUFFER_FLAG_DELTA_UNIT);
  const gboolean joins_held = !starts_run && leads (&overlap->held, frame);
  GstFlowReturn flow = GST_FLOW_OK;

  if (starts_run)
    flow = end_run (overlap, pad);
  else if (!joins_held)
    flow = start_held_gop (overlap, pad);

  if (joins_held || (is_key && overlap->of_this_run.length > 0)) {
    g_queue_push_tail (&overlap->held, frame);
    return flow;
  }
  if (is_key || leads (&overlap->of_this_run, frame))
    g_queue_push_tail (&overlap->of_this_run, gst_buffer_ref (frame));
  return push (pad, frame, flow);
}

GstFlowReturn
gst_vc2_overlap_finish (GstVc2Overlap *overlap, GstPad *pad)
{
  const GstFlowReturn flow = end_run (overlap, pad);

  gst_vc2_overlap_clear (overlap);
  return flow;
}
