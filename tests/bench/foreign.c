/* Streams that vc2enc does not write, from the tests' writer. */
#include "codec/image.h"
#include "tests/bench/bench.h"
#include "tests/support/stream-writer.h"

/* It gives a photograph about 4:1. */
#define QUANTISER 10

static RefBands
analyse_component (const GstVideoFrame *frame, guint c, RefTransform transform)
{
  RefArray samples = ref_array_new (GST_VIDEO_FRAME_COMP_WIDTH (frame, c),
      GST_VIDEO_FRAME_COMP_HEIGHT (frame, c));

  for (int y = 0; y < samples.height; y++) {
    const guint16 *row =
        (const guint16 *) (GST_VIDEO_FRAME_COMP_DATA (frame, c) +
            (gssize) y * GST_VIDEO_FRAME_COMP_STRIDE (frame, c));

    for (int x = 0; x < samples.width; x++)
      *ref_at (&samples, x, y) = row[x];
  }

  const RefBands bands = ref_analyse (&samples, 10, transform);
  ref_array_clear (&samples);
  return bands;
}

GstSample *
foreign_stream (GstSample *picture, ForeignKind kind, int wavelet)
{
  const GstVideoInfo info = info_of (picture);
  const StreamFormat format = { .low_delay = kind == LOW_DELAY,
    .extended = kind != LOW_DELAY,
    .width = info.width,
    .height = info.height,
    .chroma_format = STREAM_422,
    .luma_bits = 10,
    .chroma_bits = 10,
    .limited_range = true };
  const RefTransform transform = kind == ASYMMETRIC
      ? (RefTransform){ VC2_WAVELET_HAAR0, wavelet, 2, 2 }
      : (RefTransform){ wavelet, wavelet, 4, 0 };
  const StreamCoding coding = {
    .slicing = { .columns = vc2_divide_up (info.width, 32),
        .rows = vc2_divide_up (info.height, 16),
        .size_scaler = 1,
        .quantiser = QUANTISER,
        .total_bytes = (int) (count_samples (&info) * 10 / 8 / 4) },
    .slices_per_fragment = kind == FRAGMENTS ? 4 : 0
  };
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("video/x-dirac");
  g_autoptr (Stream) stream = stream_new (0);
  RefBands components[3];
  GstVideoFrame frame;

  g_assert_true (gst_video_frame_map (
      &frame, &info, gst_sample_get_buffer (picture), GST_MAP_READ));
  for (guint c = 0; c < G_N_ELEMENTS (components); c++)
    components[c] = analyse_component (&frame, c, transform);
  gst_video_frame_unmap (&frame);

  stream_put_sequence_header (stream, &format);
  stream_put_picture (stream, &coding, components);
  stream_put_end_of_sequence (stream);

  g_autoptr (GstBuffer) buffer =
      gst_buffer_new_memdup (stream->bytes->data, stream->bytes->len);
  return gst_sample_new (buffer, caps, NULL, NULL);
}
