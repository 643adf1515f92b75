/* Long runs, and storms of changes while pictures are in flight. */
#include <malloc.h>

#include "tests/check/dirac-streams.h"
#include "tests/check/feed.h"
#include "tests/check/suites.h"

#define N_PIPELINES 100
#define STORM_FRAMES 200

static int
count_threads (void)
{
  g_autoptr (GDir) threads = g_dir_open ("/proc/self/task", 0, NULL);
  int count = 0;

  while (g_dir_read_name (threads))
    count++;
  return count;
}

static size_t
heap_in_use (void)
{
  const struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
}

/* Returns the CUDA context that the pipeline was given, if any. */
static GObject *
run_every_element (const char *backend)
{
  GstElement *pipeline = pipeline_new (backend,
      "videotestsrc num-buffers=2 ! video/x-raw,format=I420,width=64,height=32 "
      "! vc2enc n-threads=2 ! vc2parse ! vc2entropydec n-threads=2 ! "
      "vc2wavelet n-threads=1 ! vc2filter n-threads=1 blur-radius=1 ! "
      "vc2wavelet n-threads=1 ! vc2entropyenc n-threads=2 ! "
      "vc2dec n-threads=2 ! fakesink");
  g_autoptr (GstContext) given =
      gst_element_get_context (pipeline, "gst.cuda.context");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pipeline_await (pipeline, GST_MESSAGE_EOS);
  pipeline_free (pipeline);
  return given ? g_value_get_object (gst_structure_get_value (
                     gst_context_get_structure (given), "gst.cuda.context"))
               : NULL;
}

/* Each buffer of device or pinned memory holds a reference to its context. */
GST_START_TEST (test_pipelines_leave_nothing_behind)
{
  /* GLib keeps idle threads, and the driver and its tools keep records. */
  const int spare_threads = 20;
  const size_t spare_bytes = __i__ ? 64 << 20 : 256 << 10;
  const GObject *context = run_every_element (BACKEND);
  const guint references = context ? context->ref_count : 0;
  const int threads = count_threads ();
  const size_t heap = heap_in_use ();

  fail_unless (context || gpu_obstacle ());
  for (int n = 0; n < N_PIPELINES; n++)
    run_every_element (BACKEND);
  assert_equals_int (context ? context->ref_count : 0, references);
  fail_unless (count_threads () <= threads + spare_threads);
  fail_unless (heap_in_use () <= heap + spare_bytes, "%zu bytes are lost",
      heap_in_use () - heap);
}
GST_END_TEST;

static void
assert_seeks_and_plays (
    Player *player, const Stream *stream, int first, int end)
{
  player_seek (player, 1, GST_SEEK_FLAG_ACCURATE, first * FRAME_DURATION,
      GST_CLOCK_TIME_NONE);
  for (int f = first; f < end; f++) {
    g_autoptr (GstSample) sample = player_next (player);

    assert_equals_uint64 (sample_time (sample), f * FRAME_DURATION);
    assert_sample_decoded (sample, stream_frame (stream, f));
  }
}

/* GstBin itself may lose a change of state that overtakes another. */
static void
settle (Player *player)
{
  assert_equals_int (
      gst_element_get_state (player->pipeline, NULL, NULL, PATIENCE),
      GST_STATE_CHANGE_SUCCESS);
}

/* The seeks wait neither for the new state nor for each other. */
static void
jostle (Player *player, GRand *rand, int n_frames)
{
  for (int change = 0; change < 2; change++) {
    const GstState state =
        random_between (rand, GST_STATE_READY, GST_STATE_PLAYING);

    gst_element_set_state (player->pipeline, state);
    for (int seeks = random_between (rand, 0, 4); seeks > 0; seeks--)
      gst_element_seek_simple (player->pipeline, GST_FORMAT_TIME,
          GST_SEEK_FLAG_FLUSH,
          random_between (rand, 0, n_frames - 1) * FRAME_DURATION);
    settle (player);
  }
}

static void
check_seeks_in_a_storm (
    const char *backend, const char *decoder, const Stream *stream)
{
  const int n_frames = (int) stream->frames->len;
  g_autofree char *line = g_strconcat ("vc2parse ! ", decoder, NULL);
  g_autoptr (Player) player = player_new (backend, line,
      temporary_file ("storm", stream->bytes->data, stream->bytes->len));

  for (int round = 0; round < 25; round++) {
    const int first = random_between (stream->rand, 0, n_frames - 4);

    jostle (player, stream->rand, n_frames);
    assert_seeks_and_plays (player, stream, first, first + 4);
  }
  assert_seeks_and_plays (player, stream, 0, n_frames);
  assert_player_ends (player);
}

GST_START_TEST (test_storm_of_seeks_and_state_changes)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 16);
  g_autoptr (Dirac) dirac = long_gop_new (OPEN_GOPS, false);

  for (int d = 0; d < N_DECODERS; d++)
    check_seeks_in_a_storm (BACKEND, decoders[d], stream);
  check_seeks_in_a_storm (BACKEND, decoders[0], dirac->stream);
}
GST_END_TEST;

/* On the way to READY, the source pad stops while the sink pad still runs. */
GST_START_TEST (test_end_of_stream_during_shutdown_is_no_error)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 1);
  g_autoptr (GstHarness) harness =
      parsing_harness_new (BACKEND, "vc2entropydec name=it", "");

  push_frames (harness, stream, 0, 1);
  assert_equals_int (gst_harness_buffers_received (harness), 1);
  gst_pad_set_active (
      child_named (harness->element, "it")->srcpads->data, FALSE);
  gst_harness_push_event (harness, gst_event_new_eos ());
  assert_equals_string (
      pop_message_text (harness->element, GST_MESSAGE_ERROR), NULL);
}
GST_END_TEST;

typedef struct
{
  GstElement *element;
  int stop;
} Meddler;

static gpointer
change_transform (gpointer data)
{
  Meddler *meddler = data;

  for (guint n = 0; !g_atomic_int_get (&meddler->stop); n++) {
    g_object_set (meddler->element, "wavelet", n % 7, "depth", 1 + n % 3, NULL);
    g_usleep (50);
  }
  return NULL;
}

static gpointer
ask_for_position (gpointer data)
{
  Meddler *meddler = data;
  g_autoptr (GstPad) pad = gst_element_get_static_pad (meddler->element, "src");
  gint64 position = 0;

  while (!g_atomic_int_get (&meddler->stop) && position <= 0)
    gst_pad_query_position (pad, GST_FORMAT_TIME, &position);
  return GINT_TO_POINTER (position <= 0);
}

/* Muxers and players ask at any time. TSan watches this one. */
GST_START_TEST (test_queries_while_the_parser_starts_and_stops)
{
  g_autoptr (GstElement) parser =
      gst_object_ref_sink (gst_element_factory_make ("vc2parse", NULL));
  Meddler meddler = { parser, FALSE };
  GThread *thread = g_thread_new ("meddler", ask_for_position, &meddler);

  for (int n = 0; n < 1000; n++)
    assert_equals_int (gst_element_set_state (
                           parser, n % 2 ? GST_STATE_NULL : GST_STATE_PAUSED),
        GST_STATE_CHANGE_SUCCESS);
  g_atomic_int_set (&meddler.stop, TRUE);
  fail_unless (g_thread_join (thread), "it moved with no input");
}
GST_END_TEST;

static const char *const round_trips[] = {
  "vc2enc name=it rate-control=lossless n-threads=3 ! vc2dec n-threads=3",
  "vc2wavelet name=it ! vc2entropyenc rate-control=lossless n-threads=3 ! "
  "vc2entropydec n-threads=3 ! vc2wavelet",
};

static void
check_round_trip_in_a_storm (const char *backend, const char *line)
{
  static const char *const formats[] = { "I420", "Y444", "I422_10LE" };
  g_autoptr (GstHarness) harness = harness_new (backend, "%s", line);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autofree GstVideoInfo *infos = g_new (GstVideoInfo, STORM_FRAMES);
  GstBuffer *frames[STORM_FRAMES];
  Meddler meddler = { child_named (harness->element, "it"), FALSE };
  GThread *thread = g_thread_new ("meddler", change_transform, &meddler);
  GstFlowReturn flow = GST_FLOW_OK;

  harness_feed_as_file (harness);
  for (int f = 0; f < STORM_FRAMES; f++) {
    infos[f] = f > 0 && random_between (rand, 0, 5)
        ? infos[f - 1]
        : video_up_to (rand, formats[f % 3], 48, 48, PROGRESSIVE);
    frames[f] = noise_frame (rand, &infos[f]);
    if (flow == GST_FLOW_OK)
      flow = feed (harness, &infos[f], frames[f]);
  }
  g_atomic_int_set (&meddler.stop, TRUE);
  g_thread_join (thread);
  assert_equals_int (flow, GST_FLOW_OK);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));

  assert_equals_int (gst_harness_buffers_in_queue (harness), STORM_FRAMES);
  for (int f = 0; f < STORM_FRAMES; f++) {
    g_autoptr (GstBuffer) output = gst_harness_pull (harness);

    assert_equals_uint64 (GST_BUFFER_PTS (output), f * FRAME_DURATION);
    assert_frames_equal (&infos[f], output, frames[f]);
    gst_buffer_unref (frames[f]);
  }
}

GST_START_TEST (test_storm_of_caps_and_properties)
{
  for (size_t n = 0; n < G_N_ELEMENTS (round_trips); n++)
    check_round_trip_in_a_storm (BACKEND, round_trips[n]);
}
GST_END_TEST;

GST_START_TEST (test_storm_of_discard_levels)
{
  const int n_frames = 40;
  g_autoptr (Stream) stream = random_stream (small_format (), n_frames);
  g_autoptr (GstHarness) harness =
      parsing_harness_new (BACKEND, "vc2dec name=it n-threads=3", "");

  harness_feed_as_file (harness);
  for (int f = 0; f < n_frames; f++) {
    configure (harness, "discard-levels=%d", f / 3 % 4);
    push_frames (harness, stream, f, f + 1);
  }
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));

  assert_equals_int (gst_harness_buffers_in_queue (harness), n_frames);
  for (int f = 0; f < n_frames; f++) {
    g_autoptr (GstBuffer) output = gst_harness_pull (harness);

    assert_equals_uint64 (GST_BUFFER_PTS (output), f * FRAME_DURATION);
  }
}
GST_END_TEST;

/* Each element is gone before the next reads its output. */
GST_START_TEST (test_buffers_outlive_their_element)
{
  static const char *const steps[] = { "vc2filter video-direction=180",
    "vc2wavelet", "vc2entropyenc rate-control=lossless", "vc2entropydec",
    "vc2wavelet video-direction=180", "vc2enc rate-control=lossless",
    "vc2dec" };
  const GstVideoInfo info = video_of ("I420", 48, 32, PROGRESSIVE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GstBuffer) source = noise_frame (rand, &info);
  g_autoptr (GstBuffer) buffer = gst_buffer_ref (source);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);

  for (size_t s = 0; s < G_N_ELEMENTS (steps); s++) {
    g_autoptr (GstHarness) harness = harness_new (BACKEND, "%s", steps[s]);

    gst_harness_set_sink_caps_str (harness,
        CUDA_VIDEO "; video/x-vc2-coefficients(memory:CUDAMemory); "
                   "video/x-raw; video/x-vc2-coefficients; video/x-dirac");
    gst_harness_set_src_caps (harness, g_steal_pointer (&caps));
    assert_equals_int (
        gst_harness_push (harness, g_steal_pointer (&buffer)), GST_FLOW_OK);
    fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
    buffer = gst_harness_try_pull (harness);
    fail_unless (buffer, "%s gave nothing", steps[s]);
    caps = gst_pad_get_current_caps (harness->sinkpad);
  }
  assert_frames_equal (&info, buffer, source);
}
GST_END_TEST;

Suite *
life_cycle_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("life-cycle", &tcase);

  add_test_on_each_backend (tcase, test_pipelines_leave_nothing_behind);
  add_test_on_each_backend (tcase, test_storm_of_seeks_and_state_changes);
  add_test_on_each_backend (
      tcase, test_end_of_stream_during_shutdown_is_no_error);
  tcase_add_test (tcase, test_queries_while_the_parser_starts_and_stops);
  add_test_on_each_backend (tcase, test_storm_of_caps_and_properties);
  add_test_on_each_backend (tcase, test_storm_of_discard_levels);
  add_test_on_each_backend (tcase, test_buffers_outlive_their_element);
  return suite;
}
