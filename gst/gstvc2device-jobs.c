/* Keeps an element's pictures in flight, and sends them on in order. */
#include "gst/gstvc2device.h"

#define COURIER_PERIOD (2 * G_TIME_SPAN_MILLISECOND)

static gboolean
is_flushing (GstPad *pad)
{
  GST_OBJECT_LOCK (pad);
  const gboolean flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  return flushing;
}

/* Returns whether there is more to wait for. */
static gboolean
deliver_if_unfed (GstVc2Device *device)
{
  GstVc2Courier *courier = &device->courier;

  if (is_flushing (courier->sinkpad))
    return FALSE;
  if (!courier->fed) {
    const GstFlowReturn flow = courier->deliver (device->element);

    courier->failure = gst_vc2_stream_goes_on (flow) ? GST_FLOW_OK : flow;
  }
  courier->fed = FALSE;
  return courier->failure == GST_FLOW_OK && vc2_engine_is_busy (device->engine);
}

/* The pad's stream lock makes this the streaming thread for the moment. */
static gpointer
run_courier (gpointer data)
{
  GstVc2Device *device = data;
  GstVc2Courier *courier = &device->courier;

  for (gboolean running = TRUE; running;) {
    g_usleep (COURIER_PERIOD);
    GST_PAD_STREAM_LOCK (courier->sinkpad);
    running = courier->running = deliver_if_unfed (device);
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
  device->courier.fed = TRUE;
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
