#include "codec/encode.h"

#include <math.h>

#include "codec/filter.h"
#include "codec/headers.h"

typedef struct
{
  Vc2Lane *lane;
  const Vc2Coefficients *coefficients;
  const Vc2Slicing *slicing;
  int toll;
  Vc2Trials trials;
} Search;

static const Vc2TrialSize *
try_indices (Search *search, int first, int count)
{
  Vc2Trials *trials = &search->trials;

  trials->first = first;
  trials->count = count;
  for (int t = 0; t < count; t++) {
    /* Near lossless there is little else to spend bits on. */
    trials->tolls[t] = MIN (first + t, search->toll);
    for (int band = 0; band < search->coefficients->layout.n_bands; band++) {
      const double factor = vc2_quantiser (
          vc2_band_quantiser ((int) vc2_harmless_byte (first + t),
              search->slicing->matrix[band]),
          true)
                                .factor;

      trials->multipliers[t][band] =
          first + t < VC2_COARSEST ? (float) (4 / factor) : 0;
    }
  }
  VC2_STAGE (
      search->lane, measure, search->coefficients, search->slicing, trials);
  search->lane->backend->wait (search->lane);
  return search->lane->trial_sizes;
}

/* Sizes fall about exponentially with the index. */
static int
extrapolate (
    const Vc2Trials *trials, const Vc2TrialSize *sizes, uint64_t budget)
{
  const double slope =
      log ((double) sizes[0].bytes / (double) sizes[trials->count - 1].bytes) /
      (trials->count - 1);
  const double steps =
      log ((double) sizes[0].bytes / (double) budget) / MAX (slope, 0.04);

  return trials->first + (int) ceil (steps);
}

static Vc2Choice
search_index (Search *search, uint64_t budget, int guess)
{
  const int count = search->lane->backend->trials_at_once;
  int too_fine = -1;
  int fits = VC2_COARSEST;

  for (int attempt = 0;; attempt++) {
    /* The trials must end with both the answer and the index before it. */
    const int first =
        vc2_clamp (guess - count / 2, 0, VC2_COARSEST + 1 - count);
    const Vc2TrialSize *sizes = try_indices (search, first, count);

    if (search->lane->error)
      return (Vc2Choice){};
    for (int t = 0; t < count; t++) {
      if (sizes[t].bytes > budget)
        too_fine = MAX (too_fine, first + t);
      else
        fits = MIN (fits, first + t);
    }
    /* Index 0 has no use for spare bytes, so no room is made for them. */
    if (fits == too_fine + 1 && MAX (too_fine, 0) >= first &&
        fits < first + count)
      return (Vc2Choice){ fits - first, sizes[fits - first],
        fits > 0 ? (uint32_t) (budget - sizes[fits - first].bytes) : 0 };

    guess = attempt < 3 ? extrapolate (&search->trials, sizes, budget)
                        : (too_fine + 1 + fits) / 2;
    guess = vc2_clamp (guess, too_fine + 1, fits);
  }
}

typedef struct
{
  uint8_t header[VC2_MAX_PICTURE_HEADER_BYTES];
  size_t header_size;
  uint8_t *slices;
  size_t size;
} PackedPicture;

/* No slice is refined past what the scaler can count. If that left more unspent
 * than the finer trial's scaler can cost, @choice takes that one. */
static bool
raise_scaler (const Search *search, Vc2Choice *choice)
{
  const Vc2Lane *lane = search->lane;

  if (lane->error || choice->trial == 0)
    return false;

  const int scaler = lane->trial_sizes[choice->trial - 1].scaler;
  /* A block rounds up further, and its length may have to be made harmless. */
  const uint64_t cost = (uint64_t) vc2_slice_count (search->slicing) *
      VC2_COMPONENTS * (2 * scaler - choice->size.scaler);
  if (scaler <= choice->size.scaler ||
      lane->packed_bytes + cost >= choice->size.bytes + choice->spare_bytes)
    return false;

  choice->size = (Vc2TrialSize){ choice->size.bytes + cost, scaler };
  choice->spare_bytes -= cost;
  return true;
}

static void
pack_picture (Vc2Lane *lane, Vc2EncodePlan *plan, int p,
    const Vc2Coefficients *picture, uint64_t budget, PackedPicture *packed)
{
  const Vc2Coefficients coefficients =
      vc2_lane_begin_read_coefficients (lane, picture);
  Vc2Slicing *slicing = &plan->slicings[p];
  Search search = { lane, &coefficients, slicing, budget ? VC2_GROUP_TOLL : 0,
    {} };
  Vc2Choice choice = budget
      ? search_index (&search, budget, plan->quantiser)
      : (Vc2Choice){ .size = *try_indices (&search, plan->quantiser, 1) };

  if (choice.size.bytes > VC2_MAX_FRAME_BYTES -
          VC2_MAX_PICTURE_HEADER_BYTES * 4 - (p ? packed[-1].size : 0))
    vc2_fail (&lane->error, VC2_ERROR_SETTINGS,
        "A frame would be past the limit of 1 GiB: lower the quality");
  plan->quantiser = search.trials.first + choice.trial;
  packed->slices = vc2_lane_scratch (lane,
      p ? VC2_SCRATCH_SECOND_STREAM : VC2_SCRATCH_STREAM,
      choice.size.bytes + choice.spare_bytes + 8);
  do {
    slicing->size_scaler = choice.size.scaler;
    VC2_STAGE (lane, pack, &coefficients, slicing, &search.trials, &choice,
        packed->slices);
    lane->backend->wait (lane);
  } while (raise_scaler (&search, &choice));
  packed->header_size = vc2_picture_write (packed->header, &plan->sequence,
      plan->number + p, picture->layout.transform, slicing);
  packed->size = lane->packed_bytes;
}

/* A first field may take half, and what it leaves goes to the second. */
static uint64_t
picture_budget (const Vc2EncodePlan *plan, int p, const PackedPicture *packed)
{
  if (plan->budget == 0 || !plan->sequence.field_coding)
    return plan->budget;
  if (p == 1)
    return plan->budget - packed[0].size;
  return (plan->budget + vc2_empty_picture_bytes (&plan->slicings[0]) -
             vc2_empty_picture_bytes (&plan->slicings[1])) /
      2;
}

void
vc2_encode_frame (Vc2Lane *lane, Vc2EncodePlan *plan,
    const Vc2Coefficients *pictures, Vc2ReserveFunc reserve, void *data)
{
  const int n_pictures = plan->sequence.field_coding ? 2 : 1;
  PackedPicture packed[VC2_MAX_PICTURES] = {};
  size_t size = plan->header_size + VC2_UNIT_HEADER_BYTES;

  for (int p = 0; p < n_pictures && !lane->error; p++) {
    pack_picture (lane, plan, p, &pictures[p], picture_budget (plan, p, packed),
        &packed[p]);
    size += packed[p].header_size + packed[p].size;
  }

  uint8_t *at = lane->error ? NULL : reserve (data, size, &lane->error);
  if (!at)
    return;

  size_t previous = plan->header_size;
  memcpy (at, plan->header, previous);
  for (int p = 0; p < n_pictures; p++) {
    const size_t unit_size = packed[p].header_size + packed[p].size;

    at += previous;
    memcpy (at, packed[p].header, packed[p].header_size);
    vc2_unit_write (at, VC2_CODE_HIGH_QUALITY_PICTURE, unit_size, previous);
    VC2_STAGE (lane, copy, at + packed[p].header_size, packed[p].size,
        packed[p].slices, packed[p].size, packed[p].size, 1);
    previous = unit_size;
  }
  vc2_unit_write (at + previous, VC2_CODE_END_OF_SEQUENCE, 0, previous);
}

void
vc2_encode_image (Vc2Lane *lane, Vc2EncodePlan *plan, Vc2Transform transform,
    const Vc2Image *image, const int *order, Vc2ReserveFunc reserve, void *data)
{
  Vc2Coefficients pictures[VC2_MAX_PICTURES] = {
    { .on_device = lane->backend->on_device }
  };

  vc2_layout_init_for_analysis (
      &pictures[0].layout, &plan->sequence, transform);
  pictures[0].data = vc2_lane_scratch (lane, VC2_SCRATCH_COEFFICIENTS,
      pictures[0].layout.size *
          vc2_sequence_pictures_per_frame (&plan->sequence));
  if (lane->error)
    return;
  pictures[1] = pictures[0];
  pictures[1].data += pictures[0].layout.size;

  vc2_filter_analyse (
      lane, &(Vc2Helpers){}, image, order, &plan->sequence, pictures);
  vc2_encode_frame (lane, plan, pictures, reserve, data);
}
