/* Input past a limit is refused at once, and garbage is searched in one pass.
 */
#include <sys/resource.h>

#include "codec/frame.h"
#include "tests/check/isolation.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"
#include "tests/support/spans.h"

/* Half of the smallest picture here, and room for a sanitizer's threads. */
#define SPARE_MEMORY (192 << 20)
#define CPU_SECONDS 60

typedef struct
{
  int width, height;
  int depth, columns, rows;
  const char *refusal;
} Claim;

static const Claim too_much[] = {
  { 16385, 8000, 1, 1, 1, "picture size of 16385x8000" },
  { 8000, 16385, 1, 1, 1, "picture size of 8000x16385" },
  { 16384, 8193, 1, 1, 1, "picture size of 16384x8193" },
  { 1 << 30, 1 << 30, 1, 1, 1, "picture size of 1073741824x" },
  { 16384, 8192, 11, 1, 1, "transform depth of 11" },
  { 16384, 8192, 1, 65536, 1, "grid of 65536x1" },
  { 16384, 8192, 1, 2048, 2049, "grid of 2048x2049" },
};

/* The headers of a High Quality picture, with no size and no slices. */
static void
put_picture_header (GByteArray *bytes, const Claim *claim)
{
  const int fields[] = { VC2_WAVELET_HAAR0, claim->depth, claim->columns,
    claim->rows, 0, 1 };
  BitWriter writer = { bytes, 0 };
  guint8 start[VC2_UNIT_HEADER_BYTES + 4] = {};

  vc2_unit_write (start, VC2_CODE_HIGH_QUALITY_PICTURE, 0, 0);
  g_byte_array_append (bytes, start, sizeof start);
  for (size_t f = 0; f < G_N_ELEMENTS (fields); f++)
    put_uint (&writer, fields[f]);
  put_flag (&writer, FALSE);
  put_align (&writer);
}

static Stream *
stream_claiming (const Claim *claim)
{
  Stream *stream = stream_new (1);
  StreamFormat format = small_format ();

  format.width = claim->width;
  format.height = claim->height;
  format.chroma_format = STREAM_444;
  stream_put_sequence_header (stream, &format);
  put_picture_header (stream->bytes, claim);
  return stream;
}

static void
cap_resources (void)
{
  g_autofree char *status = NULL;

  fail_unless (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));

  const rlim_t memory = SPARE_MEMORY +
      1024 *
          g_ascii_strtoull (
              strstr (status, "VmData:") + strlen ("VmData:"), NULL, 10);
  fail_if (setrlimit (RLIMIT_DATA, &(struct rlimit){ memory, memory }));
  fail_if (
      setrlimit (RLIMIT_CPU, &(struct rlimit){ CPU_SECONDS, CPU_SECONDS }));
}

static void
check_refusals (const char *backend)
{
  static const char *const elements[] = { "vc2dec n-threads=1",
    "vc2entropydec n-threads=1", "vc2parse ! vc2dec n-threads=1" };

  for (size_t c = 0; c < G_N_ELEMENTS (too_much); c++) {
    g_autoptr (Stream) stream = stream_claiming (&too_much[c]);

    for (size_t e = 0; e < G_N_ELEMENTS (elements); e++) {
      g_autoptr (GstHarness) harness = harness_new (backend, "%s", elements[e]);

      gst_harness_set_src_caps_str (harness, PARSED_CAPS);
      if (gst_harness_push (harness,
              stream_buffer (stream, 0, stream->bytes->len)) == GST_FLOW_OK)
        gst_harness_push_event (harness, gst_event_new_eos ());
      assert_posted (harness->element, GST_MESSAGE_ERROR, too_much[c].refusal);
    }
  }
}

GST_START_TEST (test_refused_by_name)
{
  check_refusals (BACKEND);
}
GST_END_TEST;

GST_START_TEST (test_refused_under_a_cap)
{
  if (isolate ("limits", "under a cap")) {
    cap_resources ();
    check_refusals ("cpu");
  }
}
GST_END_TEST;

GST_START_TEST (test_unspent_bitrate_takes_no_memory)
{
  if (isolate ("limits", "under a cap")) {
    cap_resources ();
    pipeline_run (pipeline_new ("cpu",
        "videotestsrc num-buffers=2 ! video/x-raw,format=I420 ! "
        "vc2enc n-threads=1 bitrate=%u ! fakesink",
        G_MAXUINT));
  }
}
GST_END_TEST;

GST_START_TEST (test_the_limits_themselves_are_allowed)
{
  g_autoptr (Stream) stream =
      stream_claiming (&(Claim){ 16384, 8192, 4, 2048, 2048, NULL });
  Vc2Sequence sequence = {};
  Vc2Frame frame;

  fail_unless (vc2_frame_read (
      &frame, &sequence, stream->bytes->data, stream->bytes->len, NULL));
  assert_equals_int (frame.n_pictures, 1);
}
GST_END_TEST;

/* The size is refused before a byte is read. */
GST_START_TEST (test_frame_past_1_gib)
{
  g_autoptr (GError) error = NULL;
  Vc2Frame frame;

  fail_if (vc2_frame_read (&frame, &(Vc2Sequence){}, (const uint8_t *) "",
      VC2_MAX_FRAME_BYTES + 1, &error));
  fail_unless (strstr (error->message, "limit of 1 GiB"));
}
GST_END_TEST;

enum
{
  GARBAGE_NOISE,
  GARBAGE_PREFIXES,
  GARBAGE_FALSE_SIZES,
  GARBAGE_ENDLESS_PICTURES,
  GARBAGE_KINDS,
};

/* After a good start, so that the framer takes each unit seriously. */
static Framing
search_garbage (int kind, gsize size)
{
  const Claim endless = { 16384, 8192, 1, 2048, 2048, NULL };
  g_autoptr (Stream) stream = stream_claiming (&endless);
  guint8 unit[VC2_UNIT_HEADER_BYTES];

  vc2_unit_write (unit, VC2_CODE_HIGH_QUALITY_PICTURE, size / 2 + 1, 0);
  while (stream->bytes->len < size) {
    const guint32 noise = g_rand_int (stream->rand);

    if (kind == GARBAGE_ENDLESS_PICTURES)
      put_picture_header (stream->bytes, &endless);
    else if (kind == GARBAGE_NOISE)
      g_byte_array_append (stream->bytes, (guint8 *) &noise, sizeof noise);
    else
      g_byte_array_append (stream->bytes, unit,
          kind == GARBAGE_PREFIXES ? VC2_UNIT_PREFIX_BYTES : sizeof unit);
  }
  return frame_stream (stream->bytes->data, size, size / 16);
}

GST_START_TEST (test_garbage_takes_linear_work)
{
  g_auto (Framing) small = search_garbage (__i__, 64 << 10);
  g_auto (Framing) large = search_garbage (__i__, 512 << 10);

  fail_unless (
      large.peeks < 12 * small.peeks && large.offered < 16 * small.offered,
      "8 times the garbage takes %.1f times the peeks and %.1f times the bytes",
      (double) large.peeks / (double) small.peeks,
      (double) large.offered / (double) small.offered);
}
GST_END_TEST;

Suite *
limits_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("limits", &tcase);

  add_test_on_each_backend (tcase, test_refused_by_name);
  tcase_add_test (tcase, test_refused_under_a_cap);
  tcase_add_test (tcase, test_unspent_bitrate_takes_no_memory);
  tcase_add_test (tcase, test_the_limits_themselves_are_allowed);
  tcase_add_test (tcase, test_frame_past_1_gib);
  tcase_add_loop_test (tcase, test_garbage_takes_linear_work, 0, GARBAGE_KINDS);
  return suite;
}
