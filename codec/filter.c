#include "codec/filter.h"

#include "codec/target.h"

static int
source_of (const Vc2Helpers *helpers, int channel)
{
  return channel < helpers->n_mapped ? helpers->map[channel] : channel;
}

static bool
maps_channels (const Vc2Helpers *helpers)
{
  bool maps = helpers->opaque;

  for (int c = 0; c < helpers->n_mapped; c++)
    maps |= helpers->map[c] != c;
  return maps;
}

static bool
moves_samples (const Vc2Helpers *helpers)
{
  return maps_channels (helpers) || helpers->transposed || helpers->mirrored ||
      helpers->upside_down;
}

bool
vc2_helpers_change (const Vc2Helpers *helpers)
{
  return moves_samples (helpers) || helpers->blur_radius > 0;
}

static Vc2Image
mapped_view (const Vc2Helpers *helpers, Vc2Image image)
{
  /* Alpha that the source lacks is opaque. */
  if (image.n_channels == VC2_COMPONENTS || helpers->opaque)
    image.channels[VC2_COMPONENTS] = (Vc2Channel){ .fill = UINT16_MAX };
  return vc2_image_mapped (image, helpers->map, helpers->n_mapped);
}

static Vc2Image
flipped_view (const Vc2Helpers *helpers, Vc2Image image)
{
  if (helpers->transposed)
    image = vc2_image_transposed (image);

  /* To equal videoflip, which except at 90r compares with the wrong side when
   * it averages 4:2:2 chroma. */
  if (helpers->transposed && (!helpers->mirrored || helpers->upside_down)) {
    for (int c = 0; c < image.n_channels; c++)
      image.channels[c].unpaired =
          MAX (image.channels[c].width - image.channels[c].height, 0);
  }
  return vc2_image_flipped (image, helpers->mirrored, helpers->upside_down);
}

/* @image as the channel map and the flips show it. */
static Vc2Image
view_of (const Vc2Helpers *helpers, Vc2Image image)
{
  return flipped_view (helpers, mapped_view (helpers, image));
}

/* @image with its width and height exchanged if the helpers do that. */
static Vc2Image
turned (const Vc2Helpers *helpers, Vc2Image image)
{
  const int width =
      helpers->transposed ? image.channels[0].height : image.channels[0].width;
  const int height =
      helpers->transposed ? image.channels[0].width : image.channels[0].height;

  for (int c = 0; c < image.n_channels; c++) {
    image.channels[c].width =
        vc2_divide_up (width, 1 << image.channels[c].sub_x);
    image.channels[c].height =
        vc2_divide_up (height, 1 << image.channels[c].sub_y);
  }
  return image;
}

static bool
is_laid_out_alike (const Vc2Image *a, const Vc2Image *b)
{
  Vc2Plane ours[VC2_MAX_CHANNELS];
  Vc2Plane theirs[VC2_MAX_CHANNELS];
  const int n_planes = vc2_image_planes (a, ours);
  bool alike = a->n_channels == b->n_channels &&
      n_planes == vc2_image_planes (b, theirs);

  for (int p = 0; alike && p < n_planes; p++)
    alike = ours[p].n_channels == theirs[p].n_channels &&
        memcmp (
            ours[p].channels, theirs[p].channels, sizeof ours[p].channels) == 0;
  return alike;
}

static bool
is_planar (const Vc2Image *image)
{
  Vc2Plane planes[VC2_MAX_CHANNELS];

  return vc2_image_planes (image, planes) == image->n_channels;
}

static bool
regroups_samples (
    const Vc2Helpers *helpers, const Vc2Image *from, const Vc2Image *to)
{
  return !is_laid_out_alike (from, to) ||
      (maps_channels (helpers) && !is_planar (from));
}

static void
move_samples (Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *from,
    const Vc2Image *to)
{
  Vc2Image view = view_of (helpers, *from);

  /* A CPU turns whole pixels so much faster that a second pass pays. */
  if (!lane->backend->on_device && helpers->transposed &&
      regroups_samples (helpers, from, to)) {
    const Vc2Image like = turned (helpers, *from);
    const Vc2Image whole = vc2_lane_image (lane, VC2_SCRATCH_TURNED, &like);

    view = flipped_view (helpers, *from);
    VC2_STAGE (lane, remap, &view, &whole);
    view = mapped_view (helpers, whole);
  }
  VC2_STAGE (lane, remap, &view, to);
}

static void
blur (Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *from,
    const Vc2Image *to)
{
  if (!helpers->interlaced) {
    VC2_STAGE (lane, blur, from, helpers->blur_radius, to);
    return;
  }
  for (int parity = 0; parity < 2; parity++) {
    const Vc2Image from_field = vc2_image_field (*from, parity);
    const Vc2Image to_field = vc2_image_field (*to, parity);

    VC2_STAGE (lane, blur, &from_field, helpers->blur_radius, &to_field);
  }
}

static void
reduce (Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *image)
{
  Vc2Reduction reduction = helpers->reduction;
  const size_t size =
      sizeof *reduction.totals * reduction.pitch * image->n_channels;

  if (!reduction.totals)
    return;
  reduction.totals = vc2_lane_scratch (lane, VC2_SCRATCH_TOTALS, size);
  VC2_STAGE (lane, reduce, image, &reduction);
  VC2_STAGE (lane, copy, (uint8_t *) helpers->reduction.totals, size,
      (uint8_t *) reduction.totals, size, size, 1);
}

static void
apply (Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *from,
    const Vc2Image *to)
{
  if (helpers->blur_radius == 0) {
    move_samples (lane, helpers, from, to);
  } else if (!moves_samples (helpers) && is_laid_out_alike (from, to)) {
    blur (lane, helpers, from, to);
  } else {
    const Vc2Image sharp = vc2_lane_image (lane, VC2_SCRATCH_SHARP, to);

    move_samples (lane, helpers, from, &sharp);
    blur (lane, helpers, &sharp, to);
  }
  reduce (lane, helpers, to);
}

void
vc2_filter (Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *from,
    const Vc2Image *to)
{
  const Vc2Image source = vc2_lane_begin_read (lane, from);

  if (!to) {
    reduce (lane, helpers, &source);
    return;
  }

  const Vc2Image written = vc2_lane_begin_write (lane, to);
  apply (lane, helpers, &source, &written);
  vc2_lane_end_write (lane, &written, to);
}

static void
synthesise_frame (Vc2Lane *lane, const Vc2Sequence *sequence,
    const Vc2Coefficients *pictures, int discard, Vc2Image coded)
{
  for (int p = 0; p < vc2_sequence_pictures_per_frame (sequence); p++) {
    const Vc2Coefficients coefficients =
        vc2_lane_begin_read_coefficients (lane, &pictures[p]);
    const Vc2Image view = vc2_image_picture (coded, sequence, p);

    vc2_synthesise (lane, sequence, &coefficients, discard, &view);
  }
}

/* Synthesis flips and maps for nothing, by writing to a view of its output.
 * Only channels that are repeated or zero take another pass. */
static void
synthesise_moved (Vc2Lane *lane, const Vc2Helpers *helpers,
    const Vc2Sequence *sequence, const Vc2Coefficients *pictures, int discard,
    const int *order, const Vc2Image *to)
{
  int first_use[VC2_COMPONENTS] = { -1, -1, -1 };
  int copy_of[VC2_COMPONENTS];
  int rest[VC2_COMPONENTS];
  int n_rest = 0;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    const int source = source_of (helpers, c);

    if (source >= 0 && first_use[source] < 0) {
      first_use[source] = c;
    } else {
      copy_of[n_rest] = source < 0 ? -1 : first_use[source];
      rest[n_rest++] = c;
    }
  }

  const Vc2Image flipped =
      vc2_image_flipped (*to, helpers->mirrored, helpers->upside_down);
  synthesise_frame (lane, sequence, pictures, discard,
      vc2_image_mapped (vc2_image_mapped (flipped, first_use, VC2_COMPONENTS),
          order, VC2_COMPONENTS));

  const Vc2Image sources = vc2_image_mapped (*to, copy_of, n_rest);
  Vc2Image targets = vc2_image_mapped (*to, rest, n_rest);
  targets.n_channels = n_rest;
  if (n_rest > 0)
    VC2_STAGE (lane, remap, &sources, &targets);
}

void
vc2_filter_synthesise (Vc2Lane *lane, const Vc2Helpers *helpers,
    const Vc2Sequence *sequence, const Vc2Coefficients *pictures, int discard,
    const int *order, const Vc2Image *to)
{
  const Vc2Image written = vc2_lane_begin_write (lane, to);
  const Vc2Image top_field =
      sequence->field_coding ? vc2_image_field (written, 0) : written;

  if (!vc2_helpers_change (helpers)) {
    synthesise_frame (lane, sequence, pictures, discard,
        vc2_image_mapped (written, order, VC2_COMPONENTS));
    reduce (lane, helpers, &written);
  } else if (!helpers->transposed &&
      vc2_target_is_direct (sequence, discard, &top_field)) {
    const Vc2Image sharp = helpers->blur_radius
        ? vc2_lane_image (lane, VC2_SCRATCH_SHARP, &written)
        : written;

    synthesise_moved (
        lane, helpers, sequence, pictures, discard, order, &sharp);
    if (helpers->blur_radius)
      blur (lane, helpers, &sharp, &written);
    reduce (lane, helpers, &written);
  } else {
    const Vc2Image like = turned (helpers, written);
    const Vc2Image picture = vc2_lane_image (lane, VC2_SCRATCH_PICTURE, &like);

    synthesise_frame (lane, sequence, pictures, discard,
        vc2_image_mapped (picture, order, VC2_COMPONENTS));
    apply (lane, helpers, &picture, &written);
  }
  vc2_lane_end_write (lane, &written, to);
}

/* The picture after the helpers: a view of @from, if analysis can read that. */
static Vc2Image
prepare_analysis (
    Vc2Lane *lane, const Vc2Helpers *helpers, const Vc2Image *from)
{
  const Vc2Image view = view_of (helpers, *from);
  bool readable = !helpers->transposed && helpers->blur_radius == 0 &&
      !(helpers->reduction.totals && moves_samples (helpers));
  Vc2Image planar = turned (helpers, *from);

  for (int c = 0; c < planar.n_channels; c++) {
    readable &= view.channels[c].data &&
        ABS (view.channels[c].step) == view.sample_size;
    planar.channels[c].place = 0;
    planar.channels[c].step = planar.sample_size;
  }
  if (readable) {
    reduce (lane, helpers, from);
    return view;
  }

  const Vc2Image picture = vc2_lane_image (lane, VC2_SCRATCH_PICTURE, &planar);
  apply (lane, helpers, from, &picture);
  return picture;
}

void
vc2_filter_analyse (Vc2Lane *lane, const Vc2Helpers *helpers,
    const Vc2Image *from, const int *order, const Vc2Sequence *sequence,
    const Vc2Coefficients *pictures)
{
  const Vc2Image source = vc2_lane_begin_read (lane, from);
  const Vc2Image coded = vc2_image_mapped (
      prepare_analysis (lane, helpers, &source), order, VC2_COMPONENTS);

  for (int p = 0; p < vc2_sequence_pictures_per_frame (sequence); p++) {
    const Vc2Coefficients written =
        vc2_lane_begin_write_coefficients (lane, &pictures[p]);
    const Vc2Image view = vc2_image_picture (coded, sequence, p);

    VC2_STAGE (lane, analyse, &view, &written);
    vc2_lane_end_write_coefficients (lane, &written, &pictures[p]);
  }
}
