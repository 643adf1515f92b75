#include "gst/gstvc2index.h"

#define MOMENT (250 * G_TIME_SPAN_MILLISECOND)

struct _GstVc2Index
{
  GMutex lock;
  GArray *entries;
  GPtrArray *headers;
  guint64 end_offset;
  GstClockTime end_time;

  /* For reading ahead. */
  GstVc2Input input;
  Vc2Framer framer;
  GstVc2Timeline timeline;
  gboolean complete;
};

GstVc2Index *
gst_vc2_index_new (GstPad *pull_pad)
{
  GstVc2Index *index = g_new0 (GstVc2Index, 1);

  g_mutex_init (&index->lock);
  index->entries = g_array_new (FALSE, FALSE, sizeof (GstVc2Entry));
  index->headers = g_ptr_array_new_with_free_func (g_free);
  index->input.pull_pad = pull_pad;
  index->framer.peek = gst_vc2_input_peek;
  index->framer.source = &index->input;
  return index;
}

void
gst_vc2_index_free (GstVc2Index *index)
{
  gst_vc2_input_reset (&index->input, 0);
  g_clear_error (&index->framer.trouble);
  g_ptr_array_unref (index->headers);
  g_array_unref (index->entries);
  g_mutex_clear (&index->lock);
  g_free (index);
}

static const GstVc2Entry *
last_entry (const GstVc2Index *index)
{
  return index->entries->len
      ? &g_array_index (index->entries, GstVc2Entry, index->entries->len - 1)
      : NULL;
}

static void
add_frame (GstVc2Index *index, const Vc2SequenceHeader *header,
    const Vc2Span *span, GstVc2Timeline *timeline)
{
  GstVc2Entry entry = { .offset = span->start, .timeline = *timeline };
  const GstVc2Entry *last = last_entry (index);
  GstVc2Times times = GST_VC2_NO_TIMES;

  gst_vc2_timeline_stamp (
      timeline, &header->sequence, span, GST_CLOCK_TIME_NONE, &times);
  if (span->start < index->end_offset)
    return;
  index->end_offset = span->end;
  index->end_time = timeline->end;
  if (!vc2_span_is_entry (span, &header->sequence) ||
      (last && times.pts <= last->pts))
    return;

  if (!last || !vc2_sequence_equal (&last->header->sequence, &header->sequence))
    g_ptr_array_add (index->headers, g_memdup2 (header, sizeof *header));
  entry.header = g_ptr_array_index (index->headers, index->headers->len - 1);
  entry.pts = times.pts;
  g_array_append_val (index->entries, entry);
}

void
gst_vc2_index_add (GstVc2Index *index, const Vc2SequenceHeader *header,
    const Vc2Span *span, const GstVc2Timeline *timeline)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&index->lock);
  GstVc2Timeline copy = *timeline;

  add_frame (index, header, span, &copy);
}

static void
read_ahead (GstVc2Index *index, GstClockTime time, gint64 deadline)
{
  Vc2Span span;

  index->input.flow = GST_FLOW_OK;
  while (index->input.pull_pad && !index->complete &&
      index->input.flow == GST_FLOW_OK &&
      (!last_entry (index) || last_entry (index)->pts <= time) &&
      g_get_monotonic_time () < deadline) {
    if (!gst_vc2_input_next_span (&index->input, &index->framer, &span))
      index->complete = index->input.flow == GST_FLOW_OK;
    else if (span.n_pictures > 0)
      add_frame (index, &index->framer.header, &span, &index->timeline);
  }
}

static guint
count_entries_up_to (GstVc2Index *index, GstClockTime time)
{
  guint low = 0;

  read_ahead (index, time, G_MAXINT64);
  for (guint high = index->entries->len; low < high;) {
    const guint middle = (low + high) / 2;

    if (g_array_index (index->entries, GstVc2Entry, middle).pts <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

GstVc2Entry
gst_vc2_index_find (GstVc2Index *index, GstClockTime time)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&index->lock);
  const guint count = count_entries_up_to (index, time);

  return count ? g_array_index (index->entries, GstVc2Entry, count - 1)
               : (GstVc2Entry){};
}

GstVc2Interval
gst_vc2_index_keys_around (GstVc2Index *index, GstClockTime time)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&index->lock);
  const guint count = count_entries_up_to (index, time);
  const GstVc2Entry *before =
      count ? &g_array_index (index->entries, GstVc2Entry, count - 1) : NULL;
  const GstClockTime start = before ? before->pts : 0;

  if (count < index->entries->len)
    return (GstVc2Interval){ start,
      g_array_index (index->entries, GstVc2Entry, count).pts };
  if (index->input.pull_pad)
    return (GstVc2Interval){ start, start };

  /* This part has not been played. Without inter pictures, every frame in it
   * is a key frame. */
  if (!before || before->header->sequence.profile == VC2_PROFILE_LONG_GOP)
    return (GstVc2Interval){ time, time };
  return gst_vc2_timeline_frame_at (
      before->timeline, &before->header->sequence, time);
}

GstClockTime
gst_vc2_index_duration (GstVc2Index *index, gint64 bytes, gboolean exact)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&index->lock);

  read_ahead (index, GST_CLOCK_TIME_NONE,
      exact ? G_MAXINT64 : g_get_monotonic_time () + MOMENT);
  if (index->complete)
    return index->end_time;
  if (bytes <= 0 || index->end_offset == 0)
    return GST_CLOCK_TIME_NONE;
  return gst_util_uint64_scale (index->end_time,
      MAX ((guint64) bytes, index->end_offset), index->end_offset);
}
