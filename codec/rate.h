/* The arithmetic of quantising and of rate control.
 *
 * A picture gets the finest quantiser index at which it fits its budget. What
 * is left goes to slices all over the picture, which get the next finer one.
 * Each block ends where its values stop being worth their bits.
 * Sizes never grow with the index, so the outcome does not depend on how the
 * index is searched for. */
#pragma once

#include "codec/quantiser.h"
#include "codec/slices.h"

G_BEGIN_DECLS

/* The highest index that FFmpeg reads. It codes nothing but zeros. */
#define VC2_COARSEST 115

#define VC2_MAX_TRIALS 4
#define VC2_SLICE_HEADER_BYTES 4
#define VC2_SLICE_CLASSES 256

/* Even a zero takes a bit, so a block is weighed in groups of values. A group
 * is worth the number that are not zero, less a toll that the first group does
 * not pay. This is about where its bits save as much error as they would
 * elsewhere. A strong value outweighs the tolls, so that specks survive. */
#define VC2_GROUP 32
#define VC2_GROUP_TOLL 5
#define VC2_STRONG_VALUE 2

/* Consecutive indices, tried on the whole picture. One that is no harmless
 * byte stands for the next. */
typedef struct
{
  int first, count;
  float multipliers[VC2_MAX_TRIALS][VC2_MAX_BANDS];
  int tolls[VC2_MAX_TRIALS]; /* with 0, only zeros are left out */
} Vc2Trials;

/* The trial of a slice whose header has @index. */
VC2_INLINE int
vc2_trial_of (const Vc2Trials *trials, int index)
{
  return MIN (index - trials->first, trials->count - 1);
}

typedef struct
{
  uint64_t bytes; /* of all slices */
  int scaler;
} Vc2TrialSize;

/* What to code: a trial, and the bytes that may be spent on the one before. */
typedef struct
{
  int trial;
  Vc2TrialSize size;
  uint32_t spare_bytes;
} Vc2Choice;

/* The multiplier is 4 / factor. One rounded product is the same on every
 * back end, and only at 1 would it matter that a float has 24 bits. */
VC2_INLINE uint32_t
vc2_quantise (uint32_t magnitude, float multiplier)
{
  const uint32_t scaled =
      (uint32_t) (int32_t) ((float) (int32_t) magnitude * multiplier);

  return scaled + ((magnitude - scaled) & -(uint32_t) (multiplier == 1));
}

/* Three counts share a word, so that one sum finds them all for a group. */
#define VC2_ONE_NONZERO (1U << 11)
#define VC2_ONE_STRONG (1U << 17)

/* The low bits say how much longer a value's code is than that of a zero: two
 * for each digit, and a sign. GCC would not vectorise a sum of these if they
 * had comparisons, even as masks. */
VC2_INLINE uint32_t
vc2_weigh (uint32_t magnitude)
{
  return 2 * vc2_log2 (magnitude + 1) +
      MIN (magnitude, 1) * (1 + VC2_ONE_NONZERO) +
      MIN (magnitude, VC2_STRONG_VALUE) / VC2_STRONG_VALUE * VC2_ONE_STRONG;
}

typedef struct
{
  uint64_t extra_bits;
  int64_t worth;
} Vc2Weight;

/* A stretch of a block, and the start of it that is worth most. */
typedef struct
{
  Vc2Weight all, kept;
  uint32_t end; /* of what is kept, in values from the start of the block */
} Vc2Tally;

/* A block before its first group. */
VC2_INLINE Vc2Tally
vc2_tally_start (int toll)
{
  const Vc2Tally tally = { { 0, toll }, { 0, 0 }, 0 };

  return tally;
}

VC2_INLINE void
vc2_tally_append (Vc2Tally *tally, Vc2Tally next)
{
  const bool better = tally->all.worth + next.kept.worth > tally->kept.worth;

  if (better) {
    tally->kept.extra_bits = tally->all.extra_bits + next.kept.extra_bits;
    tally->kept.worth = tally->all.worth + next.kept.worth;
    tally->end = next.end;
  }
  tally->all.extra_bits += next.all.extra_bits;
  tally->all.worth += next.all.worth;
}

/* @weights is the sum of vc2_weigh () over a group. @end is what to keep if
 * the block stops there, which it never does at a group of zeros. */
VC2_INLINE void
vc2_tally_group (Vc2Tally *tally, uint32_t weights, int toll, uint32_t end)
{
  const Vc2Weight weight = { weights % VC2_ONE_NONZERO,
    weights >= VC2_ONE_STRONG ? INT32_MAX
                              : (int) (weights / VC2_ONE_NONZERO) - toll };
  const Vc2Tally group = { weight, weight, end };

  vc2_tally_append (tally, group);
}

/* The values after the first @kept become zeros, which are left out but for a
 * byte of them, without which FFmpeg misreads the block. */
VC2_INLINE uint32_t
vc2_block_bytes (uint64_t extra_bits, uint32_t kept)
{
  return (uint32_t) ((extra_bits + kept + 7) / 8 + 1);
}

/* A power of two, so that a larger one never makes a block shorter. */
VC2_INLINE int
vc2_scaler_for (uint32_t longest_block)
{
  int scaler = 1;

  while ((uint64_t) UINT8_MAX * scaler < longest_block)
    scaler *= 2;
  return scaler;
}

/* The lengths of a slice's blocks, in bytes. */
typedef struct
{
  uint32_t of[VC2_COMPONENTS];
} Vc2Lengths;

VC2_INLINE uint32_t
vc2_longest_block (Vc2Lengths lengths)
{
  return MAX (MAX (lengths.of[0], lengths.of[1]), lengths.of[2]);
}

/* @byte, or the next one up if FFmpeg would misread it. FFmpeg takes the byte
 * after a short block for codes, and makes up a coefficient if they end just
 * before a sign. Every such byte is odd. */
VC2_INLINE uint32_t
vc2_harmless_byte (uint32_t byte)
{
  const bool before_sign = (byte & 0xad) == 0x29 || (byte & 0xd5) == 0x81 ||
      (byte & 0xd5) == 0x91 || (byte & 0xf5) == 0xe1 || (byte & 0xfd) == 0xf9;

  return byte + before_sign;
}

/* The length byte of a block. @scaler is a power of two. */
VC2_INLINE uint32_t
vc2_scaled_length (uint32_t bytes, int scaler)
{
  return vc2_harmless_byte (
      (bytes + scaler - 1) >> (31 - vc2_leading_zeros (scaler)));
}

VC2_INLINE uint32_t
vc2_slice_bytes (Vc2Lengths lengths, int scaler)
{
  return VC2_SLICE_HEADER_BYTES +
      scaler *
      (vc2_scaled_length (lengths.of[0], scaler) +
          vc2_scaled_length (lengths.of[1], scaler) +
          vc2_scaled_length (lengths.of[2], scaler));
}

/* The size of a picture's slices at VC2_COARSEST. */
VC2_INLINE uint64_t
vc2_empty_picture_bytes (const Vc2Slicing *slicing)
{
  return (uint64_t) vc2_slice_count (slicing) *
      (VC2_SLICE_HEADER_BYTES + VC2_COMPONENTS * vc2_block_bytes (0, 0));
}

/* Slices are refined a class at a time, and each class is spread evenly. */
VC2_INLINE int
vc2_slice_class (int slice)
{
  return (int) ((uint32_t) slice * 2654435769U >> 24);
}

/* The trial that a slice takes if the first @classes are refined. @lengths has
 * those of all @n_slices for each trial. */
VC2_INLINE int
vc2_slice_trial (const Vc2Choice *choice, int classes,
    const Vc2Lengths *lengths, int n_slices, int slice)
{
  const int finer = choice->trial - 1;

  return finer >= 0 && vc2_slice_class (slice) < classes &&
          vc2_scaler_for (
              vc2_longest_block (lengths[(size_t) finer * n_slices + slice])) <=
              choice->size.scaler
      ? finer
      : choice->trial;
}

/* What refining a slice costs. */
VC2_INLINE uint32_t
vc2_refinement_bytes (
    const Vc2Choice *choice, const Vc2Lengths *lengths, int n_slices, int slice)
{
  const size_t finer =
      vc2_slice_trial (choice, VC2_SLICE_CLASSES, lengths, n_slices, slice);

  return vc2_slice_bytes (
             lengths[finer * n_slices + slice], choice->size.scaler) -
      vc2_slice_bytes (lengths[(size_t) choice->trial * n_slices + slice],
          choice->size.scaler);
}

VC2_INLINE int
vc2_affordable_classes (const uint32_t *class_bytes, uint32_t spare_bytes)
{
  int classes = 0;

  while (classes < VC2_SLICE_CLASSES && class_bytes[classes] <= spare_bytes)
    spare_bytes -= class_bytes[classes++];
  return classes;
}

/* Writes a slice's quantiser index and the lengths of its blocks (13.5.4). */
VC2_INLINE void
vc2_slice_write_header (
    uint8_t *slice, int index, Vc2Lengths lengths, int scaler)
{
  *slice++ = (uint8_t) vc2_harmless_byte (index);
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    const uint32_t length = vc2_scaled_length (lengths.of[c], scaler);

    *slice = (uint8_t) length;
    slice += 1 + (size_t) length * scaler;
  }
}

G_END_DECLS
