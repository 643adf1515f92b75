/* Gives frames the times that their container left out, or all of them. */
#pragma once

#include "codec/framer.h"
#include "gst/gstvc2.h"

G_BEGIN_DECLS

typedef struct
{
  GstClockTime pts, dts, duration;
} GstVc2Times;

#define GST_VC2_NO_TIMES \
  ((GstVc2Times) { \
      GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE })

typedef struct
{
  GstClockTime start, end;
} GstVc2Interval;

/* It starts as zeros. */
typedef struct
{
  /* The next frame in coded order is this many fields after @origin. */
  GstClockTime origin;
  guint64 fields;
  Vc2Ratio rate;

  /* Reordered pictures are shown by number, from one whose time is known. */
  gboolean has_real_pts; /* upstream has told a PTS from a DTS */
  gboolean lacks_pts;    /* it has left one out */
  gboolean anchored;
  guint32 anchor_number;
  GstClockTimeDiff anchor_time;
  GstClockTimeDiff slip; /* by which the anchor has yet to move */

  /* How the next picture relates to the last. */
  enum
  {
    GST_VC2_RESTARTS,
    GST_VC2_CONTINUES,
    GST_VC2_JUMPS, /* most likely within the same numbering */
  } continuity;
  guint32 next_number, number_past_all;
  guint64 spans;
  gboolean reorders;

  GstClockTime start;       /* of the sequence, or zero if unknown */
  GstClockTime end;         /* of the last frame shown so far */
  GstClockTime settled;     /* no frame still to come is shown before this */
  GstClockTime lead;        /* no frame so far was coded further ahead */
  GstClockTime closing_dts; /* of the last frame, should its sequence end */
} GstVc2Timeline;

/* Completes @times, which holds what upstream gave for the frame. @latency is
 * the pipeline's if upstream is live, and otherwise GST_CLOCK_TIME_NONE. */
void gst_vc2_timeline_stamp (GstVc2Timeline *timeline,
    const Vc2Sequence *sequence, const Vc2Span *span, GstClockTime latency,
    GstVc2Times *times);

/* The numbers of a long GOP start afresh. Amends the times of its @last frame.
 */
void gst_vc2_timeline_end_sequence (
    GstVc2Timeline *timeline, GstVc2Times *last);

/* The frame that will hold @time, if an intra-only @sequence goes on. */
GstVc2Interval gst_vc2_timeline_frame_at (
    GstVc2Timeline timeline, const Vc2Sequence *sequence, GstClockTime time);

/* Upstream goes on from @time. */
void gst_vc2_timeline_jump (GstVc2Timeline *timeline, GstClockTime time);

/* Another stream follows, with numbers and habits of its own. */
void gst_vc2_timeline_new_stream (GstVc2Timeline *timeline);

G_END_DECLS
