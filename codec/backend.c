#include "codec/backend.h"

#include <math.h>

Vc2Shrink
vc2_shrink_after (Vc2Transform transform, int levels, int x, int y)
{
  const double gain =
      vc2_transform_gain (transform, vc2_transform_levels (transform) - levels);

  return (Vc2Shrink){ x, y,
    (int32_t) lround (ldexp (1 / gain, VC2_SHRINK_BITS - x - y)) };
}

void *
vc2_lane_reserve (Vc2Lane *lane, Vc2Scratch *scratch, size_t size)
{
  if (size > scratch->size && !lane->error) {
    /* With room to spare, or sizes that creep up would allocate each time. */
    size = vc2_round_up (size + size / 16, 4096);
    lane->backend->wait (lane);
    lane->backend->release (lane, scratch->data);
    scratch->data = lane->backend->alloc (lane, size);
    scratch->size = scratch->data ? size : 0;
  }
  return lane->error ? NULL : scratch->data;
}

void *
vc2_lane_scratch (Vc2Lane *lane, Vc2ScratchUse use, size_t size)
{
  return vc2_lane_reserve (lane, &lane->scratch[use], size);
}

Vc2Image
vc2_lane_image (Vc2Lane *lane, Vc2ScratchUse use, const Vc2Image *like)
{
  Vc2Image image;
  const size_t size = vc2_image_place (&image, like, NULL);

  vc2_image_place (&image, like, vc2_lane_scratch (lane, use, size));
  image.on_device = lane->backend->on_device;
  return image;
}

Vc2Image
vc2_lane_signed_image (Vc2Lane *lane, const Vc2Image *like)
{
  Vc2Image image = { .n_channels = VC2_COMPONENTS,
    .sample_size = VC2_SIGNED_SAMPLES };

  for (int c = 0; c < VC2_COMPONENTS; c++)
    image.channels[c] = (Vc2Channel){ .step = VC2_SIGNED_SAMPLES,
      .width = like->channels[c].width,
      .height = like->channels[c].height };
  return vc2_lane_image (lane, VC2_SCRATCH_SIGNED, &image);
}

Vc2Image
vc2_lane_low_bands (
    Vc2Lane *lane, const Vc2Coefficients *coefficients, int level)
{
  const Vc2Layout *layout = &coefficients->layout;
  Vc2Image image = { VC2_COMPONENTS, VC2_SIGNED_SAMPLES,
    coefficients->on_device, {} };
  Vc2Band bands[VC2_COMPONENTS];
  size_t size = 0;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    bands[c] = layout->bands[c][0];
    for (int n = 2; n <= vc2_transform_levels (layout->transform); n++) {
      const Vc2Band *high = vc2_layout_level (layout, c, n);
      const Vc2Band low =
          vc2_band_new (&size, high->width, high->height, false);

      if (n == level)
        bands[c] = low;
    }
  }

  uint8_t *data = level > 1 ? vc2_lane_scratch (lane, VC2_SCRATCH_LEVELS, size)
                            : coefficients->data;
  for (int c = 0; data && c < VC2_COMPONENTS; c++)
    image.channels[c] = (Vc2Channel){ .data = data + bands[c].offset,
      .stride = bands[c].stride,
      .step = VC2_SIGNED_SAMPLES,
      .width = bands[c].width,
      .height = bands[c].height };
  return image;
}

static void
copy_image (Vc2Lane *lane, const Vc2Image *from, const Vc2Image *to)
{
  Vc2Plane sources[VC2_MAX_CHANNELS];
  Vc2Plane targets[VC2_MAX_CHANNELS];
  const int n_planes = vc2_image_planes (from, sources);

  vc2_image_planes (to, targets);
  for (int p = 0; p < n_planes; p++)
    VC2_STAGE (lane, copy, targets[p].data, targets[p].stride, sources[p].data,
        sources[p].stride,
        (size_t) sources[p].width * sources[p].n_channels * from->sample_size,
        sources[p].height);
}

static bool
is_usable (const Vc2Lane *lane, const Vc2Image *image)
{
  uintptr_t addresses = 0;

  for (int c = 0; c < image->n_channels; c++) {
    const Vc2Channel *channel = &image->channels[c];
    addresses |= (uintptr_t) (channel->data - channel->place) | channel->stride;
  }
  return !lane->backend->on_device ||
      (image->on_device && addresses % VC2_DEVICE_ALIGNMENT == 0);
}

Vc2Image
vc2_lane_begin_read (Vc2Lane *lane, const Vc2Image *image)
{
  if (is_usable (lane, image))
    return *image;

  const Vc2Image copy = vc2_lane_image (lane, VC2_SCRATCH_INPUT, image);
  copy_image (lane, image, &copy);
  return copy;
}

Vc2Image
vc2_lane_begin_write (Vc2Lane *lane, const Vc2Image *image)
{
  if (is_usable (lane, image))
    return *image;
  return vc2_lane_image (lane, VC2_SCRATCH_OUTPUT, image);
}

void
vc2_lane_end_write (
    Vc2Lane *lane, const Vc2Image *written, const Vc2Image *image)
{
  if (!is_usable (lane, image))
    copy_image (lane, written, image);
}

static void
copy_coefficients (
    Vc2Lane *lane, const Vc2Coefficients *from, const Vc2Coefficients *to)
{
  /* As rows, since a back end can split a large copy between those. */
  const size_t row = VC2_BAND_ALIGNMENT;

  if (from->on_device != to->on_device)
    VC2_STAGE (lane, copy, to->data, row, from->data, row, row,
        (int) (from->layout.size / row));
}

Vc2Coefficients
vc2_lane_begin_write_coefficients (
    Vc2Lane *lane, const Vc2Coefficients *coefficients)
{
  Vc2Coefficients usable = *coefficients;

  if (usable.on_device != lane->backend->on_device) {
    usable.on_device = lane->backend->on_device;
    usable.data =
        vc2_lane_scratch (lane, VC2_SCRATCH_COEFFICIENTS, usable.layout.size);
  }
  return usable;
}

Vc2Coefficients
vc2_lane_begin_read_coefficients (
    Vc2Lane *lane, const Vc2Coefficients *coefficients)
{
  const Vc2Coefficients usable =
      vc2_lane_begin_write_coefficients (lane, coefficients);

  copy_coefficients (lane, coefficients, &usable);
  return usable;
}

void
vc2_lane_end_write_coefficients (Vc2Lane *lane, const Vc2Coefficients *written,
    const Vc2Coefficients *coefficients)
{
  copy_coefficients (lane, written, coefficients);
}
