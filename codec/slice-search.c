#include "codec/slice-search.h"

#include "codec/quantiser.h"

/* A start is believed if this many slices from it have similar quantisers. */
#define WITNESSES 8
#define SIMILAR 12
#define MAX_TRIES 8192

/* Low Delay slices need no search, and fragments say where they start. */
static bool
is_one_chain (const Vc2Picture *picture)
{
  return picture->code == VC2_CODE_HIGH_QUALITY_PICTURE;
}

static bool
looks_like_slices (const Vc2Picture *picture, uint64_t at)
{
  int previous = -1;

  for (int n = 0; n < WITNESSES; n++) {
    const uint64_t end =
        vc2_slice_end (&picture->slicing, picture->data, picture->size, at, 0);

    if (end > picture->size)
      return false;

    const int quantiser = picture->data[at + picture->slicing.prefix_bytes];
    if (quantiser > VC2_QUANTISERS ||
        (previous >= 0 && ABS (quantiser - previous) > SIMILAR))
      return false;
    previous = quantiser;
    at = end;
  }
  return true;
}

void
vc2_picture_guess_slices (
    const Vc2Picture *picture, size_t start, Vc2Guesses *guesses)
{
  const Vc2Slicing slicing = picture->slicing;
  uint64_t at = MAX (start, picture->header_size);
  int count = 0;

  guesses->count = 0;
  if (!is_one_chain (picture))
    return;
  while (
      start > 0 && at < start + MAX_TRIES && !looks_like_slices (picture, at))
    at++;
  while (at < guesses->end && count < VC2_MAX_GUESSES) {
    guesses->offsets[count++] = (uint32_t) at;
    at = vc2_slice_end (&slicing, picture->data, picture->size, at, 0);
  }
  guesses->count = count;
}

int
vc2_picture_confirm_slices (const Vc2Picture *picture, const Vc2Guesses *parts,
    int n_parts, uint32_t *offsets)
{
  const int count = vc2_slice_count (&picture->slicing);
  size_t at = picture->header_size;
  int found = 0;

  if (!is_one_chain (picture))
    return vc2_picture_locate_slices (picture, offsets);

  for (const Vc2Guesses *part = parts; part < parts + n_parts; part++) {
    for (int guess = 0; at < part->end && found < count;) {
      while (guess < part->count && part->offsets[guess] < at)
        guess++;
      /* The last guess may be cut short, so it is walked like any other. */
      if (guess < part->count && part->offsets[guess] == at) {
        const int taken = MIN (part->count - guess, count - found) - 1;

        memcpy (
            offsets + found, part->offsets + guess, sizeof *offsets * taken);
        found += taken;
        guess += taken;
        at = part->offsets[guess];
      }
      if (!vc2_slices_walk (&picture->slicing, picture->data, picture->size,
              &at, found, 1, offsets))
        break;
      found++;
    }
  }
  for (int slice = found; slice < count; slice++)
    offsets[slice] = VC2_SLICE_MISSING;
  return count - found;
}
