/* compare [COUNT [FILE...]]: decodes COUNT damaged streams on the GPU and on
 * the CPU, and fails if they differ in any sample or any report of damage.
 * Every fourth is made from one of the FILEs, if there are any. */
#include "tests/support/damage.h"
#include "tests/support/engines.h"
#include "tests/support/transcript.h"

#define DEFAULT_COUNT 2000
#define MAX_SIDE 40
#define MAX_COEFFICIENT_BYTES (2 << 20)
#define MAX_FILE_BYTES 24000
#define EXIT_SKIPPED 77

static Stream *
stream_from_file (int seed, const char *path)
{
  Stream *stream = stream_new (seed);
  g_autoptr (GError) error = NULL;
  g_autofree char *contents = NULL;
  gsize size = 0;

  g_file_get_contents (path, &contents, &size, &error);
  g_assert_no_error (error);
  g_byte_array_append (
      stream->bytes, (guint8 *) contents, MIN (size, MAX_FILE_BYTES));
  return stream;
}

int
main (int argc, char **argv)
{
  const int count =
      argc > 1 ? (int) g_ascii_strtoll (argv[1], NULL, 10) : DEFAULT_COUNT;
  g_autoptr (GError) error = NULL;
  Vc2Engine *engines[] = { engine_new ("cuda", 1, &error), NULL };
  Transcript total = {};
  int differing = 0;

  if (!engines[0] || !(engines[1] = engine_new ("cpu", 1, &error))) {
    g_printerr ("SKIP: %s\n", error->message);
    return EXIT_SKIPPED;
  }
  for (int seed = 0; seed < count; seed++) {
    g_autoptr (Stream) stream = argc > 2 && seed % 4 == 0
        ? stream_from_file (seed, argv[2 + seed / 4 % (argc - 2)])
        : stream_to_damage (seed, MAX_SIDE);
    g_auto (Transcript) transcript = {};

    stream_damage (stream);
    if (!engines_agree (engines, stream->bytes->data, stream->bytes->len,
            decode_options (seed, MAX_COEFFICIENT_BYTES), &transcript)) {
      g_printerr ("for stream %d\n", seed);
      differing++;
    }
    total.frames += transcript.frames;
    total.damaged += transcript.damaged;
    total.refused += transcript.refused;
  }
  g_print ("%d damaged streams, of which %d differ: %d frames decoded, %d of "
           "them flagged, and %d refused\n",
      count, differing, total.frames, total.damaged, total.refused);
  vc2_engine_free (engines[0]);
  vc2_engine_free (engines[1]);
  return differing > 0 || total.frames == 0;
}
