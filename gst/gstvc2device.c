#include "gst/gstvc2device.h"

#include "cpu/backend.h"
#include "gst/gstvc2gpu.h"

/* After this long a wait for input, this many frames may be all that comes. */
#define PACED_WAIT (4 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_BURST 16

#define MAX_THREADS 256

/* The devices of this process that keep jobs in flight, or may yet do so. */
static gint n_sharing;

static GType
backend_type (void)
{
  static const GEnumValue values[] = {
    { GST_VC2_BACKEND_AUTO, "The GPU if it works, else the CPU", "auto" },
    { GST_VC2_BACKEND_CUDA, "An NVIDIA GPU", "cuda" },
    { GST_VC2_BACKEND_CPU, "The CPU", "cpu" },
    { 0, NULL, NULL },
  };
  static gsize type;

  return gst_vc2_enum_type (&type, "GstVc2Backend", values);
}

void
gst_vc2_device_install_properties (GObjectClass *klass)
{
  g_object_class_install_property (klass, GST_VC2_DEVICE_PROP_BACKEND,
      g_param_spec_enum ("backend", "Back end", "Where the work is done",
          backend_type (), GST_VC2_BACKEND_AUTO, GST_VC2_PARAM_READY));
  g_object_class_install_property (klass, GST_VC2_DEVICE_PROP_ACTIVE_BACKEND,
      g_param_spec_enum ("active-backend", "Active back end",
          "The back end in use (auto: none has started yet)", backend_type (),
          GST_VC2_BACKEND_AUTO, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (klass, GST_VC2_DEVICE_PROP_CUDA_DEVICE_ID,
      g_param_spec_int ("cuda-device-id", "CUDA device ID",
          "The GPU to use (-1: any)", -1, G_MAXINT, -1, GST_VC2_PARAM_READY));
  g_object_class_install_property (klass, GST_VC2_DEVICE_PROP_N_THREADS,
      g_param_spec_uint ("n-threads", "Threads",
          "CPU threads to use (0: one for each core)", 0, MAX_THREADS, 0,
          GST_VC2_PARAM_READY));
}

void
gst_vc2_device_set_property (
    GstVc2Device *device, guint id, const GValue *value, GParamSpec *spec)
{
  g_autoptr (GstObject) stale_context = NULL;

  GST_OBJECT_LOCK (device->element);
  switch (id) {
    case GST_VC2_DEVICE_PROP_BACKEND:
      device->wanted = g_value_get_enum (value);
      break;
    case GST_VC2_DEVICE_PROP_CUDA_DEVICE_ID:
      if (!device->started && device->device_id != g_value_get_int (value))
        stale_context = g_steal_pointer (&device->context);
      device->device_id = g_value_get_int (value);
      break;
    case GST_VC2_DEVICE_PROP_N_THREADS:
      device->n_threads = g_value_get_uint (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (device->element, id, spec);
  }
  GST_OBJECT_UNLOCK (device->element);
}

void
gst_vc2_device_get_property (
    GstVc2Device *device, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (device->element);
  switch (id) {
    case GST_VC2_DEVICE_PROP_BACKEND:
      g_value_set_enum (value, device->wanted);
      break;
    case GST_VC2_DEVICE_PROP_ACTIVE_BACKEND:
      g_value_set_enum (value, device->active);
      break;
    case GST_VC2_DEVICE_PROP_CUDA_DEVICE_ID:
      g_value_set_int (value, device->device_id);
      break;
    case GST_VC2_DEVICE_PROP_N_THREADS:
      g_value_set_uint (value, device->n_threads);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (device->element, id, spec);
  }
  GST_OBJECT_UNLOCK (device->element);
}

void
gst_vc2_device_init (GstVc2Device *device, gpointer element)
{
  *device = (GstVc2Device){ .element = element, .device_id = -1 };
}

static void
set_sharing (GstVc2Device *device, gboolean sharing)
{
  g_atomic_int_add (&n_sharing, sharing - device->sharing);
  device->sharing = sharing;
}

gboolean
gst_vc2_device_start (GstVc2Device *device)
{
  GstVc2Backend active = GST_VC2_BACKEND_CUDA;
  GError *error = NULL;

  GST_OBJECT_LOCK (device->element);
  device->started = TRUE;
  device->active = GST_VC2_BACKEND_AUTO;
  const GstVc2Device settings = *device;
  GST_OBJECT_UNLOCK (device->element);
  device->burst_frames = 0;
  device->paced_frames = LONGEST_BURST;

  if (settings.wanted != GST_VC2_BACKEND_CPU) {
    device->engine = gst_vc2_gpu_open (device->element, settings.device_id,
        (gint) settings.n_threads, &device->context, &error);
    g_prefix_error (&error, "Cannot use the GPU: ");
  }
  if (!device->engine && settings.wanted != GST_VC2_BACKEND_CUDA) {
    if (error)
      GST_INFO_OBJECT (device->element, "%s", error->message);
    g_clear_error (&error);
    active = GST_VC2_BACKEND_CPU;
    device->engine = vc2_engine_new (vc2_cpu_backend (vc2_cpu_best_tier ()),
        NULL, (gint) settings.n_threads, &error);
  }
  if (!device->engine) {
    gst_vc2_device_stop (device);
    gst_vc2_post_error (device->element, error);
    return FALSE;
  }
  set_sharing (device, device->flight.finish != NULL);

  GST_OBJECT_LOCK (device->element);
  device->active = active;
  GST_OBJECT_UNLOCK (device->element);
  g_object_notify (G_OBJECT (device->element), "active-backend");
  return TRUE;
}

void
gst_vc2_device_stop (GstVc2Device *device)
{
  set_sharing (device, FALSE);
  g_clear_pointer (&device->watchdog, gst_vc2_watchdog_free);
  g_clear_pointer (&device->engine, vc2_engine_free);

  GST_OBJECT_LOCK (device->element);
  GstObject *context = g_steal_pointer (&device->context);
  device->started = FALSE;
  GST_OBJECT_UNLOCK (device->element);
  gst_clear_object (&context);
}

void
gst_vc2_device_set_context (GstVc2Device *device, GstContext *context)
{
  GST_OBJECT_LOCK (device->element);
  gst_vc2_gpu_set_context (
      device->element, context, device->device_id, &device->context);
  GST_OBJECT_UNLOCK (device->element);
}

gboolean
gst_vc2_device_query (GstVc2Device *device, GstQuery *query)
{
  g_autoptr (GstObject) context = NULL;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT)
    return FALSE;

  GST_OBJECT_LOCK (device->element);
  context = device->context ? gst_object_ref (device->context) : NULL;
  GST_OBJECT_UNLOCK (device->element);
  return context && gst_vc2_gpu_query_context (device->element, query, context);
}

GstObject *
gst_vc2_device_gpu (const GstVc2Device *device)
{
  return device->active == GST_VC2_BACKEND_CUDA ? device->context : NULL;
}

gboolean
gst_vc2_device_may_use_gpu (GstVc2Device *device)
{
  GST_OBJECT_LOCK (device->element);
  const GstVc2Backend backend =
      device->started && device->active ? device->active : device->wanted;
  GST_OBJECT_UNLOCK (device->element);
  return backend != GST_VC2_BACKEND_CPU;
}

void
gst_vc2_device_choose_delay (GstVc2Device *device, gsize frame_bytes)
{
  GstPad *sinkpad = device->flight.sinkpad;
  const gint capacity = vc2_engine_capacity (device->engine, frame_bytes,
      g_atomic_int_get (&n_sharing) + !device->sharing);

  device->delay =
      capacity > 1 && !gst_vc2_upstream_is_live (sinkpad) ? capacity : 0;
  set_sharing (device, device->delay > 0);
  /* Bytes first, since the parser reads ahead to answer about time. */
  device->may_be_paced =
      !gst_vc2_upstream_can_seek (sinkpad, GST_FORMAT_BYTES) &&
      !gst_vc2_upstream_can_seek (sinkpad, GST_FORMAT_TIME);
}

/* A socket or a pipe may deliver in real time, though it is not live. A frame
 * that waited for the next would then be late. */
static gboolean
is_paced (GstVc2Device *device)
{
  if (g_get_monotonic_time () - device->collected_at > PACED_WAIT) {
    /* After a long run, it is more likely a hiccup of a fast source. */
    device->paced_frames =
        device->burst_frames > LONGEST_BURST ? 1 : LONGEST_BURST;
    device->burst_frames = 0;
  }
  return device->burst_frames++ < device->paced_frames && device->may_be_paced;
}

/* Returns FALSE if the oldest job is one of @keep that are still running. */
static gboolean
finish_next_job (GstVc2Device *device, gint keep, GstFlowReturn *flow)
{
  g_autoptr (GError) error = NULL;
  gpointer job = vc2_engine_collect (device->engine, keep, &error);

  if (error && gst_vc2_stream_goes_on (*flow))
    *flow = gst_vc2_post_error (device->element, g_steal_pointer (&error));
  if (job)
    *flow = device->flight.finish (device->element, job, *flow);
  return job != NULL;
}

static gboolean
is_paused_or_playing (GstElement *element)
{
  GST_OBJECT_LOCK (element);
  const GstState state = GST_STATE (element);
  GST_OBJECT_UNLOCK (element);
  return state >= GST_STATE_PAUSED;
}

/* A pad is active before its element has started, but under the state lock. A
 * seek holds that lock too, so it counts only below PAUSED. */
static gboolean
is_running (GstPad *pad)
{
  if (!gst_pad_is_active (pad))
    return FALSE;

  g_autoptr (GstElement) element = gst_pad_get_parent_element (pad);
  if (!element || is_paused_or_playing (element))
    return TRUE;
  if (!GST_STATE_TRYLOCK (element))
    return FALSE;
  GST_STATE_UNLOCK (element);
  return TRUE;
}

/* Looks through ghost pads, which an application relinks in place of ours. */
static gboolean
peer_is_running (GstPad *srcpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);

  while (peer && is_running (peer)) {
    if (!GST_IS_PROXY_PAD (peer))
      return TRUE;

    g_autoptr (GstPad) onward =
        GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (peer)));
    gst_object_unref (peer);
    peer = onward ? gst_pad_get_peer (onward) : NULL;
  }
  return FALSE;
}

/* Upstream may itself be waiting for these frames to come out, for instance
 * behind a full queue to the same muxer. */
static gboolean
finish_done_jobs (gpointer data)
{
  GstVc2Device *device = data;

  if (device->pending_flow != GST_FLOW_OK)
    return FALSE;

  /* An application may have blocked the input in order to relink the output. */
  GstFlowReturn flow = GST_FLOW_OK;
  g_rec_mutex_lock (device->flight.lock);
  while ((flow != GST_FLOW_OK || peer_is_running (device->flight.srcpad)) &&
      finish_next_job (device, G_MAXINT, &flow))
    continue;
  device->pending_flow = flow;
  g_rec_mutex_unlock (device->flight.lock);
  if (device->pending_flow == GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_FLOW_ERROR (device->element, device->pending_flow);
  return vc2_engine_has_jobs_in_flight (device->engine);
}

static GstFlowReturn
collect_all_but (GstVc2Device *device, gint keep, GstFlowReturn flow)
{
  if (device->pending_flow <= GST_FLOW_EOS && flow != GST_FLOW_FLUSHING)
    flow = device->pending_flow;
  device->pending_flow = GST_FLOW_OK;
  while (finish_next_job (device, keep, &flow))
    continue;
  device->collected_at = g_get_monotonic_time ();
  return flow;
}

GstFlowReturn
gst_vc2_device_submit (
    GstVc2Device *device, Vc2JobFunc run, gpointer job, GstFlowReturn flow)
{
  /* If the output is refused or has nowhere to go, upstream should hear now. */
  const gboolean at_once = is_paced (device) ||
      device->pending_flow != GST_FLOW_OK ||
      !peer_is_running (device->flight.srcpad);
  /* The delay builds up, so that the first frame is not kept waiting. */
  const gint keep = at_once ? 0 : MIN (device->held, device->delay);

  device->held = keep + 1;
  vc2_engine_submit (device->engine, run, job, keep == 0);
  if (keep > 0) {
    if (!device->watchdog)
      device->watchdog = gst_vc2_watchdog_new (
          device->flight.sinkpad, finish_done_jobs, device);
    gst_vc2_watchdog_arm (device->watchdog);
  }
  return collect_all_but (device, keep, flow);
}

GstFlowReturn
gst_vc2_device_collect (GstVc2Device *device, GstFlowReturn flow)
{
  return collect_all_but (device, 0, flow);
}

GstFlowReturn
gst_vc2_device_drain (GstVc2Device *device, const GstEvent *event)
{
  g_rec_mutex_lock (device->flight.lock);
  const GstFlowReturn flow = gst_vc2_device_collect (device, GST_FLOW_OK);
  g_rec_mutex_unlock (device->flight.lock);

  const gboolean starts_anew = event &&
      (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START ||
          GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT);
  if (flow != GST_FLOW_EOS || !starts_anew)
    device->pending_flow = flow;
  return flow;
}
