#include "cpu/code-table.h"

#include "codec/vlc.h"

/* Returns the state after @byte. */
static Vc2CodeState
fill_entry (Vc2CodeByte *entry, Vc2CodeState state, int byte)
{
  int digits = 1;

  entry->multiplier = 1;
  for (int n = 7; n >= 0; n--) {
    const int bit = byte >> n & 1;

    if (state == VC2_CODE_DIGIT) {
      digits = digits << 1 | bit;
      entry->multiplier <<= entry->count == 0;
      state = VC2_CODE_FOLLOW;
    } else if (state == VC2_CODE_SIGN || (state == VC2_CODE_START && bit)) {
      const int sign = bit ? -1 : 1;

      if (entry->count == 0)
        entry->multiplier *= (uint64_t) sign << 32;
      entry->values[entry->count++] = (int8_t) (sign * (digits - 1));
      digits = 1;
      state = VC2_CODE_START;
    } else {
      state = bit ? VC2_CODE_SIGN : VC2_CODE_DIGIT;
    }
  }
  entry->addend = (uint64_t) entry->values[0] << 32 | (digits - 1);
  return state;
}

static void
fill_byte (Vc2CodeByte *entries, int byte)
{
  for (Vc2CodeState state = 0; state < VC2_CODE_STATES; state++)
    entries->next_states |= 8 * fill_entry (&entries[state], state, byte)
        << 8 * state;
}

const Vc2CodeTable *
vc2_code_table (void)
{
  static Vc2CodeTable table;
  static gsize filled;

  if (g_once_init_enter (&filled)) {
    for (int byte = 0; byte <= UINT8_MAX; byte++)
      fill_byte (table.bytes[byte], byte);
    for (int n = 0; n < (int) G_N_ELEMENTS (table.quantisers); n++)
      table.quantisers[n] =
          vc2_quantiser (vc2_band_quantiser (n, UINT8_MAX), true);
    for (int index = 0; index < VC2_SHORT_CODES; index++) {
      const int value = index - VC2_SHORT_CODES / 2;
      const Vc2Code code = vc2_vlc_signed (ABS (value), value < 0);

      table.short_lengths[index] = code.length;
      table.short_codes[index] = code.bits;
    }
    g_once_init_leave (&filled, 1);
  }
  return &table;
}
