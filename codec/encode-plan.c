/* Chooses a frame's slices, matrices and budget. */
#include "codec/encode.h"
#include "codec/headers.h"
#include "codec/matrices.h"

#define DEFAULT_SLICE_WIDTH 32
#define DEFAULT_SLICE_HEIGHT 16
#define DEEPEST_DEFAULT_MATRIX 4

/* Past the standard's defaults, each finer level goes on as the last two did.
 */
static void
choose_matrix (Vc2Transform transform, uint8_t *matrix)
{
  const Vc2Transform shallower = { transform.wavelet, transform.wavelet,
    DEEPEST_DEFAULT_MATRIX, 0 };
  const int known = vc2_transform_bands (shallower, shallower.depth);
  const int n_bands =
      vc2_transform_bands (transform, vc2_transform_levels (transform));
  int entries[VC2_MAX_BANDS];
  int lowest = 0;

  memset (matrix, 0, VC2_MAX_BANDS);
  if (vc2_default_matrix (transform, matrix) || transform.horizontal_depth > 0)
    return;

  vc2_default_matrix (shallower, matrix);
  for (int band = 0; band < n_bands; band++) {
    entries[band] = band < known
        ? matrix[band]
        : entries[band - 6] + matrix[known - 1] - matrix[known - 7];
    lowest = MIN (lowest, entries[band]);
  }
  for (int band = 0; band < n_bands; band++)
    matrix[band] = entries[band] - lowest;
}

/* By default a slice has at least one DC coefficient of each component. */
static int
count_slices (int size, unsigned wanted, int usual, int levels, int subsampling)
{
  const int slice =
      wanted ? (int) wanted : MAX (usual, 1 << (levels + subsampling));

  return vc2_divide_up (size, slice);
}

/* Past 8 bits, FFmpeg's SIMD code stores a slice's rows in fours unless they
 * are one or two long. From the last slice, that spills into the next band. */
static bool
spills_in_ffmpeg (const Vc2Sequence *sequence, int levels, int columns)
{
  bool spills = false;

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    const int dc_width =
        vc2_divide_up (vc2_sequence_picture_width (sequence, c), 1 << levels);

    for (int level = 0; level < levels; level++) {
      const int last = vc2_divide_up (dc_width << level, columns);

      spills |= last > 2 && last % 4 != 0;
    }
  }
  return spills && vc2_sequence_max_bit_depth (sequence) > 8;
}

static bool
choose_slicing (Vc2Slicing *slicing, const Vc2EncodeSettings *settings,
    const Vc2Sequence *sequence, Vc2Transform transform, GError **error)
{
  *slicing = (Vc2Slicing){
    .columns = count_slices (sequence->width, settings->slice_width,
        DEFAULT_SLICE_WIDTH, vc2_transform_levels (transform),
        vc2_sequence_sub_x (sequence, 1)),
    .rows = count_slices (vc2_sequence_picture_height (sequence, 0),
        settings->slice_height, DEFAULT_SLICE_HEIGHT, transform.depth,
        vc2_sequence_sub_y (sequence, 1)),
    /* Until the real one is known, one whose code is no shorter. */
    .size_scaler = VC2_MAX_FRAME_BYTES / 128,
  };
  while (!settings->slice_width &&
      spills_in_ffmpeg (
          sequence, vc2_transform_levels (transform), slicing->columns))
    slicing->columns++;
  choose_matrix (transform, slicing->matrix);
  return vc2_slice_count (slicing) <= VC2_MAX_SLICES ||
      vc2_fail (error, VC2_ERROR_SETTINGS,
          "%dx%d slices are past the limit of %d: make them larger",
          slicing->columns, slicing->rows, VC2_MAX_SLICES);
}

static uint64_t
raw_bytes (const Vc2Sequence *sequence)
{
  uint64_t bits = 0;

  for (int c = 0; c < VC2_COMPONENTS; c++)
    bits += (uint64_t) vc2_sequence_picture_width (sequence, c) *
        vc2_sequence_picture_height (sequence, c) *
        vc2_sequence_bit_depth (sequence, c);
  return bits * vc2_sequence_pictures_per_frame (sequence) / 8;
}

static bool
choose_budget (Vc2EncodePlan *plan, const Vc2EncodeSettings *settings,
    const Vc2Transform *transforms, GError **error)
{
  const Vc2Ratio rate = plan->sequence.frame_rate;
  uint64_t headers = plan->header_size + VC2_UNIT_HEADER_BYTES;
  uint64_t empty_slices = 0;

  for (int p = 0; p < vc2_sequence_pictures_per_frame (&plan->sequence); p++) {
    uint8_t header[VC2_MAX_PICTURE_HEADER_BYTES] = {};

    headers += vc2_picture_write (
        header, &plan->sequence, 0, transforms[p], &plan->slicings[p]);
    empty_slices += vc2_empty_picture_bytes (&plan->slicings[p]);
  }

  const uint64_t least = headers + empty_slices;
  /* By default, headers take at most half, however small the slices are. */
  const uint64_t bytes = settings->bitrate
      ? (uint64_t) MIN ((__uint128_t) 125 * settings->bitrate *
                rate.denominator / rate.numerator,
            VC2_MAX_FRAME_BYTES)
      : MAX (raw_bytes (&plan->sequence) / 4, 2 * least);
  if (bytes < least)
    return vc2_fail (error, VC2_ERROR_SETTINGS,
        "A bitrate of %u kbit/s is too low for %dx%d slices: the minimum is "
        "%" G_GUINT64_FORMAT " kbit/s",
        settings->bitrate, plan->slicings[0].columns, plan->slicings[0].rows,
        (least * rate.numerator - 1) / ((uint64_t) 125 * rate.denominator) + 1);
  plan->budget = bytes - headers;
  return true;
}

bool
vc2_encode_plan (Vc2EncodePlan *plan, Vc2Encoder *encoder,
    const Vc2EncodeSettings *settings, const Vc2Sequence *source,
    const Vc2Transform *transforms, GError **error)
{
  const int n_pictures = vc2_sequence_pictures_per_frame (source);
  Vc2Sequence *sequence = &plan->sequence;

  *plan = (Vc2EncodePlan){ .sequence = *source };
  sequence->major_version = 2;
  sequence->profile = VC2_PROFILE_HIGH_QUALITY;
  sequence->level = 0; /* the one that allows everything */
  if (!vc2_sequence_check (sequence, error))
    return false;
  for (int p = 0; p < n_pictures; p++) {
    if (!vc2_transform_check (transforms[p], sequence, error) ||
        !choose_slicing (
            &plan->slicings[p], settings, sequence, transforms[p], error))
      return false;
    if (transforms[p].horizontal_depth ||
        transforms[p].wavelet != transforms[p].horizontal_wavelet)
      sequence->major_version = 3;
  }
  plan->header_size = vc2_sequence_write (plan->header, sequence);
  vc2_unit_write (plan->header, VC2_CODE_SEQUENCE_HEADER, plan->header_size, 0);

  /* A first field has an even number (12.2). */
  plan->number =
      encoder->next_number + (sequence->field_coding & encoder->next_number);
  encoder->next_number = plan->number + n_pictures;

  if (settings->control != VC2_RATE_CBR) {
    plan->quantiser =
        settings->control == VC2_RATE_LOSSLESS ? 0 : (int) settings->quantiser;
    return true;
  }
  plan->quantiser = encoder->likely_quantiser;
  return choose_budget (plan, settings, transforms, error);
}
