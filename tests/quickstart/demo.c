/* What ./quickstart runs: decodes a stream, times that, checks the frames and
 * saves one of them. */
#include <gst/app/app.h>
#include <gst/video/video.h>

#define CLIP \
  "videotestsrc num-buffers=60 horizontal-speed=4 ! " \
  "video/x-raw,format=I422_10LE,width=1920,height=1080,framerate=60/1"
#define READER "filesrc name=file ! parsebin ! "
#define DECODER READER "vc2dec name=decoder"
#define CPU_STAGES "vc2entropydec backend=cpu ! vc2wavelet backend=cpu"
#define CPU_DECODER "vc2dec backend=cpu n-threads=1"
#define IN_SYSTEM_MEMORY " ! video/x-raw"
#define COLLECTOR " ! appsink name=sink sync=false max-buffers=2"

typedef struct
{
  guint count;
  char *digest;
  GstSample *first;
} Frames;

static void
frames_clear (Frames *frames)
{
  g_free (frames->digest);
  g_clear_pointer (&frames->first, gst_sample_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Frames, frames_clear)

[[noreturn]] static void
die (const char *reason)
{
  g_printerr ("quickstart: %s\n", reason);
  _Exit (EXIT_FAILURE);
}

static GstBusSyncReply
die_on_error (GstBus *bus, GstMessage *message, gpointer unused)
{
  const GstStructure *details = NULL;
  GError *error;
  int flow;

  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_ERROR)
    return GST_BUS_PASS;

  gst_message_parse_error_details (message, &details);
  if (details && gst_structure_get_int (details, "flow-return", &flow) &&
      flow == GST_FLOW_NOT_LINKED)
    die ("the file has no VC-2 or Dirac video");
  gst_message_parse_error (message, &error, NULL);
  die (error->message);
}

/* @path is the location of the element called "file". */
static GstElement *
start (const char *description, const char *path)
{
  GError *error = NULL;
  GstElement *pipeline = gst_parse_launch (description, &error);

  if (error)
    die (error->message);
  if (path)
    gst_child_proxy_set (
        GST_CHILD_PROXY (pipeline), "file::location", path, NULL);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (pipeline), die_on_error, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return pipeline;
}

static void
await_end (GstElement *pipeline)
{
  gst_message_unref (gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS));
}

static void
stop (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

static void
encode_clip (const char *path)
{
  GstElement *pipeline =
      start (CLIP " ! vc2enc rate-control=lossless ! filesink name=file", path);

  await_end (pipeline);
  stop (pipeline);
}

typedef struct
{
  double seconds; /* from when the back end has started */
  const char *backend;
  gboolean suits_stages; /* they do not take Dirac's inter pictures */
} Trial;

static Trial
try_decoder (const char *path)
{
  GstElement *pipeline = start (DECODER " ! fakesink", path);
  const gint64 started = g_get_monotonic_time ();

  await_end (pipeline);

  const gint64 elapsed = g_get_monotonic_time () - started;
  g_autoptr (GstElement) decoder =
      gst_bin_get_by_name (GST_BIN (pipeline), "decoder");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (decoder, "sink");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstElementFactory) stage =
      gst_element_factory_find ("vc2entropydec");
  g_auto (GValue) active = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (decoder), "active-backend", &active);
  stop (pipeline);

  g_autofree char *backend = gst_value_serialize (&active);
  return (Trial){ (double) elapsed / G_USEC_PER_SEC, g_intern_string (backend),
    gst_element_factory_can_sink_any_caps (stage, caps) };
}

/* Leaves out the padding of rows, which is undefined. */
static void
add_to_checksum (GChecksum *checksum, GstSample *sample)
{
  GstVideoInfo info;
  GstVideoFrame frame;

  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (
          &frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    die ("a frame cannot be read");

  for (guint c = 0; c < GST_VIDEO_FRAME_N_COMPONENTS (&frame); c++) {
    const guint8 *row = GST_VIDEO_FRAME_COMP_DATA (&frame, c);
    const gssize size = (gssize) GST_VIDEO_FRAME_COMP_WIDTH (&frame, c) *
        GST_VIDEO_FRAME_COMP_PSTRIDE (&frame, c);

    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (&frame, c); y++) {
      g_checksum_update (checksum, row, size);
      row += GST_VIDEO_FRAME_COMP_STRIDE (&frame, c);
    }
  }
  gst_video_frame_unmap (&frame);
}

static Frames
collect (const char *description, const char *path)
{
  GstElement *pipeline = start (description, path);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  Frames frames = {};
  GstSample *sample;

  while ((sample = gst_app_sink_pull_sample (GST_APP_SINK (sink)))) {
    add_to_checksum (checksum, sample);
    if (frames.count++ == 0)
      frames.first = gst_sample_ref (sample);
    gst_sample_unref (sample);
  }
  if (frames.count == 0)
    die ("there are no frames");
  frames.digest = g_strdup (g_checksum_get_string (checksum));
  stop (pipeline);
  return frames;
}

static void
save_png (GstSample *sample, const char *path)
{
  GError *error = NULL;
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("image/png");
  g_autoptr (GstSample) png =
      gst_video_convert_sample (sample, caps, GST_CLOCK_TIME_NONE, &error);
  g_autofree gpointer data = NULL;
  gsize size;

  if (!png)
    die (error->message);
  gst_buffer_extract_dup (
      gst_sample_get_buffer (png), 0, G_MAXSIZE, &data, &size);
  if (!g_file_set_contents (path, data, (gssize) size, &error))
    die (error->message);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  if (argc < 2 || argc > 3)
    die ("usage: demo OUTPUT-DIRECTORY [FILE]");

  g_autofree char *clip = g_build_filename (argv[1], "quickstart.vc2", NULL);
  g_autofree char *png = g_build_filename (argv[1], "quickstart.png", NULL);
  const gboolean built_in = argc == 2;
  const char *path = built_in ? clip : argv[2];
  GstVideoInfo info;

  if (built_in)
    encode_clip (path);

  g_auto (Frames) decoded = collect (DECODER IN_SYSTEM_MEMORY COLLECTOR, path);
  const Trial trial = try_decoder (path);

  save_png (decoded.first, png);
  gst_video_info_from_caps (&info, gst_sample_get_caps (decoded.first));
  g_print ("\nStream:     %s\n", path);
  g_print ("Frames:     %u of %dx%d %s\n", decoded.count, info.width,
      info.height, GST_VIDEO_INFO_NAME (&info));
  g_print ("Back end:   %s\n", trial.backend);
  g_print (
      "Frame rate: %.0f decoded per second\n", decoded.count / trial.seconds);
  g_print ("Picture:    %s\n", png);

  const char *peer = trial.suits_stages ? CPU_STAGES : CPU_DECODER;
  g_autofree char *route =
      g_strconcat (READER, peer, IN_SYSTEM_MEMORY COLLECTOR, NULL);
  g_auto (Frames) expected =
      built_in ? collect (CLIP COLLECTOR, NULL) : collect (route, path);
  const gboolean exact = g_str_equal (decoded.digest, expected.digest);

  g_print ("Exact:      %s, compared with %s\n", exact ? "yes" : "NO",
      built_in ? "the clip before lossless encoding" : peer);
  return exact ? EXIT_SUCCESS : EXIT_FAILURE;
}
