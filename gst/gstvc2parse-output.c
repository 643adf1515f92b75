/* Gives frames their caps, flags and times, and sends them on. */
#include "gst/gstvc2container.h"
#include "gst/gstvc2formats.h"
#include "gst/gstvc2parse.h"

#define MAX_LEADER_BYTES (1 << 20)

GstFlowReturn
gst_vc2_parse_send_held (GstVc2Parse *self)
{
  GstBuffer *frame = g_steal_pointer (&self->held);

  if (!frame)
    return GST_FLOW_OK;
  return self->segment.rate < 0 && !self->raw
      ? gst_vc2_overlap_push (&self->overlap, self->srcpad, frame)
      : gst_pad_push (self->srcpad, frame);
}

static Vc2Sequence
as_shown (GstVc2Parse *self, const Vc2Sequence *sequence)
{
  Vc2Sequence shown = *sequence;

  if (!self->has_first)
    self->first = *sequence;
  self->has_first = TRUE;
  gst_vc2_sequence_follow_container (&shown, &self->first, self->sinkpad);
  return shown;
}

/* A demuxer would have sent this. */
static GstEvent *
codec_tag (const Vc2Sequence *sequence)
{
  return gst_event_new_tag (gst_tag_list_new (GST_TAG_VIDEO_CODEC,
      sequence->profile == VC2_PROFILE_LONG_GOP ? "Dirac" : "VC-2", NULL));
}

static GstFlowReturn
announce (GstVc2Parse *self, const Vc2Sequence *sequence)
{
  const Vc2Sequence shown = as_shown (self, sequence);
  g_autoptr (GstCaps) caps = gst_vc2_caps_add_metadata (
      gst_vc2_sequence_to_caps (&shown), self->sinkpad);

  if (!gst_pad_set_caps (self->srcpad, caps) &&
      GST_PAD_IS_FLUSHING (self->srcpad))
    return GST_FLOW_FLUSHING;
  if (self->raw)
    self->events = g_list_append (self->events, codec_tag (sequence));
  self->announced = *sequence;
  self->swaps_fields = shown.top_field_first != sequence->top_field_first;
  return GST_FLOW_OK;
}

/* Other streams would wait for this one, until their queues are full. */
static void
announce_for_gap (GstVc2Parse *self)
{
  if (gst_pad_has_current_caps (self->srcpad))
    return;

  g_autoptr (GstCaps) caps =
      gst_vc2_provisional_caps (self->sinkpad, self->srcpad);
  if (!gst_caps_is_empty (caps))
    gst_pad_set_caps (self->srcpad, caps);
  /* The container's ratios have gone downstream, so they stand. */
  self->first = (Vc2Sequence){};
  self->has_first = TRUE;
}

/* Played backwards, a run also has the pictures that its last ones need. */
static gboolean
is_shown (const GstVc2Parse *self, GstClockTime pts)
{
  return self->segment.rate > 0 || pts < self->run_end;
}

static gboolean
is_key (const GstVc2Parse *self, const Vc2Span *span, GstClockTime pts)
{
  return is_shown (self, pts) &&
      vc2_span_is_entry (span, &self->framer.header.sequence);
}

static void
set_flags (const GstVc2Parse *self, GstBuffer *frame, const Vc2Span *span)
{
  GST_BUFFER_FLAGS (frame) &= GST_BUFFER_FLAG_TAG_MEMORY;
  if (self->swaps_fields)
    GST_BUFFER_FLAG_SET (frame, GST_VIDEO_BUFFER_FLAG_TFF);
  if (self->discont)
    GST_BUFFER_FLAG_SET (frame, GST_BUFFER_FLAG_DISCONT);
  if (!is_shown (self, GST_BUFFER_PTS (frame)))
    GST_BUFFER_FLAG_SET (frame, GST_BUFFER_FLAG_DECODE_ONLY);
  if (!is_key (self, span, GST_BUFFER_PTS (frame)))
    GST_BUFFER_FLAG_SET (frame, GST_BUFFER_FLAG_DELTA_UNIT);
}

static void
set_times (GstBuffer *frame, const GstVc2Times *times)
{
  GST_BUFFER_PTS (frame) = times->pts;
  GST_BUFFER_DTS (frame) = times->dts;
  GST_BUFFER_DURATION (frame) = times->duration;
}

static GstFlowReturn
hold_frame (GstVc2Parse *self, const Vc2Span *span, const GstVc2Times *times)
{
  const Vc2SequenceHeader *header = &self->framer.header;
  const gboolean changed =
      !vc2_sequence_equal (&header->sequence, &self->announced);

  if (changed && announce (self, &header->sequence) != GST_FLOW_OK)
    return GST_FLOW_FLUSHING;
  gst_vc2_push_events (self->srcpad, &self->events);

  GstBuffer *frame =
      gst_vc2_input_get (&self->input, span->start, span->end - span->start);
  if (!frame)
    return self->input.flow;
  if (self->leader)
    gst_buffer_prepend_memory (frame, gst_buffer_get_all_memory (self->leader));
  gst_clear_buffer (&self->leader);
  if (!span->has_sequence_header && (self->discont || changed))
    frame = gst_buffer_append (
        gst_buffer_new_memdup (header->unit, header->unit_size), frame);

  set_times (frame, times);
  GST_BUFFER_OFFSET (frame) = GST_BUFFER_OFFSET_END (frame) =
      GST_BUFFER_OFFSET_NONE;
  set_flags (self, frame, span);
  self->held = frame;
  self->discont = FALSE;
  return GST_FLOW_OK;
}

/* A frame that no other needs is not even read, if it would not be shown. */
static gboolean
is_before_segment (const GstVc2Parse *self, const GstVc2Times *times)
{
  return self->framer.header.sequence.profile != VC2_PROFILE_LONG_GOP &&
      times->pts + times->duration <= self->segment.start;
}

/* The next segment's running time starts from the furthest frame, which need
 * not be the last one coded. */
static void
advance (GstSegment *segment, const GstVc2Times *times)
{
  const GstClockTime furthest = segment->rate > 0
      ? MAX (segment->position, times->pts + times->duration)
      : MIN (segment->position, times->pts);

  segment->position = CLAMP (furthest, segment->start, segment->stop);
}

static GstFlowReturn
handle_frame (GstVc2Parse *self, const Vc2Span *span)
{
  Vc2SequenceHeader header = self->framer.header;
  const GstClockTime settled = self->timeline.settled;
  GstVc2Times times = gst_vc2_stamps_take (&self->stamps, span->picture_offset);
  const gboolean has_dts = GST_CLOCK_TIME_IS_VALID (times.dts);

  if (self->framer.trouble)
    gst_vc2_post_warning (self, g_steal_pointer (&self->framer.trouble));
  /* A decoder that reorders must not wait for what a live source has lost. */
  self->discont |= span->follows_loss && self->live &&
      header.sequence.profile == VC2_PROFILE_LONG_GOP;
  if (gst_vc2_container_counts_ticks (
          self->sinkpad, header.sequence.frame_rate))
    times.duration = GST_CLOCK_TIME_NONE;
  else
    header.sequence.frame_rate = as_shown (self, &header.sequence).frame_rate;
  if (self->raw && !self->input.pull_pad && self->seekable)
    gst_vc2_index_add (self->index, &header, span, &self->timeline);
  GST_OBJECT_LOCK (self);
  const GstClockTime latency = self->live ? self->latency : GST_CLOCK_TIME_NONE;
  GST_OBJECT_UNLOCK (self);
  gst_vc2_timeline_stamp (
      &self->timeline, &header.sequence, span, latency, &times);
  self->had_frame = TRUE;

  if (self->raw && settled >= self->run_end)
    return GST_FLOW_EOS;
  if (is_before_segment (self, &times) ||
      (self->segment.flags & GST_SEGMENT_FLAG_TRICKMODE_KEY_UNITS &&
          !is_key (self, span, times.pts)))
    return GST_FLOW_OK;

  GST_OBJECT_LOCK (self);
  self->lead = self->timeline.lead;
  self->has_dts = has_dts;
  self->keys_unmarked |=
      self->input_is_delta && header.sequence.profile != VC2_PROFILE_LONG_GOP;
  advance (&self->segment, &times);
  GST_OBJECT_UNLOCK (self);
  return hold_frame (self, span, &times);
}

/* Their frame has gone. In a long GOP they go with the next, since later
 * parsers take a missing unit for a loss, and need the end of a sequence. */
static void
keep_for_next_frame (GstVc2Parse *self, GstBuffer *units)
{
  self->leader = self->leader ? gst_buffer_append (self->leader, units) : units;
  if (self->framer.header.sequence.profile != VC2_PROFILE_LONG_GOP ||
      self->segment.rate < 0 ||
      gst_buffer_get_size (self->leader) > MAX_LEADER_BYTES)
    gst_clear_buffer (&self->leader);
}

/* Units that follow a frame, and came after it was stamped. */
static void
handle_trailer (GstVc2Parse *self, const Vc2Span *span)
{
  GstBuffer *units =
      gst_vc2_input_get (&self->input, span->start, span->end - span->start);
  GstVc2Times times = {};

  if (self->held)
    times = (GstVc2Times){ GST_BUFFER_PTS (self->held),
      GST_BUFFER_DTS (self->held), GST_BUFFER_DURATION (self->held) };
  if (span->ends_sequence)
    gst_vc2_timeline_end_sequence (&self->timeline, &times);
  if (units && self->held) {
    self->held = gst_buffer_append (self->held, units);
    set_times (self->held, &times);
  } else if (units) {
    keep_for_next_frame (self, units);
  }
}

GstFlowReturn
gst_vc2_parse_handle_span (GstVc2Parse *self, const Vc2Span *span)
{
  GstFlowReturn flow = GST_FLOW_OK;

  if (span->n_pictures > 0) {
    flow = gst_vc2_parse_send_held (self);
    if (flow == GST_FLOW_OK)
      flow = handle_frame (self, span);
  } else {
    handle_trailer (self, span);
  }
  if (flow == GST_FLOW_OK && (span->ends_sequence || self->input.pull_pad))
    flow = gst_vc2_parse_send_held (self);
  return flow;
}

gboolean
gst_vc2_parse_defers_event (GstVc2Parse *self, GstEvent *event)
{
  gst_vc2_parse_send_held (self);
  if (GST_EVENT_TYPE (event) == GST_EVENT_GAP)
    announce_for_gap (self);
  if (gst_pad_has_current_caps (self->srcpad)) {
    gst_vc2_push_events (self->srcpad, &self->events);
    return FALSE;
  }
  self->events = g_list_append (self->events, event);
  return TRUE;
}

gboolean
gst_vc2_parse_refuses (GstVc2Parse *self)
{
  if (self->had_frame ||
      !g_error_matches (self->framer.trouble, VC2_ERROR, VC2_ERROR_UNSUPPORTED))
    return FALSE;
  self->had_input = FALSE;
  gst_vc2_post_error (self, g_steal_pointer (&self->framer.trouble));
  return TRUE;
}

/* No frame follows to carry them. Their time tells a muxer where the video
 * ends, which the last frame in coded order does not. It is just inside the
 * segment, and has a DTS only if the frames had one. */
static void
send_last_units (GstVc2Parse *self)
{
  GstBuffer *units = gst_buffer_make_writable (g_steal_pointer (&self->leader));
  const GstClockTime time = MAX (self->timeline.end, 1) - 1;
  const gboolean has_dts = GST_CLOCK_TIME_IS_VALID (self->timeline.closing_dts);

  set_times (
      units, &(GstVc2Times){ time, has_dts ? time : GST_CLOCK_TIME_NONE, 1 });
  GST_BUFFER_FLAGS (units) &= GST_BUFFER_FLAG_TAG_MEMORY;
  GST_BUFFER_FLAG_SET (units, GST_BUFFER_FLAG_DELTA_UNIT);
  gst_pad_push (self->srcpad, units);
}

void
gst_vc2_parse_end_stream (GstVc2Parse *self)
{
  GError *trouble = g_steal_pointer (&self->framer.trouble);

  if (trouble && self->had_frame)
    gst_vc2_post_warning (self, trouble);
  else if (trouble)
    gst_vc2_post_error (self, trouble);
  else if (self->had_input && !self->had_frame &&
      self->framer.header.unit_size == 0)
    GST_ELEMENT_ERROR (self, STREAM, WRONG_TYPE,
        ("This is not a VC-2 or Dirac stream: it has no sequence header"),
        (NULL));
  else if (self->had_input && !self->had_frame)
    GST_ELEMENT_ERROR (self, STREAM, DECODE,
        ("The stream has no picture, or is cut short before its first"),
        (NULL));
  else if (self->had_frame && !gst_pad_has_current_caps (self->srcpad))
    announce (self, &self->framer.header.sequence);
  if (!gst_pad_has_current_caps (self->srcpad))
    return;

  gst_vc2_push_events (self->srcpad, &self->events);
  if (self->leader)
    send_last_units (self);
}
