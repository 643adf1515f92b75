/* Fuzzes the decoder. Two tiers must give the same pictures, whatever was in
 * the output before. */
#include "cpu/backend.h"
#include "tests/fuzz/target.h"
#include "tests/support/transcript.h"

#define MAX_COEFFICIENT_BYTES (1 << 20)

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_auto (Transcript) transcript = {};
  Vc2Engine *engines[2];

  /* New ones, since memory that an earlier input grew would hide overruns. */
  for (size_t e = 0; e < G_N_ELEMENTS (engines); e++)
    engines[e] = vc2_engine_new (
        vc2_cpu_backend ((size + e) % (vc2_cpu_best_tier () + 1)), NULL, 1,
        NULL);
  g_assert_true (engines_agree (engines, data, size,
      decode_options (size, MAX_COEFFICIENT_BYTES), &transcript));
  g_assert_cmpint (transcript.failed, ==, 0);
  for (size_t e = 0; e < G_N_ELEMENTS (engines); e++)
    vc2_engine_free (engines[e]);
  return 0;
}
