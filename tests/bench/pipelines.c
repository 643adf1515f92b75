/* Runs and times pipelines. All share one CUDA context. */
#include <stdlib.h>

#include "tests/bench/bench.h"

#define CACHE_BYTES (160 << 20)
#define MAX_COPIES 64
#define WARM_UP_FRAMES 40
#define MOST_PLAYS 9

static GstContext *shared_context;

static GstBusSyncReply
watch_bus (GstBus *bus, GstMessage *message, gpointer data)
{
  GError *error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  require (error);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_HAVE_CONTEXT && !shared_context)
    gst_message_parse_have_context (message, &shared_context);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return GST_BUS_PASS;
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static GstElement *
pipeline_new (const char *description)
{
  GError *error = NULL;
  GstElement *pipeline = gst_parse_launch (description, &error);

  require (error);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), watch_bus, NULL, NULL);
  if (shared_context)
    gst_element_set_context (pipeline, shared_context);
  return pipeline;
}

static void
pipeline_free (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

typedef struct
{
  GstElement *pipeline, *source, *sink;
  GPtrArray *input;
  guint fed;
} Stream;

static void
feed (GstAppSrc *source, guint wanted, gpointer data)
{
  Stream *stream = data;
  GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (
      g_ptr_array_index (stream->input, stream->fed % stream->input->len)));

  GST_BUFFER_PTS (buffer) = GST_BUFFER_DTS (buffer) =
      stream->fed++ * GST_SECOND / 25;
  GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_DISCONT);
  gst_app_src_push_buffer (source, buffer);
}

static void
stream_start (
    Stream *stream, const char *description, GPtrArray *input, gboolean live)
{
  g_autofree char *whole = g_strdup_printf (
      "appsrc name=source format=time is-live=%d ! %s ! "
      "appsink name=sink sync=false max-buffers=2 enable-last-sample=false",
      live, description);

  *stream = (Stream){ .pipeline = pipeline_new (whole), .input = input };
  stream->source = gst_bin_get_by_name (GST_BIN (stream->pipeline), "source");
  stream->sink = gst_bin_get_by_name (GST_BIN (stream->pipeline), "sink");
  gst_app_src_set_caps (GST_APP_SRC (stream->source),
      gst_sample_get_caps (g_ptr_array_index (input, 0)));
  if (!live)
    g_signal_connect (stream->source, "need-data", G_CALLBACK (feed), stream);
  gst_element_set_state (stream->pipeline, GST_STATE_PLAYING);
}

static GstSample *
stream_pull (const Stream *stream)
{
  return gst_app_sink_pull_sample (GST_APP_SINK (stream->sink));
}

static void
stream_stop (Stream *stream)
{
  /* videoflip holds its lock while it works, so a change of state can wait for
   * as long as it is fed. */
  g_signal_handlers_disconnect_by_data (stream->source, stream);
  gst_object_unref (stream->source);
  gst_object_unref (stream->sink);
  pipeline_free (stream->pipeline);
}

static GPtrArray *
samples_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);
}

GPtrArray *
pipeline_collect (const char *description, GPtrArray *input, int count)
{
  GPtrArray *output = samples_new ();
  Stream stream;

  /* Live, so that it does no more than it is asked for. */
  stream_start (&stream, description, input, TRUE);
  for (int n = 0; n < count; n++) {
    feed (GST_APP_SRC (stream.source), 0, &stream);
    g_ptr_array_add (output, stream_pull (&stream));
  }
  stream_stop (&stream);
  return output;
}

GstSample *
pipeline_convert (const char *description, GstSample *input)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();

  g_ptr_array_add (inputs, input);
  g_autoptr (GPtrArray) outputs = pipeline_collect (description, inputs, 1);
  return gst_sample_ref (g_ptr_array_index (outputs, 0));
}

GPtrArray *
copies_of (GstSample *sample)
{
  GstBuffer *original = gst_sample_get_buffer (sample);
  const gsize size = gst_buffer_get_size (original);
  GPtrArray *copies = samples_new ();

  /* In ordinary memory, wherever the original is. */
  while (copies->len * size < CACHE_BYTES && copies->len < MAX_COPIES) {
    gpointer data;
    gsize copied;

    gst_buffer_extract_dup (original, 0, size, &data, &copied);
    g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (data, copied);
    g_ptr_array_add (copies,
        gst_sample_new (buffer, gst_sample_get_caps (sample), NULL, NULL));
  }
  return copies;
}

static double
now (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

/* Counts and drops frames, so that no thread has to be woken for them. */
static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc ((int *) count);
  return GST_PAD_PROBE_DROP;
}

static void
count_frames (const Stream *stream, int *count)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (stream->sink, "sink");

  gst_sample_unref (stream_pull (stream));
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, count_frame, count, NULL);
  for (GstSample *queued;
      (queued = gst_app_sink_try_pull_sample (GST_APP_SINK (stream->sink), 0));)
    gst_sample_unref (queued);
}

/* Returns just after a frame, once there have been @frames. */
static int
await_frames (int *count, int frames)
{
  frames = MAX (frames, g_atomic_int_get (count) + 1);
  while (g_atomic_int_get (count) < frames)
    g_usleep (200);
  return g_atomic_int_get (count);
}

/* Over a multiple of @period frames. */
static double
time_streams (
    const char *description, GPtrArray *input, int n_streams, int period)
{
  Stream *streams = g_newa (Stream, n_streams);
  int count = 0;

  for (int s = 0; s < n_streams; s++)
    stream_start (&streams[s], description, input, FALSE);
  for (int s = 0; s < n_streams; s++)
    count_frames (&streams[s], &count);

  /* Threads, pools and lanes come into use one by one. */
  const double launched = now ();
  while (await_frames (&count, 0) < WARM_UP_FRAMES * n_streams &&
      now () < launched + 2 * options.seconds)
    continue;
  g_usleep ((gulong) (options.seconds * G_USEC_PER_SEC / 4));

  const int first = await_frames (&count, 0);
  const double start = now ();
  g_usleep ((gulong) (options.seconds * G_USEC_PER_SEC));
  const int periods = (g_atomic_int_get (&count) - first) / period + 1;
  const int last = await_frames (&count, first + periods * period);
  const double fps = (last - first) / (now () - start);

  for (int s = 0; s < n_streams; s++)
    stream_stop (&streams[s]);
  return fps;
}

double
pipeline_fps (const char *description, GPtrArray *input, int n_streams)
{
  return time_streams (description, input, n_streams, 1);
}

double
clip_fps (const char *description, GstSample *clip)
{
  g_autoptr (GPtrArray) input = copies_of (clip);

  return time_streams (description, input, 1, count_pictures (clip));
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) -
      (*(const double *) a < *(const double *) b);
}

double
median (double *values, int count)
{
  qsort (values, count, sizeof *values, compare_doubles);
  return values[count / 2];
}

double
pipeline_latency (const char *description, GPtrArray *input)
{
  double times[41];
  Stream stream;

  stream_start (&stream, description, input, TRUE);
  for (size_t n = 0; n < G_N_ELEMENTS (times); n++) {
    /* Threads fall asleep between the frames of a live stream. */
    g_usleep (5000);
    const double start = now ();
    feed (GST_APP_SRC (stream.source), 0, &stream);
    gst_sample_unref (stream_pull (&stream));
    times[n] = 1000 * (now () - start);
  }
  stream_stop (&stream);
  return median (times, G_N_ELEMENTS (times));
}

typedef struct
{
  double first, warm, last;
  int frames;
} Arrivals;

static void
note_arrival (
    GstElement *sink, GstBuffer *buffer, GstPad *pad, Arrivals *arrivals)
{
  arrivals->last = now ();
  if (arrivals->frames == 0)
    arrivals->first = arrivals->last;
  if (arrivals->frames++ <= WARM_UP_FRAMES)
    arrivals->warm = arrivals->last;
}

static Playback
play_once (const char *description)
{
  GstElement *pipeline = pipeline_new (description);
  g_autoptr (GstElement) bin = NULL;
  Arrivals arrivals = {};

  if (g_str_has_prefix (description, "playbin"))
    g_object_get (pipeline, "video-sink", &bin, NULL);

  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (bin ? bin : pipeline), "sink");
  g_object_set (sink, "signal-handoffs", TRUE, NULL);
  g_signal_connect (sink, "handoff", G_CALLBACK (note_arrival), &arrivals);

  const double start = now ();
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_message_unref (gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS));
  pipeline_free (pipeline);
  return (Playback){ 1000 * (arrivals.first - start),
    (arrivals.frames - 1 - WARM_UP_FRAMES) / (arrivals.last - arrivals.warm) };
}

Playback
pipeline_play (const char *description)
{
  double first_frame_ms[MOST_PLAYS], fps[MOST_PLAYS];
  const double deadline = now () + MOST_PLAYS * options.seconds;
  int n = 0;

  do {
    const Playback playback = play_once (description);

    first_frame_ms[n] = playback.first_frame_ms;
    fps[n] = playback.fps;
  } while (++n < MOST_PLAYS && now () < deadline);
  return (Playback){ median (first_frame_ms, n), median (fps, n) };
}

void
pipeline_soak (const char *description, GPtrArray *input, const int *points,
    int n_points, void (*probe) (int frames))
{
  Stream stream;
  int count = 0;

  stream_start (&stream, description, input, FALSE);
  count_frames (&stream, &count);
  for (int p = 0; p < n_points; p++) {
    await_frames (&count, points[p]);
    probe (points[p]);
  }
  stream_stop (&stream);
}
