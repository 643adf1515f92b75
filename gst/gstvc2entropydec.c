/**
 * SECTION:element-vc2entropydec
 *
 * Decodes a VC-2 stream as far as dequantised coefficients, for vc2wavelet.
 *
 * |[
 * gst-launch-1.0 filesrc location=clip.vc2 ! vc2parse ! vc2entropydec !
 * vc2wavelet ! fakesink
 * ]|
 */
#include "codec/dirac/decode.h"
#include "gst/gstvc2coefficients.h"
#include "gst/gstvc2container.h"
#include "gst/gstvc2decoding.h"
#include "gst/gstvc2features.h"
#include "gst/gstvc2stage.h"

#define GST_TYPE_VC2_ENTROPY_DEC (gst_vc2_entropy_dec_get_type ())
G_DECLARE_FINAL_TYPE (
    GstVc2EntropyDec, gst_vc2_entropy_dec, GST, VC2_ENTROPY_DEC, GstVc2Stage)

struct _GstVc2EntropyDec
{
  GstVc2Stage parent;
  GstVc2Decoding decoding;
  Vc2Sequence negotiated;
  gboolean on_device;
  GstVc2BytePool pool;
};

G_DEFINE_TYPE (GstVc2EntropyDec, gst_vc2_entropy_dec, GST_TYPE_VC2_STAGE)
GST_ELEMENT_REGISTER_DEFINE (
    vc2entropydec, "vc2entropydec", GST_RANK_NONE, GST_TYPE_VC2_ENTROPY_DEC);

static GstStaticPadTemplate sink_template =
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (GST_VC2_STREAM_CAPS (GST_VC2_INTRA_PROFILES)));

typedef struct
{
  GstVc2CodedFrame input;
  GstBuffer *output;
  GstVc2MappedCoefficients coefficients;
} Job;

static void
reset (GstVc2Stage *stage)
{
  GstVc2EntropyDec *self = GST_VC2_ENTROPY_DEC (stage);

  gst_vc2_byte_pool_clear (&self->pool);
  self->decoding = (GstVc2Decoding){};
  self->negotiated = (Vc2Sequence){};
}

static GstFlowReturn
negotiate (GstVc2EntropyDec *self, const Vc2Sequence *sequence)
{
  GstVc2Stage *stage = GST_VC2_STAGE (self);
  GstVideoInfo info;

  if (!gst_pad_check_reconfigure (stage->srcpad) &&
      vc2_sequence_equal (sequence, &self->negotiated))
    return GST_FLOW_OK;

  gst_vc2_sequence_to_info (sequence, 0, &info);
  gst_vc2_info_follow_upstream (&info, stage->sinkpad);
  GstCaps *caps = gst_video_info_to_caps (&info);
  gst_structure_set_name (
      gst_caps_get_structure (caps, 0), GST_VC2_COEFFICIENTS);
  caps = gst_vc2_caps_choose_memory (
      gst_vc2_caps_in_each_memory (
          caps, gst_vc2_device_may_use_gpu (&stage->device)),
      stage->srcpad);

  self->negotiated = *sequence;
  self->on_device = gst_vc2_caps_are_on_device (caps);
  return gst_vc2_stage_set_output (stage, caps, &info);
}

static GstBuffer *
finish (GstVc2Stage *stage, gpointer data, gboolean wanted)
{
  g_autofree Job *job = data;

  gst_vc2_coefficients_unmap (&job->coefficients);
  if (wanted) {
    gst_vc2_buffer_copy_metadata (job->output, job->input.buffer, FALSE);
    gst_vc2_buffer_describe (job->output, &job->input.frame.sequence);
    if (gst_vc2_coded_frame_report (
            &job->input, &GST_VC2_ENTROPY_DEC (stage)->decoding, stage))
      GST_BUFFER_FLAG_SET (job->output, GST_BUFFER_FLAG_CORRUPTED);
  } else {
    gst_clear_buffer (&job->output);
  }
  gst_vc2_coded_frame_close (&job->input);
  return job->output;
}

static GstFlowReturn
allocate (GstVc2EntropyDec *self, Job *job)
{
  GstVc2Stage *stage = GST_VC2_STAGE (self);
  const Vc2Frame *frame = &job->input.frame;
  const Vc2Transform transforms[] = { vc2_frame_picture (frame, 0)->transform,
    vc2_frame_picture (frame, 1)->transform };
  GError *error = NULL;

  if (vc2_unit_references (vc2_frame_picture (frame, 0)->code |
          vc2_frame_picture (frame, 1)->code))
    vc2_fail (&error, VC2_ERROR_UNSUPPORTED,
        "This stream has inter pictures, which only vc2dec decodes");
  else
    job->output = gst_vc2_coefficients_new (&job->coefficients, &self->pool,
        &stage->device, self->on_device, &frame->sequence, transforms, 0,
        &error);
  return error ? gst_vc2_post_error (self, error) : GST_FLOW_OK;
}

static GstFlowReturn
prepare (GstVc2Stage *stage, GstBuffer *buffer, gpointer *prepared)
{
  GstVc2EntropyDec *self = GST_VC2_ENTROPY_DEC (stage);
  Job *job = g_new0 (Job, 1);
  GstFlowReturn flow;

  if (gst_vc2_coded_frame_open (
          &job->input, &self->decoding, self, buffer, &flow) &&
      (flow = negotiate (self, &job->input.frame.sequence)) == GST_FLOW_OK &&
      (flow = allocate (self, job)) == GST_FLOW_OK)
    *prepared = job;
  else
    finish (stage, job, FALSE);
  return flow;
}

static void
run (Vc2Lane *lane, gpointer data)
{
  Job *job = data;
  const Vc2Frame *frame = &job->input.frame;

  (frame->pictures[0].core_syntax ? vc2_core_unpack_frame : vc2_unpack_frame) (
      lane, frame, job->coefficients.pictures, &job->input.outcome);
}

static void
gst_vc2_entropy_dec_class_init (GstVc2EntropyDecClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstVc2StageClass *stage_class = GST_VC2_STAGE_CLASS (klass);

  gst_element_class_set_static_metadata (element_class, "VC-2 entropy decoder",
      "Codec/Decoder/Video", "Decodes a VC-2 stream to wavelet coefficients",
      GST_VC2_AUTHOR);
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_vc2_add_pad_template (
      element_class, GST_PAD_SRC, GST_VC2_COEFFICIENT_CAPS);
  stage_class->turns_runs = TRUE;
  stage_class->reset = reset;
  stage_class->prepare = prepare;
  stage_class->run = run;
  stage_class->finish = finish;
}

static void
gst_vc2_entropy_dec_init (GstVc2EntropyDec *self)
{
}
