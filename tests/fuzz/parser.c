/* Fuzzes the framer, with the stream arriving whole and in chunks. */
#include "tests/fuzz/target.h"
#include "tests/support/spans.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const size_t chunks[] = { size, 1 + size % 61 + size / 64 };

  for (size_t c = 0; c < G_N_ELEMENTS (chunks); c++) {
    g_auto (Framing) framing = frame_stream (data, size, chunks[c]);

    /* It always makes headway. */
    g_assert_cmpuint (framing.peeks, <=, 4 * size + 4);
  }
  return 0;
}
