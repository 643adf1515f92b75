/**
 * SECTION:element-vc2enc
 *
 * Encodes video as VC-2 High Quality, on the GPU if there is one.
 *
 * |[
 * gst-launch-1.0 videotestsrc num-buffers=50 ! vc2enc ! matroskamux ! filesink
 * location=clip.mkv
 * ]|
 */
#include "gst/gstvc2container.h"
#include "gst/gstvc2encoding.h"
#include "gst/gstvc2features.h"

#define GST_TYPE_VC2_ENC (gst_vc2_enc_get_type ())
G_DECLARE_FINAL_TYPE (GstVc2Enc, gst_vc2_enc, GST, VC2_ENC, GstVideoEncoder)

struct _GstVc2Enc
{
  GstVideoEncoder parent;
  GstVc2Device device;
  GstVc2Encoding encoding;
  /* Under the object lock. */
  Vc2Transform transform;
  gboolean field_coding;

  GstVideoCodecState *input_state;
  Vc2Sequence negotiated;
  GstClockTime last_pts;
};

G_DEFINE_TYPE (GstVc2Enc, gst_vc2_enc, GST_TYPE_VIDEO_ENCODER)
GST_ELEMENT_REGISTER_DEFINE (
    vc2enc, "vc2enc", GST_RANK_PRIMARY, GST_TYPE_VC2_ENC);

#define PARENT (GST_VIDEO_ENCODER_CLASS (gst_vc2_enc_parent_class))

enum
{
  PROP_WAVELET = GST_VC2_ENCODING_PROP_NEXT,
  PROP_DEPTH,
  PROP_PICTURE_CODING,
};

static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_VC2_ENCODED_CAPS));

typedef struct
{
  GstVideoCodecFrame *frame;
  GstVc2MappedFrame input;
  Vc2Transform transform;
  GstVc2EncodedFrame output;
} Job;

static void
run (Vc2Lane *lane, gpointer data)
{
  Job *job = data;

  vc2_encode_image (lane, &job->output.plan, job->transform, &job->input.image,
      gst_vc2_coded_order (&job->input.frame.info),
      gst_vc2_encoded_frame_reserve, &job->output);
}

/* The base class keeps each frame until it is finished or flushed. */
static GstFlowReturn
finish_job (GstElement *element, gpointer data, GstFlowReturn flow)
{
  Job *job = data;
  GstVideoCodecFrame *frame = job->frame;

  gst_vc2_frame_unmap (&job->input);
  frame->output_buffer = gst_vc2_encoded_frame_close (&job->output);
  g_free (job);
  if (!gst_vc2_stream_goes_on (flow)) {
    gst_video_codec_frame_unref (frame);
    return flow;
  }
  frame->dts = frame->pts;
  GST_VIDEO_CODEC_FRAME_SET_SYNC_POINT (frame);
  /* A decoder turns each run, so frames that come last first are each one. */
  if (GST_VIDEO_ENCODER (element)->input_segment.rate < 0 &&
      gst_vc2_frame_starts_run (
          frame->input_buffer, &GST_VC2_ENC (element)->last_pts))
    GST_BUFFER_FLAG_SET (frame->output_buffer, GST_BUFFER_FLAG_DISCONT);

  const GstFlowReturn pushed =
      gst_video_encoder_finish_frame (GST_VIDEO_ENCODER (element), frame);
  /* Downstream may say only once that it has had enough. */
  return flow == GST_FLOW_EOS && pushed == GST_FLOW_OK ? flow : pushed;
}

static GstFlowReturn
drain (GstVideoEncoder *encoder)
{
  return gst_vc2_device_collect (&GST_VC2_ENC (encoder)->device, GST_FLOW_OK);
}

static gboolean
flush (GstVideoEncoder *encoder)
{
  GstVc2Enc *self = GST_VC2_ENC (encoder);

  if (self->device.engine)
    gst_vc2_device_collect (&self->device, GST_FLOW_FLUSHING);
  self->device.held = 0;
  return TRUE;
}

static GstFlowReturn
set_output (GstVc2Enc *self, const Vc2Sequence *sequence)
{
  GstVideoEncoder *encoder = GST_VIDEO_ENCODER (self);

  if (vc2_sequence_equal (sequence, &self->negotiated))
    return GST_FLOW_OK;

  const GstFlowReturn flow = drain (encoder);
  GstVideoCodecState *state = gst_video_encoder_set_output_state (encoder,
      gst_vc2_encoding_output_caps (&self->encoding, sequence),
      self->input_state);
  /* The base class writes these into the caps again. */
  gst_vc2_sequence_to_info (sequence, 0, &state->info);
  gst_vc2_info_follow_upstream (&state->info, encoder->sinkpad);
  if (!gst_vc2_can_signal_colorimetry (&self->encoding.colorimetry))
    state->info.colorimetry = self->encoding.colorimetry;
  gst_video_codec_state_unref (state);
  self->negotiated = *sequence;
  return flow;
}

static gboolean
plan (GstVc2Enc *self, Job *job, GError **error)
{
  Vc2Sequence sequence;

  GST_OBJECT_LOCK (self);
  job->transform = self->transform;
  gst_vc2_sequence_from_info (&sequence, &self->input_state->info,
      job->frame->input_buffer, self->field_coding);
  GST_OBJECT_UNLOCK (self);

  return gst_vc2_encoded_frame_plan (&job->output, &self->encoding,
             job->frame->input_buffer, &sequence,
             (Vc2Transform[]){ job->transform, job->transform }, error) &&
      gst_vc2_frame_map (&job->input, &self->device, &self->input_state->info,
          job->frame->input_buffer, GST_MAP_READ, error);
}

static GstFlowReturn
handle_frame (GstVideoEncoder *encoder, GstVideoCodecFrame *frame)
{
  GstVc2Enc *self = GST_VC2_ENC (encoder);
  Job *job = g_new0 (Job, 1);
  GError *error = NULL;

  job->frame = frame;
  const GstFlowReturn flow = plan (self, job, &error)
      ? set_output (self, &job->output.plan.sequence)
      : gst_vc2_post_error (self, error);
  if (!gst_vc2_stream_goes_on (flow))
    return finish_job (GST_ELEMENT (self), job, flow);

  return gst_vc2_device_submit (&self->device, run, job, flow);
}

static gboolean
set_format (GstVideoEncoder *encoder, GstVideoCodecState *state)
{
  GstVc2Enc *self = GST_VC2_ENC (encoder);
  const GstVideoInfo *info = &state->info;

  gst_vc2_device_drain (&self->device, NULL);
  g_clear_pointer (&self->input_state, gst_video_codec_state_unref);
  self->input_state = gst_video_codec_state_ref (state);
  gst_vc2_encoding_set_input (&self->encoding, info);
  /* The output caps may change though the sequence does not. */
  self->negotiated = (Vc2Sequence){};

  gst_vc2_device_choose_delay (&self->device, info->size);
  const GstClockTime latency =
      gst_vc2_frames_to_time (self->device.delay, info);
  gst_video_encoder_set_latency (encoder, latency, latency);
  return TRUE;
}

static GstCaps *
getcaps (GstVideoEncoder *encoder, GstCaps *filter)
{
  g_autoptr (GstCaps) caps = gst_vc2_caps_in_each_memory (
      gst_pad_get_pad_template_caps (encoder->sinkpad),
      gst_vc2_device_may_use_gpu (&GST_VC2_ENC (encoder)->device));

  caps = gst_vc2_encoding_narrow_input (caps, encoder->srcpad);
  if (!filter)
    return g_steal_pointer (&caps);
  return gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST);
}

static gboolean
propose_allocation (GstVideoEncoder *encoder, GstQuery *query)
{
  GstVc2Enc *self = GST_VC2_ENC (encoder);

  return gst_vc2_propose_allocation (
      &self->device, query, self->device.delay + 1, TRUE);
}

/* The base class ignores new caps if their video info compares equal, which
 * overlooks HDR metadata and field order. No caps give 0 views. */
static void
expose_change (GstVc2Enc *self, GstEvent *event)
{
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  GST_VIDEO_ENCODER_STREAM_LOCK (self);
  if (self->input_state && !gst_caps_is_equal (caps, self->input_state->caps))
    self->input_state->info.views = 0;
  GST_VIDEO_ENCODER_STREAM_UNLOCK (self);
}

/* The base class does not drain for a gap, a segment or a drain query. */
static gboolean
sink_event (GstVideoEncoder *encoder, GstEvent *event)
{
  if (gst_vc2_event_ends_run (event))
    gst_vc2_device_drain (&GST_VC2_ENC (encoder)->device, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    expose_change (GST_VC2_ENC (encoder), event);
  return PARENT->sink_event (encoder, event);
}

static gboolean
sink_query (GstVideoEncoder *encoder, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN)
    gst_vc2_device_drain (&GST_VC2_ENC (encoder)->device, NULL);
  return gst_vc2_device_query (&GST_VC2_ENC (encoder)->device, query) ||
      PARENT->sink_query (encoder, query);
}

static gboolean
src_query (GstVideoEncoder *encoder, GstQuery *query)
{
  return gst_vc2_device_query (&GST_VC2_ENC (encoder)->device, query) ||
      PARENT->src_query (encoder, query);
}

static gboolean
start (GstVideoEncoder *encoder)
{
  return gst_vc2_device_start (&GST_VC2_ENC (encoder)->device);
}

static gboolean
stop (GstVideoEncoder *encoder)
{
  GstVc2Enc *self = GST_VC2_ENC (encoder);

  flush (encoder);
  g_clear_pointer (&self->input_state, gst_video_codec_state_unref);
  self->negotiated = (Vc2Sequence){};
  gst_vc2_encoding_reset (&self->encoding);
  gst_vc2_device_stop (&self->device);
  return TRUE;
}

static void
set_context (GstElement *element, GstContext *context)
{
  gst_vc2_device_set_context (&GST_VC2_ENC (element)->device, context);
  GST_ELEMENT_CLASS (PARENT)->set_context (element, context);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstVc2Enc *self = GST_VC2_ENC (object);

  if (id < GST_VC2_ENCODING_PROP_NEXT) {
    gst_vc2_encoding_set_property (&self->encoding, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (self);
  if (id == PROP_WAVELET || id == PROP_DEPTH)
    gst_vc2_transform_set_property (&self->transform, value);
  else
    self->field_coding = g_value_get_enum (value);
  GST_OBJECT_UNLOCK (self);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstVc2Enc *self = GST_VC2_ENC (object);

  if (id < GST_VC2_ENCODING_PROP_NEXT) {
    gst_vc2_encoding_get_property (&self->encoding, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (self);
  if (id == PROP_WAVELET || id == PROP_DEPTH)
    gst_vc2_transform_get_property (&self->transform, value);
  else
    g_value_set_enum (value, self->field_coding);
  GST_OBJECT_UNLOCK (self);
}

static void
finalize (GObject *object)
{
  gst_vc2_encoding_clear (&GST_VC2_ENC (object)->encoding);
  gst_vc2_device_stop (&GST_VC2_ENC (object)->device);
  G_OBJECT_CLASS (PARENT)->finalize (object);
}

static GParamSpec *
picture_coding_spec (void)
{
  static const GEnumValue values[] = {
    { FALSE, "A picture for each frame", "frames" },
    { TRUE, "A picture for each field", "fields" },
    { 0, NULL, NULL },
  };
  static gsize type;

  return g_param_spec_enum ("picture-coding", "Picture coding",
      "How interlaced video is coded",
      gst_vc2_enum_type (&type, "GstVc2PictureCoding", values), FALSE,
      GST_VC2_PARAM_PLAYING);
}

static void
gst_vc2_enc_class_init (GstVc2EncClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstVideoEncoderClass *encoder_class = GST_VIDEO_ENCODER_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_vc2_device_install_properties (object_class);
  gst_vc2_encoding_install_properties (object_class);
  g_object_class_install_property (
      object_class, PROP_WAVELET, gst_vc2_wavelet_spec ());
  g_object_class_install_property (
      object_class, PROP_DEPTH, gst_vc2_depth_spec ());
  g_object_class_install_property (
      object_class, PROP_PICTURE_CODING, picture_coding_spec ());

  gst_element_class_set_static_metadata (element_class, "VC-2 encoder",
      "Codec/Encoder/Video",
      "Encodes VC-2 High Quality video on the GPU or the CPU", GST_VC2_AUTHOR);
  gst_vc2_add_pad_template (element_class, GST_PAD_SINK,
      GST_VC2_VIDEO_CAPS (GST_VC2_RAW, GST_VC2_CODEC_FORMATS));
  gst_element_class_add_static_pad_template (element_class, &src_template);
  element_class->set_context = set_context;

  encoder_class->start = start;
  encoder_class->stop = stop;
  encoder_class->getcaps = getcaps;
  encoder_class->set_format = set_format;
  encoder_class->propose_allocation = propose_allocation;
  encoder_class->handle_frame = handle_frame;
  encoder_class->finish = drain;
  encoder_class->flush = flush;
  encoder_class->sink_event = sink_event;
  encoder_class->sink_query = sink_query;
  encoder_class->src_query = src_query;
}

static void
gst_vc2_enc_init (GstVc2Enc *self)
{
  GstVideoEncoder *encoder = GST_VIDEO_ENCODER (self);

  gst_vc2_device_init (&self->device, self);
  self->device.flight = (GstVc2Flight){ encoder->sinkpad, encoder->srcpad,
    &encoder->stream_lock, finish_job };
  gst_vc2_encoding_init (&self->encoding, &self->device);
  gst_vc2_encoding_reset (&self->encoding);
  self->transform = GST_VC2_DEFAULT_TRANSFORM;
}
