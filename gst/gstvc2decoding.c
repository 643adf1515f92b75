#include "gst/gstvc2decoding.h"

gboolean
gst_vc2_coded_frame_open (GstVc2CodedFrame *coded, GstVc2Decoding *decoding,
    gpointer element, GstBuffer *buffer, GstFlowReturn *flow)
{
  GError *error = NULL;

  *flow = GST_FLOW_OK;
  if (gst_buffer_map (buffer, &coded->map, GST_MAP_READ)) {
    coded->buffer = gst_buffer_ref (buffer);
    coded->outcome = (Vc2Outcome){ .wide = decoding->wide };
    vc2_frame_read (&coded->frame, &decoding->sequence, coded->map.data,
        coded->map.size, &error);
  } else {
    vc2_fail (&error, VC2_ERROR_DEVICE, "Could not map an input buffer");
  }

  coded->bad_headers = error != NULL;
  /* Once a stream has worked, a header past a limit is most likely damage. */
  if (error &&
      (error->code == VC2_ERROR_DAMAGED ||
          (error->code == VC2_ERROR_UNSUPPORTED && decoding->has_read_picture)))
    gst_vc2_post_warning (element, error);
  else if (error)
    *flow = gst_vc2_post_error (element, error);

  if (*flow != GST_FLOW_OK || coded->frame.n_pictures == 0) {
    gst_vc2_coded_frame_close (coded);
    return FALSE;
  }
  decoding->has_read_picture = TRUE;
  /* The parser may have taken the field order from a container. */
  coded->frame.sequence.top_field_first |=
      GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
  return TRUE;
}

gboolean
gst_vc2_coded_frame_report (
    const GstVc2CodedFrame *coded, GstVc2Decoding *decoding, gpointer element)
{
  const Vc2Outcome *outcome = &coded->outcome;
  const guint32 number = coded->frame.pictures[0].number;
  GError *damage = NULL;

  decoding->wide |= outcome->wide;
  if (outcome->missing_pictures > 0)
    vc2_fail (&damage, VC2_ERROR_DAMAGED,
        "The other field of picture %u is missing", number);
  else if (outcome->missing_slices > 0)
    vc2_fail (&damage, VC2_ERROR_DAMAGED,
        "Picture %u is damaged or cut short: %d slices are lost", number,
        outcome->missing_slices);
  else if (outcome->damaged)
    vc2_fail (&damage, VC2_ERROR_DAMAGED,
        "Picture %u, or one that it refers to, is damaged or cut short",
        number);
  else
    return FALSE;
  gst_vc2_post_warning (element, damage);
  return TRUE;
}

void
gst_vc2_coded_frame_close (GstVc2CodedFrame *coded)
{
  if (coded->buffer)
    gst_buffer_unmap (coded->buffer, &coded->map);
  gst_clear_buffer (&coded->buffer);
}

GstFlowReturn
gst_vc2_decoder_allocate (
    GstVideoDecoder *decoder, GstVideoCodecFrame *frame, GError **error)
{
  const GstFlowReturn flow =
      gst_video_decoder_allocate_output_frame (decoder, frame);
  g_autoptr (GstBufferPool) pool = flow == GST_FLOW_FLUSHING
      ? gst_video_decoder_get_buffer_pool (decoder)
      : NULL;

  /* A pool that could not fill itself stays inactive, as if flushing. */
  if (flow == GST_FLOW_ERROR ||
      (pool && !gst_buffer_pool_is_active (pool) &&
          !GST_PAD_IS_FLUSHING (decoder->srcpad)))
    vc2_fail (error, VC2_ERROR_DEVICE, "Out of memory for a picture");
  return flow;
}
