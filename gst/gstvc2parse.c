/**
 * SECTION:element-vc2parse
 *
 * Cuts a VC-2 or Dirac stream into frames, and gives them caps, flags and
 * times. Raw streams get a duration and accurate seeking.
 *
 * |[
 * gst-launch-1.0 filesrc location=clip.vc2 ! vc2parse ! matroskamux ! filesink
 * location=clip.mkv
 * ]|
 */
#include "gst/gstvc2parse.h"

G_DEFINE_TYPE (GstVc2Parse, gst_vc2_parse, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE (
    vc2parse, "vc2parse", GST_RANK_PRIMARY + 1, GST_TYPE_VC2_PARSE);

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-dirac"));
static GstStaticPadTemplate src_template =
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("video/x-dirac, parsed = (boolean) true"));

static GstFlowReturn
handle_spans (GstVc2Parse *self, gboolean at_end)
{
  GstFlowReturn flow = GST_FLOW_OK;
  Vc2Span span;

  while (flow == GST_FLOW_OK && vc2_framer_next (&self->framer, at_end, &span))
    flow = gst_vc2_parse_handle_span (self, &span);
  if (flow == GST_FLOW_OK && (at_end || !self->framer.trailing))
    flow = gst_vc2_parse_send_held (self);
  return flow;
}

static void
restart (GstVc2Parse *self, guint64 offset)
{
  gst_vc2_input_reset (&self->input, offset);
  vc2_framer_restart (&self->framer, offset);
  gst_vc2_stamps_clear (&self->stamps);
  gst_clear_buffer (&self->held);
  self->discont = TRUE;
}

/* Also forgets what the input so far has left for a later frame. */
static void
jump (GstVc2Parse *self, guint64 offset)
{
  restart (self, offset);
  gst_clear_buffer (&self->leader);
  g_clear_error (&self->framer.trouble);
}

void
gst_vc2_parse_enter (GstVc2Parse *self, const GstVc2Entry *entry)
{
  jump (self, entry->offset);
  self->framer.header = entry->header ? *entry->header : (Vc2SequenceHeader){};
  self->timeline = entry->timeline;
  self->run_start = entry->pts;
}

void
gst_vc2_parse_arrive (GstVc2Parse *self, const GstVc2Destination *destination)
{
  GstEvent *event = gst_event_new_segment (&destination->segment);

  gst_event_set_seqnum (event, destination->seqnum);
  self->events = g_list_prepend (self->events, event);
  self->seqnum = destination->seqnum;
  self->run_end = destination->segment.stop;
  gst_vc2_parse_enter (self, &destination->entry);

  GST_OBJECT_LOCK (self);
  self->segment = destination->segment;
  GST_OBJECT_UNLOCK (self);
}

/* Ends the frame in progress, since what comes next does not continue it. */
static GstFlowReturn
drain (GstVc2Parse *self)
{
  const GstFlowReturn flow = handle_spans (self, TRUE);

  restart (self, gst_vc2_input_end (&self->input));
  if (self->segment.rate < 0)
    gst_vc2_timeline_jump (&self->timeline, self->timeline.end);
  return flow;
}

/* A demuxer or a live source has sent all that belongs to the frame. A socket
 * may now pause, and in a long GOP the frames to be shown next would wait too.
 */
static gboolean
waits_for_trailer (const GstVc2Parse *self, gboolean whole_units)
{
  if (self->live)
    return FALSE;
  if (!self->raw)
    return !whole_units;
  return self->seekable ||
      self->framer.header.sequence.profile != VC2_PROFILE_LONG_GOP;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstVc2Parse *self = GST_VC2_PARSE (parent);
  const gboolean whole_units = gst_buffer_memcmp (buffer, 0, VC2_UNIT_PREFIX,
                                   VC2_UNIT_PREFIX_BYTES) == 0;
  GstFlowReturn flow =
      GST_BUFFER_IS_DISCONT (buffer) ? drain (self) : GST_FLOW_OK;

  if (!self->had_input)
    self->live = gst_vc2_upstream_is_live (pad);
  self->had_input = TRUE;
  self->input_is_delta =
      GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_DELTA_UNIT);
  if (!self->raw)
    gst_vc2_stamps_add (&self->stamps, buffer, gst_vc2_input_end (&self->input),
        vc2_framer_oldest (&self->framer));
  if (!gst_vc2_input_append (
          &self->input, buffer, vc2_framer_oldest (&self->framer))) {
    GST_ELEMENT_ERROR (
        self, RESOURCE, READ, ("Out of memory for the input"), (NULL));
    return GST_FLOW_ERROR;
  }

  if (flow == GST_FLOW_OK)
    flow = handle_spans (self, FALSE);
  if (flow == GST_FLOW_OK && !waits_for_trailer (self, whole_units))
    flow = gst_vc2_parse_send_held (self);
  return gst_vc2_parse_refuses (self) ? GST_FLOW_ERROR : flow;
}

static void
handle_segment (GstVc2Parse *self, GstEvent *event)
{
  GstVc2Destination destination = { .seqnum = gst_event_get_seqnum (event) };
  const GstSegment *segment;

  gst_event_parse_segment (event, &segment);
  gst_segment_init (&destination.segment, GST_FORMAT_TIME);
  destination.entry.offset = segment->start;

  GST_OBJECT_LOCK (self);
  const gboolean raw = self->raw = segment->format != GST_FORMAT_TIME;
  const gboolean sought = raw && self->awaits_destination &&
      self->destination.entry.offset == segment->start;
  if (sought)
    destination = self->destination;
  if (!raw)
    self->segment = *segment;
  if (!self->had_frame)
    self->first_time = segment->time;
  self->awaits_destination = FALSE;
  GST_OBJECT_UNLOCK (self);

  if (raw) {
    /* A live stream is not indexed, or the index would grow for ever. */
    self->seekable = (sought || segment->start == 0) &&
        gst_vc2_parse_upstream_is_seekable (self);
    gst_vc2_parse_arrive (self, &destination);
    gst_event_unref (event);
  } else {
    gst_vc2_timeline_jump (&self->timeline, segment->start);
    self->run_end = GST_CLOCK_TIME_NONE;
    self->events =
        g_list_append (self->events, gst_vc2_parse_trim_segment (self, event));
  }
}

static void
drop_events (GstVc2Parse *self, gboolean keep_sticky)
{
  for (GList *link = self->events, *next; link; link = next) {
    GstEvent *event = link->data;

    next = link->next;
    if (keep_sticky && GST_EVENT_IS_STICKY (event) &&
        GST_EVENT_TYPE (event) != GST_EVENT_SEGMENT)
      continue;
    self->events = g_list_delete_link (self->events, link);
    gst_event_unref (event);
  }
}

void
gst_vc2_parse_flush (GstVc2Parse *self)
{
  jump (self, 0);
  drop_events (self, TRUE);
  gst_vc2_overlap_clear (&self->overlap);
}

static void
forget_caps (GstVc2Parse *self)
{
  self->announced = (Vc2Sequence){};
  self->has_first = FALSE;
  GST_OBJECT_LOCK (self);
  self->keys_unmarked = FALSE;
  GST_OBJECT_UNLOCK (self);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstVc2Parse *self = GST_VC2_PARSE (parent);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      gst_vc2_stamps_read_caps (&self->stamps, event);
      forget_caps (self);
      gst_event_unref (event);
      return TRUE;
    case GST_EVENT_SEGMENT:
      drain (self);
      handle_segment (self, event);
      return TRUE;
    case GST_EVENT_FLUSH_STOP:
      gst_vc2_parse_flush (self);
      break;
    case GST_EVENT_STREAM_START:
      drain (self);
      gst_vc2_timeline_new_stream (&self->timeline);
      break;
    case GST_EVENT_EOS:
    case GST_EVENT_SEGMENT_DONE:
      drain (self);
      gst_vc2_overlap_finish (&self->overlap, self->srcpad);
      gst_vc2_parse_end_stream (self);
      break;
    default:
      if (GST_EVENT_IS_SERIALIZED (event) &&
          gst_vc2_parse_defers_event (self, event))
        return TRUE;
  }
  if (!gst_vc2_parse_hides_event (self, event))
    return gst_pad_event_default (pad, parent, event);
  gst_event_unref (event);
  return TRUE;
}

static void
reset (GstVc2Parse *self, GstPadMode mode)
{
  GstVc2Destination start = { .seqnum = gst_util_seqnum_next () };

  self->input.pull_pad = mode == GST_PAD_MODE_PULL ? self->sinkpad : NULL;
  forget_caps (self);
  self->had_input = mode == GST_PAD_MODE_PULL;
  self->had_frame = FALSE;

  GST_OBJECT_LOCK (self);
  self->raw = mode == GST_PAD_MODE_PULL;
  self->awaits_destination = FALSE;
  self->lead = 0;
  self->widened.seqnum = GST_SEQNUM_INVALID;
  GST_OBJECT_UNLOCK (self);
  gst_vc2_byte_pool_clear (&self->input.pool);
  gst_vc2_overlap_clear (&self->overlap);
  drop_events (self, FALSE);
  gst_segment_init (&start.segment, GST_FORMAT_TIME);
  gst_vc2_parse_arrive (self, &start);
  if (mode != GST_PAD_MODE_PULL)
    drop_events (self, FALSE);

  g_rw_lock_writer_lock (&self->index_lock);
  g_clear_pointer (&self->index, gst_vc2_index_free);
  if (mode != GST_PAD_MODE_NONE)
    self->index = gst_vc2_index_new (self->input.pull_pad);
  g_rw_lock_writer_unlock (&self->index_lock);
}

static gboolean
sink_activate_mode (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  if (!active && !gst_pad_stop_task (pad))
    return FALSE;

  GST_PAD_STREAM_LOCK (pad);
  reset (GST_VC2_PARSE (parent), active ? mode : GST_PAD_MODE_NONE);
  GST_PAD_STREAM_UNLOCK (pad);
  return !active || mode != GST_PAD_MODE_PULL ||
      gst_pad_start_task (pad, gst_vc2_parse_loop, parent, NULL);
}

static void
finalize (GObject *object)
{
  g_rw_lock_clear (&GST_VC2_PARSE (object)->index_lock);
  G_OBJECT_CLASS (gst_vc2_parse_parent_class)->finalize (object);
}

static void
gst_vc2_parse_class_init (GstVc2ParseClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  gst_element_class_set_static_metadata (element_class, "VC-2 parser",
      "Codec/Parser/Video", "Cuts a VC-2 or Dirac stream into frames",
      GST_VC2_AUTHOR);
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);
}

static void
gst_vc2_parse_init (GstVc2Parse *self)
{
  self->sinkpad = gst_pad_new_from_static_template (&sink_template, "sink");
  gst_pad_set_activate_function (self->sinkpad, gst_vc2_parse_activate);
  gst_pad_set_activatemode_function (self->sinkpad, sink_activate_mode);
  gst_pad_set_chain_function (self->sinkpad, chain);
  gst_pad_set_event_function (self->sinkpad, sink_event);
  gst_element_add_pad (GST_ELEMENT (self), self->sinkpad);

  self->srcpad = gst_pad_new_from_static_template (&src_template, "src");
  gst_pad_set_event_function (self->srcpad, gst_vc2_parse_src_event);
  gst_pad_set_query_function (self->srcpad, gst_vc2_parse_src_query);
  gst_pad_use_fixed_caps (self->srcpad);
  gst_element_add_pad (GST_ELEMENT (self), self->srcpad);

  g_rw_lock_init (&self->index_lock);
  self->framer.peek = gst_vc2_input_peek;
  self->framer.source = &self->input;
}
