#include "gst/gstvc2stage.h"

#include "gst/gstvc2container.h"
#include "gst/gstvc2features.h"
#include "gst/gstvc2formats.h"

G_DEFINE_ABSTRACT_TYPE (GstVc2Stage, gst_vc2_stage, GST_TYPE_ELEMENT)

#define CLASS_OF(stage) (GST_VC2_STAGE_CLASS (G_OBJECT_GET_CLASS (stage)))

static gboolean
turns_runs (const GstVc2Stage *self)
{
  return self->backwards && CLASS_OF (self)->turns_runs;
}

static GstFlowReturn
finish_job (GstElement *element, gpointer job, GstFlowReturn flow)
{
  GstVc2Stage *self = GST_VC2_STAGE (element);
  GstBuffer *output = CLASS_OF (self)->finish (self, job, flow == GST_FLOW_OK);

  /* A decoder turns each run, so frames that leave last first are each one. */
  if (output && self->backwards &&
      (turns_runs (self) || gst_vc2_frame_starts_run (output, &self->last_pts)))
    GST_BUFFER_FLAG_SET (output, GST_BUFFER_FLAG_DISCONT);
  if (output && turns_runs (self))
    self->run = g_list_prepend (self->run, g_steal_pointer (&output));
  return output ? gst_pad_push (self->srcpad, output) : flow;
}

static GstFlowReturn
push_turned_run (GstVc2Stage *self, GstFlowReturn flow)
{
  for (GList *link = self->run; link && flow == GST_FLOW_OK; link = link->next)
    flow = gst_pad_push (self->srcpad, gst_buffer_ref (link->data));
  g_clear_list (&self->run, (GDestroyNotify) gst_buffer_unref);
  return flow;
}

/* Puts out every frame so far, if @flow allows. */
static GstFlowReturn
end_run (GstVc2Stage *self, GstFlowReturn flow)
{
  return push_turned_run (self, gst_vc2_device_collect (&self->device, flow));
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstVc2Stage *self = GST_VC2_STAGE (parent);
  GstFlowReturn flow = GST_FLOW_OK;
  gpointer job = NULL;

  if (turns_runs (self) && gst_vc2_frame_starts_run (buffer, &self->last_pts))
    flow = end_run (self, flow);
  if (flow == GST_FLOW_OK)
    flow = CLASS_OF (self)->prepare (self, buffer, &job);
  gst_buffer_unref (buffer);
  self->had_input = TRUE;
  self->had_picture |= job != NULL;
  if (!job)
    return flow;

  return gst_vc2_device_submit (&self->device, CLASS_OF (self)->run, job, flow);
}

static gboolean
announce (GstVc2Stage *self, GstCaps *caps)
{
  if (!gst_pad_set_caps (self->srcpad, caps))
    return FALSE;
  gst_vc2_push_events (self->srcpad, &self->early_events);
  return TRUE;
}

static gboolean
announce_for_gap (GstVc2Stage *self)
{
  g_autoptr (GstCaps) caps =
      gst_vc2_provisional_caps (self->sinkpad, self->srcpad);

  return !gst_caps_is_empty (caps) && announce (self, caps);
}

GstFlowReturn
gst_vc2_stage_set_output (
    GstVc2Stage *stage, GstCaps *caps, const GstVideoInfo *info)
{
  g_autoptr (GstCaps) output = gst_vc2_caps_add_metadata (caps, stage->sinkpad);
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (stage->srcpad);
  const GstFlowReturn flow = current && gst_caps_is_equal (current, output)
      ? gst_vc2_device_collect (&stage->device, GST_FLOW_OK)
      : end_run (stage, GST_FLOW_OK);

  if (flow != GST_FLOW_OK || !announce (stage, output)) {
    gst_pad_mark_reconfigure (stage->srcpad);
    if (flow != GST_FLOW_OK)
      return flow;
    return GST_PAD_IS_FLUSHING (stage->srcpad) ? GST_FLOW_FLUSHING
                                               : GST_FLOW_NOT_NEGOTIATED;
  }

  gst_vc2_device_choose_delay (&stage->device, info->size);
  GST_OBJECT_LOCK (stage);
  stage->latency = gst_vc2_frames_to_time (stage->device.delay, info);
  GST_OBJECT_UNLOCK (stage);
  return GST_FLOW_OK;
}

static void
discard_everything (GstVc2Stage *self)
{
  end_run (self, GST_FLOW_FLUSHING);
  g_clear_list (&self->early_events, (GDestroyNotify) gst_event_unref);
  self->device.held = 0;
  self->had_input = FALSE;
}

static GstEvent *
outgoing_tags (GstVc2Stage *self, GstEvent *event)
{
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  if (CLASS_OF (self)->edit_tags &&
      gst_tag_list_get_scope (tags) == GST_TAG_SCOPE_STREAM) {
    tags = gst_tag_list_copy (tags);
    CLASS_OF (self)->edit_tags (tags);
    gst_event_take (&event, gst_event_new_tag (tags));
  }
  return event;
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstVc2Stage *self = GST_VC2_STAGE (parent);
  const GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_FLUSH_STOP) {
    discard_everything (self);
  } else if (GST_EVENT_IS_SERIALIZED (event)) {
    GstFlowReturn flow = gst_vc2_device_drain (&self->device, event);

    if (gst_vc2_event_ends_run (event))
      flow = push_turned_run (self, flow);
    if (flow == GST_FLOW_NOT_NEGOTIATED)
      GST_ELEMENT_FLOW_ERROR (self, flow);
  }

  if (type == GST_EVENT_SEGMENT) {
    const GstSegment *segment;

    gst_event_parse_segment (event, &segment);
    self->backwards = segment->rate < 0;
  }
  if (type == GST_EVENT_TAG)
    event = outgoing_tags (self, event);
  if (type == GST_EVENT_CAPS) {
    GstCaps *caps;

    gst_event_parse_caps (event, &caps);
    const gboolean accepted =
        !CLASS_OF (self)->set_caps || CLASS_OF (self)->set_caps (self, caps);
    gst_event_unref (event);
    /* The output caps may change though the sequence does not. */
    gst_pad_mark_reconfigure (self->srcpad);
    return accepted;
  }
  if (type == GST_EVENT_EOS && self->had_input && !self->had_picture &&
      !GST_PAD_IS_FLUSHING (self->srcpad))
    GST_ELEMENT_ERROR (
        self, STREAM, DECODE, ("The stream has no usable picture"), (NULL));
  /* A sink can start on a gap, but that may not precede caps. */
  if (type == GST_EVENT_GAP && !gst_pad_has_current_caps (self->srcpad) &&
      !announce_for_gap (self)) {
    gst_event_unref (event);
    return TRUE;
  }
  if (GST_EVENT_IS_STICKY (event) && GST_EVENT_IS_SERIALIZED (event) &&
      type > GST_EVENT_CAPS && type != GST_EVENT_EOS &&
      !gst_pad_has_current_caps (self->srcpad)) {
    self->early_events = g_list_append (self->early_events, event);
    return TRUE;
  }
  return gst_pad_event_default (pad, parent, event);
}

static gboolean
query_caps (GstVc2Stage *self, GstPad *pad, GstQuery *query)
{
  g_autoptr (GstCaps) caps =
      gst_vc2_caps_in_each_memory (gst_pad_get_pad_template_caps (pad),
          gst_vc2_device_may_use_gpu (&self->device));
  GstCaps *filter;

  if (pad == self->sinkpad && CLASS_OF (self)->narrow_input)
    caps = CLASS_OF (self)->narrow_input (caps, self->srcpad);
  gst_query_parse_caps (query, &filter);
  if (filter)
    gst_caps_take (&caps,
        gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST));
  gst_query_set_caps_result (query, caps);
  return TRUE;
}

static gboolean
query_latency (GstVc2Stage *self, GstQuery *query)
{
  GstClockTime min;
  GstClockTime max;
  gboolean live;

  if (!gst_pad_peer_query (self->sinkpad, query))
    return FALSE;

  GST_OBJECT_LOCK (self);
  const GstClockTime latency = self->latency;
  GST_OBJECT_UNLOCK (self);
  gst_query_parse_latency (query, &live, &min, &max);
  gst_query_set_latency (query, live, min + latency,
      GST_CLOCK_TIME_IS_VALID (max) ? max + latency : max);
  return TRUE;
}

static gboolean
pad_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstVc2Stage *self = GST_VC2_STAGE (parent);

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return query_caps (self, pad, query);
    case GST_QUERY_LATENCY:
      return query_latency (self, query);
    case GST_QUERY_DRAIN:
      gst_vc2_device_drain (&self->device, NULL);
      break;
    default:
      break;
  }
  return gst_vc2_device_query (&self->device, query) ||
      gst_pad_query_default (pad, parent, query);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstVc2Stage *self = GST_VC2_STAGE (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED &&
      !gst_vc2_device_start (&self->device))
    return GST_STATE_CHANGE_FAILURE;

  const GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_vc2_stage_parent_class)
          ->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    discard_everything (self);
    self->had_picture = FALSE;
    CLASS_OF (self)->reset (self);
    gst_vc2_device_stop (&self->device);
  }
  return result;
}

static void
set_context (GstElement *element, GstContext *context)
{
  gst_vc2_device_set_context (&GST_VC2_STAGE (element)->device, context);
  GST_ELEMENT_CLASS (gst_vc2_stage_parent_class)
      ->set_context (element, context);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_vc2_device_set_property (
      &GST_VC2_STAGE (object)->device, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_vc2_device_get_property (
      &GST_VC2_STAGE (object)->device, id, value, spec);
}

static GstPad *
add_pad (GstVc2Stage *self, const gchar *name)
{
  GstPad *pad = gst_pad_new_from_template (
      gst_element_get_pad_template (GST_ELEMENT (self), name), name);

  gst_pad_set_query_function (pad, pad_query);
  gst_element_add_pad (GST_ELEMENT (self), pad);
  return pad;
}

/* Here, because the pad templates are the subclass's. */
static void
constructed (GObject *object)
{
  GstVc2Stage *self = GST_VC2_STAGE (object);

  G_OBJECT_CLASS (gst_vc2_stage_parent_class)->constructed (object);
  self->sinkpad = add_pad (self, "sink");
  self->srcpad = add_pad (self, "src");
  self->device.flight = (GstVc2Flight){ self->sinkpad, self->srcpad,
    GST_PAD_GET_STREAM_LOCK (self->sinkpad), finish_job };
  /* Input may leave out a field that downstream names. */
  if (CLASS_OF (self)->narrow_input)
    GST_PAD_SET_ACCEPT_INTERSECT (self->sinkpad);
  gst_pad_set_chain_function (self->sinkpad, chain);
  gst_pad_set_event_function (self->sinkpad, sink_event);
}

static void
finalize (GObject *object)
{
  gst_vc2_device_stop (&GST_VC2_STAGE (object)->device);
  G_OBJECT_CLASS (gst_vc2_stage_parent_class)->finalize (object);
}

static void
gst_vc2_stage_class_init (GstVc2StageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->constructed = constructed;
  object_class->finalize = finalize;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  gst_vc2_device_install_properties (object_class);
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  GST_ELEMENT_CLASS (klass)->set_context = set_context;
}

static void
gst_vc2_stage_init (GstVc2Stage *self)
{
  gst_vc2_device_init (&self->device, self);
}
