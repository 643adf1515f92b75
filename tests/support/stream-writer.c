#include "tests/support/stream-writer.h"

#include <string.h>

#define PREFIX 0x42424344 /* BBCD */
#define NEXT_OFFSET_AT 5
#define FRAGMENT_LENGTH_AT 17

enum
{
  SEQUENCE_HEADER = 0x00,
  END_OF_SEQUENCE = 0x10,
  AUXILIARY_DATA = 0x20,
  PADDING = 0x30,
  LOW_DELAY_PICTURE = 0xc8,
  HIGH_QUALITY_PICTURE = 0xe8,
  FRAGMENT_FLAG = 0x04,
};

/* Only the base format can say which field comes first. */
enum
{
  BASE_BOTTOM_FIELD_FIRST = 0,
  BASE_TOP_FIELD_FIRST = 10,
};

int
stream_format_width (const StreamFormat *format, int component)
{
  return format->width >> (component && format->chroma_format != STREAM_444);
}

int
stream_format_height (const StreamFormat *format, int component)
{
  return format->height >> format->field_coding >>
      (component && format->chroma_format == STREAM_420);
}

int
stream_format_bits (const StreamFormat *format, int component)
{
  return component ? format->chroma_bits : format->luma_bits;
}

static void
frame_free (gpointer data)
{
  StreamFrame *frame = data;

  for (int p = 0; p < frame->n_pictures; p++) {
    for (int c = 0; c < 3; c++)
      ref_bands_clear (&frame->pictures[p][c]);
  }
  g_free (frame);
}

Stream *
stream_new (guint32 seed)
{
  Stream *stream = g_new0 (Stream, 1);

  stream->bytes = g_byte_array_new ();
  stream->frames = g_ptr_array_new_with_free_func (frame_free);
  stream->rand = g_rand_new_with_seed (seed);
  return stream;
}

void
stream_free (Stream *stream)
{
  g_byte_array_unref (stream->bytes);
  g_ptr_array_unref (stream->frames);
  g_rand_free (stream->rand);
  g_free (stream);
}

const StreamFrame *
stream_frame (const Stream *stream, int index)
{
  return g_ptr_array_index (stream->frames, index);
}

static StreamFrame *
last_frame (const Stream *stream)
{
  const guint count = stream->frames->len;

  return count ? g_ptr_array_index (stream->frames, count - 1) : NULL;
}

static void
put_parse_info (BitWriter *writer, int code, gsize next, gsize previous)
{
  put_bits (writer, PREFIX, 32);
  put_bits (writer, code, 8);
  put_bits (writer, next, 32);
  put_bits (writer, previous, 32);
}

BitWriter
stream_begin_unit (Stream *stream, int code)
{
  BitWriter writer = { .bytes = stream->bytes };
  const gsize previous = stream->bytes->len - stream->last_unit;

  stream->last_unit = stream->bytes->len;
  put_parse_info (&writer, code, 0, previous);
  return writer;
}

/* Fills in a field of the unit with the number of bytes from @start on. */
static void
patch_length (Stream *stream, int at, int size, gsize start)
{
  const gsize length = stream->bytes->len - start;

  for (int i = 0; i < size; i++)
    stream->bytes->data[stream->last_unit + at + i] =
        length >> 8 * (size - 1 - i);
}

void
stream_end_unit (Stream *stream)
{
  patch_length (stream, NEXT_OFFSET_AT, 4, stream->last_unit);
}

static void
put_uints (BitWriter *writer, const int *values, int count)
{
  for (int i = 0; i < count; i++)
    put_uint (writer, values[i]);
}

static void
put_override (BitWriter *writer, int value)
{
  put_flag (writer, TRUE);
  put_uint (writer, value);
}

static void
put_ratio (BitWriter *writer, const int *ratio)
{
  if (put_flag (writer, ratio[0]))
    put_uints (writer, (int[]){ 0, ratio[0], ratio[1] }, 3);
}

static void
put_signal_range (BitWriter *writer, const StreamFormat *format)
{
  put_override (writer, 0);
  for (int c = 0; c < 2; c++) {
    const int levels = 1 << stream_format_bits (format, c);
    const int black = format->limited_range ? levels / 16 : 0;

    put_uint (writer, c ? levels / 2 : black);
    put_uint (writer, levels - 1 - 2 * black);
  }
}

/* 11.4 */
static void
put_source_parameters (BitWriter *writer, const StreamFormat *format)
{
  put_override (writer, format->width);
  put_uint (writer, format->height);
  put_override (writer, format->chroma_format);
  put_override (writer, format->interlaced);
  put_ratio (writer, format->frame_rate);
  put_ratio (writer, format->aspect_ratio);
  put_flag (writer, TRUE);
  put_uints (writer,
      format->clean_area[0] ? format->clean_area
                            : (int[]){ format->width, format->height, 0, 0 },
      4);
  put_signal_range (writer, format);
  put_override (writer, 0);
  for (int i = 0; i < 3; i++)
    put_override (writer, format->colour[i]);
}

void
stream_put_sequence_header (Stream *stream, const StreamFormat *format)
{
  const int version = format->extended ? 3 : 2 - format->low_delay;
  BitWriter writer = stream_begin_unit (stream, SEQUENCE_HEADER);

  stream->format = *format;
  put_uints (&writer,
      format->core_profile
          ? (int[]){ 2, 2, format->core_profile, 0 }
          : (int[]){ version, 0, format->low_delay ? 0 : 3, 0 },
      4);
  if (format->base_format) {
    put_uint (&writer, format->base_format);
    put_bits (&writer, 0, 8); /* a flag for each source parameter */
  } else {
    put_uint (&writer,
        format->top_field_first ? BASE_TOP_FIELD_FIRST
                                : BASE_BOTTOM_FIELD_FIRST);
    put_source_parameters (&writer, format);
  }
  put_uint (&writer, format->field_coding);
  stream_end_unit (stream);
}

void
stream_put_end_of_sequence (Stream *stream)
{
  stream_begin_unit (stream, END_OF_SEQUENCE);
  stream->last_unit = stream->bytes->len;
  if (last_frame (stream))
    last_frame (stream)->end = stream->bytes->len;
}

/* Its payload looks like the end of the sequence. */
static void
put_decoy (Stream *stream, int code)
{
  BitWriter writer = stream_begin_unit (stream, code);

  put_parse_info (&writer, END_OF_SEQUENCE, 0, 0);
  put_bits (&writer, PREFIX, 8 * g_rand_int_range (stream->rand, 0, 5));
  stream_end_unit (stream);
}

static BitWriter
begin_picture_unit (Stream *stream, const StreamCoding *coding)
{
  if (coding->padded) {
    put_decoy (stream, PADDING);
    put_decoy (stream, AUXILIARY_DATA);
  }

  BitWriter writer = stream_begin_unit (stream,
      (stream->format.low_delay ? LOW_DELAY_PICTURE : HIGH_QUALITY_PICTURE) |
          (coding->slices_per_fragment ? FRAGMENT_FLAG : 0));
  put_bits (&writer, stream->picture_number, 32);
  return writer;
}

/* 12.4 */
static void
put_transform (BitWriter *writer, RefTransform transform, bool extended)
{
  put_uint (writer, transform.wavelet);
  put_uint (writer, transform.depth);
  if (!extended)
    return;
  if (put_flag (writer, transform.horizontal_wavelet != transform.wavelet))
    put_uint (writer, transform.horizontal_wavelet);
  if (put_flag (writer, transform.horizontal_depth))
    put_uint (writer, transform.horizontal_depth);
}

/* One unit: the parameters if @transform is given, and @count slices. */
static void
put_picture_unit (Stream *stream, const StreamCoding *coding,
    const RefTransform *transform, SliceWriter *slices, int first, int count)
{
  BitWriter writer = begin_picture_unit (stream, coding);

  if (coding->slices_per_fragment)
    put_bits (&writer, count, 32); /* after a length that is not known yet */
  if (!transform) {
    put_bits (&writer, first % coding->slicing.columns, 16);
    put_bits (&writer, first / coding->slicing.columns, 16);
  }

  const gsize payload = stream->bytes->len;
  if (transform) {
    put_transform (&writer, *transform, stream->format.extended);
    slice_writer_put_parameters (slices, &writer);
    put_align (&writer);
  }
  for (int slice = first; slice < first + count; slice++)
    slice_writer_put_slice (slices, &writer, slice);

  if (coding->slices_per_fragment &&
      stream->bytes->len - payload <= G_MAXUINT16)
    patch_length (stream, FRAGMENT_LENGTH_AT, 2, payload);
  if (!coding->without_offsets)
    stream_end_unit (stream);
}

StreamFrame *
stream_frame_with_room (Stream *stream)
{
  StreamFrame *last = last_frame (stream);

  if (last && last->n_pictures <= last->format.field_coding)
    return last;

  StreamFrame *frame = g_new0 (StreamFrame, 1);
  frame->format = stream->format;
  frame->start = last ? last->end : 0;
  g_ptr_array_add (stream->frames, frame);
  return frame;
}

void
stream_put_picture (
    Stream *stream, const StreamCoding *coding, const RefBands *components)
{
  const int n_slices = coding->slicing.columns * coding->slicing.rows;
  const int step = coding->slices_per_fragment;
  StreamFrame *frame = stream_frame_with_room (stream);
  RefBands *kept = memcpy (frame->pictures[frame->n_pictures++], components,
      sizeof *frame->pictures);
  SliceWriter *slices = slice_writer_new (
      kept, &coding->slicing, stream->format.low_delay, stream->rand);

  put_picture_unit (
      stream, coding, &kept->transform, slices, 0, step ? 0 : n_slices);
  if (frame->n_pictures == 1)
    frame->first_picture = stream->last_unit;
  for (int first = 0; step && first < n_slices; first += step)
    put_picture_unit (
        stream, coding, NULL, slices, first, MIN (step, n_slices - first));
  slice_writer_finish (slices);
  stream->picture_number++;
  frame->end = stream->bytes->len;
}

RefArray
stream_frame_decode (const StreamFrame *frame, int component)
{
  const StreamFormat *format = &frame->format;
  const int width = stream_format_width (format, component);
  const int height = stream_format_height (format, component);
  const int n_pictures = frame->n_pictures;
  RefArray woven = ref_array_new (width, height * n_pictures);

  for (int p = 0; p < n_pictures; p++) {
    const int first_row = format->top_field_first ? p : n_pictures - 1 - p;
    RefArray padded = ref_synthesise (&frame->pictures[p][component], 0);
    RefArray samples = ref_to_samples (
        &padded, width, height, stream_format_bits (format, component));

    for (int y = 0; y < height; y++)
      memcpy (ref_at (&woven, 0, first_row + y * n_pictures),
          ref_at (&samples, 0, y), width * sizeof *samples.values);
    ref_array_clear (&samples);
    ref_array_clear (&padded);
  }
  return woven;
}
