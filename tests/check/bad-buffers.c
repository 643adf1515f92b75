/* A buffer that does not fit its caps is an error, and is never read. */
#include "tests/check/feed.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"

/* Takes @caps. */
static void
assert_buffer_refused (const char *backend, const char *element, GstCaps *caps,
    GstBuffer *buffer, const char *words)
{
  g_autoptr (GstHarness) harness = harness_new (backend, "%s", element);

  gst_harness_set_src_caps (harness, caps);
  assert_equals_int (
      gst_harness_push (harness, gst_buffer_ref (buffer)), GST_FLOW_ERROR);
  assert_posted (harness->element, GST_MESSAGE_ERROR, words);
  assert_equals_int (gst_harness_buffers_received (harness), 0);
}

GST_START_TEST (test_coefficients_with_a_missing_or_wrong_meta)
{
  static const char *const readers[] = { "vc2wavelet", "vc2entropyenc" };
  const GstVideoInfo info = video_of ("I420", 48, 32, PROGRESSIVE);
  g_autoptr (GstHarness) writer = harness_new (BACKEND, "vc2wavelet");
  g_autoptr (GstBuffer) frame = chessboard_frame (&info, 0, 255);
  g_autoptr (GstBuffer) good = pass_through (writer, &info, frame);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (writer->sinkpad);
  g_autoptr (GstBuffer) bare = gst_buffer_new ();
  g_autoptr (GstBuffer) cut = gst_buffer_copy (good);

  gst_buffer_append_memory (bare, gst_buffer_get_all_memory (good));
  gst_buffer_set_size (cut, 1000);
  for (size_t r = 0; r < G_N_ELEMENTS (readers); r++) {
    GstCaps *other = gst_caps_copy (caps);

    gst_caps_set_simple (other, "width", G_TYPE_INT, 64, NULL);
    assert_buffer_refused (BACKEND, readers[r], other, good, "does not fit");
    assert_buffer_refused (
        BACKEND, readers[r], gst_caps_ref (caps), cut, "does not fit");
    assert_buffer_refused (
        BACKEND, readers[r], gst_caps_ref (caps), bare, "has no meta");
  }
}
GST_END_TEST;

GST_START_TEST (test_video_buffer_too_small)
{
  static const char *const readers[] = { "vc2wavelet", "vc2enc",
    "vc2filter blur-radius=1" };
  const GstVideoInfo info = video_of ("I420", 48, 32, PROGRESSIVE);
  const GstVideoInfo smaller = video_of ("I420", 48, 30, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  GstBuffer *frames[] = { chessboard_frame (&smaller, 0, 255),
    random_video_buffer (rand, &smaller, 0),
    random_video_buffer (rand, &info, 0), random_video_buffer (rand, &info, 0),
    gst_buffer_new () };

  /* These two have metas that claim more than there is. */
  gst_buffer_set_size (
      frames[2], (gssize) gst_buffer_get_video_meta (frames[2])->offset[2] + 1);
  gst_buffer_get_video_meta (frames[3])->stride[2] *= 8;
  for (size_t b = 0; b < G_N_ELEMENTS (frames); b++) {
    for (size_t r = 0; r < G_N_ELEMENTS (readers); r++)
      assert_buffer_refused (BACKEND, readers[r],
          gst_video_info_to_caps (&info), frames[b], "too small");
    gst_buffer_unref (frames[b]);
  }
}
GST_END_TEST;

Suite *
bad_buffers_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("bad-buffers", &tcase);

  add_test_on_each_backend (
      tcase, test_coefficients_with_a_missing_or_wrong_meta);
  add_test_on_each_backend (tcase, test_video_buffer_too_small);
  return suite;
}
