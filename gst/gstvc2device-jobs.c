/* Keeps an element's pictures in flight, and sends them on in order. */
#include "gst/gstvc2device.h"

/* In microseconds. While input flows, the courier stays out of the way. */
#define FED_PERIOD 2000
#define UNFED_PERIOD 100

static gboolean
is_flushing (GstPad *pad)
{
  GST_OBJECT_LOCK (pad);
  const gboolean flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  return flushing;
}

/* Returns how long to wait before looking again, or 0 to end. */
static gulong
deliver_if_unfed (GstVc2Device *device)
{
  GstVc2Courier *courier = &device->courier;
  const gboolean fed = courier->fed;

  courier->fed = FALSE;
  if (is_flushing (courier->sinkpad))
    return 0;
  if (fed)
    return FED_PERIOD;
  if (!vc2_engine_is_busy (device->engine))
    return 0;

  const GstFlowReturn flow = courier->deliver (device->element);
  if (gst_vc2_stream_goes_on (flow))
    return vc2_engine_is_busy (device->engine) ? UNFED_PERIOD : FED_PERIOD;
  courier->failure = flow;
  return 0;
}

/* The pad's stream lock makes this the streaming thread for the moment. */
static gpointer
run_courier (gpointer data)
{
  GstVc2Device *device = data;
  GstVc2Courier *courier = &device->courier;

  for (gulong pause = UNFED_PERIOD; pause > 0;) {
    g_usleep (pause);
    GST_PAD_STREAM_LOCK (courier->sinkpad);
    pause = deliver_if_unfed (device);
    courier->running = pause > 0;
    GST_PAD_STREAM_UNLOCK (courier->sinkpad);
  }
  return NULL;
}

static void
start_courier (GstVc2Device *device)
{
  GstVc2Courier *courier = &device->courier;

  g_clear_pointer (&courier->thread, g_thread_join);
  courier->thread = g_thread_try_new ("vc2courier", run_courier, device, NULL);
  courier->running = courier->thread != NULL;
}

void
gst_vc2_device_choose_delay (
    GstVc2Device *device, GstPad *sinkpad, gsize frame_bytes)
{
  const gint capacity = vc2_engine_capacity (device->engine, frame_bytes);

  device->delay =
      capacity > 1 && !gst_vc2_upstream_is_live (sinkpad) ? capacity : 0;
}

gint
gst_vc2_device_submit (GstVc2Device *device, Vc2JobFunc run, gpointer job)
{
  /* The delay builds up, so that the first frame is not kept waiting. */
  const gint keep = MIN (device->held, device->delay);

  device->held = keep + 1;
  vc2_engine_submit (device->engine, run, job, keep == 0);
  device->courier.fed = device->courier.running;
  if (keep > 0 && !device->courier.running)
    start_courier (device);
  return keep;
}

GstFlowReturn
gst_vc2_device_collect (GstVc2Device *device, GstVc2FinishFunc finish,
    gint keep, GstFlowReturn flow)
{
  GError *error = NULL;

  if (flow == GST_FLOW_OK)
    flow = device->courier.failure;
  device->courier.failure = GST_FLOW_OK;
  for (gpointer job;
       (job = vc2_engine_collect (device->engine, keep, &error));) {
    if (error && gst_vc2_stream_goes_on (flow))
      flow = gst_vc2_post_error (device->element, g_steal_pointer (&error));
    g_clear_error (&error);
    flow = finish (device->element, job, flow);
  }
  return flow;
}
