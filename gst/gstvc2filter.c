/**
 * SECTION:element-vc2filter
 *
 * Maps channels, flips, blurs and reduces raw video.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! vc2filter video-direction=90r blur-radius=4 !
 * videoconvert ! autovideosink
 * ]|
 */
#include "gst/gstvc2basefilter.h"
#include "gst/gstvc2features.h"

#define GST_TYPE_VC2_FILTER (gst_vc2_filter_get_type ())
G_DECLARE_FINAL_TYPE (
    GstVc2Filter, gst_vc2_filter, GST, VC2_FILTER, GstVc2BaseFilter)

struct _GstVc2Filter
{
  GstVc2BaseFilter parent;
};

G_DEFINE_TYPE (GstVc2Filter, gst_vc2_filter, GST_TYPE_VC2_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    vc2filter, "vc2filter", GST_RANK_NONE, GST_TYPE_VC2_FILTER);

#define WITH_ALPHA "RGBA, BGRA, ARGB, ABGR"
#define PACKED_RGB WITH_ALPHA ", RGBx, BGRx, xRGB, xBGR, RGB, BGR"
#define FORMATS \
  GST_VC2_PLANAR_FORMATS ", NV12, P010_10LE, " PACKED_RGB \
                         ", GRAY8, GRAY16_LE, RGBA64_LE"

/* Formats that lay out the same samples, in order of preference. */
static GstStaticCaps families[] = {
  GST_STATIC_CAPS (GST_VC2_RAW ", format = (string) { " WITH_ALPHA " }"),
  GST_STATIC_CAPS (GST_VC2_RAW ", format = (string) { GBR, " PACKED_RGB " }"),
  GST_STATIC_CAPS (GST_VC2_RAW ", format = (string) { I420, NV12 }"),
};

static GstCaps *
convert (GstStructure *structure, GstPadDirection direction,
    const GstVc2HelperSettings *settings)
{
  GstCaps *caps = gst_caps_new_full (structure, NULL);

  for (guint f = 0; f < G_N_ELEMENTS (families); f++) {
    g_autoptr (GstCaps) family = gst_static_caps_get (&families[f]);
    const GstStructure *formats = gst_caps_get_structure (family, 0);

    if (gst_structure_can_intersect (structure, formats)) {
      GstStructure *relative = gst_structure_copy (structure);

      gst_structure_set_value (
          relative, "format", gst_structure_get_value (formats, "format"));
      gst_caps_append_structure (caps, relative);
    }
  }
  return caps;
}

typedef struct
{
  const Vc2Helpers *helpers;
  GstVc2MappedFrame input, output;
} Job;

static void
run (Vc2Lane *lane, gpointer data)
{
  const Job *job = data;
  Vc2Helpers helpers = *job->helpers;

  /* Padding is not alpha. */
  if (job->output.frame.buffer &&
      GST_VIDEO_INFO_HAS_ALPHA (&job->output.frame.info) &&
      !GST_VIDEO_INFO_HAS_ALPHA (&job->input.frame.info))
    helpers.opaque = true;
  vc2_filter (lane, &helpers, &job->input.image,
      job->output.frame.buffer ? &job->output.image : NULL);
}

static GstFlowReturn
process (GstVc2BaseFilter *filter, const Vc2Helpers *helpers, GstBuffer *input,
    GstBuffer **output)
{
  Job job = { .helpers = helpers };
  GstFlowReturn flow = GST_FLOW_OK;
  GError *error = NULL;

  if (!filter->same_caps || vc2_helpers_change (helpers))
    flow = gst_vc2_base_filter_new_frame (filter, output, &job.output);
  if (flow == GST_FLOW_OK &&
      gst_vc2_frame_map (&job.input, &filter->device, &filter->in_info, input,
          GST_MAP_READ, &error))
    vc2_engine_run (filter->device.engine, run, &job, &error);
  gst_vc2_frame_unmap (&job.input);
  gst_vc2_frame_unmap (&job.output);

  if (*output)
    gst_vc2_buffer_copy_metadata (*output, input, TRUE);
  return error ? gst_vc2_post_error (filter, error) : flow;
}

static void
gst_vc2_filter_class_init (GstVc2FilterClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  gst_element_class_set_static_metadata (element_class, "VC-2 helper filter",
      "Filter/Effect/Analyzer/Video",
      "Maps channels, flips, blurs and reduces video", GST_VC2_AUTHOR);
  gst_vc2_add_pad_template (
      element_class, GST_PAD_SINK, GST_VC2_VIDEO_CAPS (GST_VC2_RAW, FORMATS));
  gst_vc2_add_pad_template (
      element_class, GST_PAD_SRC, GST_VC2_VIDEO_CAPS (GST_VC2_RAW, FORMATS));
  GST_VC2_BASE_FILTER_CLASS (klass)->convert = convert;
  GST_VC2_BASE_FILTER_CLASS (klass)->process = process;
}

static void
gst_vc2_filter_init (GstVc2Filter *self)
{
}
