/* Pull mode, and seeking and duration for raw streams. */
#include "gst/gstvc2parse.h"

gboolean
gst_vc2_parse_activate (GstPad *pad, GstObject *parent)
{
  g_autoptr (GstQuery) query = gst_query_new_scheduling ();
  const gboolean pull = gst_pad_peer_query (pad, query) &&
      gst_query_has_scheduling_mode_with_flags (
          query, GST_PAD_MODE_PULL, GST_SCHEDULING_FLAG_SEEKABLE);

  return gst_pad_activate_mode (
      pad, pull ? GST_PAD_MODE_PULL : GST_PAD_MODE_PUSH, TRUE);
}

static void
start_stream (GstVc2Parse *self)
{
  g_autoptr (GstEvent) sent =
      gst_pad_get_sticky_event (self->srcpad, GST_EVENT_STREAM_START, 0);

  if (!sent) {
    g_autofree gchar *id =
        gst_pad_create_stream_id (self->srcpad, GST_ELEMENT (self), NULL);
    GstEvent *event = gst_event_new_stream_start (id);

    gst_event_set_group_id (event, gst_util_group_id_next ());
    gst_pad_push_event (self->srcpad, event);
  }
}

/* Backwards, the stream is played in runs, each from an entry to the next. */
static gboolean
enter_earlier_run (GstVc2Parse *self)
{
  if (self->segment.rate > 0 || self->run_start <= self->segment.start)
    return FALSE;

  const GstVc2Entry entry =
      gst_vc2_index_find (self->index, self->run_start - 1);
  self->run_end = self->run_start;
  gst_vc2_parse_enter (self, &entry);
  return TRUE;
}

static void
end_segment (GstVc2Parse *self, gboolean looping)
{
  const GstSegment *segment = &self->segment;
  GstEvent *event;

  if (looping) {
    const gint64 position =
        (gint64) (segment->rate < 0 ? segment->start
                                    : MIN (segment->stop, self->timeline.end));
    GstMessage *message = gst_message_new_segment_done (
        GST_OBJECT (self), GST_FORMAT_TIME, position);

    gst_message_set_seqnum (message, self->seqnum);
    gst_element_post_message (GST_ELEMENT (self), message);
    event = gst_event_new_segment_done (GST_FORMAT_TIME, position);
  } else {
    event = gst_event_new_eos ();
  }
  gst_event_set_seqnum (event, self->seqnum);
  gst_pad_push_event (self->srcpad, event);
}

void
gst_vc2_parse_loop (gpointer data)
{
  GstVc2Parse *self = data;
  Vc2Span span;

  start_stream (self);

  const gboolean found =
      gst_vc2_input_next_span (&self->input, &self->framer, &span);
  GstFlowReturn flow = self->input.flow;
  const gboolean refused = gst_vc2_parse_refuses (self);

  if (flow == GST_FLOW_OK && !refused)
    flow = found ? gst_vc2_parse_handle_span (self, &span) : GST_FLOW_EOS;
  if (!refused &&
      (flow == GST_FLOW_OK ||
          (flow == GST_FLOW_EOS && enter_earlier_run (self))))
    return;

  gst_pad_pause_task (self->sinkpad);
  if (flow == GST_FLOW_FLUSHING)
    return;
  if (flow == GST_FLOW_EOS)
    gst_vc2_parse_end_stream (self);
  else if (!refused)
    GST_ELEMENT_FLOW_ERROR (self, flow);
  end_segment (self,
      flow == GST_FLOW_EOS && self->segment.flags & GST_SEGMENT_FLAG_SEGMENT);
}

static GstClockTime
find_duration (GstVc2Parse *self, gboolean exact)
{
  g_autoptr (GRWLockReaderLocker) locker =
      g_rw_lock_reader_locker_new (&self->index_lock);
  gint64 bytes = -1;

  gst_pad_peer_query_duration (self->sinkpad, GST_FORMAT_BYTES, &bytes);
  return self->index ? gst_vc2_index_duration (self->index, bytes, exact)
                     : GST_CLOCK_TIME_NONE;
}

static GstClockTime
snap_to_key (GstVc2Index *index, GstClockTime time, GstSeekFlags flags)
{
  const GstVc2Interval keys = gst_vc2_index_keys_around (index, time);

  if (keys.start == time || keys.end < time ||
      !(flags & GST_SEEK_FLAG_SNAP_AFTER))
    return keys.start;
  /* Both flags together mean the nearest. */
  return flags & GST_SEEK_FLAG_SNAP_BEFORE &&
          time - keys.start <= keys.end - time
      ? keys.start
      : keys.end;
}

static gboolean
plan_seek (GstVc2Parse *self, GstEvent *event, GstVc2Destination *destination)
{
  GstSegment *segment = &destination->segment;
  const GstVc2Seek seek = gst_vc2_seek_read (event);

  if (seek.format != GST_FORMAT_TIME ||
      (seek.rate < 0 && GST_PAD_MODE (self->sinkpad) != GST_PAD_MODE_PULL))
    return FALSE;

  GST_OBJECT_LOCK (self);
  *segment = self->segment;
  GST_OBJECT_UNLOCK (self);
  if (seek.rate < 0 || seek.start_type == GST_SEEK_TYPE_END ||
      seek.stop_type == GST_SEEK_TYPE_END)
    segment->duration = find_duration (self, TRUE);
  if (!gst_segment_do_seek (segment, seek.rate, seek.format, seek.flags,
          seek.start_type, seek.start, seek.stop_type, seek.stop, NULL))
    return FALSE;
  if (seek.rate < 0)
    segment->position = segment->stop = MIN (segment->stop, segment->duration);

  g_autoptr (GRWLockReaderLocker) locker =
      g_rw_lock_reader_locker_new (&self->index_lock);
  if (!self->index)
    return FALSE;
  destination->seqnum = gst_event_get_seqnum (event);
  destination->flushes = (seek.flags & GST_SEEK_FLAG_FLUSH) != 0;
  if (seek.rate > 0 && seek.flags & GST_SEEK_FLAG_KEY_UNIT)
    segment->start = segment->time = segment->position =
        MIN (snap_to_key (self->index, segment->position, seek.flags),
            segment->stop);
  destination->entry = gst_vc2_index_find (self->index,
      seek.rate < 0 ? MAX (segment->stop, 1) - 1 : segment->position);
  /* The other field of a key frame may refer to frames that are skipped. */
  if (destination->entry.header &&
      destination->entry.header->sequence.field_coding)
    segment->flags &= ~GST_SEGMENT_FLAG_TRICKMODE_KEY_UNITS;
  return TRUE;
}

static void
send_flush (GstVc2Parse *self, GstEvent *event, guint32 seqnum)
{
  gst_event_set_seqnum (event, seqnum);
  gst_pad_push_event (self->srcpad, gst_event_ref (event));
  gst_pad_push_event (self->sinkpad, event);
}

static gboolean
seek_by_pulling (GstVc2Parse *self, const GstVc2Destination *destination)
{
  if (destination->flushes)
    send_flush (self, gst_event_new_flush_start (), destination->seqnum);
  gst_pad_pause_task (self->sinkpad);

  GST_PAD_STREAM_LOCK (self->sinkpad);
  if (destination->flushes)
    send_flush (self, gst_event_new_flush_stop (TRUE), destination->seqnum);

  const gboolean active = GST_PAD_MODE (self->sinkpad) == GST_PAD_MODE_PULL;
  if (active) {
    gst_vc2_parse_flush (self);
    gst_vc2_parse_arrive (self, destination);
    gst_pad_start_task (self->sinkpad, gst_vc2_parse_loop, self, NULL);
  }
  GST_PAD_STREAM_UNLOCK (self->sinkpad);
  return active;
}

/* Upstream goes to the entry, and the parser reads on to the wanted frame.
 * It is always flushed, since after a segment seek it has ended. */
static gboolean
seek_upstream (GstVc2Parse *self, const GstVc2Destination *destination)
{
  GstEvent *seek = gst_event_new_seek (1.0, GST_FORMAT_BYTES,
      GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
      (gint64) destination->entry.offset, GST_SEEK_TYPE_NONE, -1);

  GST_OBJECT_LOCK (self);
  self->destination = *destination;
  self->awaits_destination = TRUE;
  GST_OBJECT_UNLOCK (self);
  gst_event_set_seqnum (seek, destination->seqnum);
  return gst_pad_push_event (self->sinkpad, seek);
}

gboolean
gst_vc2_parse_hides_event (GstVc2Parse *self, GstEvent *event)
{
  GST_OBJECT_LOCK (self);
  const gboolean loops =
      self->raw && self->segment.flags & GST_SEGMENT_FLAG_SEGMENT;
  const gboolean flushes_quietly = self->awaits_destination &&
      !self->destination.flushes &&
      self->destination.seqnum == gst_event_get_seqnum (event);
  GST_OBJECT_UNLOCK (self);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
    case GST_EVENT_FLUSH_STOP:
      return flushes_quietly;
    case GST_EVENT_EOS:
      if (loops)
        end_segment (self, TRUE);
      return loops;
    default:
      return FALSE;
  }
}

static gboolean
is_raw (GstVc2Parse *self)
{
  GST_OBJECT_LOCK (self);
  const gboolean raw = self->raw;
  GST_OBJECT_UNLOCK (self);
  return raw;
}

/* The sinks do the work. They only need the ratio to the segment's rate. */
static gboolean
change_rate (GstVc2Parse *self, GstEvent *event)
{
  const GstVc2Seek seek = gst_vc2_seek_read (event);

  GST_OBJECT_LOCK (self);
  const gdouble multiplier = seek.rate / self->segment.rate;
  GST_OBJECT_UNLOCK (self);
  if (multiplier < 0)
    return FALSE;

  GstEvent *change = gst_event_new_instant_rate_change (
      multiplier, seek.flags & GST_SEGMENT_INSTANT_FLAGS);
  gst_event_set_seqnum (change, gst_event_get_seqnum (event));
  return gst_pad_push_event (self->srcpad, change);
}

static gboolean
seek_raw (GstVc2Parse *self, GstEvent *event)
{
  GstVc2Destination destination;

  if (gst_vc2_seek_read (event).flags & GST_SEEK_FLAG_INSTANT_RATE_CHANGE)
    return change_rate (self, event);
  if (!plan_seek (self, event, &destination))
    return FALSE;
  return GST_PAD_MODE (self->sinkpad) == GST_PAD_MODE_PULL
      ? seek_by_pulling (self, &destination)
      : seek_upstream (self, &destination);
}

gboolean
gst_vc2_parse_src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstVc2Parse *self = GST_VC2_PARSE (parent);

  if (GST_EVENT_TYPE (event) == GST_EVENT_LATENCY) {
    GST_OBJECT_LOCK (self);
    gst_event_parse_latency (event, &self->latency);
    GST_OBJECT_UNLOCK (self);
  }
  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return gst_pad_event_default (pad, parent, event);
  if (!is_raw (self))
    return gst_vc2_parse_seek_demuxer (self, event);

  const gboolean sought = seek_raw (self, event);
  gst_event_unref (event);
  return sought;
}

gboolean
gst_vc2_parse_upstream_is_seekable (GstVc2Parse *self)
{
  return GST_PAD_MODE (self->sinkpad) == GST_PAD_MODE_PULL ||
      gst_vc2_upstream_can_seek (self->sinkpad, GST_FORMAT_BYTES);
}

/* Returns FALSE if @query is not about time in a raw stream. */
static gboolean
answer (GstVc2Parse *self, GstQuery *query)
{
  GstFormat format = GST_FORMAT_UNDEFINED;
  GstClockTime time = GST_CLOCK_TIME_NONE;

  if (!is_raw (self) || !gst_query_get_structure (query) ||
      !gst_structure_get_enum (gst_query_get_structure (query), "format",
          GST_TYPE_FORMAT, (gint *) &format) ||
      format != GST_FORMAT_TIME)
    return FALSE;

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_POSITION:
      GST_OBJECT_LOCK (self);
      time = gst_segment_to_stream_time (
          &self->segment, format, self->segment.position);
      GST_OBJECT_UNLOCK (self);
      gst_query_set_position (query, format, (gint64) time);
      break;
    case GST_QUERY_DURATION:
      time = find_duration (self, FALSE);
      gst_query_set_duration (query, format, (gint64) time);
      break;
    case GST_QUERY_SEEKING:
      gst_query_set_seeking (query, format,
          gst_vc2_parse_upstream_is_seekable (self), 0,
          (gint64) find_duration (self, FALSE));
      return TRUE;
    default:
      break;
  }
  return GST_CLOCK_TIME_IS_VALID (time);
}

gboolean
gst_vc2_parse_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  return answer (GST_VC2_PARSE (parent), query) ||
      gst_pad_query_default (pad, parent, query);
}
