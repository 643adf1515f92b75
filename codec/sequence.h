/* The sequence header (clause 11). */
#pragma once

#include "codec/bits.h"
#include "codec/error.h"

G_BEGIN_DECLS

#define VC2_COMPONENTS 3
#define VC2_MAX_SEQUENCE_HEADER_BYTES 256

typedef enum
{
  VC2_PROFILE_LOW_DELAY = 0,
  VC2_PROFILE_SIMPLE = 1,
  VC2_PROFILE_MAIN = 2,
  VC2_PROFILE_HIGH_QUALITY = 3,
  VC2_PROFILE_LONG_GOP = 8,
} Vc2Profile;

enum
{
  VC2_CHROMA_444,
  VC2_CHROMA_422,
  VC2_CHROMA_420,
};

#define VC2_MATRIX_RGB 3

typedef struct
{
  int x, y, width, height;
} Vc2Rectangle;

typedef struct
{
  int numerator, denominator;
} Vc2Ratio;

typedef struct
{
  int luma_offset, luma_excursion, chroma_offset, chroma_excursion;
} Vc2SignalRange;

/* Indices into the tables of 11.4.10. */
typedef struct
{
  int primaries, matrix, transfer;
} Vc2Colour;

/* Holds only ints, so that memcmp () compares two. */
typedef struct
{
  int major_version, profile, level;
  int width, height;
  int chroma_format;
  int interlaced, top_field_first;
  Vc2Ratio frame_rate, pixel_aspect_ratio;
  Vc2Rectangle clean_area;
  Vc2SignalRange range;
  Vc2Colour colour;
  int field_coding;
} Vc2Sequence;

/* Returns the bytes read. On failure that is 0, and @sequence is left alone. */
size_t vc2_sequence_read (
    Vc2Sequence *sequence, const uint8_t *data, size_t size, GError **error);

/* Whether @sequence is meaningful and within the limits. */
bool vc2_sequence_check (const Vc2Sequence *sequence, GError **error);

bool vc2_sequence_equal (const Vc2Sequence *a, const Vc2Sequence *b);

/* Subsampling, as a power of two. */
int vc2_sequence_sub_x (const Vc2Sequence *sequence, int component);
int vc2_sequence_sub_y (const Vc2Sequence *sequence, int component);

/* The size of one picture, which is a field under field coding (11.6.2). */
int vc2_sequence_picture_width (const Vc2Sequence *sequence, int component);
int vc2_sequence_picture_height (const Vc2Sequence *sequence, int component);

int vc2_sequence_bit_depth (const Vc2Sequence *sequence, int component);
int vc2_sequence_max_bit_depth (const Vc2Sequence *sequence);
int vc2_sequence_pictures_per_frame (const Vc2Sequence *sequence);

/* A coded frame holds whole chroma samples. This makes it large enough for
 * video of any size, and marks the video as the clean area. */
void vc2_sequence_set_video_size (Vc2Sequence *sequence, int width, int height);

/* The frame, less any padding that vc2_sequence_set_video_size () added. */
Vc2Rectangle vc2_sequence_video_size (const Vc2Sequence *sequence);

G_END_DECLS
