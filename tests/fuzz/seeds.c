/* seeds DIRECTORY: writes small streams for the fuzzers to start from. */
#include "codec/encode.h"
#include "codec/presets.h"
#include "tests/support/damage.h"
#include "tests/support/engines.h"

#define N_SEEDS 96
#define SIDE 16

typedef struct
{
  Stream *stream;
  Vc2EncodePlan plan;
  Vc2Transform transform;
} Job;

static uint8_t *
append (void *data, size_t size, GError **error)
{
  GByteArray *bytes = data;

  g_byte_array_set_size (bytes, bytes->len + size);
  return bytes->data + bytes->len - size;
}

static void
encode_noise (Vc2Lane *lane, void *data)
{
  Job *job = data;
  Vc2Image image = vc2_image_for_picture (&job->plan.sequence, 1);
  uint8_t noise[SIDE * SIDE];

  for (size_t at = 0; at < sizeof noise; at++)
    noise[at] = g_rand_int (job->stream->rand);
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    image.channels[c].data = noise;
    image.channels[c].stride = SIDE;
  }
  vc2_encode_image (lane, &job->plan, job->transform, &image,
      (const int[]){ 0, 1, 2 }, append, job->stream->bytes);
}

static bool
put_encoded_frame (Stream *stream, int choice, GError **error)
{
  const int wavelet = choice % VC2_WAVELETS;
  const Vc2EncodeSettings settings = {
    .control = choice % 3, .bitrate = 200, .quantiser = choice
  };
  Job job = { stream, .transform = { wavelet, wavelet, 1 + choice % 4, 0 } };
  Vc2Engine *engine = engine_new ("cpu", 1, error);
  Vc2Sequence sequence = {};

  vc2_sequence_set_base_format (&sequence, 0);
  vc2_sequence_set_video_size (&sequence, SIDE, SIDE);

  const bool done = engine &&
      vc2_encode_plan (&job.plan, &(Vc2Encoder){}, &settings, &sequence,
          &job.transform, error) &&
      vc2_engine_run (engine, encode_noise, &job, error);
  g_clear_pointer (&engine, vc2_engine_free);
  return done;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 2)
    vc2_fail (&error, VC2_ERROR_SETTINGS, "Usage: %s DIRECTORY", argv[0]);
  for (int seed = 0; seed < N_SEEDS && !error; seed++) {
    g_autofree char *path = g_strdup_printf ("%s/seed-%d", argv[1], seed);
    const bool encoded = seed % 4 == 0;
    g_autoptr (Stream) stream =
        encoded ? stream_new (seed) : stream_to_damage (seed, SIDE);

    if (encoded && !put_encoded_frame (stream, seed / 4, &error))
      break;
    g_file_set_contents (
        path, (char *) stream->bytes->data, stream->bytes->len, &error);
  }
  if (error)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
