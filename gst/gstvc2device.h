/* The back end of an element: its properties, its context and its engine.
 * Elements of several base classes embed one. */
#pragma once

#include "codec/engine.h"
#include "gst/gstvc2.h"
#include "gst/gstvc2watchdog.h"

G_BEGIN_DECLS

typedef enum
{
  GST_VC2_BACKEND_AUTO,
  GST_VC2_BACKEND_CUDA,
  GST_VC2_BACKEND_CPU,
} GstVc2Backend;

/* Frees @job, and puts out its frame if @flow allows. Returns the new flow. */
typedef GstFlowReturn (*GstVc2FinishFunc) (
    GstElement *element, gpointer job, GstFlowReturn flow);

/* What an element supplies in order to keep jobs in flight. */
typedef struct
{
  GstPad *sinkpad, *srcpad;
  GRecMutex *lock; /* that @finish needs */
  GstVc2FinishFunc finish;
} GstVc2Flight;

/* The element's object lock guards all that comes before @engine. */
typedef struct
{
  GstElement *element;
  GstVc2Backend wanted;
  GstVc2Backend active; /* AUTO until it has started once */
  gboolean started;
  gint device_id;
  guint n_threads;
  GstObject *context;
  Vc2Engine *engine;
  GstVc2Flight flight;
  GstVc2Watchdog *watchdog;
  GstFlowReturn pending_flow; /* which upstream has yet to hear of */
  gint delay;                 /* in frames */
  gint held;        /* how far the delay has built up; a flush sets it to 0 */
  gboolean sharing; /* it counts against the delays of other elements */
  gboolean may_be_paced;
  gint64 collected_at;  /* when the wait for input began */
  guint64 burst_frames; /* since the last long wait */
  guint paced_frames;   /* how many of those are finished at once */
} GstVc2Device;

enum
{
  GST_VC2_DEVICE_PROP_BACKEND = 1,
  GST_VC2_DEVICE_PROP_ACTIVE_BACKEND,
  GST_VC2_DEVICE_PROP_CUDA_DEVICE_ID,
  GST_VC2_DEVICE_PROP_N_THREADS,
  GST_VC2_DEVICE_PROP_NEXT, /* the first that an element may use */
};

void gst_vc2_device_install_properties (GObjectClass *klass);
void gst_vc2_device_set_property (
    GstVc2Device *device, guint id, const GValue *value, GParamSpec *spec);
void gst_vc2_device_get_property (
    GstVc2Device *device, guint id, GValue *value, GParamSpec *spec);

void gst_vc2_device_init (GstVc2Device *device, gpointer element);

/* Chooses the back end. Posts an error if it returns FALSE. */
gboolean gst_vc2_device_start (GstVc2Device *device);

/* Also for finalize (), since a context may be set without a start. */
void gst_vc2_device_stop (GstVc2Device *device);

void gst_vc2_device_set_context (GstVc2Device *device, GstContext *context);

/* Answers @query if it is for a context that the device has. */
gboolean gst_vc2_device_query (GstVc2Device *device, GstQuery *query);

/* The context if the GPU is in use, or NULL. For the streaming thread. */
GstObject *gst_vc2_device_gpu (const GstVc2Device *device);

/* Whether the GPU is in use, or may be once the device starts. */
gboolean gst_vc2_device_may_use_gpu (GstVc2Device *device);

/* Sets how many frames to hold back, so that those behind them keep every
 * thread busy. None if the source is live. */
void gst_vc2_device_choose_delay (GstVc2Device *device, gsize frame_bytes);

/* Starts @job, and finishes those that have waited out the delay. If input
 * stalls, another thread finishes the rest as they get done. */
GstFlowReturn gst_vc2_device_submit (
    GstVc2Device *device, Vc2JobFunc run, gpointer job, GstFlowReturn flow);

/* Finishes all jobs. One that failed ends the stream with an error. */
GstFlowReturn gst_vc2_device_collect (GstVc2Device *device, GstFlowReturn flow);

/* The same, for a caller that cannot pass a refusal upstream; the next
 * frame does. @event is the cause, or NULL. A new segment lifts an EOS. */
GstFlowReturn gst_vc2_device_drain (
    GstVc2Device *device, const GstEvent *event);

G_END_DECLS
