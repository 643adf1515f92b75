/**
 * SECTION:element-vc2wavelet
 *
 * The forward wavelet transform on video, and the inverse on coefficients. The
 * helpers of vc2filter act on the picture: before the one, after the other.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! vc2wavelet ! vc2wavelet discard-levels=1 !
 * videoconvert ! autovideosink
 * ]|
 */
#include "gst/gstvc2basefilter.h"
#include "gst/gstvc2coefficients.h"
#include "gst/gstvc2features.h"

#define GST_TYPE_VC2_WAVELET (gst_vc2_wavelet_get_type ())
G_DECLARE_FINAL_TYPE (
    GstVc2Wavelet, gst_vc2_wavelet, GST, VC2_WAVELET, GstVc2BaseFilter)

struct _GstVc2Wavelet
{
  GstVc2BaseFilter parent;
  Vc2Transform transform; /* under the object lock */
  gboolean forward, on_device;
  GstVc2BytePool pool;
};

G_DEFINE_TYPE (GstVc2Wavelet, gst_vc2_wavelet, GST_TYPE_VC2_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    vc2wavelet, "vc2wavelet", GST_RANK_NONE, GST_TYPE_VC2_WAVELET);

#define PARENT (GST_BASE_TRANSFORM_CLASS (gst_vc2_wavelet_parent_class))
#define CAPS \
  GST_VC2_VIDEO_CAPS (GST_VC2_RAW, GST_VC2_CODEC_FORMATS) \
  "; " GST_VC2_COEFFICIENT_CAPS

enum
{
  PROP_WAVELET = 1,
  PROP_DEPTH,
  PROP_DISCARD_LEVELS,
};

/* @structure on the other side of an inverse transform that leaves out @levels.
 * Its input may be up to @slack short of a whole multiple of its output. */
static GstStructure *
scaled (const GstStructure *structure, GstPadDirection direction, guint levels,
    gint slack)
{
  static const gchar *const sides[] = { "width", "height" };
  GstStructure *other = gst_structure_copy (structure);

  for (guint s = 0; s < G_N_ELEMENTS (sides); s++) {
    gint size = 0;

    gst_structure_get_int (other, sides[s], &size);
    if (size < 1 || size > VC2_MAX_SIDE)
      gst_structure_remove_field (other, sides[s]);
    else if (direction == GST_PAD_SINK)
      gst_structure_set (
          other, sides[s], G_TYPE_INT, vc2_divide_up (size, 1 << levels), NULL);
    else if (slack == 0)
      gst_structure_set (other, sides[s], G_TYPE_INT, size << levels, NULL);
    else
      gst_structure_set (other, sides[s], GST_TYPE_INT_RANGE,
          (size << levels) - slack, size << levels, NULL);
  }
  return other;
}

static GstCaps *
convert (GstStructure *structure, GstPadDirection direction,
    const GstVc2HelperSettings *settings)
{
  const gboolean raw = gst_structure_has_name (structure, GST_VC2_RAW);
  const gboolean inverse = raw == (direction == GST_PAD_SRC);
  const guint levels = inverse ? settings->discard_levels : 0;

  gst_structure_set_name (structure, raw ? GST_VC2_COEFFICIENTS : GST_VC2_RAW);
  if (levels == 0)
    return gst_caps_new_full (structure, NULL);

  GstCaps *caps = gst_caps_new_full (scaled (structure, direction, levels, 0),
      scaled (structure, direction, levels, (1 << levels) - 1), NULL);
  gst_structure_free (structure);
  return caps;
}

static gboolean
set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GstVc2Wavelet *self = GST_VC2_WAVELET (transform);

  self->forward =
      gst_structure_has_name (gst_caps_get_structure (in, 0), GST_VC2_RAW);
  self->on_device = gst_vc2_caps_are_on_device (out);
  return PARENT->set_caps (transform, in, out);
}

typedef struct
{
  const Vc2Helpers *helpers;
  gint discard;
  GstVc2MappedFrame video;
  GstVc2MappedCoefficients coefficients;
} Job;

static void
run_forward (Vc2Lane *lane, gpointer data)
{
  const Job *job = data;

  vc2_filter_analyse (lane, job->helpers, &job->video.image,
      gst_vc2_coded_order (&job->video.frame.info), &job->coefficients.sequence,
      job->coefficients.pictures);
}

static void
run_inverse (Vc2Lane *lane, gpointer data)
{
  const Job *job = data;

  vc2_filter_synthesise (lane, job->helpers, &job->coefficients.sequence,
      job->coefficients.pictures, job->discard,
      gst_vc2_coded_order (&job->video.frame.info), &job->video.image);
}

static void
forward (GstVc2Wavelet *self, Job *job, GstBuffer *input, GstBuffer **output,
    GError **error)
{
  GstVc2BaseFilter *filter = GST_VC2_BASE_FILTER (self);
  Vc2Sequence sequence;
  Vc2Layout layout;

  GST_OBJECT_LOCK (self);
  const Vc2Transform transforms[] = { self->transform, self->transform };
  GST_OBJECT_UNLOCK (self);

  gst_vc2_sequence_from_info (&sequence, &filter->out_info, input, FALSE);
  /* An order that comes from the buffer has yet to be turned. */
  if (sequence.interlaced &&
      GST_VIDEO_INFO_FIELD_ORDER (&filter->out_info) ==
          GST_VIDEO_FIELD_ORDER_UNKNOWN)
    sequence.top_field_first ^=
        gst_vc2_helpers_swap_fields (job->helpers, filter->out_info.height);
  if (!vc2_sequence_check (&sequence, error) ||
      !vc2_transform_check (transforms[0], &sequence, error) ||
      !gst_vc2_frame_map (&job->video, &filter->device, &filter->in_info, input,
          GST_MAP_READ, error))
    return;

  vc2_layout_init_for_analysis (&layout, &sequence, transforms[0]);
  *output = gst_vc2_coefficients_new (&job->coefficients, &self->pool,
      &filter->device, self->on_device, &sequence, transforms,
      layout.narrow_levels, error);
  if (*output)
    vc2_engine_run (filter->device.engine, run_forward, job, error);
}

static GstFlowReturn
process (GstVc2BaseFilter *filter, const Vc2Helpers *helpers, GstBuffer *input,
    GstBuffer **output)
{
  GstVc2Wavelet *self = GST_VC2_WAVELET (filter);
  Job job = { .helpers = helpers,
    .discard = (gint) filter->active.discard_levels };
  GstFlowReturn flow = GST_FLOW_OK;
  GError *error = NULL;

  if (self->forward)
    forward (self, &job, input, output, &error);
  else if (gst_vc2_coefficients_map (&job.coefficients, &filter->device,
               &filter->in_info, input, &error) &&
      (flow = gst_vc2_base_filter_new_frame (filter, output, &job.video)) ==
          GST_FLOW_OK)
    vc2_engine_run (filter->device.engine, run_inverse, &job, &error);
  gst_vc2_frame_unmap (&job.video);
  gst_vc2_coefficients_unmap (&job.coefficients);
  if (error || flow != GST_FLOW_OK)
    return error ? gst_vc2_post_error (filter, error) : flow;

  gst_vc2_buffer_copy_metadata (*output, input, TRUE);
  if (!self->forward)
    gst_vc2_buffer_shrink_metas (*output, job.discard);
  return GST_FLOW_OK;
}

static gboolean
stop (GstBaseTransform *transform)
{
  gst_vc2_byte_pool_clear (&GST_VC2_WAVELET (transform)->pool);
  return PARENT->stop (transform);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstVc2Wavelet *self = GST_VC2_WAVELET (object);

  GST_OBJECT_LOCK (self);
  if (id == PROP_WAVELET || id == PROP_DEPTH)
    gst_vc2_transform_set_property (&self->transform, value);
  else
    self->parent.settings.discard_levels = g_value_get_uint (value);
  GST_OBJECT_UNLOCK (self);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstVc2Wavelet *self = GST_VC2_WAVELET (object);

  GST_OBJECT_LOCK (self);
  if (id == PROP_WAVELET || id == PROP_DEPTH)
    gst_vc2_transform_get_property (&self->transform, value);
  else
    g_value_set_uint (value, self->parent.settings.discard_levels);
  GST_OBJECT_UNLOCK (self);
}

static void
gst_vc2_wavelet_class_init (GstVc2WaveletClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  g_object_class_install_property (
      object_class, PROP_WAVELET, gst_vc2_wavelet_spec ());
  g_object_class_install_property (
      object_class, PROP_DEPTH, gst_vc2_depth_spec ());
  g_object_class_install_property (
      object_class, PROP_DISCARD_LEVELS, gst_vc2_discard_levels_spec ());

  gst_element_class_set_static_metadata (element_class,
      "VC-2 wavelet transform", "Filter/Converter/Video",
      "The forward or inverse wavelet transform, with flip, blur, reduce and "
      "channel map",
      GST_VC2_AUTHOR);
  gst_vc2_add_pad_template (element_class, GST_PAD_SINK, CAPS);
  gst_vc2_add_pad_template (element_class, GST_PAD_SRC, CAPS);

  GST_BASE_TRANSFORM_CLASS (klass)->set_caps = set_caps;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = stop;
  GST_VC2_BASE_FILTER_CLASS (klass)->convert = convert;
  GST_VC2_BASE_FILTER_CLASS (klass)->process = process;
}

static void
gst_vc2_wavelet_init (GstVc2Wavelet *self)
{
  self->transform = GST_VC2_DEFAULT_TRANSFORM;
}
