/* Muxers, FFmpeg and the BBC's validator take what the encoders make. */
#include "tests/check/encoders.h"
#include "tests/check/programs.h"
#include "tests/check/suites.h"
#include "tests/check/temporary.h"

#define VALIDATOR "vc2-bitstream-validator"

static const struct
{
  const char *muxer, *demuxer;
} containers[] = {
  { "identity", "identity" },
  { "matroskamux", "matroskademux" },
  { "qtmux", "qtdemux" },
  { "mpegtsmux", "tsdemux" },
};

/* Encodes a clip into the file "clip", and decodes it on the way into
 * "expected". Its grid of slices is uneven. */
static void
encode_clip (const char *backend, const char *fields, const char *encoder,
    const char *muxer)
{
  pipeline_run (pipeline_new (backend,
      "videotestsrc num-buffers=5 horizontal-speed=3 ! video/x-raw, width=200, "
      "height=120, %s ! %s ! tee name=both ! queue ! %s ! filesink "
      "location=\"%s\" both. ! queue ! vc2dec ! filesink "
      "location=\"%s\"",
      fields, encoder, muxer, temporary_path ("clip"),
      temporary_path ("expected")));
}

static GBytes *
contents_of (const char *name)
{
  char *data;
  gsize size;

  fail_unless (
      g_file_get_contents (temporary_path (name), &data, &size, NULL) &&
      size > 0);
  return g_bytes_new_take (data, size);
}

static void
assert_actual_is_expected (const char *fields, const char *muxer)
{
  g_autoptr (GBytes) actual = contents_of ("actual");
  g_autoptr (GBytes) expected = contents_of ("expected");

  fail_unless (
      g_bytes_equal (actual, expected), "%s differs after %s", fields, muxer);
}

GST_START_TEST (test_containers_give_the_frames_back)
{
  static const char *const fields[N_ENCODER_ROUTES] = { "format=I422_10LE",
    "format=I420, " TOP_FIRST };

  for (size_t c = 0; c < G_N_ELEMENTS (containers); c++) {
    for (int r = 0; r < N_ENCODER_ROUTES; r++) {
      encode_clip (BACKEND, fields[r], encoder_routes[r], containers[c].muxer);
      pipeline_run (pipeline_new (BACKEND,
          "filesrc location=\"%s\" ! %s ! vc2parse ! vc2dec ! filesink "
          "location=\"%s\"",
          temporary_path ("clip"), containers[c].demuxer,
          temporary_path ("actual")));
      assert_actual_is_expected (fields[r], containers[c].muxer);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_ffmpeg_decodes_the_same)
{
  static const char *const fields[] = { "format=I422_10LE", "format=I420",
    "format=Y444_12LE", "format=Y42B, " TOP_FIRST,
    "format=I420_10LE, colorimetry=bt2020-10", "format=Y444, framerate=7/1",
    "format=I420, colorimetry=1:3:5:1", "format=I422_12LE, " BOTTOM_FIRST };

  for (size_t f = 0; f < G_N_ELEMENTS (fields); f++) {
    const char *muxer = containers[f % G_N_ELEMENTS (containers)].muxer;

    encode_clip ("cpu", fields[f], WHOLE_ENCODER, muxer);
    g_free (program_output (
        "ffmpeg -nostdin -v error -y -i clip -fps_mode passthrough "
        "-f rawvideo actual"));
    assert_actual_is_expected (fields[f], muxer);
  }
}
GST_END_TEST;

GST_START_TEST (test_validator_accepts_the_output)
{
  static const char *const settings[] = {
    "rate-control=cbr picture-coding=frames slice-width=0 slice-height=0",
    "rate-control=lossless picture-coding=fields slice-width=99",
    "rate-control=constant-quantizer quantizer=30 slice-width=3 slice-height=2",
    "rate-control=constant-quantizer quantizer=115 picture-coding=frames",
    "rate-control=cbr picture-coding=fields slice-width=0 slice-height=0",
  };
  GstHarness *encoder = harness_new ("cpu", WHOLE_ENCODER);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (GStrv) formats = formats_taken_by ("vc2enc");
  g_autoptr (GstBuffer) stream = gst_buffer_new ();
  GstMapInfo map;

  for (guint n = 0; n < 3 * g_strv_length (formats); n++) {
    const GstVideoInfo info = video_up_to (rand, formats[n / 3], 70, 40,
        truthful_fields[n % G_N_ELEMENTS (truthful_fields)]);
    g_autoptr (GstBuffer) frame = noise_frame (rand, &info);

    configure (encoder, "%s wavelet=%u depth=%d",
        settings[n % G_N_ELEMENTS (settings)], n % N_WAVELETS,
        g_rand_int_range (rand, 0, 6));
    stream = gst_buffer_append (stream, pass_through (encoder, &info, frame));
  }
  gst_harness_teardown (encoder);

  fail_unless (gst_buffer_map (stream, &map, GST_MAP_READ));
  temporary_file ("clip", map.data, map.size);
  gst_buffer_unmap (stream, &map);
  g_free (program_output (VALIDATOR " --no-status clip"));
}
GST_END_TEST;

Suite *
encoder_peers_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("encoder-peers", &tcase);

  add_test_on_each_backend (tcase, test_containers_give_the_frames_back);
  /* The back ends give the same bytes, so one of them will do for these. */
  add_test_unless (
      tcase, test_ffmpeg_decodes_the_same, program_obstacle ("ffmpeg"));
  add_test_unless (
      tcase, test_validator_accepts_the_output, program_obstacle (VALIDATOR));
  return suite;
}
