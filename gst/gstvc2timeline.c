#include "gst/gstvc2timeline.h"

/* A picture more fields than this from its place in coded order has not been
 * reordered: the numbers have jumped. */
#define MAX_REORDERING 128

/* The same for the first picture after a jump, which may have led into another
 * sequence. */
#define MAX_REORDERING_AT_ENTRY 24

/* A picture that is this many fields overdue has been lost. */
#define MAX_WAIT 24

/* This many buffers at the start of a stream hold its first inter picture. */
#define OPENING_SPANS 3

static GstClockTimeDiff
time_of (const GstVc2Timeline *timeline, gint64 fields)
{
  const GstClockTimeDiff time = (GstClockTimeDiff) gst_util_uint64_scale (
      ABS (fields), timeline->rate.denominator * (GST_SECOND / 2),
      timeline->rate.numerator);

  return fields < 0 ? -time : time;
}

static void
start_counting (GstVc2Timeline *timeline, GstClockTime origin)
{
  timeline->origin = origin;
  timeline->fields = 0;
}

static GstClockTime
next_in_coded_order (const GstVc2Timeline *timeline)
{
  return timeline->origin + time_of (timeline, (gint64) timeline->fields);
}

/* Returns the duration of those fields. */
static GstClockTime
count_fields (GstVc2Timeline *timeline, int fields)
{
  const GstClockTime before = next_in_coded_order (timeline);

  timeline->fields += fields;
  return next_in_coded_order (timeline) - before;
}

static void
follow_rate (GstVc2Timeline *timeline, const Vc2Sequence *sequence)
{
  if (memcmp (&timeline->rate, &sequence->frame_rate, sizeof (Vc2Ratio)) != 0) {
    start_counting (timeline, timeline->end);
    timeline->rate = sequence->frame_rate;
    timeline->anchored = FALSE;
  }
}

/* A number that is skipped may have been dropped, so it counts once it comes.
 * Only the opening is taken on trust, since a seek may follow at once. */
static void
measure_lead (
    GstVc2Timeline *timeline, const Vc2Sequence *sequence, const Vc2Span *span)
{
  const gint64 ahead =
      (gint32) (span->picture_number - timeline->number_past_all);
  const gboolean follows = timeline->continuity == GST_VC2_CONTINUES &&
      !vc2_span_is_entry (span, sequence) && ABS (ahead) < MAX_REORDERING / 2;
  const gboolean trusted = timeline->spans++ < OPENING_SPANS;
  const gint64 overtaken = ahead < 0 ? -ahead - 1 : (trusted ? ahead : 0);

  if (follows && overtaken > 0)
    timeline->lead = MAX (
        timeline->lead, (GstClockTime) time_of (timeline, 2 * (overtaken + 1)));
  if (!follows || ahead >= 0)
    timeline->number_past_all = span->picture_number + span->n_pictures;
}

/* Returns whether the pictures so far have come in the order shown. */
static gboolean
follow_numbers (GstVc2Timeline *timeline, const Vc2Span *span)
{
  const gint32 step = (gint32) (span->picture_number - timeline->next_number);
  const gboolean continues = timeline->continuity == GST_VC2_CONTINUES;

  timeline->reorders |= continues && step < 0;
  timeline->next_number = span->picture_number + span->n_pictures;
  timeline->continuity = GST_VC2_CONTINUES;
  return continues && step == 0 && !timeline->reorders;
}

static GstClockTimeDiff
time_by_number (GstVc2Timeline *timeline, const Vc2Sequence *sequence,
    const Vc2Span *span, int max_fields_away)
{
  const GstClockTimeDiff now =
      (GstClockTimeDiff) next_in_coded_order (timeline);
  const gint32 pictures =
      (gint32) (span->picture_number - timeline->anchor_number);
  const GstClockTimeDiff time = timeline->anchor_time +
      time_of (timeline, (gint64) pictures * (sequence->field_coding ? 1 : 2));

  /* Rounding must not move a picture that is shown as it comes. */
  if (timeline->anchored && ABS (time - now) < time_of (timeline, 1) / 2)
    return now;
  if (timeline->anchored &&
      ABS (time - now) <= time_of (timeline, max_fields_away))
    return time;

  timeline->anchored = TRUE;
  timeline->anchor_number = span->picture_number;
  timeline->anchor_time = now;
  timeline->slip = 0;
  return now;
}

/* A live source stamps a picture as it reads it, which a sink can delay by up
 * to the latency. Past that, the stream has fallen behind its numbers. Times
 * move at a picture that is shown after all others, to keep their order. They
 * come back a field at a time, while every picture is early. */
static GstClockTimeDiff
follow_arrival (
    GstVc2Timeline *timeline, GstClockTimeDiff pts, GstClockTime latency)
{
  const GstClockTimeDiff field = time_of (timeline, 1);
  const GstClockTimeDiff late =
      GST_CLOCK_DIFF (pts, next_in_coded_order (timeline));
  const gboolean is_furthest =
      timeline->next_number == timeline->number_past_all;

  if (late > MAX ((GstClockTimeDiff) latency, 2 * field) + field)
    timeline->slip =
        MAX (timeline->slip, is_furthest ? late : late - 2 * field);
  else if (late >= -(GstClockTimeDiff) timeline->lead)
    timeline->slip = MAX (timeline->slip, 0);
  if (!is_furthest)
    return pts;

  const GstClockTimeDiff shift = timeline->slip > 0
      ? MAX (timeline->slip, GST_CLOCK_DIFF (pts, timeline->end))
      : timeline->slip;
  timeline->slip = timeline->reorders ? -field : 0;
  timeline->anchor_time += shift;
  return pts + shift;
}

/* With no queue, such a source reads a frame just after the sink has shown the
 * last. Its stamps would creep later and later. */
static void
ignore_creep (const GstVc2Timeline *timeline, GstVc2Times *times)
{
  const GstClockTime due = next_in_coded_order (timeline);

  if (times->pts == times->dts && times->pts > due &&
      times->pts < due + time_of (timeline, 1) / 4)
    times->pts = times->dts = due;
}

/* How many fields a picture's number may put it from its place in coded order.
 */
static int
credible_reordering (const GstVc2Timeline *timeline)
{
  if (timeline->continuity != GST_VC2_JUMPS)
    return MAX_REORDERING;
  return timeline->lead > 0 || timeline->lacks_pts ? MAX_REORDERING_AT_ENTRY
                                                   : 0;
}

/* One frame at a time is decoded ahead of those shown before it. Half steps
 * lead up to that from the start of a sequence, since times must rise. */
static GstClockTime
decoding_time (const GstVc2Timeline *timeline, gboolean is_last,
    GstClockTime now, GstClockTime pts)
{
  const GstClockTime field = time_of (timeline, 1);
  GstClockTime ahead = 0;

  if (timeline->reorders && !is_last)
    ahead = time_of (timeline, 2);
  else if (pts > now + field / 2)
    ahead = field;
  return MIN (now - MIN ((now - MIN (now, timeline->start)) / 2, ahead), pts);
}

static void
stamp_long_gop (GstVc2Timeline *timeline, const Vc2Sequence *sequence,
    const Vc2Span *span, GstClockTime latency, GstVc2Times *times)
{
  const GstClockTime now = next_in_coded_order (timeline);
  const gboolean has_dts = GST_CLOCK_TIME_IS_VALID (times->dts);
  /* AVI and Ogg pass a place in coded order off as a PTS too. */
  const gboolean has_pts = GST_CLOCK_TIME_IS_VALID (times->pts) &&
      (times->pts != times->dts || timeline->has_real_pts);
  const gboolean restarts = timeline->continuity == GST_VC2_RESTARTS;

  timeline->lacks_pts |= !GST_CLOCK_TIME_IS_VALID (times->pts);

  const int max_fields_away = credible_reordering (timeline);

  measure_lead (timeline, sequence, span);

  const gboolean in_order = follow_numbers (timeline, span);

  timeline->has_real_pts |= has_pts;
  if (has_pts || restarts || (has_dts && in_order))
    timeline->anchored = FALSE;

  GstClockTimeDiff pts =
      time_by_number (timeline, sequence, span, max_fields_away);
  if (GST_CLOCK_TIME_IS_VALID (latency) && has_dts && !has_pts)
    pts = follow_arrival (timeline, pts, latency);
  const int fields = sequence->field_coding ? span->n_pictures : 2;
  /* What is shown before an open GOP that starts the stream takes no time. */
  const gboolean leads = pts < (GstClockTimeDiff) timeline->origin;

  times->pts = MAX (pts, 0);
  /* A container's duration is only the step to the next DTS. */
  times->duration = leads ? (GstClockTime) time_of (timeline, fields)
                          : count_fields (timeline, fields);
  timeline->closing_dts = times->dts;
  if (!has_pts && (!has_dts || times->pts != times->dts)) {
    times->dts = decoding_time (timeline, FALSE, now, times->pts);
    timeline->closing_dts = decoding_time (timeline, TRUE, now, times->pts);
  }
}

static void
stamp_intra (GstVc2Timeline *timeline, GstVc2Times *times)
{
  times->pts = next_in_coded_order (timeline);

  const GstClockTime duration = count_fields (timeline, 2);
  if (!GST_CLOCK_TIME_IS_VALID (times->dts))
    times->dts = times->pts;
  /* Ogg may give zero, which would put the frame before its segment. */
  if (!GST_CLOCK_TIME_IS_VALID (times->duration) || times->duration == 0)
    times->duration = duration;
}

static void
settle (GstVc2Timeline *timeline)
{
  const GstClockTime next = next_in_coded_order (timeline);
  const gboolean awaits_pictures =
      timeline->end >= next + time_of (timeline, 1);
  const GstClockTime wait = awaits_pictures ? time_of (timeline, MAX_WAIT) : 0;

  timeline->settled = MAX (timeline->settled, next - MIN (next, wait));
}

void
gst_vc2_timeline_stamp (GstVc2Timeline *timeline, const Vc2Sequence *sequence,
    const Vc2Span *span, GstClockTime latency, GstVc2Times *times)
{
  const gboolean long_gop = sequence->profile == VC2_PROFILE_LONG_GOP;

  follow_rate (timeline, sequence);
  if (long_gop && GST_CLOCK_TIME_IS_VALID (latency))
    ignore_creep (timeline, times);
  if (GST_CLOCK_TIME_IS_VALID (times->pts))
    start_counting (timeline, times->pts);
  else if (GST_CLOCK_TIME_IS_VALID (times->dts))
    start_counting (timeline, times->dts);

  if (long_gop)
    stamp_long_gop (timeline, sequence, span, latency, times);
  else
    stamp_intra (timeline, times);
  timeline->end = MAX (timeline->end, times->pts + times->duration);

  if (long_gop && span->ends_sequence)
    gst_vc2_timeline_end_sequence (timeline, times);
  settle (timeline);
}

void
gst_vc2_timeline_end_sequence (GstVc2Timeline *timeline, GstVc2Times *last)
{
  if (timeline->continuity != GST_VC2_CONTINUES)
    return;

  /* qtmux ends its track with the last buffer, whatever is shown later. */
  last->dts = timeline->closing_dts;
  last->duration = timeline->end - last->pts;
  start_counting (timeline, timeline->end);
  timeline->start = timeline->end;
  timeline->continuity = GST_VC2_RESTARTS;
  timeline->reorders = FALSE;
}

GstVc2Interval
gst_vc2_timeline_frame_at (
    GstVc2Timeline timeline, const Vc2Sequence *sequence, GstClockTime time)
{
  follow_rate (&timeline, sequence);

  /* Times are rounded down, so this is the last frame to start by @time. */
  const guint64 frame =
      gst_util_uint64_scale_ceil (time - timeline.origin + 1,
          timeline.rate.numerator, timeline.rate.denominator * GST_SECOND) -
      1;
  return (GstVc2Interval){ timeline.origin +
        time_of (&timeline, 2 * (gint64) frame),
    timeline.origin + time_of (&timeline, 2 * (gint64) frame + 2) };
}

void
gst_vc2_timeline_jump (GstVc2Timeline *timeline, GstClockTime time)
{
  start_counting (timeline, time);
  timeline->end = timeline->settled = time;
  timeline->start = 0;
  timeline->continuity = GST_VC2_JUMPS;
}

void
gst_vc2_timeline_new_stream (GstVc2Timeline *timeline)
{
  timeline->has_real_pts = timeline->lacks_pts = FALSE;
  timeline->anchored = timeline->reorders = FALSE;
}
