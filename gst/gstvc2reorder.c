#include "gst/gstvc2reorder.h"

#include "codec/filter.h"

/* Numbers wrap. */
static gboolean
is_before (guint32 a, guint32 b)
{
  return (gint32) (a - b) < 0;
}

void
gst_vc2_reorder_push (GstVc2Reorder *reorder, GstVc2Decoded decoded)
{
  guint place = reorder->count++;

  for (; place > 0 &&
       is_before (decoded.number, reorder->waiting[place - 1].number);
       place--)
    reorder->waiting[place] = reorder->waiting[place - 1];
  reorder->waiting[place] = decoded;
}

guint
gst_vc2_reorder_pop (GstVc2Reorder *reorder, const Vc2Sequence *sequence,
    gboolean all, GstVc2Decoded *parts)
{
  const GstVc2Decoded *first = reorder->waiting;

  if (reorder->count == 0) {
    reorder->started &= !all;
    return 0;
  }

  const gboolean wants_partner =
      first->n_pictures < vc2_sequence_pictures_per_frame (sequence) &&
      first->number % 2 == 0;
  const guint count = wants_partner && reorder->count > 1 &&
          first[1].number == first->number + 1
      ? 2
      : 1;
  /* Only what follows the first frame shows whether any come before it. */
  const gboolean due = reorder->started
      ? !is_before (reorder->next_number, first->number)
      : reorder->count > count;
  if (!(due && count > (guint) wants_partner) && !all &&
      reorder->count <= GST_VC2_MAX_REORDERED)
    return 0;

  reorder->started = TRUE;
  reorder->next_number = first[count - 1].number + first[count - 1].n_pictures;
  reorder->count -= count;
  memcpy (parts, first, count * sizeof *first);
  memmove (reorder->waiting, first + count, reorder->count * sizeof *first);
  return count;
}

gboolean
gst_vc2_reorder_restarts (const GstVc2Reorder *reorder, guint32 number)
{
  return reorder->started
      ? is_before (number, reorder->next_number)
      : reorder->count > 0 && !is_before (reorder->waiting[0].number, number);
}

static void
copy_field (Vc2Lane *lane, gpointer data)
{
  const Vc2Image *fields = data;

  vc2_filter (lane, &(Vc2Helpers){ 0 }, &fields[1], &fields[0]);
}

gboolean
gst_vc2_reorder_weave (const GstVc2Decoded *parts, const Vc2Sequence *sequence,
    const GstVideoInfo *info, const GstVc2Device *device, GError **error)
{
  GstVc2MappedFrame frames[2] = { 0 };
  const gboolean woven =
      gst_vc2_frame_map (&frames[0], device, info,
          parts[0].frame->output_buffer, GST_MAP_READWRITE, error) &&
      gst_vc2_frame_map (&frames[1], device, info,
          parts[1].frame->output_buffer, GST_MAP_READ, error) &&
      vc2_engine_run (device->engine, copy_field,
          (Vc2Image[]){ vc2_image_picture (frames[0].image, sequence, 1),
              vc2_image_picture (frames[1].image, sequence, 1) },
          error);

  gst_vc2_frame_unmap (&frames[0]);
  gst_vc2_frame_unmap (&frames[1]);
  return woven;
}
