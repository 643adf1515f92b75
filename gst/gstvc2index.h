/* Where a raw stream can be entered. In push mode it grows as the stream is
 * played. In pull mode it reads ahead when asked, hopping between headers. */
#pragma once

#include "gst/gstvc2input.h"
#include "gst/gstvc2timeline.h"

G_BEGIN_DECLS

/* A frame that needs no other, and the parser's state just before it. */
typedef struct
{
  guint64 offset;
  GstClockTime pts;
  GstVc2Timeline timeline;
  const Vc2SequenceHeader *header; /* lives as long as the index */
} GstVc2Entry;

typedef struct _GstVc2Index GstVc2Index;

/* @pull_pad is NULL in push mode. Any thread may use an index. */
GstVc2Index *gst_vc2_index_new (GstPad *pull_pad);
void gst_vc2_index_free (GstVc2Index *index);

/* In push mode, tells of a frame. @timeline has not stamped it yet. */
void gst_vc2_index_add (GstVc2Index *index, const Vc2SequenceHeader *header,
    const Vc2Span *span, const GstVc2Timeline *timeline);

/* The last known entry at or before @time, or else the start of the stream. */
GstVc2Entry gst_vc2_index_find (GstVc2Index *index, GstClockTime time);

/* The times of the key frames up to and after @time. In pull mode, both are the
 * last one's if it is passed. Where they cannot be known, both are @time. */
GstVc2Interval gst_vc2_index_keys_around (
    GstVc2Index *index, GstClockTime time);

/* The duration of a stream of @bytes, or GST_CLOCK_TIME_NONE. Unless it must
 * be @exact, a moment's reading gives an estimate that later calls refine. */
GstClockTime gst_vc2_index_duration (
    GstVc2Index *index, gint64 bytes, gboolean exact);

G_END_DECLS
