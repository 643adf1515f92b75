#include "codec/decode.h"

#include "codec/target.h"

/* These hold 15 in 16 coefficients, and the smallest. */
#define NARROW_LEVELS 2

const Vc2Picture *
vc2_frame_picture (const Vc2Frame *frame, int index)
{
  return &frame->pictures[MIN (index, frame->n_pictures - 1)];
}

static void
choose_layout (Vc2Layout *layout, const Vc2Sequence *sequence,
    const Vc2Picture *picture, const Vc2Outcome *outcome)
{
  vc2_layout_init (
      layout, sequence, picture->transform, outcome->wide ? 0 : NARROW_LEVELS);
}

/* Waits for a picture, and tells whether it must be decoded again. */
static bool
must_retry (Vc2Lane *lane, Vc2Outcome *outcome)
{
  lane->backend->wait (lane);

  const bool retry = lane->overflowed && !outcome->wide;
  outcome->wide |= retry;
  outcome->missing_slices += retry ? 0 : lane->missing_slices;
  lane->overflowed = lane->missing_slices = 0;
  return retry;
}

void
vc2_decode_frame (Vc2Lane *lane, const Vc2Frame *frame, int discard,
    const Vc2Image *output, Vc2Outcome *outcome)
{
  const Vc2Sequence *sequence = &frame->sequence;
  const int n_pictures = vc2_sequence_pictures_per_frame (sequence);
  const Vc2Image written = vc2_lane_begin_write (lane, output);

  outcome->missing_pictures = n_pictures - frame->n_pictures;
  for (int p = 0; p < n_pictures && !lane->error; p++) {
    const Vc2Picture *picture = vc2_frame_picture (frame, p);
    const Vc2Image view = vc2_image_picture (written, sequence, p);
    const Vc2Target target =
        vc2_target_begin (lane, sequence, picture->transform, discard, &view);
    Vc2Layout layout;

    do {
      choose_layout (&layout, sequence, picture, outcome);
      VC2_STAGE (lane, decode, picture, &layout, target.levels, &target.image);
    } while (must_retry (lane, outcome));
    vc2_target_finish (lane, &target);
  }
  vc2_lane_end_write (lane, &written, output);
}

void
vc2_unpack_frame (Vc2Lane *lane, const Vc2Frame *frame,
    Vc2Coefficients *pictures, Vc2Outcome *outcome)
{
  const int n_pictures = vc2_sequence_pictures_per_frame (&frame->sequence);

  outcome->missing_pictures = n_pictures - frame->n_pictures;
  for (int p = 0; p < n_pictures && !lane->error; p++) {
    const Vc2Picture *picture = vc2_frame_picture (frame, p);
    Vc2Coefficients written;

    do {
      choose_layout (&pictures[p].layout, &frame->sequence, picture, outcome);
      written = vc2_lane_begin_write_coefficients (lane, &pictures[p]);
      VC2_STAGE (lane, unpack, picture,
          vc2_transform_levels (picture->transform), &written);
    } while (must_retry (lane, outcome));
    vc2_lane_end_write_coefficients (lane, &written, &pictures[p]);
  }
}
