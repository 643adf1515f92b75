#include "tests/support/dirac-writer.h"

#include "tests/support/dirac-subbands.h"
#include "tests/support/random-streams.h"

enum
{
  CORE_PICTURE = 0x08,
  REFERENCE_FLAG = 0x04,
  PLAIN_CODES_FLAG = 0x40,
};

Dirac *
dirac_new (guint32 seed)
{
  Dirac *dirac = g_new0 (Dirac, 1);

  dirac->stream = stream_new (seed);
  dirac->pictures = g_array_new (FALSE, TRUE, sizeof (DiracPicture));
  dirac->tools.max_vector = 8;
  return dirac;
}

void
dirac_free (Dirac *dirac)
{
  stream_free (dirac->stream);
  g_array_unref (dirac->pictures);
  g_free (dirac);
}

const DiracPicture *
dirac_picture (const Dirac *dirac, int coded)
{
  return &g_array_index (dirac->pictures, DiracPicture, coded);
}

typedef struct
{
  Dirac *dirac;
  const StreamFormat *format;
  int first;          /* the place of picture 0 */
  RefBands **decoded; /* from there on, as transforms with no levels */
  GQueue buffer;      /* of reference pictures */
} Sequence;

static DiracPicture
parse_picture (char *word, int first)
{
  DiracPicture picture = { .has_header = *word == '|' };

  picture.shown = first + (int) strtol (word + picture.has_header, &word, 10);
  while (*word && picture.n_references < 2)
    picture.references[picture.n_references++] =
        first + (int) strtol (word + 1, &word, 10);
  return picture;
}

/* Whether a picture from @coded on is predicted from @wanted. */
static bool
is_needed (const Dirac *dirac, const DiracPicture *wanted, int coded)
{
  for (; coded < (int) dirac->pictures->len; coded++) {
    const DiracPicture *picture = dirac_picture (dirac, coded);

    for (int r = 0; r < picture->n_references; r++) {
      if (picture->references[r] == wanted->shown)
        return true;
    }
  }
  return false;
}

/* A picture that retires no other names itself. */
static int
retire (Sequence *self, const DiracPicture *picture, int coded)
{
  for (const GList *link = self->buffer.head; link; link = link->next) {
    const DiracPicture *old = link->data;

    if (!is_needed (self->dirac, old, coded)) {
      g_queue_remove (&self->buffer, old);
      return old->shown;
    }
  }
  return picture->shown;
}

static void
put_residual (Sequence *self, BitWriter *writer, bool intra, RefBands *decoded)
{
  GRand *rand = self->dirac->stream->rand;
  const int wavelet = random_between (rand, 0, REF_WAVELETS - 1);
  const RefTransform transform = { wavelet, wavelet,
    random_between (rand, 0, 4), 0 };
  const Pattern pattern = random_between (rand, 0, PATTERN_EXTREME_NOISE);
  StreamFormat range = *self->format;
  RefBands bands[3];

  /* A faint residual leaves most of the prediction unclipped. */
  range.luma_bits -= intra ? 0 : 3;
  range.chroma_bits -= intra ? 0 : 3;
  for (int c = 0; c < 3; c++) {
    RefArray noise = random_samples (rand, &range, c, pattern);

    bands[c] = ref_analyse (&noise, stream_format_bits (&range, c), transform);
    ref_array_clear (&noise);
  }
  dirac_put_transform (
      writer, bands, range.core_profile != STREAM_SIMPLE, intra, rand);

  for (int c = 0; c < 3; c++) {
    RefArray padded = ref_synthesise (&bands[c], 0);
    const RefArray *to = decoded[c].bands;

    for (int y = 0; y < to->height; y++)
      memcpy (ref_at (to, 0, y), ref_at (&padded, 0, y),
          to->width * sizeof *to->values);
    ref_array_clear (&padded);
    ref_bands_clear (&bands[c]);
  }
}

static void
put_picture_data (
    Sequence *self, BitWriter *writer, const DiracPicture *picture)
{
  const StreamFormat *format = self->format;
  const bool intra = picture->n_references == 0;
  RefBands *decoded = self->decoded[picture->shown - self->first];
  GRand *rand = self->dirac->stream->rand;
  DiracMotion motion = {};

  for (int c = 0; c < 3; c++)
    decoded[c] = (RefBands){ .count = 1,
      .bands = { ref_array_new (stream_format_width (format, c),
          stream_format_height (format, c)) } };
  if (!intra)
    motion = dirac_put_motion (
        writer, format, picture->n_references, &self->dirac->tools, rand);
  if (intra || !put_flag (writer, one_in (rand, 4)))
    put_residual (self, writer, intra, decoded);

  for (int c = 0; c < 3; c++) {
    const RefArray *references[2] = { NULL };

    for (int r = 0; r < picture->n_references; r++)
      references[r] =
          self->decoded[picture->references[r] - self->first][c].bands;
    if (!intra)
      dirac_compensate (decoded[c].bands, &motion, references, format, c);
    dirac_clip (decoded[c].bands, stream_format_bits (format, c));
  }
  g_free (motion.blocks);
}

static void
put_picture (Sequence *self, int coded)
{
  DiracPicture *picture =
      &g_array_index (self->dirac->pictures, DiracPicture, coded);
  Stream *stream = self->dirac->stream;

  picture->is_reference = is_needed (self->dirac, picture, coded);
  picture->start = stream->bytes->len;
  if (picture->has_header)
    stream_put_sequence_header (stream, self->format);

  BitWriter writer = stream_begin_unit (stream,
      CORE_PICTURE | picture->n_references |
          (picture->is_reference ? REFERENCE_FLAG : 0) |
          (self->format->core_profile == STREAM_SIMPLE ? PLAIN_CODES_FLAG : 0));
  put_bits (&writer, stream->picture_number + picture->shown - self->first, 32);
  for (int r = 0; r < picture->n_references; r++)
    put_sint (&writer, picture->references[r] - picture->shown);
  if (picture->is_reference) {
    put_sint (&writer, retire (self, picture, coded) - picture->shown);
    g_queue_push_tail (&self->buffer, picture);
  }
  put_align (&writer);
  put_picture_data (self, &writer, picture);
  stream_end_unit (stream);

  if (coded + 1 == (int) self->dirac->pictures->len)
    stream_put_end_of_sequence (stream);
  picture->end = stream->bytes->len;
}

void
dirac_put_sequence (Dirac *dirac, const StreamFormat *format, const char *plan)
{
  g_auto (GStrv) words = g_strsplit (plan, " ", -1);
  const int count = (int) g_strv_length (words);
  g_autofree RefBands **decoded = g_new (RefBands *, count);
  Sequence self = { dirac, format, (int) dirac->pictures->len, decoded,
    G_QUEUE_INIT };

  dirac->stream->format = *format;
  for (int p = 0; p < count; p++) {
    const DiracPicture picture = parse_picture (words[p], self.first);
    StreamFrame *frame = stream_frame_with_room (dirac->stream);

    decoded[p] = frame->pictures[frame->n_pictures++];
    g_array_append_val (dirac->pictures, picture);
  }
  for (int p = 0; p < count; p++)
    put_picture (&self, self.first + p);
  g_queue_clear (&self.buffer);
}
