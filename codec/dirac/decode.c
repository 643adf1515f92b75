#include "codec/dirac/decode.h"

#include "codec/dirac/motion-data.h"
#include "codec/dirac/subbands.h"
#include "codec/target.h"

/* vc2_frame_read () has checked it. */
static void
read_header (Vc2CoreHeader *header, const Vc2Frame *frame, int p)
{
  const Vc2Picture *picture = vc2_frame_picture (frame, p);

  vc2_core_header_read (
      header, &frame->sequence, picture->data, picture->size, NULL);
}

bool
vc2_core_frame_is_reference (const Vc2Frame *frame)
{
  return (vc2_frame_picture (frame, 0)->code |
             vc2_frame_picture (frame, 1)->code) &
      VC2_CODE_REFERENCE_BIT;
}

void
vc2_bookings_release (Vc2Bookings *bookings)
{
  for (int p = 0; p < VC2_MAX_PICTURES; p++) {
    g_clear_pointer (&bookings->read[p][0], vc2_booking_release);
    g_clear_pointer (&bookings->read[p][1], vc2_booking_release);
    g_clear_pointer (&bookings->written[p], vc2_booking_release);
  }
}

bool
vc2_core_frame_book (Vc2Bookings *bookings, Vc2References *references,
    const Vc2Frame *frame, GError **error)
{
  bool complete = true;

  for (int p = 0; p < frame->n_pictures; p++) {
    Vc2CoreHeader header;

    read_header (&header, frame, p);
    for (int r = 0; r < header.n_references; r++) {
      bookings->read[p][r] =
          vc2_references_find (references, header.references[r]);
      if (!bookings->read[p][r])
        complete = vc2_fail (error, VC2_ERROR_DAMAGED,
            "Picture %u is lost: its reference %u is missing", header.number,
            header.references[r]);
    }
    if (header.is_reference) {
      vc2_references_retire (references, header.retired);
      bookings->written[p] = vc2_references_add (references, header.number);
    }
  }
  if (complete)
    return true;

  for (int p = 0; p < frame->n_pictures; p++) {
    if (bookings->written[p])
      vc2_references_retire (references, frame->pictures[p].number);
  }
  vc2_bookings_release (bookings);
  return false;
}

typedef struct
{
  Vc2Lane *lane;
  const Vc2Sequence *sequence;
  Vc2CoreHeader header;
  bool damaged;
} Picture;

static Vc2Coefficients
read_coefficients (Picture *picture, int levels)
{
  Vc2Coefficients coefficients;

  picture->damaged |= vc2_subbands_read (picture->lane, picture->sequence,
      &picture->header, levels, &coefficients);
  return vc2_lane_begin_read_coefficients (picture->lane, &coefficients);
}

static void
synthesise (Picture *picture, const Vc2Image *to)
{
  const Vc2Coefficients coefficients =
      read_coefficients (picture, picture->header.transform.depth);

  VC2_STAGE (picture->lane, synthesise, &coefficients,
      picture->header.transform.depth, to);
}

static const Vc2MotionBlock *
read_blocks (Picture *picture)
{
  Vc2Lane *lane = picture->lane;
  const size_t count = (size_t) picture->header.motion.axes[0].count *
      picture->header.motion.axes[1].count;
  const size_t size = count * sizeof (Vc2MotionBlock);
  uint8_t *blocks = vc2_lane_scratch (lane, VC2_SCRATCH_SLICES, size);

  uint8_t *on_host =
      lane->error ? NULL : lane->backend->host_memory (lane, size + count);
  if (!on_host)
    return NULL;
  picture->damaged |= !vc2_motion_data_read (
      &picture->header, (Vc2MotionBlock *) on_host, on_host + size);
  VC2_STAGE (lane, copy, blocks, size, on_host, size, size, 1);
  return (const Vc2MotionBlock *) blocks;
}

/* The references are waited for last, so pictures overlap until then. */
static void
predict (Picture *picture, Vc2Booking *const *references, const Vc2Image *to)
{
  const Vc2CoreHeader *header = &picture->header;
  Vc2Prediction prediction = { .motion = header->motion };
  Vc2Coefficients residual;

  prediction.motion.blocks = read_blocks (picture);
  if (header->has_residual)
    residual = read_coefficients (picture, header->transform.depth);
  for (int r = 0; r < header->n_references; r++)
    prediction.references[r] =
        *vc2_booking_await (references[r], picture->lane, &picture->damaged);
  VC2_STAGE (picture->lane, predict, &prediction,
      header->has_residual ? &residual : NULL, to);
}

static void
deliver (Vc2Lane *lane, const Vc2Sequence *sequence, const Vc2Image *decoded,
    int discard, const Vc2Image *output)
{
  Vc2Coefficients samples = { .on_device = lane->backend->on_device };

  if (discard == 0 && output->n_channels == VC2_COMPONENTS &&
      output->channels[0].depth == decoded->channels[0].depth &&
      output->channels[1].depth == decoded->channels[1].depth) {
    VC2_STAGE (lane, remap, decoded, output);
    return;
  }

  /* As a transform with no levels, it reaches any size and format. */
  vc2_layout_init (&samples.layout, sequence, (Vc2Transform){}, 0);
  samples.data =
      vc2_lane_scratch (lane, VC2_SCRATCH_COEFFICIENTS, samples.layout.size);
  VC2_STAGE (lane, analyse, decoded, &samples);
  vc2_synthesise (lane, sequence, &samples, discard, output);
}

static Vc2Image
decode_picture (
    Picture *picture, Vc2Booking *const *references, Vc2Booking *written)
{
  const Vc2Image like = vc2_reference_picture (picture->sequence);
  const Vc2Reference *reference = written
      ? vc2_booking_allocate (written, picture->lane, picture->sequence)
      : NULL;
  const Vc2Image decoded = reference
      ? reference->picture
      : vc2_lane_image (picture->lane, VC2_SCRATCH_PICTURE, &like);

  if (picture->header.n_references > 0)
    predict (picture, references, &decoded);
  else
    synthesise (picture, &decoded);

  if (reference) {
    VC2_STAGE (picture->lane, upsample, reference);
    vc2_booking_publish (written, picture->lane, picture->damaged);
  }
  return decoded;
}

void
vc2_core_decode_frame (Vc2Lane *lane, const Vc2Frame *frame,
    const Vc2Bookings *bookings, int discard, const Vc2Image *output,
    Vc2Outcome *outcome)
{
  const Vc2Sequence *sequence = &frame->sequence;
  const Vc2Image written = vc2_lane_begin_write (lane, output);
  Vc2Image decoded = {};

  /* In a long GOP, the other field may be in a frame of its own. */
  if (sequence->profile != VC2_PROFILE_LONG_GOP)
    outcome->missing_pictures =
        vc2_sequence_pictures_per_frame (sequence) - frame->n_pictures;
  for (int p = 0; p < vc2_sequence_pictures_per_frame (sequence); p++) {
    const Vc2Image view = vc2_image_picture (written, sequence, p);
    Picture picture = { .lane = lane, .sequence = sequence };

    read_header (&picture.header, frame, p);
    if (sequence->profile != VC2_PROFILE_LONG_GOP &&
        !vc2_core_frame_is_reference (frame) &&
        picture.header.n_references == 0) {
      const Vc2Coefficients coefficients = read_coefficients (
          &picture, MAX (picture.header.transform.depth - discard, 0));

      vc2_synthesise (lane, sequence, &coefficients, discard, &view);
    } else {
      if (p < frame->n_pictures)
        decoded =
            decode_picture (&picture, bookings->read[p], bookings->written[p]);
      deliver (lane, sequence, &decoded, discard, &view);
    }
    outcome->damaged |= picture.damaged;
  }
  vc2_lane_end_write (lane, &written, output);
}

void
vc2_core_unpack_frame (Vc2Lane *lane, const Vc2Frame *frame,
    Vc2Coefficients *pictures, Vc2Outcome *outcome)
{
  outcome->missing_pictures =
      vc2_sequence_pictures_per_frame (&frame->sequence) - frame->n_pictures;
  for (int p = 0; p < vc2_sequence_pictures_per_frame (&frame->sequence); p++) {
    Vc2Coefficients read;
    Vc2CoreHeader header;

    read_header (&header, frame, p);
    outcome->damaged |= vc2_subbands_read (
        lane, &frame->sequence, &header, header.transform.depth, &read);
    pictures[p].layout = read.layout;
    VC2_STAGE (lane, copy, pictures[p].data, read.layout.size, read.data,
        read.layout.size, read.layout.size, 1);
  }
}
