/* The transforms and entropy decoding, on each CPU tier and on the GPU. */
#include "cpu/backend.h"
#include "tests/check/stage-runner.h"
#include "tests/check/suites.h"
#include "tests/check/tiers.h"
#include "tests/support/random-streams.h"

#define MAX_DEPTH 5
#define DD13_7 2

/* Tests are numbered by their engine: a CPU tier, or this. */
#define GPU ((int) VC2_TIERS)

/* Each case runs on one thread or on several, at random. */
static Vc2Engine *engines[GPU + 1][2];
static StageRunner runner;

static void
setup (void)
{
  runner.rand = g_rand_new_with_seed (1);
}

static void
teardown (void)
{
  g_rand_free (runner.rand);
  for (size_t e = 0; e < G_N_ELEMENTS (engines); e++) {
    g_clear_pointer (&engines[e][0], vc2_engine_free);
    g_clear_pointer (&engines[e][1], vc2_engine_free);
  }
}

static void
begin_case (int engine, const StreamFormat *format, RefTransform transform)
{
  const int threaded = g_rand_boolean (runner.rand);
  const int n_threads = threaded ? 3 : 1;

  if (!engines[engine][threaded])
    engines[engine][threaded] = engine == GPU
        ? engine_new ("cuda", n_threads, NULL)
        : tier_engine_new (engine, n_threads);
  runner.engine = engines[engine][threaded];
  g_snprintf (runner.context, sizeof runner.context,
      "engine %d on %d threads, %s %dx%d at %d bits, wavelets %d/%d, depths "
      "%d+%d",
      engine, n_threads, format->low_delay ? "LD" : "HQ", format->width,
      format->height, format->luma_bits, transform.wavelet,
      transform.horizontal_wavelet, transform.depth,
      transform.horizontal_depth);
}

static StreamFormat
plain_format (int width, int height, int chroma_format, int bits)
{
  return (StreamFormat){ .width = width,
    .height = height,
    .chroma_format = chroma_format,
    .luma_bits = bits,
    .chroma_bits = bits };
}

static RefTransform
symmetric (int wavelet, int depth)
{
  return (RefTransform){ wavelet, wavelet, depth, 0 };
}

static void
transform_pattern (
    int engine, StreamFormat format, RefTransform transform, Pattern pattern)
{
  RefArray samples[3];

  begin_case (engine, &format, transform);
  for (int c = 0; c < 3; c++)
    samples[c] = random_samples (runner.rand, &format, c, pattern);
  check_transforms (&runner, &format, transform, samples);
  for (int c = 0; c < 3; c++)
    ref_array_clear (&samples[c]);
}

GST_START_TEST (test_transforms_at_each_depth)
{
  static const int bit_depths[] = { 8, 10, 12, 16 };

  for (int wavelet = 0; wavelet < REF_WAVELETS; wavelet++) {
    for (int depth = 0; depth <= MAX_DEPTH; depth++) {
      for (size_t b = 0; b < G_N_ELEMENTS (bit_depths); b++) {
        const int width = random_between (runner.rand, 33, 99);
        const int height = random_between (runner.rand, 17, 49);

        transform_pattern (__i__,
            plain_format (width, height, (int) b % 3, bit_depths[b]),
            symmetric (wavelet, depth), (wavelet + depth + b) % PATTERNS);
      }
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_transforms_of_tiny_pictures)
{
  static const int sizes[][2] = { { 1, 1 }, { 1, 9 }, { 9, 1 }, { 2, 2 },
    { 3, 5 }, { 4, 7 }, { 8, 8 }, { 17, 2 } };

  for (int wavelet = 0; wavelet < REF_WAVELETS; wavelet++) {
    for (size_t s = 0; s < G_N_ELEMENTS (sizes); s++)
      transform_pattern (__i__,
          plain_format (sizes[s][0], sizes[s][1], STREAM_444, s % 2 ? 8 : 10),
          symmetric (wavelet, random_between (runner.rand, 1, 3)),
          PATTERN_NOISE);
  }
}
GST_END_TEST;

/* Large enough for tiles, strips and warps to meet. */
GST_START_TEST (test_transforms_of_large_pictures)
{
  for (int wavelet = 0; wavelet < REF_WAVELETS; wavelet++) {
    transform_pattern (__i__, plain_format (2110, 38, STREAM_422, 10),
        symmetric (wavelet, 2), PATTERN_EXTREME_NOISE);
    transform_pattern (__i__, plain_format (70, 1046, STREAM_420, 8),
        symmetric (wavelet, 3), PATTERN_NOISE);
  }
  transform_pattern (__i__, plain_format (2114, 522, STREAM_420, 10),
      symmetric (DD13_7, 4), PATTERN_NOISE);
}
GST_END_TEST;

static Stream *
begin_stream (int engine, const StreamFormat *format, RefTransform transform,
    const StreamCoding *coding, int spike_bits)
{
  Stream *stream = stream_new (g_rand_int (runner.rand));

  begin_case (engine, format, transform);
  stream_put_sequence_header (stream, format);
  stream_put_noise (stream, transform, coding, spike_bits);
  return stream;
}

GST_START_TEST (test_random_streams)
{
  for (int i = 0; i < 150; i++) {
    const StreamFormat format = random_format (runner.rand, i % 3 ? 80 : 12);
    const RefTransform transform = random_transform (runner.rand, &format);
    const StreamCoding coding = random_coding (runner.rand, &format);
    g_autoptr (Stream) stream =
        begin_stream (__i__, &format, transform, &coding, format.luma_bits);

    check_decoding (&runner, stream);
  }
}
GST_END_TEST;

/* Checks a frame in each profile, and returns in how many it had to be wide. */
static int
check_profiles (int engine, StreamFormat format, RefTransform transform,
    Slicing slicing, int spike_bits,
    bool (*check) (StageRunner *, const Stream *))
{
  int n_wide = 0;

  for (int low_delay = 0; low_delay < 2; low_delay++) {
    format.low_delay = low_delay;

    g_autoptr (Stream) stream = begin_stream (engine, &format, transform,
        &(StreamCoding){ .slicing = slicing }, spike_bits);
    n_wide += check (&runner, stream);
  }
  return n_wide;
}

GST_START_TEST (test_large_streams)
{
  const Slicing slicing = { .columns = 33, .rows = 17, .quantiser_spread = 40 };
  StreamFormat format = plain_format (2084, 530, STREAM_420, 10);

  check_profiles (
      __i__, format, symmetric (DD13_7, 3), slicing, 10, check_decoding);

  /* The DC band has more rows than a block has threads. */
  check_profiles (__i__, plain_format (74, 2110, STREAM_422, 10),
      symmetric (DD13_7, 1), slicing, 10, check_decoding);

  format = plain_format (2124, 70, STREAM_422, 8);
  format.extended = true;
  check_profiles (__i__, format, (RefTransform){ 1, DD13_7, 1, 2 }, slicing, 8,
      check_decoding);
}
GST_END_TEST;

/* Slices that are all alike have faster paths, and a tile starts inside one. */
GST_START_TEST (test_even_slices_of_each_width)
{
  for (int width = 2; width <= 40; width += 2) {
    const Slicing slicing = {
      .columns = 2100 / width, .rows = 2, .quantiser_spread = 30
    };

    check_profiles (__i__,
        plain_format (slicing.columns * width, 8, STREAM_444, 8),
        symmetric (DD13_7, 1), slicing, 8, check_decoding);
  }
}
GST_END_TEST;

/* Only their difference counts, and that stops at zero (13.5.5). */
GST_START_TEST (test_largest_indices_and_matrix_entries)
{
  const StreamFormat format = plain_format (96, 64, STREAM_422, 10);

  for (int lowest = 0; lowest <= 235; lowest += 235) {
    const StreamCoding coding = { .slicing = { .columns = 12,
                                      .rows = 8,
                                      .matrix = { 255, 254, 240, 225 },
                                      .quantiser = lowest,
                                      .quantiser_spread = 20 } };
    g_autoptr (Stream) stream =
        begin_stream (__i__, &format, symmetric (DD13_7, 1), &coding, 10);

    check_decoding (&runner, stream);
  }
}
GST_END_TEST;

GST_START_TEST (test_only_overflow_makes_coefficients_wide)
{
  const StreamFormat format = plain_format (96, 64, STREAM_422, 8);
  const Slicing slicing = { .columns = 3, .rows = 4 };

  for (int bits = 14; bits <= 16; bits += 2)
    assert_equals_int (check_profiles (__i__, format, symmetric (DD13_7, 3),
                           slicing, bits, check_decoding),
        bits > 15 ? 2 : 0);
}
GST_END_TEST;

/* Each component is flat but for @value, at @place in its last band. */
static bool
unpack_lone_value (int engine, const StreamFormat *format, int place, int value)
{
  const RefTransform transform = symmetric (DD13_7, 1);
  g_autoptr (Stream) stream = stream_new (1);
  RefBands components[3];

  for (int c = 0; c < 3; c++) {
    RefArray black = ref_array_new (format->width, format->height);

    components[c] = ref_analyse (&black, format->luma_bits, transform);
    components[c].bands[3].values[place] = value;
    ref_array_clear (&black);
  }
  begin_case (engine, format, transform);
  stream_put_sequence_header (stream, format);
  stream_put_picture (stream,
      &(StreamCoding){ .slicing = { .columns = 1, .rows = 1 } }, components);
  return check_unpacking (&runner, stream);
}

/* The zeros before it look like padding, and it starts at any bit. */
GST_START_TEST (test_lone_values_at_the_limits_of_16_bits)
{
  static const int values[] = { -2, 32767, 32768, -32768, -32769 };
  StreamFormat format = plain_format (24, 16, STREAM_444, 8);

  for (int n = 0; n < 80; n++) {
    const int value = values[n % G_N_ELEMENTS (values)];

    format.low_delay = n >= 40;
    const bool wide = unpack_lone_value (__i__, &format, 95 - n % 8, value);
    fail_unless (
        value == INT16_MIN || wide == (value != (int16_t) value), "%d", value);
  }
}
GST_END_TEST;

/* Synthesis of such values overflows, so only the coefficients are defined. */
GST_START_TEST (test_very_long_codes)
{
  for (int bits = 17; bits <= 29; bits += 4)
    check_profiles (__i__, plain_format (64, 48, STREAM_444, 8),
        symmetric (1, 2),
        (Slicing){
            .columns = 2, .rows = 3, .quantiser_spread = 8, .ragged = true },
        bits, check_unpacking);
}
GST_END_TEST;

GST_START_TEST (test_coarsest_quantisers)
{
  check_profiles (__i__, plain_format (256, 128, STREAM_444, 8),
      symmetric (1, 1),
      (Slicing){
          .columns = 16, .rows = 8, .quantiser = 96, .quantiser_spread = 31 },
      29, check_unpacking);
}
GST_END_TEST;

GST_START_TEST (test_one_slice)
{
  for (int i = 0; i < 4; i++)
    check_profiles (__i__, plain_format (250, 130, STREAM_422, 10),
        symmetric (DD13_7, i),
        (Slicing){
            .columns = 1, .rows = 1, .quantiser = 14 * i, .ragged = i % 2 },
        12, check_decoding);
}
GST_END_TEST;

GST_START_TEST (test_more_slices_than_coefficients)
{
  for (int depth = 0; depth < 3; depth++)
    check_profiles (__i__, plain_format (10, 6, STREAM_420, 8),
        symmetric (0, depth), (Slicing){ .columns = 37, .rows = 23 }, 8,
        check_decoding);
}
GST_END_TEST;

static void
add_tests_on_engine (TCase *tcase, int e)
{
  tcase_add_loop_test (tcase, test_transforms_at_each_depth, e, e + 1);
  tcase_add_loop_test (tcase, test_transforms_of_tiny_pictures, e, e + 1);
  tcase_add_loop_test (tcase, test_transforms_of_large_pictures, e, e + 1);
  tcase_add_loop_test (tcase, test_random_streams, e, e + 1);
  tcase_add_loop_test (tcase, test_large_streams, e, e + 1);
  tcase_add_loop_test (
      tcase, test_only_overflow_makes_coefficients_wide, e, e + 1);
  tcase_add_loop_test (tcase, test_even_slices_of_each_width, e, e + 1);
  tcase_add_loop_test (
      tcase, test_largest_indices_and_matrix_entries, e, e + 1);
  tcase_add_loop_test (
      tcase, test_lone_values_at_the_limits_of_16_bits, e, e + 1);
  tcase_add_loop_test (tcase, test_very_long_codes, e, e + 1);
  tcase_add_loop_test (tcase, test_coarsest_quantisers, e, e + 1);
  tcase_add_loop_test (tcase, test_one_slice, e, e + 1);
  tcase_add_loop_test (tcase, test_more_slices_than_coefficients, e, e + 1);
}

Suite *
stages_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("stages", &tcase);

  tcase_add_checked_fixture (tcase, setup, teardown);
  for (int tier = 0, n_tiers = count_tiers ("stages"); tier < n_tiers; tier++)
    add_tests_on_engine (tcase, tier);
  if (gpu_obstacle ())
    skip_test ("stages on cuda", gpu_obstacle ());
  else
    add_tests_on_engine (tcase, GPU);
  return suite;
}
