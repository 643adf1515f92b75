/* A GPU that is missing, or fails, never hangs or aborts. */
#include <dlfcn.h>

#include "tests/check/feed.h"
#include "tests/check/isolation.h"
#include "tests/check/programs.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"
#include "tests/support/damage.h"
#include "tests/support/engines.h"
#include "tests/support/transcript.h"

static const char *const elements[] = { "vc2dec", "vc2entropydec", "vc2wavelet",
  "vc2entropyenc", "vc2enc", "vc2filter" };

static void
assert_starts_on (GstElement *pipeline, const char *backend)
{
  g_auto (GValue) active = G_VALUE_INIT;

  fail_if (gst_element_set_state (pipeline, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE);
  g_object_get_property (
      G_OBJECT (child_named (pipeline, "it")), "active-backend", &active);
  assert_equals_string (
      g_enum_get_value (g_type_class_peek (G_VALUE_TYPE (&active)),
          g_value_get_enum (&active))
          ->value_nick,
      backend);
}

static void
check_no_gpu (int device_id, const char *reason)
{
  for (size_t e = 0; e < G_N_ELEMENTS (elements); e++) {
    GstElement *pipeline = pipeline_new ("cuda",
        "appsrc ! %s name=it cuda-device-id=%d ! fakesink", elements[e],
        device_id);
    GObject *element = G_OBJECT (child_named (pipeline, "it"));

    for (int attempt = 0; attempt < 2; attempt++) {
      gst_util_set_object_arg (element, "backend", "cuda");
      assert_equals_int (gst_element_set_state (pipeline, GST_STATE_PAUSED),
          GST_STATE_CHANGE_FAILURE);
      assert_posted (pipeline, GST_MESSAGE_ERROR, reason);
      gst_element_set_state (pipeline, GST_STATE_NULL);

      gst_util_set_object_arg (element, "backend", "auto");
      assert_starts_on (pipeline, "cpu");
      gst_element_set_state (pipeline, GST_STATE_NULL);
    }
    pipeline_free (pipeline);
  }
}

/* No machine has this device, so the test runs with a GPU and without. */
GST_START_TEST (test_wrong_device)
{
  check_no_gpu (9999,
      gpu_obstacle () ? "Cannot use the GPU: "
                      : "there is no CUDA device 9999");
}
GST_END_TEST;

GST_START_TEST (test_right_device_after_a_wrong_one)
{
  GstElement *pipeline = pipeline_new (
      "auto", "appsrc ! vc2dec name=it cuda-device-id=9999 ! fakesink");

  assert_starts_on (pipeline, "cpu");
  gst_element_set_state (pipeline, GST_STATE_NULL);
  g_object_set (child_named (pipeline, "it"), "cuda-device-id", 0, NULL);
  assert_starts_on (pipeline, "cuda");
  pipeline_free (pipeline);
}
GST_END_TEST;

static const char *const driver_faults[][2] = {
  { "start", "the mock driver failed" },
  { "device", "there is no CUDA device 0" },
  { "context", "no CUDA context could be created" },
};

GST_START_TEST (test_broken_driver)
{
  const char *fault = isolate ("devices", driver_faults[__i__][0]);
  const char *mock = built_program ("check/.libs/libcuda.so.1");

  if (g_strcmp0 (fault, driver_faults[__i__][0]) != 0)
    return;
  /* Once it is loaded, it is what GStreamer finds by that name. */
  g_setenv ("VC2_MOCK_FAULT", driver_faults[__i__][0], TRUE);
  fail_unless (dlopen (mock, RTLD_NOW), "%s", dlerror ());
  check_no_gpu (-1, driver_faults[__i__][1]);
}
GST_END_TEST;

/* A real back end, one of whose calls fails. */
static struct
{
  Vc2Backend backend;
  const Vc2Backend *real;
  int calls_left;
  int blocks;
} faulty;

static bool
survives (Vc2Lane *lane)
{
  return --faulty.calls_left != 0 ||
      vc2_fail (&lane->error, VC2_ERROR_DEVICE, "The planned failure");
}

/* As on a card that is too old, this fails after the driver has started. */
static void
faulty_open (Vc2Lane *lane)
{
  lane->backend = faulty.real;
  if (survives (lane))
    faulty.real->open (lane);
  lane->backend = &faulty.backend;
}

static void *
faulty_alloc (Vc2Lane *lane, size_t size)
{
  if (!survives (lane))
    return NULL;
  faulty.blocks++;
  return faulty.real->alloc (lane, size);
}

static void
faulty_release (Vc2Lane *lane, void *memory)
{
  faulty.blocks -= memory != NULL;
  faulty.real->release (lane, memory);
}

/* This is where the failure of a kernel shows. */
static void
faulty_wait (Vc2Lane *lane)
{
  faulty.real->wait (lane);
  survives (lane);
}

static Vc2Engine *
faulty_engine_new (const Vc2Backend *real, int failing_call)
{
  faulty.real = real;
  faulty.backend = *real;
  faulty.backend.open = faulty_open;
  faulty.backend.alloc = faulty_alloc;
  faulty.backend.release = faulty_release;
  faulty.backend.wait = faulty_wait;
  faulty.calls_left = failing_call;
  return vc2_engine_new (&faulty.backend, NULL, 1, NULL);
}

/* Returns false once @call is past the last that decoding @stream makes. */
static bool
check_failure (
    Vc2Engine *sound, const Stream *stream, DecodeOptions options, int call)
{
  const GByteArray *bytes = stream->bytes;
  Vc2Engine *engine = faulty_engine_new (vc2_engine_backend (sound), call);

  if (engine) {
    g_auto (Transcript) failing =
        transcribe (engine, bytes->data, bytes->len, options);
    g_auto (Transcript) after = {};

    if (faulty.calls_left > 0) {
      call = faulty.calls_left = 0;
    } else {
      fail_unless (failing.failed > 0);
      fail_unless (engines_agree ((Vc2Engine *[]){ engine, sound }, bytes->data,
          bytes->len, options, &after));
    }
    vc2_engine_free (engine);
  }
  assert_equals_int (faulty.blocks, 0);
  return call > 0;
}

GST_START_TEST (test_any_call_may_fail)
{
  Vc2Engine *sound = engine_new (BACKEND, 1, NULL);

  for (int seed = 0; seed < 3; seed++) {
    g_autoptr (Stream) stream = stream_to_damage (seed, 16);
    int call = 1;

    while (check_failure (sound, stream, decode_options (seed, 1 << 20), call))
      call++;
    fail_unless (call > 3);
  }
  vc2_engine_free (sound);
}
GST_END_TEST;

static GstFlowReturn
allocate_nothing (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  return GST_FLOW_ERROR;
}

/* Makes every kind of pool run out of memory, or undoes that. */
static void
toggle_pools (void)
{
  static const char *const types[] = { "GstBufferPool", "GstVideoBufferPool",
    "GstCudaBufferPool" };
  static GstBufferPoolClass saved[G_N_ELEMENTS (types)];

  for (size_t t = 0; t < G_N_ELEMENTS (types); t++) {
    const GType type = g_type_from_name (types[t]);
    GstBufferPoolClass *klass = type ? g_type_class_peek (type) : NULL;

    if (klass && klass->alloc_buffer == allocate_nothing) {
      klass->alloc_buffer = saved[t].alloc_buffer;
    } else if (klass) {
      saved[t] = *klass;
      klass->alloc_buffer = allocate_nothing;
    }
  }
}

/* The harness keeps what comes out, so a pool must go on allocating. */
static void
check_out_of_memory (const char *backend, const char *line, gboolean at_once)
{
  g_autoptr (Stream) stream = random_stream (small_format (), 1);
  g_autoptr (GstHarness) harness = harness_new (backend, "%s", line);
  const GstVideoInfo info = video_of ("I420", 48, 32, PROGRESSIVE);
  g_autoptr (GstBuffer) frame = noise_frame (stream->rand, &info);
  const gboolean decodes = strstr (line, "dec") != NULL;
  GstFlowReturn flow = GST_FLOW_OK;
  int pushed = 0;

  if (decodes)
    gst_harness_set_src_caps_str (harness, PARSED_CAPS);
  for (; pushed < 20 && flow == GST_FLOW_OK; pushed++) {
    const gboolean starved = at_once || pushed > 0;

    if (starved)
      toggle_pools ();
    flow = decodes ? gst_harness_push (
                         harness, stream_buffer (stream, 0, stream->bytes->len))
                   : feed (harness, &info, frame);
    if (starved)
      toggle_pools ();
  }
  fail_unless (
      flow == GST_FLOW_ERROR, "%s: %s", line, gst_flow_get_name (flow));
  assert_posted (harness->element, GST_MESSAGE_ERROR, "Out of memory");
}

GST_START_TEST (test_pool_out_of_memory)
{
  static const char *const lines[] = { "vc2dec n-threads=2",
    "vc2entropydec n-threads=2", "vc2wavelet", "vc2filter blur-radius=1",
    "vc2enc n-threads=2" };

  /* The first of these also creates the classes of the pools. */
  for (size_t n = 0; n < G_N_ELEMENTS (lines); n++) {
    check_out_of_memory (BACKEND, lines[n], FALSE);
    check_out_of_memory (BACKEND, lines[n], TRUE);
  }
}
GST_END_TEST;

Suite *
devices_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("devices", &tcase);

  tcase_add_test (tcase, test_wrong_device);
  add_gpu_test (tcase, test_right_device_after_a_wrong_one);
#ifdef HAVE_CUDA
  tcase_add_loop_test (
      tcase, test_broken_driver, 0, G_N_ELEMENTS (driver_faults));
#else
  add_gpu_test (tcase, test_broken_driver);
#endif
  add_test_on_each_backend (tcase, test_any_call_may_fail);
  add_test_on_each_backend (tcase, test_pool_out_of_memory);
  return suite;
}
