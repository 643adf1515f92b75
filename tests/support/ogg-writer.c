#include "tests/support/ogg-writer.h"

#include <gst/gst.h>

#define UNIT_HEADER_BYTES 13
#define NEXT_OFFSET_AT 5
#define CHECKSUM_AT 22
#define FULL_SEGMENT 255

enum
{
  FIRST_PAGE = 2,
  LAST_PAGE = 4,
};

static guint32
checksum (const guint8 *data, gsize size)
{
  guint32 sum = 0;

  for (gsize i = 0; i < size; i++) {
    sum ^= (guint32) data[i] << 24;
    for (int bit = 0; bit < 8; bit++)
      sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
  }
  return sum;
}

/* A page of one packet (RFC 3533). */
static void
put_page (GByteArray *ogg, int number, int flags, guint64 granule,
    const guint8 *packet, gsize size)
{
  const gsize start = ogg->len;
  const gsize n_segments = size / FULL_SEGMENT + 1;
  guint8 header[27] = "OggS";

  g_assert (n_segments <= G_MAXUINT8);
  header[5] = flags;
  GST_WRITE_UINT64_LE (header + 6, granule);
  GST_WRITE_UINT32_LE (header + 14, 1); /* the stream's serial number */
  GST_WRITE_UINT32_LE (header + 18, number);
  header[26] = n_segments;
  g_byte_array_append (ogg, header, sizeof header);
  for (gsize s = 0; s < n_segments; s++)
    g_byte_array_append (
        ogg, &(guint8){ MIN (size - s * FULL_SEGMENT, FULL_SEGMENT) }, 1);
  g_byte_array_append (ogg, packet, size);

  const guint32 sum = checksum (ogg->data + start, ogg->len - start);
  GST_WRITE_UINT32_LE (ogg->data + start + CHECKSUM_AT, sum);
}

/* It has times in fields. @distance counts pictures back to where decoding must
 * start. */
static guint64
granule_position (guint64 decoded, guint64 shown, guint64 distance)
{
  return 2 * decoded << 31 | distance >> 8 << 22 | 2 * (shown - decoded) << 9 |
      (distance & 0xff);
}

GByteArray *
dirac_to_ogg (const Dirac *dirac)
{
  const GByteArray *raw = dirac->stream->bytes;
  const int count = (int) dirac->pictures->len;
  g_autoptr (GByteArray) first = g_byte_array_new ();
  GByteArray *ogg = g_byte_array_new ();
  int entries[2] = {}; /* the last, and the one before */

  /* The first packet is a sequence with no pictures. */
  g_byte_array_append (
      first, raw->data, GST_READ_UINT32_BE (raw->data + NEXT_OFFSET_AT));
  g_byte_array_append (
      first, raw->data + raw->len - UNIT_HEADER_BYTES, UNIT_HEADER_BYTES);
  put_page (ogg, 0, FIRST_PAGE, 0, first->data, first->len);

  for (int p = 0; p < count; p++) {
    const DiracPicture *picture = dirac_picture (dirac, p);

    if (picture->has_header) {
      entries[1] = entries[0];
      entries[0] = p;
    }

    const bool leads =
        picture->shown < dirac_picture (dirac, entries[0])->shown;
    put_page (ogg, p + 1, p + 1 == count ? LAST_PAGE : 0,
        granule_position (p, picture->shown + 1, p - entries[leads]),
        raw->data + picture->start, picture->end - picture->start);
  }
  return ogg;
}
