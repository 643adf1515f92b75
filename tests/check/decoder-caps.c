/* What a sequence header becomes: caps, flags and the crop meta. */
#include "tests/check/feed.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"

#define RGB 3

#if GST_CHECK_VERSION(1, 24, 0)
#define RGB16 "GBR_16LE"
#else
#define RGB16 "RGBA64_LE"
#endif

typedef struct
{
  StreamFormat format;
  const char *fields;
} Case;

#define SIZE .width = 32, .height = 16
#define BITS(luma, chroma) .luma_bits = (luma), .chroma_bits = (chroma)
#define PLAIN SIZE, BITS (8, 8)

static void
assert_describes (GstBuffer *buffer, const StreamFormat *format)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  const guint area[4] = { crop ? crop->width : 0, crop ? crop->height : 0,
    crop ? crop->x : 0, crop ? crop->y : 0 };

  for (int i = 0; i < 4; i++)
    assert_equals_int (area[i], format->clean_area[i]);
  assert_equals_int (
      GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED),
      format->interlaced);
  assert_equals_int (GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF),
      format->interlaced && format->top_field_first);
}

/* The cases follow each other, so nothing may linger from the one before. */
static void
check_cases (const char *backend, const Case *cases, int count)
{
  g_autoptr (Stream) stream = stream_new (1);

  for (int i = 0; i < count; i++) {
    stream->picture_number = 0;
    stream_put_random_sequence (stream, &cases[i].format, 1);
  }
  for (int d = 0; d < N_DECODERS; d++) {
    g_autoptr (GstHarness) harness =
        parsing_harness_new (backend, decoders[d], "");

    for (int i = 0; i < count; i++) {
      push_frames (harness, stream, i, i + 1);
      assert_output_has (harness, cases[i].fields);

      const GstVideoInfo info = harness_output_info (harness);
      g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
      assert_decoded (&info, buffer, stream_frame (stream, i));
      assert_describes (buffer, &cases[i].format);
    }
  }
}

GST_START_TEST (test_format_is_the_narrowest_that_loses_nothing)
{
  static const Case cases[] = {
    { { PLAIN, .chroma_format = STREAM_420 }, "format=I420" },
    { { PLAIN, .chroma_format = STREAM_422 }, "format=Y42B" },
    { { PLAIN, .colour = { 0, RGB } }, "format=GBR" },
    { { SIZE, BITS (1, 7) }, "format=Y444" },
    { { SIZE, BITS (9, 9), .chroma_format = STREAM_422 }, "format=I422_10LE" },
    { { SIZE, BITS (10, 8), .chroma_format = STREAM_420 }, "format=I420_10LE" },
    { { SIZE, BITS (8, 12) }, "format=Y444_12LE" },
    { { SIZE, BITS (12, 12), .colour = { 0, RGB } }, "format=GBR_12LE" },
    { { SIZE, BITS (16, 16), .chroma_format = STREAM_422 },
        "format=Y444_16LE" },
    { { SIZE, BITS (14, 16), .chroma_format = STREAM_420 },
        "format=Y444_16LE" },
    { { SIZE, BITS (16, 16), .colour = { 0, RGB } }, "format=" RGB16 },
    { { PLAIN, .chroma_format = STREAM_420, .colour = { 0, RGB } },
        "format=GBR" },
  };

  check_cases (BACKEND, cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

GST_START_TEST (test_colorimetry)
{
  static const Case cases[] = {
    { { PLAIN, .limited_range = true }, "colorimetry=bt709" },
    { { PLAIN }, "colorimetry=(string)1:3:5:1" },
    { { PLAIN, .limited_range = true, .colour = { 1, 1 } },
        "colorimetry=bt601" },
    { { SIZE, BITS (10, 10), .limited_range = true, .colour = { 4, 4 } },
        "colorimetry=bt2020-10" },
    { { SIZE, BITS (10, 10), .limited_range = true, .colour = { 4, 4, 4 } },
        "colorimetry=bt2100-pq" },
    { { SIZE, BITS (10, 10), .limited_range = true, .colour = { 4, 4, 5 } },
        "colorimetry=bt2100-hlg" },
  };

  check_cases (BACKEND, cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

GST_START_TEST (test_rate_aspect_interlacing_and_clean_area)
{
  static const Case cases[] = {
    { { PLAIN, .frame_rate = { 30000, 1001 }, .aspect_ratio = { 16, 11 } },
        "framerate=30000/1001, pixel-aspect-ratio=16/11" },
    { { PLAIN, .interlaced = true, .top_field_first = true },
        "interlace-mode=interleaved, field-order=top-field-first" },
    { { PLAIN, .interlaced = true, .field_coding = true },
        "interlace-mode=interleaved, field-order=bottom-field-first" },
    { { PLAIN, .clean_area = { 20, 10, 3, 5 } }, "width=32, height=16" },
    { { PLAIN, .field_coding = true }, "interlace-mode=progressive" },
  };

  check_cases (BACKEND, cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

GST_START_TEST (test_base_formats)
{
  static const Case cases[] = {
    { { .base_format = 2,
          .width = 176,
          .height = 144,
          .chroma_format = STREAM_420,
          BITS (8, 8) },
        "format=I420, framerate=25/2, pixel-aspect-ratio=12/11" },
    { { .base_format = 7,
          .width = 720,
          .height = 480,
          .chroma_format = STREAM_422,
          BITS (10, 10),
          .interlaced = true,
          .clean_area = { 704, 480, 8, 0 } },
        "format=I422_10LE, framerate=30000/1001, pixel-aspect-ratio=10/11, "
        "colorimetry=bt601" },
  };

  check_cases (BACKEND, cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

Suite *
decoder_caps_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("decoder-caps", &tcase);

  add_test_on_each_backend (
      tcase, test_format_is_the_narrowest_that_loses_nothing);
  add_test_on_each_backend (tcase, test_colorimetry);
  add_test_on_each_backend (tcase, test_rate_aspect_interlacing_and_clean_area);
  add_test_on_each_backend (tcase, test_base_formats);
  return suite;
}
