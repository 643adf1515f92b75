/* Passes seeks to a demuxer, in a form that it gets right. */
#include "gst/gstvc2parse.h"

/* Takes @event, and returns @seek in its place. */
static GstEvent *
replace_seek (GstEvent *event, GstVc2Seek seek)
{
  GstEvent *replacement = gst_event_new_seek (seek.rate, seek.format,
      seek.flags, seek.start_type, seek.start, seek.stop_type, seek.stop);
  GstClockTime interval;

  gst_event_parse_seek_trickmode_interval (event, &interval);
  gst_event_set_seek_trickmode_interval (replacement, interval);
  gst_event_set_seqnum (replacement, gst_event_get_seqnum (event));
  gst_event_unref (event);
  return replacement;
}

/* FFmpeg marks no key frames in some containers, so their demuxers would go to
 * the start of the file, or skip every frame. */
static GstEvent *
avoid_key_units (GstVc2Parse *self, GstEvent *event)
{
  GstVc2Seek seek = gst_vc2_seek_read (event);

  GST_OBJECT_LOCK (self);
  const gboolean unmarked = self->keys_unmarked;
  GST_OBJECT_UNLOCK (self);
  seek.flags &= ~(GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_NEAREST |
      GST_SEEK_FLAG_TRICKMODE_KEY_UNITS);
  return unmarked ? replace_seek (event, seek) : event;
}

static gboolean
count_if_linked (GstPad *pad, gpointer count)
{
  *(int *) count += gst_pad_is_linked (pad);
  return FALSE;
}

/* Whether an element at or before @sinkpad also feeds another stream. */
static gboolean
forks (GstPad *sinkpad, gpointer unused)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);
  int outputs = 0;

  gst_pad_forward (sinkpad, count_if_linked, &outputs);
  return outputs > 1 || (peer && gst_pad_forward (peer, forks, NULL));
}

/* A seek that leaves its far end alone would inherit a widened one. */
static void
restore_far_end (GstVc2Seek *seek, GstVc2Interval last)
{
  GstSeekType *type = seek->rate > 0 ? &seek->stop_type : &seek->start_type;
  const GstClockTime end = seek->rate > 0 ? last.end : last.start;

  if (*type == GST_SEEK_TYPE_NONE && GST_CLOCK_TIME_IS_VALID (end)) {
    *type = GST_SEEK_TYPE_SET;
    *(seek->rate > 0 ? &seek->stop : &seek->start) = (gint64) end;
  }
}

static GstClockTime
time_if_set (GstSeekType type, gint64 time)
{
  return type == GST_SEEK_TYPE_SET && time >= 0 ? (GstClockTime) time
                                                : GST_CLOCK_TIME_NONE;
}

/* Demuxers start and stop at key frames in coded order, which would cut off the
 * frames of an open GOP that are shown before theirs. So they are asked for a
 * little more, unless that would upset their count of the running time. */
static GstEvent *
widen_seek (GstVc2Parse *self, GstEvent *event)
{
  GstVc2Seek seek = gst_vc2_seek_read (event);
  const guint mode = seek.flags &
      (GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SEGMENT);
  const gboolean shared = forks (self->sinkpad, NULL);
  g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));
  const GstClockTime lead = mode == GST_SEEK_FLAG_FLUSH ? self->lead : 0;

  if (seek.format != GST_FORMAT_TIME ||
      seek.flags & GST_SEEK_FLAG_INSTANT_RATE_CHANGE)
    return event;
  if (self->widened.seqnum != GST_SEQNUM_INVALID)
    restore_far_end (&seek, self->widened.wanted);

  const GstVc2Interval wanted = { time_if_set (seek.start_type, seek.start),
    time_if_set (seek.stop_type, seek.stop) };
  self->widened.seqnum =
      lead ? gst_event_get_seqnum (event) : GST_SEQNUM_INVALID;
  self->widened.wanted = wanted;
  self->widened.shared = shared;

  /* tsdemux shifts its times if it is sent to before its start. */
  if (self->has_dts && seek.start > (gint64) self->first_time &&
      GST_CLOCK_TIME_IS_VALID (wanted.start))
    seek.start -= (gint64) MIN (lead, wanted.start - self->first_time);
  if (GST_CLOCK_TIME_IS_VALID (wanted.end))
    seek.stop += (gint64) MIN (lead, G_MAXINT64 - wanted.end);
  return replace_seek (event, seek);
}

gboolean
gst_vc2_parse_seek_demuxer (GstVc2Parse *self, GstEvent *event)
{
  GST_OBJECT_LOCK (self);
  const GstVc2Widened before = self->widened;
  GST_OBJECT_UNLOCK (self);

  if (gst_pad_push_event (
          self->sinkpad, widen_seek (self, avoid_key_units (self, event))))
    return TRUE;

  GST_OBJECT_LOCK (self);
  self->widened = before;
  GST_OBJECT_UNLOCK (self);
  return FALSE;
}

static GstSegment
trim (const GstSegment *wide, GstVc2Interval wanted, GstClockTime lead)
{
  GstSegment segment = *wide;

  if (GST_CLOCK_TIME_IS_VALID (wanted.end))
    segment.stop = MIN (
        wide->stop, wide->start + wanted.end - MIN (wanted.end, wide->time));
  /* If it starts earlier still, the demuxer has chosen a key frame. */
  if (wanted.start > wide->time && wanted.start - wide->time <= lead) {
    segment.start = MIN (wide->start + wanted.start - wide->time, segment.stop);
    segment.time = wanted.start;
  }
  segment.position = CLAMP (segment.position, segment.start, segment.stop);
  return segment;
}

/* For the sake of other streams, which keep the @wide segment. */
static void
keep_running_times (GstSegment *segment, const GstSegment *wide)
{
  const GstClockTime base = gst_segment_to_running_time (
      wide, GST_FORMAT_TIME, wide->rate > 0 ? segment->start : segment->stop);

  if (GST_CLOCK_TIME_IS_VALID (base)) {
    segment->base = base;
    segment->offset = 0;
  }
}

GstEvent *
gst_vc2_parse_trim_segment (GstVc2Parse *self, GstEvent *event)
{
  const guint32 seqnum = gst_event_get_seqnum (event);
  const GstSegment *wide;

  GST_OBJECT_LOCK (self);
  const GstVc2Widened widened = self->widened;
  const GstClockTime lead = self->lead;
  /* A later seek has reached the demuxer through another stream. */
  if (gst_util_seqnum_compare (seqnum, widened.seqnum) > 0)
    self->widened.seqnum = GST_SEQNUM_INVALID;
  GST_OBJECT_UNLOCK (self);
  if (seqnum != widened.seqnum)
    return event;

  gst_event_parse_segment (event, &wide);

  GstSegment segment = trim (wide, widened.wanted, lead);
  if (widened.shared)
    keep_running_times (&segment, wide);
  gst_event_unref (event);
  event = gst_event_new_segment (&segment);
  gst_event_set_seqnum (event, seqnum);
  return event;
}
