#include "gst/gstvc2reorder.h"

#include "codec/filter.h"
#include "gst/gstvc2formats.h"

/* Numbers wrap. */
static gboolean
is_before (guint32 a, guint32 b)
{
  return (gint32) (a - b) < 0;
}

static void
insert (GstVc2Reorder *reorder, GstVc2Decoded decoded)
{
  guint place = reorder->count++;

  for (; place > 0 &&
      is_before (decoded.number, reorder->waiting[place - 1].number);
      place--)
    reorder->waiting[place] = reorder->waiting[place - 1];
  reorder->waiting[place] = decoded;
}

static gboolean
lacks_a_field (const GstVc2Reorder *reorder, const GstVc2Decoded *decoded)
{
  return decoded->n_pictures <
      vc2_sequence_pictures_per_frame (reorder->sequence);
}

static gboolean
first_wants_partner (const GstVc2Reorder *reorder)
{
  return lacks_a_field (reorder, reorder->waiting) &&
      reorder->waiting[0].number % 2 == 0;
}

/* Two if the fields of the earliest frame came apart, and both are here. */
static guint
count_first_parts (const GstVc2Reorder *reorder)
{
  return first_wants_partner (reorder) && reorder->count > 1 &&
          reorder->waiting[1].number == reorder->waiting[0].number + 1
      ? 2
      : 1;
}

/* Whether the earliest frame is whole, and its turn has come. */
static gboolean
first_is_due (const GstVc2Reorder *reorder)
{
  const guint parts = count_first_parts (reorder);

  if (first_wants_partner (reorder) && parts == 1)
    return FALSE;
  /* Only what follows the first frame shows whether any come before it. */
  return reorder->started
      ? !is_before (reorder->next_number, reorder->waiting[0].number)
      : reorder->count > parts;
}

/* Whether a picture with @number cannot belong with those so far. */
static gboolean
restarts (const GstVc2Reorder *reorder, guint32 number)
{
  return reorder->started
      ? is_before (number, reorder->next_number)
      : reorder->count > 0 && !is_before (reorder->waiting[0].number, number);
}

static void
copy_field (Vc2Lane *lane, gpointer data)
{
  const Vc2Image *fields = data;

  vc2_filter (lane, &(Vc2Helpers){}, &fields[1], &fields[0]);
}

/* Copies the field of @parts[1] into the frame of @parts[0]. */
static gboolean
weave (const GstVc2Reorder *reorder, const GstVc2Decoded *parts, GError **error)
{
  GstVc2MappedFrame frames[2] = {};
  const gboolean woven =
      gst_vc2_frame_map (&frames[0], reorder->device, reorder->info,
          parts[0].frame->output_buffer, GST_MAP_READWRITE, error) &&
      gst_vc2_frame_map (&frames[1], reorder->device, reorder->info,
          parts[1].frame->output_buffer, GST_MAP_READ, error) &&
      vc2_engine_run (reorder->device->engine, copy_field,
          (Vc2Image[]){
              vc2_image_picture (frames[0].image, reorder->sequence, 1),
              vc2_image_picture (frames[1].image, reorder->sequence, 1) },
          error);

  gst_vc2_frame_unmap (&frames[0]);
  gst_vc2_frame_unmap (&frames[1]);
  return woven;
}

/* Leaves both fields in the first of @parts, and releases the second. */
static GstFlowReturn
join_fields (const GstVc2Reorder *reorder, const GstVc2Decoded *parts,
    GstFlowReturn flow)
{
  GstVideoCodecFrame *frame = parts[0].frame;
  GError *error = NULL;

  if (!parts[1].frame->output_buffer)
    gst_clear_buffer (&frame->output_buffer);
  if (flow == GST_FLOW_OK && frame->output_buffer &&
      !weave (reorder, parts, &error))
    flow = gst_vc2_post_error (reorder->decoder, error);
  frame->flags |= parts[1].frame->flags & GST_VIDEO_CODEC_FRAME_FLAG_CORRUPTED;
  gst_video_decoder_release_frame (reorder->decoder, parts[1].frame);
  return flow;
}

static GstFlowReturn
output_frame (
    GstVideoDecoder *decoder, GstVideoCodecFrame *frame, GstFlowReturn flow)
{
  if (flow == GST_FLOW_OK)
    return frame->output_buffer
        ? gst_video_decoder_finish_frame (decoder, frame)
        : gst_video_decoder_drop_frame (decoder, frame);
  gst_video_decoder_release_frame (decoder, frame);
  return flow;
}

static GstFlowReturn
output_first (GstVc2Reorder *reorder, GstFlowReturn flow)
{
  const guint count = count_first_parts (reorder);
  GstVc2Decoded parts[2];

  reorder->count -= count;
  memcpy (parts, reorder->waiting, count * sizeof *parts);
  memmove (reorder->waiting, reorder->waiting + count,
      reorder->count * sizeof *parts);
  reorder->started = TRUE;
  reorder->next_number = parts[count - 1].number + parts[count - 1].n_pictures;

  if (count == 2)
    flow = join_fields (reorder, parts, flow);
  else if (lacks_a_field (reorder, parts))
    GST_VIDEO_CODEC_FRAME_FLAG_SET (
        parts[0].frame, GST_VIDEO_CODEC_FRAME_FLAG_CORRUPTED);
  parts[0].frame->duration = gst_vc2_frames_to_time (1, reorder->info);
  return output_frame (reorder->decoder, parts[0].frame, flow);
}

static guint
count_frames (const GstVc2Reorder *reorder)
{
  guint pictures = 0;

  for (guint n = 0; n < reorder->count; n++)
    pictures += reorder->waiting[n].n_pictures;
  return pictures / vc2_sequence_pictures_per_frame (reorder->sequence);
}

/* Whether what the earliest frame waits for is taken to be lost. */
static gboolean
has_waited_enough (const GstVc2Reorder *reorder)
{
  return reorder->count > GST_VC2_MAX_REORDERED ||
      (reorder->hurries && count_frames (reorder) > MAX (reorder->depth, 1));
}

gint
gst_vc2_reorder_capacity (const GstVc2Reorder *reorder)
{
  return reorder->sequence->profile == VC2_PROFILE_LONG_GOP
      ? GST_VC2_MAX_REORDERED
      : 0;
}

GstFlowReturn
gst_vc2_reorder_push (
    GstVc2Reorder *reorder, GstVc2Decoded decoded, GstFlowReturn flow)
{
  if (gst_vc2_reorder_capacity (reorder) == 0)
    return output_frame (reorder->decoder, decoded.frame, flow);

  if (decoded.intra && restarts (reorder, decoded.number))
    flow = gst_vc2_reorder_drain (reorder, flow);
  if (reorder->hurries && reorder->started &&
      is_before (decoded.number, reorder->next_number)) {
    /* It was given up too soon. */
    reorder->depth = MAX (reorder->depth, 1) + 1;
    gst_clear_buffer (&decoded.frame->output_buffer);
    return output_frame (reorder->decoder, decoded.frame, flow);
  }

  const guint waited = count_frames (reorder);
  insert (reorder, decoded);
  if (first_is_due (reorder))
    reorder->depth = MAX (reorder->depth, waited);
  while (reorder->count > 0 &&
      (first_is_due (reorder) || has_waited_enough (reorder)))
    flow = output_first (reorder, flow);
  return flow;
}

void
gst_vc2_reorder_note_loss (GstVc2Reorder *reorder)
{
  reorder->hurries |= reorder->live && (reorder->started || reorder->count > 0);
}

GstFlowReturn
gst_vc2_reorder_drain (GstVc2Reorder *reorder, GstFlowReturn flow)
{
  while (reorder->count > 0)
    flow = output_first (reorder, flow);
  reorder->started = reorder->hurries = FALSE;
  return flow;
}
