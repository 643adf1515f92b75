/**
 * SECTION:element-vc2dec
 *
 * Decodes VC-2 and Dirac video, on the GPU if there is one.
 *
 * |[
 * gst-launch-1.0 filesrc location=clip.vc2 ! vc2parse ! vc2dec ! videoconvert !
 * autovideosink
 * ]|
 */
#include "codec/dirac/decode.h"
#include "gst/gstvc2container.h"
#include "gst/gstvc2decoding.h"
#include "gst/gstvc2features.h"
#include "gst/gstvc2memory.h"
#include "gst/gstvc2reorder.h"

#define GST_TYPE_VC2_DEC (gst_vc2_dec_get_type ())
G_DECLARE_FINAL_TYPE (GstVc2Dec, gst_vc2_dec, GST, VC2_DEC, GstVideoDecoder)

struct _GstVc2Dec
{
  GstVideoDecoder parent;
  GstVc2Device device;
  guint discard_levels;    /* atomic */
  gint tolerable_lateness; /* atomic, in milliseconds */

  GstVc2Decoding decoding;
  GstVideoCodecState *input_state;
  /* What the output is set up for. */
  Vc2Sequence sequence;
  gint discard;
  GstVideoInfo info;

  /* Dirac */
  Vc2References *references;
  GstVc2Reorder reorder;
  gboolean sequence_ended;
  guint32 entry_number; /* of the first picture after a start or a flush */
};

G_DEFINE_TYPE (GstVc2Dec, gst_vc2_dec, GST_TYPE_VIDEO_DECODER)
GST_ELEMENT_REGISTER_DEFINE (
    vc2dec, "vc2dec", GST_RANK_PRIMARY, GST_TYPE_VC2_DEC);

#define PARENT (GST_VIDEO_DECODER_CLASS (gst_vc2_dec_parent_class))

/* A video sink still shows a frame that is this late. */
#define SINK_TOLERANCE (5 * GST_MSECOND)

enum
{
  PROP_DISCARD_LEVELS = GST_VC2_DEVICE_PROP_NEXT,
};

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE ("sink",
    GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_VC2_PARSED_CAPS));

typedef struct
{
  GstVideoCodecFrame *frame;
  GstVc2CodedFrame input;
  GstVc2MappedFrame output;
  Vc2Bookings bookings;
  gint discard;
} Job;

static void
run (Vc2Lane *lane, gpointer data)
{
  Job *job = data;
  const Vc2Image image = vc2_image_mapped (job->output.image,
      gst_vc2_coded_order (&job->output.frame.info), VC2_COMPONENTS);

  if (job->input.frame.pictures[0].core_syntax)
    vc2_core_decode_frame (lane, &job->input.frame, &job->bookings,
        job->discard, &image, &job->input.outcome);
  else
    vc2_decode_frame (
        lane, &job->input.frame, job->discard, &image, &job->input.outcome);
}

/* Frees @job, and returns its frame. */
static GstVideoCodecFrame *
close_job (Job *job)
{
  GstVideoCodecFrame *frame = job->frame;

  vc2_bookings_release (&job->bookings);
  gst_vc2_frame_unmap (&job->output);
  gst_vc2_coded_frame_close (&job->input);
  g_free (job);
  return frame;
}

static GstFlowReturn
finish_job (GstElement *element, gpointer data, GstFlowReturn flow)
{
  GstVc2Dec *self = GST_VC2_DEC (element);
  Job *job = data;
  const Vc2Picture *picture = &job->input.frame.pictures[0];
  const GstVc2Decoded decoded = { job->frame, picture->number,
    job->input.frame.n_pictures, vc2_unit_references (picture->code) == 0 };
  GstBuffer *buffer = job->frame->output_buffer;
  if (buffer && flow == GST_FLOW_OK) {
    gst_vc2_buffer_describe (buffer, &job->input.frame.sequence);
    gst_vc2_buffer_shrink_metas (buffer, job->discard);
    if (gst_vc2_coded_frame_report (&job->input, &self->decoding, self))
      GST_VIDEO_CODEC_FRAME_FLAG_SET (
          job->frame, GST_VIDEO_CODEC_FRAME_FLAG_CORRUPTED);
  }
  close_job (job);
  return gst_vc2_reorder_push (&self->reorder, decoded, flow);
}

static GstFlowReturn
drain (GstVideoDecoder *decoder)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);

  return gst_vc2_reorder_drain (
      &self->reorder, gst_vc2_device_collect (&self->device, GST_FLOW_OK));
}

static gboolean
flush (GstVideoDecoder *decoder)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);

  if (self->device.engine) {
    gst_vc2_reorder_drain (&self->reorder,
        gst_vc2_device_collect (&self->device, GST_FLOW_FLUSHING));
    vc2_references_forget (self->references);
  }
  self->device.held = 0;
  return TRUE;
}

static gboolean
negotiate (GstVideoDecoder *decoder)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);
  GstVideoCodecState *state = gst_video_decoder_get_output_state (decoder);

  if (state) {
    /* The base class fills this in, which would change the caps next time. */
    GST_VIDEO_INFO_MULTIVIEW_MODE (&state->info) =
        GST_VIDEO_INFO_MULTIVIEW_MODE (&self->info);

    GstCaps *each =
        gst_vc2_caps_in_each_memory (gst_video_info_to_caps (&state->info),
            gst_vc2_device_may_use_gpu (&self->device));

    gst_caps_take (
        &state->caps, gst_vc2_caps_choose_memory (each, decoder->srcpad));
    gst_clear_caps (&state->allocation_caps);
    gst_video_codec_state_unref (state);
  }
  return PARENT->negotiate (decoder);
}

static gboolean
decide_allocation (GstVideoDecoder *decoder, GstQuery *query)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);

  return gst_vc2_decide_allocation (&self->device, query,
      self->device.delay + 1 + gst_vc2_reorder_capacity (&self->reorder));
}

/* No dropping makes up for a late source, and a sink adds a frame's duration to
 * its tolerance. A source that can seek may be played fast, which shortens it.
 */
static void
choose_tolerance (GstVc2Dec *self)
{
  const GstClockTime tolerance = SINK_TOLERANCE +
      gst_vc2_frames_to_time (self->device.may_be_paced ? 1 : 0, &self->info);

  g_atomic_int_set (&self->tolerable_lateness,
      (gint) GST_TIME_AS_MSECONDS (MIN (tolerance, GST_SECOND)));
}

static GstFlowReturn
set_output (GstVc2Dec *self, const Vc2Sequence *sequence, gint discard)
{
  GstVideoDecoder *decoder = GST_VIDEO_DECODER (self);
  GstVideoInfo *info = &self->info;

  const gboolean same_sequence = vc2_sequence_equal (sequence, &self->sequence);

  if (same_sequence && discard == self->discard &&
      !gst_pad_needs_reconfigure (decoder->srcpad))
    return GST_FLOW_OK;

  /* Frames that wait for earlier ones have the old size, so that stays for now.
   */
  const GstFlowReturn flow = same_sequence
      ? gst_vc2_device_collect (&self->device, GST_FLOW_OK)
      : drain (decoder);
  if (flow != GST_FLOW_OK || self->reorder.count > 0)
    return flow;
  if (!same_sequence)
    vc2_references_forget (self->references);
  self->sequence = *sequence;
  self->discard = discard;
  self->reorder.live = gst_vc2_upstream_is_live (decoder->sinkpad);

  /* The work in flight is as large as the whole picture, whatever comes out. */
  gst_vc2_sequence_to_info (sequence, 0, info);
  gst_vc2_device_choose_delay (&self->device, info->size);
  const GstClockTime latency = gst_vc2_frames_to_time (
      self->device.delay + (gst_vc2_reorder_capacity (&self->reorder) > 0),
      info);
  gst_video_decoder_set_latency (decoder, latency, latency);
  choose_tolerance (self);

  gst_vc2_sequence_to_info (sequence, discard, info);
  gst_vc2_info_follow_upstream (info, decoder->sinkpad);
  GstVideoCodecState *state = gst_video_decoder_set_interlaced_output_state (
      decoder, GST_VIDEO_INFO_FORMAT (info), info->interlace_mode, info->width,
      info->height, self->input_state);
  state->info = *info;
  gst_video_codec_state_unref (state);

  if (gst_video_decoder_negotiate (decoder))
    return GST_FLOW_OK;
  return GST_PAD_IS_FLUSHING (decoder->srcpad) ? GST_FLOW_FLUSHING
                                               : GST_FLOW_NOT_NEGOTIATED;
}

static GstFlowReturn
allocate (GstVc2Dec *self, Job *job)
{
  GError *error = NULL;
  const GstFlowReturn flow =
      gst_vc2_decoder_allocate (GST_VIDEO_DECODER (self), job->frame, &error);

  job->discard = self->discard;
  if (flow == GST_FLOW_OK)
    gst_vc2_frame_map (&job->output, &self->device, &self->info,
        job->frame->output_buffer, GST_MAP_WRITE, &error);
  return error ? gst_vc2_post_error (self, error) : flow;
}

/* Counts a lost frame against max-errors. It has had its warning. */
static GstFlowReturn
count_loss (GstVc2Dec *self)
{
  gst_vc2_reorder_note_loss (&self->reorder);
  if (gst_video_decoder_get_max_errors (GST_VIDEO_DECODER (self)) < 0)
    return GST_FLOW_OK;

  /* Each frame that goes out resets the count, so earlier ones go first. */
  GstFlowReturn flow = gst_vc2_device_collect (&self->device, GST_FLOW_OK);
  if (flow == GST_FLOW_OK)
    GST_VIDEO_DECODER_ERROR (self, 1, STREAM, DECODE,
        ("More frames are lost than max-errors allows"), (NULL), flow);
  return flow;
}

/* The next sequence may use the same numbers. If it lost a picture, one of this
 * sequence would pass for that. */
static void
forget_ended_sequence (GstVc2Dec *self, const Vc2Frame *frame)
{
  if (self->sequence_ended || frame->follows_end)
    vc2_references_forget (self->references);
  self->sequence_ended = frame->precedes_end;
}

static gboolean
book_references (GstVc2Dec *self, Job *job, GstFlowReturn *flow)
{
  const Vc2Frame *frame = &job->input.frame;
  GError *error = NULL;

  if (!frame->pictures[0].core_syntax ||
      vc2_core_frame_book (&job->bookings, self->references, frame, &error)) {
    self->entry_number =
        self->device.held ? self->entry_number : frame->pictures[0].number;
    return TRUE;
  }

  /* It is no fault to enter a GOP, and to lose what is shown before. */
  if (self->device.held == 0 ||
      (guint32) (self->entry_number - frame->pictures[0].number) <=
          GST_VC2_MAX_REORDERED) {
    g_error_free (error);
  } else {
    gst_vc2_post_warning (self, error);
    *flow = count_loss (self);
  }
  return FALSE;
}

static gboolean
is_too_late (GstVideoDecoder *decoder, GstVideoCodecFrame *frame)
{
  gboolean obeys_qos = FALSE;

  if (gst_video_decoder_get_max_decode_time (decoder, frame) < 0)
    g_object_get (decoder, "qos", &obeys_qos, NULL);
  return obeys_qos;
}

static gboolean
is_dispensable (const Vc2Frame *frame)
{
  return !frame->pictures[0].core_syntax ||
      !vc2_core_frame_is_reference (frame);
}

static GstFlowReturn
handle_frame (GstVideoDecoder *decoder, GstVideoCodecFrame *frame)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);
  Job *job = g_new0 (Job, 1);
  GstFlowReturn flow;

  gst_vc2_sync_values (self, &decoder->input_segment, frame->pts);
  if (GST_BUFFER_FLAG_IS_SET (frame->input_buffer, GST_BUFFER_FLAG_DECODE_ONLY))
    GST_VIDEO_CODEC_FRAME_SET_DECODE_ONLY (frame);
  if (GST_BUFFER_IS_DISCONT (frame->input_buffer))
    gst_vc2_reorder_note_loss (&self->reorder);
  job->frame = frame;

  const gboolean ready = gst_vc2_coded_frame_open (&job->input, &self->decoding,
                             self, frame->input_buffer, &flow) &&
      (flow = set_output (self, &job->input.frame.sequence,
           (gint) g_atomic_int_get (&self->discard_levels))) == GST_FLOW_OK;
  forget_ended_sequence (self, &job->input.frame);
  if (!ready && flow == GST_FLOW_OK && job->input.bad_headers)
    flow = count_loss (self);
  if (ready && is_too_late (decoder, frame) &&
      is_dispensable (&job->input.frame))
    return finish_job (GST_ELEMENT (self), job,
        gst_vc2_device_collect (&self->device, GST_FLOW_OK));
  if (!ready || (flow = allocate (self, job)) != GST_FLOW_OK ||
      !book_references (self, job, &flow)) {
    gst_video_decoder_release_frame (decoder, close_job (job));
    return flow;
  }

  return gst_vc2_device_submit (&self->device, run, job, GST_FLOW_OK);
}

static gboolean
set_format (GstVideoDecoder *decoder, GstVideoCodecState *state)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);

  gst_vc2_device_drain (&self->device, NULL);
  g_clear_pointer (&self->input_state, gst_video_codec_state_unref);
  self->input_state = gst_video_codec_state_ref (state);
  /* HDR metadata may change though the sequence does not. */
  gst_pad_mark_reconfigure (decoder->srcpad);
  return TRUE;
}

/* The base class does not drain for a gap, a segment or a drain query. */
static gboolean
sink_event (GstVideoDecoder *decoder, GstEvent *event)
{
  if (gst_vc2_event_ends_run (event))
    gst_vc2_device_drain (&GST_VC2_DEC (decoder)->device, event);
  return PARENT->sink_event (decoder, event);
}

/* The base class drops a frame after any lateness, even if the sink would show
 * it. */
static gboolean
src_event (GstVideoDecoder *decoder, GstEvent *event)
{
  GstQOSType type;
  gdouble proportion;
  GstClockTimeDiff lateness = 0;
  GstClockTime time;

  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS)
    gst_event_parse_qos (event, &type, &proportion, &lateness, &time);
  if (lateness > 0 &&
      GST_TIME_AS_MSECONDS (lateness) <
          g_atomic_int_get (&GST_VC2_DEC (decoder)->tolerable_lateness) &&
      type != GST_QOS_TYPE_THROTTLE)
    gst_event_take (&event, gst_event_new_qos (type, proportion, 0, time));
  return PARENT->src_event (decoder, event);
}

static gboolean
sink_query (GstVideoDecoder *decoder, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN)
    gst_vc2_device_drain (&GST_VC2_DEC (decoder)->device, NULL);
  return gst_vc2_device_query (&GST_VC2_DEC (decoder)->device, query) ||
      PARENT->sink_query (decoder, query);
}

static gboolean
src_query (GstVideoDecoder *decoder, GstQuery *query)
{
  return gst_vc2_device_query (&GST_VC2_DEC (decoder)->device, query) ||
      PARENT->src_query (decoder, query);
}

/* The crop comes from the sequence header. */
static gboolean
transform_meta (
    GstVideoDecoder *decoder, GstVideoCodecFrame *frame, GstMeta *meta)
{
  return meta->info->api != GST_VIDEO_CROP_META_API_TYPE &&
      !(GST_VC2_DEC (decoder)->discard > 0 && gst_vc2_meta_is_placed (meta)) &&
      PARENT->transform_meta (decoder, frame, meta);
}

/* Downstream's size does not bind the stream's, since levels can be left out.
 */
static GstCaps *
getcaps (GstVideoDecoder *decoder, GstCaps *filter)
{
  g_autoptr (GstCaps) caps = gst_pad_get_pad_template_caps (decoder->sinkpad);

  return filter
      ? gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&caps);
}

static gboolean
start (GstVideoDecoder *decoder)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);

  self->decoding = (GstVc2Decoding){};
  self->sequence = (Vc2Sequence){};
  self->reorder.depth = 0;
  if (!gst_vc2_device_start (&self->device))
    return FALSE;
  self->references = vc2_references_new ();
  return TRUE;
}

static gboolean
stop (GstVideoDecoder *decoder)
{
  GstVc2Dec *self = GST_VC2_DEC (decoder);

  flush (decoder);
  if (self->references)
    vc2_engine_run (self->device.engine, vc2_references_free,
        g_steal_pointer (&self->references), NULL);
  g_clear_pointer (&self->input_state, gst_video_codec_state_unref);
  gst_vc2_device_stop (&self->device);
  return TRUE;
}

static void
set_context (GstElement *element, GstContext *context)
{
  gst_vc2_device_set_context (&GST_VC2_DEC (element)->device, context);
  GST_ELEMENT_CLASS (PARENT)->set_context (element, context);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstVc2Dec *self = GST_VC2_DEC (object);

  if (id == PROP_DISCARD_LEVELS)
    g_atomic_int_set (&self->discard_levels, g_value_get_uint (value));
  else
    gst_vc2_device_set_property (&self->device, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstVc2Dec *self = GST_VC2_DEC (object);

  if (id == PROP_DISCARD_LEVELS)
    g_value_set_uint (value, g_atomic_int_get (&self->discard_levels));
  else
    gst_vc2_device_get_property (&self->device, id, value, spec);
}

static void
finalize (GObject *object)
{
  gst_vc2_device_stop (&GST_VC2_DEC (object)->device);
  G_OBJECT_CLASS (PARENT)->finalize (object);
}

static void
gst_vc2_dec_class_init (GstVc2DecClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstVideoDecoderClass *decoder_class = GST_VIDEO_DECODER_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_vc2_device_install_properties (object_class);
  g_object_class_install_property (
      object_class, PROP_DISCARD_LEVELS, gst_vc2_discard_levels_spec ());

  gst_element_class_set_static_metadata (element_class, "VC-2 decoder",
      "Codec/Decoder/Video",
      "Decodes VC-2 and Dirac video on the GPU or the CPU", GST_VC2_AUTHOR);
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_vc2_add_pad_template (element_class, GST_PAD_SRC,
      GST_VC2_VIDEO_CAPS (GST_VC2_RAW, GST_VC2_CODEC_FORMATS));
  element_class->set_context = set_context;

  decoder_class->start = start;
  decoder_class->stop = stop;
  decoder_class->getcaps = getcaps;
  decoder_class->set_format = set_format;
  decoder_class->negotiate = negotiate;
  decoder_class->decide_allocation = decide_allocation;
  decoder_class->handle_frame = handle_frame;
  decoder_class->transform_meta = transform_meta;
  decoder_class->drain = drain;
  decoder_class->finish = drain;
  decoder_class->flush = flush;
  decoder_class->sink_event = sink_event;
  decoder_class->src_event = src_event;
  decoder_class->sink_query = sink_query;
  decoder_class->src_query = src_query;
}

static void
gst_vc2_dec_init (GstVc2Dec *self)
{
  GstVideoDecoder *decoder = GST_VIDEO_DECODER (self);

  gst_vc2_device_init (&self->device, self);
  self->device.flight = (GstVc2Flight){ decoder->sinkpad, decoder->srcpad,
    &decoder->stream_lock, finish_job };
  self->reorder = (GstVc2Reorder){ .decoder = decoder,
    .device = &self->device,
    .sequence = &self->sequence,
    .info = &self->info };
  gst_video_decoder_set_packetized (decoder, TRUE);
  gst_video_decoder_set_needs_format (decoder, TRUE);
  gst_video_decoder_set_use_default_pad_acceptcaps (decoder, TRUE);
  GST_PAD_SET_ACCEPT_TEMPLATE (decoder->sinkpad);
}
