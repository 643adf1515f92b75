#include "tests/support/transcript.h"

#include "codec/dirac/decode.h"
#include "codec/target.h"
#include "tests/support/spans.h"

typedef struct
{
  Vc2Engine *engine;
  DecodeOptions options;
  Transcript transcript;
  Vc2Sequence sequence;
  Vc2References *references;

  Vc2Frame frame;
  Vc2Bookings bookings;
  Vc2Image output;
  Vc2Outcome outcome;
} Decoder;

DecodeOptions
decode_options (size_t choice, size_t max_bytes)
{
  static const int discards[] = { 0, 0, 1, 0, 2, 0, VC2_MAX_DISCARD_LEVELS };

  return (DecodeOptions){ .discard = discards[choice % G_N_ELEMENTS (discards)],
    .staged = choice % 5 == 0,
    .max_bytes = max_bytes };
}

/* Each plane is an allocation of its own, with no padding to hide overruns. */
static Vc2Image
output_new (const Vc2Sequence *sequence, DecodeOptions options)
{
  const Vc2Rectangle size = vc2_sequence_video_size (sequence);
  Vc2Image image = vc2_reference_picture (sequence);

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    Vc2Channel *plane = &image.channels[c];

    plane->depth = MAX (vc2_sequence_max_bit_depth (sequence), 8);
    plane->width =
        vc2_divide_up (size.width, 1 << (options.discard + plane->sub_x));
    plane->height =
        vc2_divide_up (size.height, 1 << (options.discard + plane->sub_y));
    plane->stride = plane->width * plane->step;
    plane->data = g_malloc_n (plane->height, plane->stride);
    memset (plane->data, options.fill, plane->height * plane->stride);
  }
  return image;
}

/* Frees the planes of @image, and returns their FNV-1a hash. */
static uint32_t
output_finish (const Vc2Image *image)
{
  uint32_t hash = 2166136261U;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    const Vc2Channel *plane = &image->channels[c];

    for (ptrdiff_t at = 0; at < plane->height * plane->stride; at++)
      hash = (hash ^ plane->data[at]) * 16777619U;
    g_free (plane->data);
  }
  return hash;
}

static size_t
coefficient_bytes (const Vc2Frame *frame, int index)
{
  return vc2_layout_capacity (
      &frame->sequence, vc2_frame_picture (frame, index)->transform);
}

static void
decode_in_stages (Vc2Lane *lane, Decoder *self)
{
  const Vc2Sequence *sequence = &self->frame.sequence;
  Vc2Coefficients pictures[VC2_MAX_PICTURES];

  for (int p = 0; p < VC2_MAX_PICTURES; p++)
    pictures[p] = (Vc2Coefficients){ .data = g_malloc0 (
                                         coefficient_bytes (&self->frame, p)) };
  vc2_unpack_frame (lane, &self->frame, pictures, &self->outcome);

  const Vc2Image written = vc2_lane_begin_write (lane, &self->output);
  for (int p = 0;
      p < vc2_sequence_pictures_per_frame (sequence) && !lane->error; p++) {
    const Vc2Image view = vc2_image_picture (written, sequence, p);

    lane->backend->wait (lane);
    const Vc2Coefficients read =
        vc2_lane_begin_read_coefficients (lane, &pictures[p]);
    vc2_synthesise (lane, sequence, &read, self->options.discard, &view);
  }
  vc2_lane_end_write (lane, &written, &self->output);
  lane->backend->wait (lane);
  for (int p = 0; p < VC2_MAX_PICTURES; p++)
    g_free (pictures[p].data);
}

static void
decode (Vc2Lane *lane, void *job)
{
  Decoder *self = job;

  if (self->frame.pictures[0].core_syntax)
    vc2_core_decode_frame (lane, &self->frame, &self->bookings,
        self->options.discard, &self->output, &self->outcome);
  else if (self->options.staged)
    decode_in_stages (lane, self);
  else
    vc2_decode_frame (lane, &self->frame, self->options.discard, &self->output,
        &self->outcome);
}

static void
decode_frame (Decoder *self)
{
  const Vc2Outcome *outcome = &self->outcome;
  Transcript *transcript = &self->transcript;
  g_autoptr (GError) error = NULL;

  self->output = output_new (&self->frame.sequence, self->options);
  self->outcome = (Vc2Outcome){ .wide = outcome->wide };
  vc2_engine_run (self->engine, decode, self, &error);
  vc2_bookings_release (&self->bookings);

  const uint32_t hash = output_finish (&self->output);
  if (error) {
    g_string_append_printf (transcript->text, "%s\n", error->message);
    transcript->failed++;
    return;
  }
  g_string_append_printf (transcript->text,
      "picture %u: %08x, lost %d slices and %d fields, damaged %d\n",
      self->frame.pictures[0].number, hash, outcome->missing_slices,
      outcome->missing_pictures, outcome->damaged);
  transcript->frames++;
  transcript->damaged +=
      outcome->missing_slices || outcome->missing_pictures || outcome->damaged;
}

static void
take_buffer (Decoder *self, const uint8_t *data, size_t size)
{
  g_autofree uint8_t *copy = g_memdup2 (data, size);
  g_autoptr (GError) error = NULL;
  const Vc2Sequence before = self->frame.sequence;
  Vc2Frame *frame = &self->frame;

  if (size == 0)
    return;
  vc2_frame_read (frame, &self->sequence, copy, size, &error);
  if (!vc2_sequence_equal (&before, &frame->sequence))
    vc2_references_forget (self->references);
  if (frame->n_pictures > 0 &&
      MAX (coefficient_bytes (frame, 0), coefficient_bytes (frame, 1)) <=
          self->options.max_bytes &&
      (!frame->pictures[0].core_syntax ||
          vc2_core_frame_book (
              &self->bookings, self->references, frame, &error)))
    decode_frame (self);
  if (error) {
    g_string_append_printf (self->transcript.text, "%s\n", error->message);
    self->transcript.refused++;
  }
}

Transcript
transcribe (
    Vc2Engine *engine, const uint8_t *data, size_t size, DecodeOptions options)
{
  g_auto (Framing) framing = frame_stream (data, size, size);
  Decoder decoder = { .engine = engine,
    .options = options,
    .transcript.text = g_string_new (NULL),
    .references = vc2_references_new () };
  size_t end = 0;

  for (guint s = 0; s < framing.spans->len; s++) {
    const Vc2Span *span = &g_array_index (framing.spans, Vc2Span, s);

    take_buffer (&decoder, data + span->start, span->end - span->start);
    end = span->end;
  }
  /* What the parser would drop, a demuxer may deliver. */
  take_buffer (&decoder, data + end, size - end);
  decoder.transcript.failed +=
      !vc2_engine_run (engine, vc2_references_free, decoder.references, NULL);
  return decoder.transcript;
}

bool
engines_agree (Vc2Engine *const *engines, const uint8_t *data, size_t size,
    DecodeOptions options, Transcript *transcript)
{
  *transcript = transcribe (engines[0], data, size, options);
  options.fill = ~options.fill;

  g_auto (Transcript) second = transcribe (engines[1], data, size, options);
  if (g_string_equal (transcript->text, second.text))
    return true;
  g_printerr ("With discard %d and staged %d, %s gave:\n%sand %s gave:\n%s",
      options.discard, options.staged, vc2_engine_backend (engines[0])->name,
      transcript->text->str, vc2_engine_backend (engines[1])->name,
      second.text->str);
  return false;
}

void
transcript_clear (Transcript *transcript)
{
  if (transcript->text)
    g_string_free (transcript->text, TRUE);
}
