#include "gst/gstvc2timeline.h"

/* A picture more fields than this from its place in coded order has not been
 * reordered: the numbers have jumped. */
#define MAX_REORDERING 128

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
time_by_number (GstVc2Timeline *timeline, const Vc2Sequence *sequence,
    const Vc2Span *span, GstClockTime in_coded_order)
{
  const gint32 pictures =
      (gint32) (span->picture_number - timeline->anchor_number);
  const GstClockTimeDiff time = (GstClockTimeDiff) timeline->anchor_time +
      time_of (timeline, (gint64) pictures * (sequence->field_coding ? 1 : 2));

  if (timeline->anchored &&
      ABS (GST_CLOCK_DIFF (in_coded_order, time)) <=
          time_of (timeline, MAX_REORDERING))
    return MAX (time, 0);

  timeline->anchored = TRUE;
  timeline->anchor_number = span->picture_number;
  timeline->anchor_time = in_coded_order;
  return in_coded_order;
}

void
gst_vc2_timeline_stamp (GstVc2Timeline *timeline, const Vc2Sequence *sequence,
    const Vc2Span *span, GstVc2Times *times)
{
  const gboolean reordered = sequence->profile == VC2_PROFILE_LONG_GOP;
  const gboolean has_pts = GST_CLOCK_TIME_IS_VALID (times->pts);
  const gboolean has_dts = GST_CLOCK_TIME_IS_VALID (times->dts);

  if (memcmp (&timeline->rate, &sequence->frame_rate, sizeof (Vc2Ratio)) != 0) {
    start_counting (timeline, timeline->end);
    timeline->rate = sequence->frame_rate;
    timeline->anchored = FALSE;
  }
  if (has_pts || has_dts)
    start_counting (timeline, has_pts ? times->pts : times->dts);

  const GstClockTime now =
      timeline->origin + time_of (timeline, (gint64) timeline->fields);
  timeline->fields +=
      reordered && sequence->field_coding ? span->n_pictures : 2;
  const GstClockTime next =
      timeline->origin + time_of (timeline, (gint64) timeline->fields);
  /* One frame at a time is decoded ahead of those shown before it. */
  const GstClockTime early =
      now - MIN (now, (GstClockTime) time_of (timeline, 2));

  timeline->anchored &= !has_pts;
  times->pts = reordered ? time_by_number (timeline, sequence, span, now) : now;
  if (!reordered)
    times->dts = has_dts ? times->dts : now;
  else if (!has_pts)
    times->dts = MIN (early, times->pts);
  if (!GST_CLOCK_TIME_IS_VALID (times->duration))
    times->duration = next - now;
  timeline->end = MAX (timeline->end, times->pts + times->duration);

  if (reordered && span->ends_sequence) {
    start_counting (timeline, timeline->end);
    timeline->anchored = FALSE;
  }
}
