#include "tests/support/dirac-coder.h"

/* Only for the table of probability steps. */
#include "codec/dirac/arithmetic.h"

static void
append_bit (DiracCoder *coder, guint8 bit)
{
  g_byte_array_append (coder->bits, &bit, 1);
}

DiracCoder
dirac_coder_new (bool arithmetic)
{
  DiracCoder coder = { arithmetic, g_byte_array_new (), 0xffff, {} };

  for (int c = 0; c < DIRAC_CONTEXTS; c++)
    coder.chances[c] = 0x8000;
  for (int i = 0; arithmetic && i < 16; i++)
    append_bit (&coder, 0);
  return coder;
}

static void
raise_lower_bound (DiracCoder *coder, int amount)
{
  for (guint i = coder->bits->len; amount > 0; amount >>= 1) {
    amount += coder->bits->data[--i];
    coder->bits->data[i] = amount & 1;
  }
}

void
dirac_put_bool (DiracCoder *coder, int context, bool value)
{
  if (!coder->arithmetic) {
    append_bit (coder, value);
    return;
  }

  int *chance = &coder->chances[context];
  const int zeros = (int) ((int64_t) coder->range * *chance >> 16);
  if (value) {
    raise_lower_bound (coder, zeros);
    coder->range -= zeros;
    *chance -= vc2_context_steps[*chance >> 8];
  } else {
    coder->range = zeros;
    *chance += vc2_context_steps[255 - (*chance >> 8)];
  }
  for (; coder->range <= 0x4000; coder->range *= 2)
    append_bit (coder, 0);
}

void
dirac_put_uint (DiracCoder *coder, DiracContexts contexts, int64_t value)
{
  const int n_bits = (int) g_bit_storage (value + 1) - 1;

  for (int i = 0; i <= n_bits; i++) {
    dirac_put_bool (
        coder, contexts.follow[MIN (i, contexts.n_follow - 1)], i == n_bits);
    if (i < n_bits)
      dirac_put_bool (
          coder, contexts.data, (value + 1) >> (n_bits - 1 - i) & 1);
  }
}

void
dirac_put_sint (DiracCoder *coder, DiracContexts contexts, int64_t value)
{
  dirac_put_uint (coder, contexts, ABS (value));
  if (value != 0)
    dirac_put_bool (coder, contexts.sign, value < 0);
}

void
dirac_coder_finish (DiracCoder *coder, BitWriter *writer, const int *quantiser)
{
  put_uint (writer, (coder->bits->len + 7) / 8);
  if (quantiser && coder->bits->len > 0)
    put_uint (writer, *quantiser);
  put_align (writer);
  for (guint i = 0; i < coder->bits->len; i++)
    put_bits (writer, coder->bits->data[i], 1);
  put_align (writer);
  g_byte_array_unref (coder->bits);
}
