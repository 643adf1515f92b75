#include "tests/check/stage-runner.h"

#include <gst/check/check.h>

#include "codec/decode.h"
#include "codec/filter.h"
#include "tests/support/random-streams.h"

#define GUARD 0xa5
#define GUARD_ROWS 2

/* A frame with guard bytes around each row. */
typedef struct
{
  Vc2Image image;
  uint8_t *bytes;
  size_t size;
} Canvas;

typedef struct Job Job;

struct Job
{
  StageRunner *runner;
  void (*stage) (Vc2Lane *lane, Job *job, const Vc2Image *image);
  Vc2Frame frame;
  Vc2Outcome outcome;
  Vc2Coefficients pictures[VC2_MAX_PICTURES];
  Canvas canvas;
};

static const Vc2Helpers no_helpers;
static const int coded_order[] = { 0, 1, 2 };

/* Rows are aligned, as a pool gives them, or as awkward as can be. */
static Canvas
canvas_new (Vc2Sequence sequence, GRand *rand)
{
  const int sample_size = vc2_sequence_max_bit_depth (&sequence) > 8 ? 2 : 1;
  const size_t alignment =
      g_rand_boolean (rand) ? VC2_DEVICE_ALIGNMENT : sample_size;
  const size_t stride = vc2_round_up (
      (size_t) (sequence.width + random_between (rand, 1, 40)) * sample_size,
      alignment);
  const size_t plane_size = stride * (sequence.height + 2 * GUARD_ROWS);
  Canvas canvas = { .size = VC2_COMPONENTS * plane_size };

  sequence.field_coding = false;
  canvas.image = vc2_image_for_picture (&sequence, sample_size);
  canvas.bytes = memset (g_malloc (canvas.size), GUARD, canvas.size);
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    canvas.image.channels[c].stride = (ptrdiff_t) stride;
    canvas.image.channels[c].data =
        canvas.bytes + c * plane_size + GUARD_ROWS * stride;
  }
  return canvas;
}

static void
canvas_paint (Canvas *canvas, const RefArray *samples)
{
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    for (int y = 0; y < samples[c].height; y++) {
      for (int x = 0; x < samples[c].width; x++)
        vc2_sample_store (vc2_channel_at (&canvas->image.channels[c], x, y),
            canvas->image.sample_size, *ref_at (&samples[c], x, y));
    }
  }
}

/* Wipes the canvas as it goes, for the next stage. */
static void
assert_painted (Job *job, const char *stage, const RefArray *samples)
{
  const Canvas *canvas = &job->canvas;
  const int sample_size = canvas->image.sample_size;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    for (int y = 0; y < samples[c].height; y++) {
      for (int x = 0; x < samples[c].width; x++) {
        uint8_t *at = vc2_channel_at (&canvas->image.channels[c], x, y);
        const int got = (int) vc2_sample_load (at, sample_size);
        const int wanted = (int) *ref_at (&samples[c], x, y);

        if (got != wanted)
          fail ("%s, %s: component %d at %d,%d is %d, not %d",
              job->runner->context, stage, c, x, y, got, wanted);
        memset (at, GUARD, sample_size);
      }
    }
  }
  for (size_t i = 0; i < canvas->size; i++) {
    if (canvas->bytes[i] != GUARD)
      fail ("%s, %s: guard byte %zu changed", job->runner->context, stage, i);
  }
}

static void
assert_band (const Job *job, int picture, int component, int index,
    const RefArray *expected)
{
  const Vc2Coefficients *coefficients = &job->pictures[picture];
  const Vc2Band *band = &coefficients->layout.bands[component][index];

  fail_unless (
      band->width == expected->width && band->height == expected->height,
      "%s: band %d has the wrong size", job->runner->context, index);
  for (int y = 0; y < band->height; y++) {
    for (int x = 0; x < band->width; x++) {
      const void *at = vc2_band_at (coefficients->data, band, x, y);
      const gint64 got = band->narrow ? *(int16_t *) at : *(int32_t *) at;

      if (got != *ref_at (expected, x, y))
        fail ("%s: component %d, band %d at %d,%d is %" G_GINT64_FORMAT
              ", not %" G_GINT64_FORMAT,
            job->runner->context, component, index, x, y, got,
            *ref_at (expected, x, y));
    }
  }
}

static void
assert_bands (const Job *job, int picture, int component, const RefBands *bands)
{
  assert_equals_int (job->pictures[picture].layout.n_bands, bands->count);
  for (int b = 0; b < bands->count; b++)
    assert_band (job, picture, component, b, &bands->bands[b]);
}

static void
analyse (Vc2Lane *lane, Job *job, const Vc2Image *image)
{
  vc2_filter_analyse (lane, &no_helpers, image, coded_order,
      &job->frame.sequence, job->pictures);
}

static void
synthesise (Vc2Lane *lane, Job *job, const Vc2Image *image)
{
  vc2_filter_synthesise (lane, &no_helpers, &job->frame.sequence, job->pictures,
      0, coded_order, image);
}

static void
unpack (Vc2Lane *lane, Job *job, const Vc2Image *image)
{
  vc2_unpack_frame (lane, &job->frame, job->pictures, &job->outcome);
}

static void
decode (Vc2Lane *lane, Job *job, const Vc2Image *image)
{
  vc2_decode_frame (lane, &job->frame, 0, image, &job->outcome);
}

/* The guard bytes go to the back end's own memory and back, so that a stray
 * write shows on a device too. */
static void
run_on_copy (Vc2Lane *lane, void *data)
{
  Job *job = data;
  const Canvas *canvas = &job->canvas;
  const size_t size = canvas->size;
  uint8_t *copy = lane->backend->alloc (lane, size);
  Vc2Image image = canvas->image;

  if (!copy)
    return;
  image.on_device = lane->backend->on_device;
  for (int c = 0; c < VC2_COMPONENTS; c++)
    image.channels[c].data = copy + (image.channels[c].data - canvas->bytes);

  VC2_STAGE (lane, copy, copy, size, canvas->bytes, size, size, 1);
  job->stage (lane, job, &image);
  VC2_STAGE (lane, copy, canvas->bytes, size, copy, size, size, 1);
  lane->backend->wait (lane);
  lane->backend->release (lane, copy);
}

static void
run (Job *job, void (*stage) (Vc2Lane *, Job *, const Vc2Image *))
{
  g_autoptr (GError) error = NULL;

  job->stage = stage;
  job->outcome = (Vc2Outcome){};
  if (!vc2_engine_run (job->runner->engine, run_on_copy, job, &error))
    fail ("%s: %s", job->runner->context, error->message);
  assert_equals_int (job->outcome.missing_slices, 0);
  assert_equals_int (job->outcome.missing_pictures, 0);
}

static Job *
job_new (StageRunner *runner, const Stream *stream)
{
  g_autoptr (GError) error = NULL;
  Vc2Sequence sequence = {};
  Job *job = g_new0 (Job, 1);

  job->runner = runner;
  if (!vc2_frame_read (&job->frame, &sequence, stream->bytes->data,
          stream->bytes->len, &error))
    fail ("%s: %s", runner->context, error->message);
  job->frame.sequence = sequence;
  job->canvas = canvas_new (sequence, runner->rand);
  return job;
}

static void
job_reserve (Job *job, int picture, Vc2Transform transform)
{
  const size_t size = vc2_layout_capacity (&job->frame.sequence, transform);

  job->pictures[picture].data = memset (g_malloc (size), GUARD, size);
}

static void
job_free (Job *job)
{
  for (int p = 0; p < VC2_MAX_PICTURES; p++)
    g_free (job->pictures[p].data);
  g_free (job->canvas.bytes);
  g_free (job);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Job, job_free)

void
check_transforms (StageRunner *runner, const StreamFormat *format,
    RefTransform transform, const RefArray *samples)
{
  const Vc2Transform ours = { transform.wavelet, transform.horizontal_wavelet,
    transform.depth, transform.horizontal_depth };
  g_autoptr (Stream) header = stream_new (0);

  stream_put_sequence_header (header, format);

  g_autoptr (Job) job = job_new (runner, header);
  job_reserve (job, 0, ours);
  vc2_layout_init_for_analysis (
      &job->pictures[0].layout, &job->frame.sequence, ours);
  canvas_paint (&job->canvas, samples);
  run (job, analyse);
  assert_painted (job, "analysis", samples);
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    RefBands bands =
        ref_analyse (&samples[c], stream_format_bits (format, c), transform);

    assert_bands (job, 0, c, &bands);
    ref_bands_clear (&bands);
  }

  run (job, synthesise);
  assert_painted (job, "synthesis", samples);
}

static Job *
unpacked (StageRunner *runner, const Stream *stream)
{
  const StreamFrame *expected = stream_frame (stream, 0);
  Job *job = job_new (runner, stream);

  assert_equals_int (job->frame.n_pictures, expected->n_pictures);
  for (int p = 0; p < expected->n_pictures; p++)
    job_reserve (job, p, job->frame.pictures[p].transform);
  run (job, unpack);
  for (int p = 0; p < expected->n_pictures; p++) {
    for (int c = 0; c < VC2_COMPONENTS; c++)
      assert_bands (job, p, c, &expected->pictures[p][c]);
  }
  return job;
}

bool
check_unpacking (StageRunner *runner, const Stream *stream)
{
  g_autoptr (Job) job = unpacked (runner, stream);

  return job->outcome.wide;
}

bool
check_decoding (StageRunner *runner, const Stream *stream)
{
  g_autoptr (Job) job = unpacked (runner, stream);
  const bool wide = job->outcome.wide;
  RefArray samples[VC2_COMPONENTS];

  for (int c = 0; c < VC2_COMPONENTS; c++)
    samples[c] = stream_frame_decode (stream_frame (stream, 0), c);
  run (job, synthesise);
  assert_painted (job, "synthesis", samples);
  run (job, decode);
  assert_painted (job, "decoding", samples);
  for (int c = 0; c < VC2_COMPONENTS; c++)
    ref_array_clear (&samples[c]);
  return wide;
}
