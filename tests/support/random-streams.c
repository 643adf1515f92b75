#include "tests/support/random-streams.h"

int
random_between (GRand *rand, int low, int high)
{
  return g_rand_int_range (rand, low, high + 1);
}

bool
one_in (GRand *rand, int chances)
{
  return random_between (rand, 1, chances) == 1;
}

RefArray
random_samples (
    GRand *rand, const StreamFormat *format, int component, Pattern pattern)
{
  const int white = (1 << stream_format_bits (format, component)) - 1;
  const int x_bit = random_between (rand, 0, 4);
  const int y_bit = random_between (rand, 0, 4);
  RefArray samples = ref_array_new (stream_format_width (format, component),
      stream_format_height (format, component));

  for (int y = 0; y < samples.height; y++) {
    for (int x = 0; x < samples.width; x++) {
      const int noise = (int) g_rand_int (rand) & white;
      const int choice =
          pattern == PATTERN_CHEQUERS ? x >> x_bit ^ y >> y_bit : noise;

      *ref_at (&samples, x, y) =
          pattern == PATTERN_NOISE ? noise : choice % 2 * white;
    }
  }
  return samples;
}

StreamFormat
random_format (GRand *rand, int max_side)
{
  StreamFormat format = {};

  format.low_delay = one_in (rand, 2);
  format.extended = one_in (rand, 2);
  format.chroma_format = random_between (rand, STREAM_444, STREAM_420);
  format.luma_bits = one_in (rand, 3) ? 8 : random_between (rand, 8, 16);
  format.chroma_bits =
      one_in (rand, 4) ? random_between (rand, 8, 16) : format.luma_bits;
  format.interlaced = format.field_coding = one_in (rand, 3);
  format.top_field_first = one_in (rand, 2);

  const int columns = format.chroma_format == STREAM_444 ? 1 : 2;
  const int rows = (format.chroma_format == STREAM_420 ? 2 : 1)
      << format.field_coding;
  format.width = columns * random_between (rand, 1, max_side / columns);
  format.height = rows * random_between (rand, 1, max_side / rows);
  return format;
}

RefTransform
random_transform (GRand *rand, const StreamFormat *format)
{
  RefTransform transform = {};

  transform.wavelet = random_between (rand, 0, REF_WAVELETS - 1);
  transform.horizontal_wavelet = format->extended && one_in (rand, 2)
      ? random_between (rand, 0, REF_WAVELETS - 1)
      : transform.wavelet;
  transform.depth = random_between (rand, 0, 4);
  if (format->extended)
    transform.horizontal_depth = random_between (rand, 0, 4 - transform.depth);
  return transform;
}

StreamCoding
random_coding (GRand *rand, const StreamFormat *format)
{
  StreamCoding coding = {};
  Slicing *slicing = &coding.slicing;

  slicing->columns = random_between (rand, 1, 9);
  slicing->rows = random_between (rand, 1, 6);
  for (int b = 0; b < REF_MAX_BANDS; b++)
    slicing->matrix[b] = random_between (rand, 0, 12);
  slicing->quantiser_spread = random_between (rand, 0, 5 * format->luma_bits);
  slicing->ragged = one_in (rand, 2);
  slicing->prefix_bytes = one_in (rand, 3) ? random_between (rand, 1, 9) : 0;
  slicing->size_scaler = random_between (rand, 1, 3);
  if (format->extended && one_in (rand, 2))
    coding.slices_per_fragment = random_between (rand, 1, 12);
  coding.without_offsets = one_in (rand, 3);
  coding.padded = one_in (rand, 3);
  return coding;
}

static void
add_spikes (GRand *rand, RefBands *bands, int bits)
{
  for (int b = 1; b < bands->count; b++) {
    const RefArray *band = &bands->bands[b];
    const int size = band->width * band->height;

    for (int i = 0; i <= size / 32; i++) {
      const int64_t spike = random_between (rand, 1 - (1 << bits), 1 << bits);

      band->values[random_between (rand, 0, size - 1)] = spike;
    }
  }
}

void
stream_put_noise_picture (Stream *stream, RefTransform transform,
    const StreamCoding *coding, int spike_bits)
{
  const StreamFormat *format = &stream->format;
  RefBands components[3];

  for (int c = 0; c < 3; c++) {
    RefArray noise = random_samples (stream->rand, format, c, PATTERN_NOISE);

    components[c] =
        ref_analyse (&noise, stream_format_bits (format, c), transform);
    add_spikes (stream->rand, &components[c], spike_bits);
    ref_array_clear (&noise);
  }
  stream_put_picture (stream, coding, components);
}

void
stream_put_noise (Stream *stream, RefTransform transform,
    const StreamCoding *coding, int spike_bits)
{
  for (int p = 0; p <= stream->format.field_coding; p++)
    stream_put_noise_picture (stream, transform, coding, spike_bits);
}

void
stream_put_random_sequence (
    Stream *stream, const StreamFormat *format, int n_frames)
{
  stream_put_sequence_header (stream, format);
  for (int f = 0; f < n_frames; f++) {
    const RefTransform transform = random_transform (stream->rand, format);
    const StreamCoding coding = random_coding (stream->rand, format);

    stream_put_noise (stream, transform, &coding, format->luma_bits);
  }
  stream_put_end_of_sequence (stream);
}
