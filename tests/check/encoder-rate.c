/* Rate control: budgets, and the error that they buy. */
#include "tests/check/encoders.h"
#include "tests/check/suites.h"

#define BYTES_PER_KBIT 125

static gsize
frame_budget (guint bitrate)
{
  return (gsize) bitrate * BYTES_PER_KBIT / FEED_FPS;
}

static gsize
raw_size (const GstVideoInfo *info)
{
  gsize bits = 0;

  for (int c = 0; c < 3; c++)
    bits += (gsize) GST_VIDEO_INFO_COMP_WIDTH (info, c) *
        GST_VIDEO_INFO_COMP_HEIGHT (info, c) *
        GST_VIDEO_INFO_COMP_DEPTH (info, c);
  return bits / 8;
}

static gsize
coded_size (GstHarness *encoder, const GstVideoInfo *info, GstBuffer *frame)
{
  g_autoptr (GstBuffer) coded = pass_through (encoder, info, frame);

  return gst_buffer_get_size (coded);
}

/* Asks a new encoder for too low a rate, and reads the error. */
static guint
minimum_bitrate (const char *backend, const char *line,
    const GstVideoInfo *info, guint too_low)
{
  static const char words[] = "the minimum is ";
  GstHarness *encoder = harness_new (backend, "%s bitrate=%u", line, too_low);
  g_autoptr (GstBuffer) frame = chessboard_frame (info, 0, 0);

  assert_equals_int (feed (encoder, info, frame), GST_FLOW_ERROR);

  g_autofree char *text =
      pop_message_text (encoder->element, GST_MESSAGE_ERROR);
  const char *at = text ? strstr (text, words) : NULL;
  gst_harness_teardown (encoder);
  fail_unless (at, "the error gives no minimum: %s", text);
  return g_ascii_strtoull (at + strlen (words), NULL, 10);
}

static void
check_budgets (const char *backend, const char *line, const GstVideoInfo *info)
{
  const guint grey = 1U << (GST_VIDEO_INFO_COMP_DEPTH (info, 0) - 1);
  const guint lowest = minimum_bitrate (backend, line, info, 1);
  const guint rates[] = { lowest, lowest + 1, 2 * lowest, 30 * lowest,
    G_MAXUINT };
  GstHarness *encoder = harness_new (backend, "%s", line);
  GstHarness *decoder = harness_new (backend, "vc2parse ! vc2dec");
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  GstBuffer *frames[] = { chessboard_frame (info, grey, grey),
    chessboard_frame (info, 0, 0),
    chessboard_frame (info, G_MAXUINT, G_MAXUINT),
    chessboard_frame (info, 0, G_MAXUINT), noise_frame (rand, info) };

  assert_equals_int (minimum_bitrate (backend, line, info, lowest - 1), lowest);
  gst_harness_set_src_caps_str (decoder, "video/x-dirac");
  for (size_t f = 0; f < G_N_ELEMENTS (frames); f++) {
    for (size_t r = 0; r < G_N_ELEMENTS (rates); r++) {
      configure (encoder, "bitrate=%u", rates[r]);

      GstBuffer *coded = pass_through (encoder, info, frames[f]);
      fail_unless (gst_buffer_get_size (coded) <= frame_budget (rates[r]));

      g_autoptr (GstBuffer) decoded =
          gst_harness_push_and_pull (decoder, coded);
      fail_unless (decoded);
      if (rates[r] == G_MAXUINT)
        assert_frames_equal (info, decoded, frames[f]);
    }
    gst_buffer_unref (frames[f]);
  }
  gst_harness_teardown (encoder);
  gst_harness_teardown (decoder);
}

GST_START_TEST (test_cbr_stays_within_budget)
{
  const GstVideoInfo small = video_of ("I420", 161, 91, PROGRESSIVE);
  const GstVideoInfo deep = video_of ("Y444_16LE", 130, 70, TOP_FIRST);

  check_budgets (BACKEND, WHOLE_ENCODER, &small);
  check_budgets (BACKEND, STAGED_ENCODER, &deep);
  check_budgets (BACKEND, FIELD_ENCODER, &deep);
}
GST_END_TEST;

/* A quarter of the raw size would not hold even the headers of these. */
GST_START_TEST (test_default_rate_leaves_room_for_the_picture)
{
  static const struct
  {
    int side, slice_side;
  } cases[] = { { 1, 0 }, { 8, 0 }, { 96, 4 }, { 96, 1 } };

  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++) {
    const GstVideoInfo info =
        video_of ("I420", cases[c].side, cases[c].side, PROGRESSIVE);
    g_autoptr (GstHarness) codec =
        harness_new (BACKEND, "vc2enc slice-width=%d slice-height=%d ! vc2dec",
            cases[c].slice_side, cases[c].slice_side);
    g_autoptr (GstBuffer) frame = chessboard_frame (&info, 235, 235);
    g_autoptr (GstBuffer) decoded = pass_through (codec, &info, frame);

    assert_frames_equal (&info, decoded, frame);
  }
}
GST_END_TEST;

GST_START_TEST (test_cbr_spends_a_changing_budget)
{
  static const int ratios[] = { 2, 16, 3, 8, 4 };
  const GstVideoInfo info = video_of ("I422_10LE", 512, 256, TOP_FIRST);
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  g_autoptr (GstBuffer) frame = noise_frame (rand, &info);

  for (size_t l = 0; l < G_N_ELEMENTS (encoder_lines); l++) {
    GstHarness *encoder = harness_new (BACKEND, "%s", encoder_lines[l]);
    gsize budget = raw_size (&info) / 4;

    for (size_t r = 0; r < G_N_ELEMENTS (ratios); r++) {
      const gsize size = coded_size (encoder, &info, frame);
      const guint bitrate =
          raw_size (&info) / ratios[r] * FEED_FPS / BYTES_PER_KBIT;

      fail_unless (size <= budget && size > budget - budget / 100,
          "%zu bytes for a budget of %zu", size, budget);
      configure (encoder, "bitrate=%u", bitrate);
      budget = frame_budget (bitrate);
    }
    gst_harness_teardown (encoder);
  }
}
GST_END_TEST;

/* At some of these rates, blocks outgrow their length bytes between one
 * quantiser index and the next. */
GST_START_TEST (test_cbr_spends_its_budget_where_the_scaler_doubles)
{
  const GstVideoInfo info = video_of ("Y444", 1024, 512, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (10);
  g_autoptr (GstBuffer) frame = noise_frame (rand, &info);
  GstHarness *encoder =
      harness_new (BACKEND, "vc2enc name=it slice-width=64 slice-height=64");

  for (int percent = 21; percent <= 28; percent++) {
    const guint bitrate =
        raw_size (&info) * percent / 100 * FEED_FPS / BYTES_PER_KBIT;
    const gsize budget = frame_budget (bitrate);

    configure (encoder, "bitrate=%u", bitrate);

    const gsize size = coded_size (encoder, &info, frame);
    fail_unless (size <= budget && size > budget - budget / 75,
        "%zu bytes for a budget of %zu", size, budget);
  }
  gst_harness_teardown (encoder);
}
GST_END_TEST;

typedef struct
{
  guint64 squares;
  int largest;
} Errors;

static Errors
errors_in (const GstVideoInfo *info, GstBuffer *actual, GstBuffer *source)
{
  GstVideoFrame ours;
  GstVideoFrame theirs;
  Errors errors = {};

  fail_unless (gst_video_frame_map (&ours, info, actual, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&theirs, info, source, GST_MAP_READ));
  for (int c = 0; c < 3; c++) {
    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, c); y++) {
      for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (info, c); x++) {
        const int error = abs ((int) frame_sample (&ours, c, x, y) -
            (int) frame_sample (&theirs, c, x, y));

        errors.squares += (guint64) error * error;
        errors.largest = MAX (errors.largest, error);
      }
    }
  }
  gst_video_frame_unmap (&ours);
  gst_video_frame_unmap (&theirs);
  return errors;
}

GST_START_TEST (test_quantizer_trades_size_for_error)
{
  const GstVideoInfo info = video_of ("I422_10LE", 128, 64, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  g_autoptr (GstBuffer) frame = noise_frame (rand, &info);

  for (int r = 0; r < N_ENCODER_ROUTES; r++) {
    GstHarness *encoder = harness_new (
        BACKEND, "%s rate-control=constant-quantizer", encoder_routes[r]);
    GstHarness *codec = harness_new (BACKEND,
        "%s rate-control=constant-quantizer ! vc2dec", encoder_routes[r]);
    gsize last_size = G_MAXSIZE;
    guint64 last_error = 0;

    for (int quantizer = 0; quantizer <= 48; quantizer += 12) {
      configure (encoder, "quantizer=%d", quantizer);
      configure (codec, "quantizer=%d", quantizer);

      g_autoptr (GstBuffer) decoded = pass_through (codec, &info, frame);
      const gsize size = coded_size (encoder, &info, frame);
      const guint64 error = errors_in (&info, decoded, frame).squares;
      fail_unless (size < last_size);
      fail_unless (quantizer ? error > last_error : error == 0);
      last_size = size;
      last_error = error;
    }
    gst_harness_teardown (encoder);
    gst_harness_teardown (codec);
  }
}
GST_END_TEST;

/* It leaves out faint values that lie far into a block, but no strong one. */
GST_START_TEST (test_cbr_beats_a_constant_quantizer)
{
  const GstVideoInfo info = video_of ("I422_10LE", 512, 256, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  g_autoptr (GstBuffer) frame = fading_frame (rand, &info);
  GstHarness *encoder = harness_new (BACKEND, "vc2enc name=it");
  GstHarness *codec = harness_new (BACKEND, "vc2enc name=it ! vc2dec");

  for (int quantizer = 28; quantizer <= 36; quantizer += 4) {
    configure (
        encoder, "rate-control=constant-quantizer quantizer=%d", quantizer);
    configure (
        codec, "rate-control=constant-quantizer quantizer=%d", quantizer);

    const gsize size = coded_size (encoder, &info, frame);
    g_autoptr (GstBuffer) constant = pass_through (codec, &info, frame);
    configure (codec, "rate-control=cbr bitrate=%zu",
        size * FEED_FPS / BYTES_PER_KBIT);
    g_autoptr (GstBuffer) cbr = pass_through (codec, &info, frame);
    const Errors before = errors_in (&info, constant, frame);
    const Errors after = errors_in (&info, cbr, frame);

    fail_unless (after.squares < before.squares - before.squares / 20);
    fail_unless (after.largest < 2 * before.largest);
  }
  gst_harness_teardown (encoder);
  gst_harness_teardown (codec);
}
GST_END_TEST;

/* A block of half a million zeros and one value, which costs them all. */
GST_START_TEST (test_cbr_keeps_a_lone_speck)
{
  const GstVideoInfo info = video_of ("Y444", 1024, 512, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (9);
  g_autoptr (GstBuffer) source = chessboard_frame (&info, 128, 128);
  GstHarness *codec = harness_new (BACKEND,
      "vc2enc depth=0 slice-width=1024 slice-height=512 bitrate=%d ! vc2dec",
      (1024 * 512 / 8 + 8192) * FEED_FPS / BYTES_PER_KBIT);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, &info, source, GST_MAP_WRITE));
  for (int n = 0; n < 16 * 1024; n++)
    frame_set_sample (
        &frame, 0, n % 1024, n / 1024, g_rand_int_range (rand, 96, 160));
  frame_set_sample (&frame, 0, 1000, 500, 255);
  gst_video_frame_unmap (&frame);

  g_autoptr (GstBuffer) decoded = pass_through (codec, &info, source);
  const Errors errors = errors_in (&info, decoded, source);
  fail_unless (errors.largest > 0 && errors.largest < 16, "%d", errors.largest);
  gst_harness_teardown (codec);
}
GST_END_TEST;

Suite *
encoder_rate_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("encoder-rate", &tcase);

  add_test_on_each_backend (tcase, test_cbr_stays_within_budget);
  add_test_on_each_backend (
      tcase, test_default_rate_leaves_room_for_the_picture);
  add_test_on_each_backend (tcase, test_cbr_spends_a_changing_budget);
  add_test_on_each_backend (
      tcase, test_cbr_spends_its_budget_where_the_scaler_doubles);
  add_test_on_each_backend (tcase, test_quantizer_trades_size_for_error);
  add_test_on_each_backend (tcase, test_cbr_beats_a_constant_quantizer);
  add_test_on_each_backend (tcase, test_cbr_keeps_a_lone_speck);
  return suite;
}
