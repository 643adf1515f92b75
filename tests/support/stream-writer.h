/* Writes VC-2 streams, and tells what the reference decodes from them. Like
 * the reference, it shares nothing with the codec. */
#pragma once

#include "tests/support/slice-writer.h"

enum
{
  STREAM_444,
  STREAM_422,
  STREAM_420,
};

/* The profiles of Dirac's core syntax. */
enum
{
  STREAM_SIMPLE = 1,
  STREAM_MAIN_INTRA = 2,
  STREAM_LONG_GOP = 8,
};

/* A sequence header. Ratios and a clean area may be left at zero. */
typedef struct
{
  int core_profile; /* 0 if pictures have slices */
  bool low_delay;
  bool extended; /* major version 3, for asymmetric transforms and fragments */

  int width, height, chroma_format;
  int luma_bits, chroma_bits;
  bool limited_range;
  bool interlaced, top_field_first, field_coding;
  int frame_rate[2], aspect_ratio[2];
  int clean_area[4]; /* width, height, left, top */
  int colour[3];     /* primaries, matrix, transfer function */

  /* If set, the header has only this, and the fields above must agree. */
  int base_format;
} StreamFormat;

typedef struct
{
  Slicing slicing;
  int slices_per_fragment; /* 0: no fragments */
  bool without_offsets;    /* next_parse_offset is 0 */
  bool padded;             /* padding and auxiliary data precede each unit */
} StreamCoding;

typedef struct
{
  StreamFormat format;
  gsize start, end; /* with the headers before it, and an end of sequence */
  gsize first_picture;
  int n_pictures;
  RefBands pictures[2][3]; /* dequantised */
} StreamFrame;

typedef struct
{
  GByteArray *bytes;
  GPtrArray *frames;
  GRand *rand;
  guint32 picture_number; /* the next */
  StreamFormat format;    /* of the last sequence header */
  gsize last_unit;
} Stream;

Stream *stream_new (guint32 seed);
void stream_free (Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Stream, stream_free)

BitWriter stream_begin_unit (Stream *stream, int code);
void stream_end_unit (Stream *stream);

void stream_put_sequence_header (Stream *stream, const StreamFormat *format);
void stream_put_end_of_sequence (Stream *stream);

/* Codes a frame or a field, and takes over its three @components. */
void stream_put_picture (
    Stream *stream, const StreamCoding *coding, const RefBands *components);

/* The last frame if it lacks a field, or else a new one. */
StreamFrame *stream_frame_with_room (Stream *stream);

const StreamFrame *stream_frame (const Stream *stream, int index);

/* The samples of one component, with the fields interleaved. */
RefArray stream_frame_decode (const StreamFrame *frame, int component);

/* Of one component of a picture, which is a field under field coding. */
int stream_format_width (const StreamFormat *format, int component);
int stream_format_height (const StreamFormat *format, int component);
int stream_format_bits (const StreamFormat *format, int component);
