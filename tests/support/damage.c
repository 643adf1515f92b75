#include "tests/support/damage.h"

#include "codec/units.h"
#include "tests/support/dirac-writer.h"

#define HEADER_BYTES 32

Stream *
stream_to_damage (int seed, int max_side)
{
  Stream *stream = stream_new (seed);
  StreamFormat format = random_format (stream->rand, max_side);

  if (seed % 3) {
    stream_put_random_sequence (stream, &format, 2);
  } else {
    g_autoptr (Dirac) dirac = dirac_new (seed);

    format.core_profile = STREAM_LONG_GOP;
    format.luma_bits = format.chroma_bits = MIN (format.luma_bits, 12);
    dirac->tools = (DiracTools){ .max_separation = seed % 2 * 12,
      .max_vector = seed % 4 ? 8 : 500,
      .weighted = seed % 5 == 0,
      .global = seed % 7 < 2 };
    dirac_put_sequence (dirac, &format, "|0 2<0 1<0,2 3<2");
    g_byte_array_append (
        stream->bytes, dirac->stream->bytes->data, dirac->stream->bytes->len);
  }
  return stream;
}

/* Half the time in a header, where damage does the most harm. */
static guint
random_place (GRand *rand, const GByteArray *bytes)
{
  const size_t anywhere = random_between (rand, 0, (int) bytes->len - 1);
  const size_t in_header = anywhere +
      vc2_unit_find (bytes->data + anywhere, bytes->len - anywhere) +
      random_between (rand, 0, HEADER_BYTES);

  return in_header < bytes->len && g_rand_boolean (rand) ? in_header : anywhere;
}

static void
damage_once (GRand *rand, GByteArray *bytes)
{
  const guint at = random_place (rand, bytes);
  const guint run = random_between (rand, 1, (int) MIN (bytes->len - at, 24));

  switch (random_between (rand, 0, 7)) {
    case 0: /* zeros make very long codes */
      memset (bytes->data + at, 0, run);
      break;
    case 1: /* and these make the largest values of their length */
      memset (bytes->data + at, 0x55, run);
      break;
    case 2:
      for (guint n = 0; n < run; n++)
        bytes->data[at + n] = g_rand_int (rand);
      break;
    case 3:
      g_byte_array_remove_range (bytes, at, run - 1);
      break;
    case 4:
      g_byte_array_set_size (bytes, MAX (at, bytes->len / 2) + 1);
      break;
    default:
      bytes->data[at] ^= 1 << random_between (rand, 0, 7);
  }
}

void
stream_damage (Stream *stream)
{
  for (int hits = random_between (stream->rand, 1, 6);
      hits > 0 && stream->bytes->len > 0; hits--)
    damage_once (stream->rand, stream->bytes);
}
