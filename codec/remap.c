#include "codec/remap.h"

bool
vc2_remap_find_shuffle (Vc2Shuffle *shuffle, const Vc2Image *from,
    const Vc2Image *to, const Vc2Plane *plane)
{
  const int size = to->sample_size;
  const Vc2Channel *lowest = NULL;

  *shuffle =
      (Vc2Shuffle){ .pixel_bytes = plane->n_channels * size, .in_order = true };
  for (int place = 0; place < plane->n_channels; place++) {
    const Vc2Channel *source = &from->channels[plane->channels[place]];

    if (source->data && (!lowest || source->data < lowest->data))
      lowest = source;
  }
  if (!lowest)
    return false;
  shuffle->pixels = *lowest;
  shuffle->pixels.data -= lowest->place;

  for (int byte = 0; byte < shuffle->pixel_bytes; byte++) {
    const int c = plane->channels[byte / size];
    const Vc2Channel *source = &from->channels[c];

    if (!source->data) {
      shuffle->sources[byte] = -1;
      shuffle->fill[byte] = (uint8_t) (source->fill >> (8 * (byte % size)));
    } else if (source->data - source->place == shuffle->pixels.data &&
        MIN (ABS (source->step), ABS (source->stride)) ==
            shuffle->pixel_bytes &&
        vc2_remap_is_one_to_one (source, &to->channels[c])) {
      shuffle->sources[byte] = (int8_t) (source->place + byte % size);
    } else {
      return false;
    }
    shuffle->in_order &= shuffle->sources[byte] == byte;
  }
  return true;
}
