/**
 * SECTION:element-vc2entropyenc
 *
 * Quantises and codes the coefficients from vc2wavelet as a VC-2 stream.
 *
 * |[
 * gst-launch-1.0 videotestsrc num-buffers=50 ! vc2wavelet ! vc2entropyenc !
 * filesink location=clip.vc2
 * ]|
 */
#include "gst/gstvc2coefficients.h"
#include "gst/gstvc2container.h"
#include "gst/gstvc2encoding.h"
#include "gst/gstvc2features.h"
#include "gst/gstvc2stage.h"

#define GST_TYPE_VC2_ENTROPY_ENC (gst_vc2_entropy_enc_get_type ())
G_DECLARE_FINAL_TYPE (
    GstVc2EntropyEnc, gst_vc2_entropy_enc, GST, VC2_ENTROPY_ENC, GstVc2Stage)

struct _GstVc2EntropyEnc
{
  GstVc2Stage parent;
  GstVc2Encoding encoding;
  GstVideoInfo info;
  Vc2Sequence negotiated;
};

G_DEFINE_TYPE (GstVc2EntropyEnc, gst_vc2_entropy_enc, GST_TYPE_VC2_STAGE)
GST_ELEMENT_REGISTER_DEFINE (
    vc2entropyenc, "vc2entropyenc", GST_RANK_NONE, GST_TYPE_VC2_ENTROPY_ENC);

static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_VC2_ENCODED_CAPS));

typedef struct
{
  GstBuffer *input;
  GstVc2MappedCoefficients coefficients;
  GstVc2EncodedFrame output;
} Job;

static void
reset (GstVc2Stage *stage)
{
  GstVc2EntropyEnc *self = GST_VC2_ENTROPY_ENC (stage);

  gst_vc2_encoding_reset (&self->encoding);
  self->negotiated = (Vc2Sequence){};
}

static gboolean
set_caps (GstVc2Stage *stage, GstCaps *caps)
{
  GstVc2EntropyEnc *self = GST_VC2_ENTROPY_ENC (stage);

  if (!gst_vc2_info_from_caps (&self->info, caps))
    return FALSE;
  gst_vc2_encoding_set_input (&self->encoding, &self->info);
  return TRUE;
}

static void
edit_tags (GstTagList *tags)
{
  static const gchar *const of_earlier_coding[] = { GST_TAG_CODEC,
    GST_TAG_VIDEO_CODEC, GST_TAG_ENCODER, GST_TAG_ENCODER_VERSION,
    GST_TAG_BITRATE, GST_TAG_NOMINAL_BITRATE, GST_TAG_MINIMUM_BITRATE,
    GST_TAG_MAXIMUM_BITRATE };

  for (guint t = 0; t < G_N_ELEMENTS (of_earlier_coding); t++)
    gst_tag_list_remove_tag (tags, of_earlier_coding[t]);
}

static GstBuffer *
finish (GstVc2Stage *stage, gpointer data, gboolean wanted)
{
  g_autofree Job *job = data;
  GstBuffer *output = gst_vc2_encoded_frame_close (&job->output);

  if (wanted) {
    gst_vc2_buffer_copy_metadata (output, job->input, FALSE);
    GST_BUFFER_FLAGS (output) &=
        GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_CORRUPTED;
    GST_BUFFER_DTS (output) = GST_BUFFER_PTS (output);
  } else {
    gst_clear_buffer (&output);
  }
  gst_vc2_coefficients_unmap (&job->coefficients);
  gst_buffer_unref (job->input);
  return output;
}

static GstFlowReturn
negotiate (GstVc2EntropyEnc *self, const Vc2Sequence *sequence)
{
  GstVc2Stage *stage = GST_VC2_STAGE (self);

  if (!gst_pad_check_reconfigure (stage->srcpad) &&
      vc2_sequence_equal (sequence, &self->negotiated))
    return GST_FLOW_OK;
  self->negotiated = *sequence;

  GstCaps *caps = gst_vc2_encoding_output_caps (&self->encoding, sequence);
  /* A container may have replaced these, and the rate may be variable. */
  gst_vc2_info_follow_upstream (&self->info, stage->sinkpad);
  gst_caps_set_simple (caps, "framerate", GST_TYPE_FRACTION, self->info.fps_n,
      self->info.fps_d, "pixel-aspect-ratio", GST_TYPE_FRACTION,
      self->info.par_n, self->info.par_d, NULL);
  return gst_vc2_stage_set_output (stage, caps, &self->info);
}

static GstFlowReturn
prepare (GstVc2Stage *stage, GstBuffer *buffer, gpointer *prepared)
{
  GstVc2EntropyEnc *self = GST_VC2_ENTROPY_ENC (stage);
  Job *job = g_new0 (Job, 1);
  const Vc2Coefficients *pictures = job->coefficients.pictures;
  GstFlowReturn flow = GST_FLOW_NOT_NEGOTIATED;
  GError *error = NULL;

  job->input = gst_buffer_ref (buffer);
  if (gst_pad_has_current_caps (stage->sinkpad) &&
      gst_vc2_coefficients_map (
          &job->coefficients, &stage->device, &self->info, buffer, &error) &&
      gst_vc2_encoded_frame_plan (&job->output, &self->encoding, buffer,
          &job->coefficients.sequence,
          (Vc2Transform[]){
              pictures[0].layout.transform, pictures[1].layout.transform },
          &error))
    flow = negotiate (self, &job->output.plan.sequence);

  if (flow == GST_FLOW_OK)
    *prepared = job;
  else
    finish (stage, job, FALSE);
  return error ? gst_vc2_post_error (self, error) : flow;
}

static void
run (Vc2Lane *lane, gpointer data)
{
  Job *job = data;

  vc2_encode_frame (lane, &job->output.plan, job->coefficients.pictures,
      gst_vc2_encoded_frame_reserve, &job->output);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_vc2_encoding_set_property (
      &GST_VC2_ENTROPY_ENC (object)->encoding, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_vc2_encoding_get_property (
      &GST_VC2_ENTROPY_ENC (object)->encoding, id, value, spec);
}

static void
finalize (GObject *object)
{
  gst_vc2_encoding_clear (&GST_VC2_ENTROPY_ENC (object)->encoding);
  G_OBJECT_CLASS (gst_vc2_entropy_enc_parent_class)->finalize (object);
}

static void
gst_vc2_entropy_enc_class_init (GstVc2EntropyEncClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstVc2StageClass *stage_class = GST_VC2_STAGE_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_vc2_encoding_install_properties (object_class);

  gst_element_class_set_static_metadata (element_class, "VC-2 entropy encoder",
      "Codec/Encoder/Video",
      "Codes wavelet coefficients as a VC-2 High Quality stream",
      GST_VC2_AUTHOR);
  gst_vc2_add_pad_template (
      element_class, GST_PAD_SINK, GST_VC2_COEFFICIENT_CAPS);
  gst_element_class_add_static_pad_template (element_class, &src_template);

  stage_class->reset = reset;
  stage_class->set_caps = set_caps;
  stage_class->edit_tags = edit_tags;
  stage_class->narrow_input = gst_vc2_encoding_narrow_input;
  stage_class->prepare = prepare;
  stage_class->run = run;
  stage_class->finish = finish;
}

static void
gst_vc2_entropy_enc_init (GstVc2EntropyEnc *self)
{
  gst_vc2_encoding_init (&self->encoding, &self->parent.device);
  gst_vc2_encoding_reset (&self->encoding);
}
