#include "codec/image.h"

#define ROW_ALIGNMENT 128

Vc2Image
vc2_image_for_picture (const Vc2Sequence *sequence, int sample_size)
{
  Vc2Image image = { .n_channels = VC2_COMPONENTS, .sample_size = sample_size };

  for (int c = 0; c < VC2_COMPONENTS; c++)
    image.channels[c] = (Vc2Channel){ .step = sample_size,
      .width = vc2_sequence_picture_width (sequence, c),
      .height = vc2_sequence_picture_height (sequence, c),
      .sub_x = vc2_sequence_sub_x (sequence, c),
      .sub_y = vc2_sequence_sub_y (sequence, c),
      .depth = vc2_sequence_bit_depth (sequence, c) };
  return image;
}

Vc2Image
vc2_image_field (Vc2Image image, int parity)
{
  for (int c = 0; c < image.n_channels; c++) {
    Vc2Channel *channel = &image.channels[c];

    /* A single row serves as both fields. */
    if (channel->height < 2)
      continue;
    if (channel->data)
      channel->data += parity * channel->stride;
    channel->stride *= 2;
    channel->height = (channel->height + 1 - parity) / 2;
  }
  return image;
}

Vc2Image
vc2_image_picture (Vc2Image frame, const Vc2Sequence *sequence, int index)
{
  if (!sequence->field_coding)
    return frame;
  return vc2_image_field (frame, sequence->top_field_first ? index : !index);
}

Vc2Image
vc2_image_mapped (Vc2Image image, const int *map, int count)
{
  Vc2Image mapped = image;

  mapped.n_channels = MAX (image.n_channels, count);
  for (int c = 0; c < count; c++) {
    if (map[c] >= 0) {
      mapped.channels[c] = image.channels[map[c]];
    } else {
      mapped.channels[c].data = NULL;
      mapped.channels[c].fill = 0;
    }
  }
  return mapped;
}

Vc2Image
vc2_image_flipped (Vc2Image image, bool horizontal, bool vertical)
{
  for (int c = 0; c < image.n_channels; c++) {
    Vc2Channel *channel = &image.channels[c];

    if (channel->data)
      channel->data =
          vc2_channel_at (channel, horizontal ? channel->width - 1 : 0,
              vertical ? channel->height - 1 : 0);
    channel->step *= horizontal ? -1 : 1;
    channel->stride *= vertical ? -1 : 1;
  }
  return image;
}

Vc2Image
vc2_image_transposed (Vc2Image image)
{
  for (int c = 0; c < image.n_channels; c++) {
    Vc2Channel *channel = &image.channels[c];
    const Vc2Channel upright = *channel;

    channel->stride = upright.step;
    channel->step = upright.stride;
    channel->width = upright.height;
    channel->height = upright.width;
    channel->sub_x = upright.sub_y;
    channel->sub_y = upright.sub_x;
  }
  return image;
}

int
vc2_image_planes (const Vc2Image *image, Vc2Plane *planes)
{
  int n_planes = 0;

  for (int c = 0; c < image->n_channels; c++) {
    const Vc2Channel *channel = &image->channels[c];

    if (channel->place > 0)
      continue;

    Vc2Plane *plane = &planes[n_planes++];
    *plane = (Vc2Plane){ .data = channel->data,
      .stride = channel->stride,
      .width = channel->width,
      .height = channel->height,
      .n_channels = (int) channel->step / image->sample_size,
      .channels = { c } };
    /* No format has two interleaved planes. */
    for (int other = 0; plane->n_channels > 1 && other < image->n_channels;
        other++) {
      if (image->channels[other].place > 0)
        plane->channels[image->channels[other].place / image->sample_size] =
            other;
    }
  }
  return n_planes;
}

size_t
vc2_image_place (Vc2Image *image, const Vc2Image *like, uint8_t *data)
{
  Vc2Plane planes[VC2_MAX_CHANNELS];
  const int n_planes = vc2_image_planes (like, planes);
  size_t size = 0;

  *image = *like;
  for (int p = 0; p < n_planes; p++) {
    const Vc2Plane *plane = &planes[p];
    const size_t sample_size = like->sample_size;
    const size_t stride = vc2_round_up (
        sample_size * plane->n_channels * plane->width, ROW_ALIGNMENT);

    for (int place = 0; data && place < plane->n_channels; place++) {
      Vc2Channel *channel = &image->channels[plane->channels[place]];
      channel->data = data + size + place * sample_size;
      channel->stride = (ptrdiff_t) stride;
    }
    size += stride * plane->height;
  }
  return size;
}
