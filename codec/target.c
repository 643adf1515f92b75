#include "codec/target.h"

#include "codec/remap.h"

static Vc2Image
reduced_picture (const Vc2Sequence *sequence, int sample_size, int x, int y)
{
  Vc2Image image = vc2_image_for_picture (sequence, sample_size);

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    image.channels[c].width = vc2_divide_up (image.channels[c].width, 1 << x);
    image.channels[c].height = vc2_divide_up (image.channels[c].height, 1 << y);
  }
  return image;
}

bool
vc2_target_is_direct (
    const Vc2Sequence *sequence, int discard, const Vc2Image *output)
{
  const Vc2Image coded =
      reduced_picture (sequence, output->sample_size, discard, discard);
  bool direct = output->n_channels == VC2_COMPONENTS;

  for (int c = 0; c < VC2_COMPONENTS; c++)
    direct &= ABS (output->channels[c].step) == output->sample_size &&
        vc2_remap_is_one_to_one (&coded.channels[c], &output->channels[c]);
  return direct;
}

Vc2Target
vc2_target_begin (Vc2Lane *lane, const Vc2Sequence *sequence,
    Vc2Transform transform, int discard, const Vc2Image *output)
{
  const int skipped = MIN (discard, vc2_transform_levels (transform));
  const int skipped_y = MIN (discard, transform.depth);
  const Vc2Image coded =
      reduced_picture (sequence, output->sample_size, discard, discard);
  Vc2Target target = { .levels = vc2_transform_levels (transform) - skipped,
    .output = *output,
    .shrinks = discard > skipped_y,
    .remaps = !vc2_target_is_direct (sequence, discard, output) };

  target.planar = target.remaps
      ? vc2_lane_image (lane, VC2_SCRATCH_PLANAR, &coded)
      : *output;
  /* A format with more bits than the stream gets them as low zeros. */
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    target.planar.channels[c].depth = coded.channels[c].depth;
    target.planar.channels[c].shift =
        output->channels[c].depth - coded.channels[c].depth;
  }
  target.image = target.planar;

  if (target.shrinks) {
    const Vc2Image low_band =
        reduced_picture (sequence, VC2_SIGNED_SAMPLES, skipped, skipped_y);

    target.image = vc2_lane_image (lane, VC2_SCRATCH_SIGNED, &low_band);
    target.shrink = vc2_shrink_after (
        transform, target.levels, discard - skipped, discard - skipped_y);
  }
  return target;
}

void
vc2_target_finish (Vc2Lane *lane, const Vc2Target *target)
{
  if (target->shrinks)
    VC2_STAGE (lane, shrink, &target->image, target->shrink, &target->planar);

  if (target->remaps) {
    Vc2Image opaque = target->planar;

    opaque.channels[VC2_COMPONENTS].fill = UINT16_MAX;
    VC2_STAGE (lane, remap, &opaque, &target->output);
  }
}

void
vc2_synthesise (Vc2Lane *lane, const Vc2Sequence *sequence,
    const Vc2Coefficients *coefficients, int discard, const Vc2Image *output)
{
  const Vc2Target target = vc2_target_begin (
      lane, sequence, coefficients->layout.transform, discard, output);

  VC2_STAGE (lane, synthesise, coefficients, target.levels, &target.image);
  vc2_target_finish (lane, &target);
}
