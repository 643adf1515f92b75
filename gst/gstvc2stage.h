/* The base class of the two entropy elements. It turns each buffer into one
 * other, with several in flight, and keeps events in order with them. */
#pragma once

#include "gst/gstvc2memory.h"

G_BEGIN_DECLS

#define GST_TYPE_VC2_STAGE (gst_vc2_stage_get_type ())
#define GST_VC2_STAGE(object) \
  (G_TYPE_CHECK_INSTANCE_CAST ((object), GST_TYPE_VC2_STAGE, GstVc2Stage))
#define GST_VC2_STAGE_CLASS(klass) \
  (G_TYPE_CHECK_CLASS_CAST ((klass), GST_TYPE_VC2_STAGE, GstVc2StageClass))

typedef struct
{
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  GstVc2Device device;

  /* private */
  GList *early_events; /* that wait for output caps */
  gboolean backwards;
  GstClockTime last_pts; /* of its input if it turns runs, else of its output */
  GList *run;            /* its output so far, last first, if it turns runs */
  gboolean had_input, had_picture;
  GstClockTime latency;
} GstVc2Stage;

typedef struct
{
  GstElementClass parent_class;

  /* In reverse play, its input comes in forward runs, as a decoder's does. */
  gboolean turns_runs;

  /* When the element stops. */
  void (*reset) (GstVc2Stage *stage);
  gboolean (*set_caps) (GstVc2Stage *stage, GstCaps *caps);

  /* Optional. For the stream's tags, not the global ones. */
  void (*edit_tags) (GstTagList *tags);

  /* Optional. Takes @caps, and leaves the input that suits @srcpad's peer. */
  GstCaps *(*narrow_input) (GstCaps *caps, GstPad *srcpad);

  /* Sets *@job, unless there is nothing to do for @buffer. */
  GstFlowReturn (*prepare) (
      GstVc2Stage *stage, GstBuffer *buffer, gpointer *job);
  Vc2JobFunc run;

  /* Frees @job, and returns its output if that is @wanted. */
  GstBuffer *(*finish) (GstVc2Stage *stage, gpointer job, gboolean wanted);
} GstVc2StageClass;

GType gst_vc2_stage_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstVc2Stage, gst_object_unref)

/* Sends the frames in flight, then @caps, which it takes, with the input's
 * metadata. @info describes the video that they stand for. */
GstFlowReturn gst_vc2_stage_set_output (
    GstVc2Stage *stage, GstCaps *caps, const GstVideoInfo *info);

G_END_DECLS
