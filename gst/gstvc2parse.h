/* The parser, shared between its files: gstvc2parse.c takes the input,
 * gstvc2parse-output.c stamps and sends frames, gstvc2parse-seek.c drives
 * pull mode and seeks in raw streams, and gstvc2parse-demuxer.c those in
 * containers.
 *
 * GstBaseParse would copy each frame of a chunked stream many times over, and
 * cannot play backwards in pull mode. */
#pragma once

#include "gst/gstvc2index.h"
#include "gst/gstvc2overlap.h"
#include "gst/gstvc2stamps.h"

G_BEGIN_DECLS

#define GST_TYPE_VC2_PARSE (gst_vc2_parse_get_type ())
G_DECLARE_FINAL_TYPE (GstVc2Parse, gst_vc2_parse, GST, VC2_PARSE, GstElement)

typedef struct
{
  gdouble rate;
  GstFormat format;
  GstSeekFlags flags;
  GstSeekType start_type, stop_type;
  gint64 start, stop;
} GstVc2Seek;

static inline GstVc2Seek
gst_vc2_seek_read (GstEvent *event)
{
  GstVc2Seek seek;

  gst_event_parse_seek (event, &seek.rate, &seek.format, &seek.flags,
      &seek.start_type, &seek.start, &seek.stop_type, &seek.stop);
  return seek;
}

/* Where a seek leads. */
typedef struct
{
  GstSegment segment;
  GstVc2Entry entry;
  guint32 seqnum;
  gboolean flushes;
} GstVc2Destination;

/* The last seek in a container, before the lead was added to its ends. */
typedef struct
{
  guint32 seqnum;
  GstVc2Interval wanted;
  gboolean shared; /* with other streams */
} GstVc2Widened;

struct _GstVc2Parse
{
  GstElement parent;
  GstPad *sinkpad, *srcpad;

  /* Under the stream lock. */
  GstVc2Input input;
  Vc2Framer framer;
  GstVc2Timeline timeline;
  GstVc2Stamps stamps;
  GstVc2Overlap overlap;
  GstBuffer *held;   /* a frame whose end of sequence may yet arrive */
  GstBuffer *leader; /* units that came too late for their frame */
  GList *events;     /* to go ahead of the next frame */
  Vc2Sequence announced;
  Vc2Sequence first; /* since upstream's caps */
  gboolean has_first;
  gboolean swaps_fields; /* the container says top first, and the header not */
  guint32 seqnum;
  GstClockTime run_start, run_end; /* of the frames to show before a jump */
  gboolean discont, live, seekable, had_input, had_frame, input_is_delta;

  /* Written under the object lock too. */
  GstSegment segment;
  gboolean raw; /* upstream counts bytes, not time */
  GstVc2Destination destination;
  gboolean awaits_destination;
  GstClockTime first_time; /* of upstream's first segment */
  GstClockTime latency;    /* of the pipeline */
  GstClockTime lead;       /* the timeline's */
  gboolean has_dts;        /* so the demuxer may look for key frames by it */
  gboolean keys_unmarked;  /* by a demuxer, though every frame is one */
  GstVc2Widened widened;

  /* From activation to deactivation. */
  GRWLock index_lock;
  GstVc2Index *index;
};

/* Goes on from @entry, after a jump. */
void gst_vc2_parse_enter (GstVc2Parse *self, const GstVc2Entry *entry);

/* Starts a new segment, in time, and enters it. */
void gst_vc2_parse_arrive (
    GstVc2Parse *self, const GstVc2Destination *destination);

/* Sends @span on. Returns GST_FLOW_EOS past the end of the run. */
GstFlowReturn gst_vc2_parse_handle_span (
    GstVc2Parse *self, const Vc2Span *span);

GstFlowReturn gst_vc2_parse_send_held (GstVc2Parse *self);

/* Sends what must precede a serialized @event. If there are no caps yet, takes
 * it for later and returns TRUE. */
gboolean gst_vc2_parse_defers_event (GstVc2Parse *self, GstEvent *event);

/* Posts an error and returns TRUE if the stream starts past a limit. */
gboolean gst_vc2_parse_refuses (GstVc2Parse *self);

/* Forgets the input, and the events that a flush would have removed. */
void gst_vc2_parse_flush (GstVc2Parse *self);

/* Sends what is waiting, and says why if the stream had no frame. */
void gst_vc2_parse_end_stream (GstVc2Parse *self);

/* In push mode, seeks are carried out by flushing upstream and letting it end.
 * Returns TRUE if @event is a part of that which downstream must not see. */
gboolean gst_vc2_parse_hides_event (GstVc2Parse *self, GstEvent *event);

/* Takes a seek @event, and sends it upstream. */
gboolean gst_vc2_parse_seek_demuxer (GstVc2Parse *self, GstEvent *event);

/* Takes a demuxer's segment, and returns the one that was sought. */
GstEvent *gst_vc2_parse_trim_segment (GstVc2Parse *self, GstEvent *event);

gboolean gst_vc2_parse_upstream_is_seekable (GstVc2Parse *self);
gboolean gst_vc2_parse_activate (GstPad *pad, GstObject *parent);
void gst_vc2_parse_loop (gpointer data);
gboolean gst_vc2_parse_src_event (
    GstPad *pad, GstObject *parent, GstEvent *event);
gboolean gst_vc2_parse_src_query (
    GstPad *pad, GstObject *parent, GstQuery *query);

G_END_DECLS
