/* An application with a CUDA context of its own, which takes decoded frames as
 * device pointers and reads the reduction that travels with each. */
#include <gst/app/app.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#include <gst/video/video.h>

#define EXIT_SKIPPED 77

#define PIPELINE \
  "filesrc name=file ! parsebin ! vc2dec backend=cuda ! " \
  "vc2filter backend=cuda reduce=sum reduce-to=column post-messages=false ! " \
  "video/x-raw(memory:CUDAMemory),format={ I420, Y42B, Y444, GBR, " \
  "I420_10LE, I422_10LE, I422_12LE, Y444_16LE } ! " \
  "appsink name=sink sync=false max-buffers=2"

static void
require (gboolean condition, const char *failure)
{
  if (condition)
    return;
  g_printerr ("%s\n", failure);
  _Exit (EXIT_FAILURE);
}

static GstBusSyncReply
exit_on_error (GstBus *bus, GstMessage *message, gpointer unused)
{
  GError *error;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    require (FALSE, error->message);
  }
  return GST_BUS_PASS;
}

/* "values" has an array for each component, here with a sum for each row. */
static guint64
top_row_sum_in_meta (GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, "GstVc2ReduceMeta");

  require (meta != NULL, "The frame has no reduction");

  const GValue *components =
      gst_structure_get_value (gst_custom_meta_get_structure (meta), "values");
  const GValue *rows = gst_value_array_get_value (components, 0);
  return g_value_get_uint64 (gst_value_array_get_value (rows, 0));
}

/* Stands for the application's kernels. */
static guint64
top_row_sum_on_device (const GstVideoFrame *frame)
{
  const gsize width = GST_VIDEO_FRAME_WIDTH (frame);
  const gsize sample_size = GST_VIDEO_FRAME_COMP_PSTRIDE (frame, 0);
  g_autofree guint8 *row = g_malloc (width * sample_size);
  const CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
    .srcDevice = (CUdeviceptr) GST_VIDEO_FRAME_COMP_DATA (frame, 0),
    .srcPitch = GST_VIDEO_FRAME_COMP_STRIDE (frame, 0),
    .dstMemoryType = CU_MEMORYTYPE_HOST,
    .dstHost = row,
    .dstPitch = width * sample_size,
    .WidthInBytes = width * sample_size,
    .Height = 1 };
  guint64 sum = 0;

  require (CuMemcpy2D (&copy) == CUDA_SUCCESS, "The copy failed");
  for (gsize x = 0; x < width; x++)
    sum += sample_size == 1 ? row[x] : GST_READ_UINT16_LE (row + 2 * x);
  return sum;
}

static void
use_frame (GstSample *sample, GstCudaContext *context)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstVideoInfo info;
  GstVideoFrame frame;

  require (gst_is_cuda_memory (memory) &&
          GST_CUDA_MEMORY_CAST (memory)->context == context,
      "The frame is not in the application's context");
  require (gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) &&
          gst_video_frame_map (
              &frame, &info, buffer, GST_MAP_READ | GST_MAP_CUDA),
      "The frame cannot be mapped");
#if GST_CHECK_VERSION(1, 24, 0)
  /* From this version, a writer may push a frame before it is complete. */
  gst_cuda_memory_sync (GST_CUDA_MEMORY_CAST (memory));
#endif

  const guint64 sum = top_row_sum_in_meta (buffer);
  require (sum == top_row_sum_on_device (&frame),
      "The reduction does not match the frame");
  g_print ("%dx%d %s at %p: the top row sums to %" G_GUINT64_FORMAT "\n",
      info.width, info.height, GST_VIDEO_INFO_NAME (&info),
      GST_VIDEO_FRAME_PLANE_DATA (&frame, 0), sum);
  gst_video_frame_unmap (&frame);
}

static void
decode (const char *path, GstCudaContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (PIPELINE, &error);

  require (!error, error ? error->message : NULL);

  g_autoptr (GstContext) offer = gst_context_new_cuda_context (context);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GstSample *sample;

  gst_child_proxy_set (
      GST_CHILD_PROXY (pipeline), "file::location", path, NULL);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (pipeline), exit_on_error, NULL, NULL);
  /* Before the elements start, or they make a context of their own. */
  gst_element_set_context (pipeline, offer);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while ((sample = gst_app_sink_pull_sample (GST_APP_SINK (sink)))) {
    use_frame (sample, context);
    gst_sample_unref (sample);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  CUdevice device;
  CUcontext own;

  gst_init (&argc, &argv);
  require (argc == 2, "Usage: embed FILE");
  if (!gst_cuda_load_library () || CuInit (0) != CUDA_SUCCESS ||
      CuDeviceGet (&device, 0) != CUDA_SUCCESS) {
    g_printerr ("There is no usable GPU\n");
    return EXIT_SKIPPED;
  }

  /* The new context is current in this thread from here on. */
  require (CuCtxCreate (&own, 0, device) == CUDA_SUCCESS,
      "No CUDA context could be created");

  GstCudaContext *context = gst_cuda_context_new_wrapped (own, device);
  decode (argv[1], context);
  gst_object_unref (context);
  require (CuCtxDestroy (own) == CUDA_SUCCESS, "The CUDA context is lost");
  return EXIT_SUCCESS;
}
