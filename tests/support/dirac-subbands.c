#include "tests/support/dirac-subbands.h"

#include "tests/support/dirac-coder.h"
#include "tests/support/random-streams.h"

#define MAX_LEVELS 8
#define MAX_QUANTISER 28

enum
{
  FIRST_FOLLOW = 0, /* by parent and neighbourhood */
  LATER_FOLLOW = 4, /* five for each kind of parent */
  COEFFICIENT_DATA = 14,
  SIGN_ZERO = 16, /* between those for a negative and a positive neighbour */
  SKIPPED = 18,
  OFFSET_FOLLOW,
  OFFSET_DATA,
  OFFSET_SIGN,
};

typedef struct
{
  bool arithmetic, intra, varies_quantiser;
  int across[MAX_LEVELS], down[MAX_LEVELS];
  GRand *rand;
} Coding;

typedef struct
{
  const Coding *coding;
  DiracCoder coder;
  int index;
  RefArray *band;
  const RefArray *parent;
  RefArray quantised;
} Subband;

static int64_t
coded_at (const Subband *self, int x, int y)
{
  return x < 0 || y < 0 ? 0 : *ref_at (&self->quantised, x, y);
}

static DiracContexts
choose_contexts (const Subband *self, int x, int y)
{
  const int64_t left = coded_at (self, x - 1, y);
  const int64_t above = coded_at (self, x, y - 1);
  const bool has_neighbour = left || above || coded_at (self, x - 1, y - 1);
  const bool has_parent = self->parent && *ref_at (self->parent, x / 2, y / 2);
  /* The bands of a level are HL, LH and HH. */
  const int64_t like =
      self->index ? (int64_t[]){ above, left, 0 }[(self->index - 1) % 3] : 0;
  const int later = LATER_FOLLOW + 5 * has_parent;

  return (DiracContexts){ 6,
    { FIRST_FOLLOW + 2 * has_parent + has_neighbour, later, later + 1,
        later + 2, later + 3, later + 4 },
    COEFFICIENT_DATA, SIGN_ZERO + (like > 0) - (like < 0) };
}

static void
put_coefficient (Subband *self, int x, int y, int quantiser, bool skipped)
{
  const bool intra = self->coding->intra;
  const int64_t prediction =
      intra && self->index == 0 ? ref_dc_prediction (self->band, x, y) : 0;
  int64_t *value = ref_at (self->band, x, y);
  const int64_t coded =
      skipped ? 0 : ref_quantise (*value - prediction, quantiser);

  if (!skipped)
    dirac_put_sint (&self->coder, choose_contexts (self, x, y), coded);
  *ref_at (&self->quantised, x, y) = coded;
  *value = prediction +
      (intra ? ref_dequantise : ref_dequantise_inter) (coded, quantiser);
}

static void
put_subband (
    BitWriter *writer, const Coding *coding, RefBands *bands, int index)
{
  const int across = coding->across[(index + 2) / 3];
  const int down = coding->down[(index + 2) / 3];
  const int width = bands->bands[index].width;
  const int height = bands->bands[index].height;
  const bool empty = one_in (coding->rand, 8);
  const int first_quantiser = random_between (coding->rand, 0, MAX_QUANTISER);
  int quantiser = first_quantiser;
  Subband self = { coding, dirac_coder_new (coding->arithmetic && !empty),
    index, &bands->bands[index], index > 3 ? &bands->bands[index - 3] : NULL,
    ref_array_new (width, height) };

  for (int block = 0; block < across * down; block++) {
    const int column = block % across;
    const int row = block / across;
    bool skipped = empty;

    if (!empty && across * down > 1) {
      skipped = one_in (coding->rand, 4);
      dirac_put_bool (&self.coder, SKIPPED, skipped);
    }
    if (!skipped && coding->varies_quantiser) {
      const int next = random_between (coding->rand, 0, MAX_QUANTISER);

      dirac_put_sint (&self.coder,
          (DiracContexts){ 1, { OFFSET_FOLLOW }, OFFSET_DATA, OFFSET_SIGN },
          next - quantiser);
      quantiser = next;
    }
    for (int y = height * row / down; y < height * (row + 1) / down; y++) {
      for (int x = width * column / across; x < width * (column + 1) / across;
          x++)
        put_coefficient (&self, x, y, quantiser, skipped);
    }
  }
  dirac_coder_finish (&self.coder, writer, &first_quantiser);
  ref_array_clear (&self.quantised);
}

void
dirac_put_transform (BitWriter *writer, RefBands *components, bool arithmetic,
    bool intra, GRand *rand)
{
  const RefTransform transform = components->transform;
  Coding coding = { .arithmetic = arithmetic, .intra = intra, .rand = rand };

  put_uint (writer, transform.wavelet);
  put_uint (writer, transform.depth);

  const bool partitioned = put_flag (writer, !one_in (rand, 3));
  for (int level = 0; level <= transform.depth; level++) {
    coding.across[level] = coding.down[level] = 1;
    if (partitioned) {
      put_uint (writer, coding.across[level] = random_between (rand, 1, 4));
      put_uint (writer, coding.down[level] = random_between (rand, 1, 3));
    }
  }
  if (partitioned)
    put_uint (writer, coding.varies_quantiser = one_in (rand, 2));
  put_align (writer);

  for (int c = 0; c < 3; c++) {
    for (int band = 0; band < components[c].count; band++)
      put_subband (writer, &coding, &components[c], band);
  }
}
