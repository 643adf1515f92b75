#include "cpu/code-table.h"

#include "codec/vlc.h"

static void
fill_entry (Vc2CodeTable *table, uint32_t index)
{
  const uint32_t window = index << (32 - VC2_CODE_TABLE_BITS);
  int used = 0;
  int count = 0;

  while (count < VC2_CODE_TABLE_VALUES) {
    int32_t value = 0;
    const int length = vc2_vlc_decode (window << used, &value);

    if (used + length > VC2_CODE_TABLE_BITS)
      break;
    table->values[index][count++] = (int8_t) value;
    used += length;
  }
  table->lengths[index] = used;
  table->counts[index] = count;
}

const Vc2CodeTable *
vc2_code_table (void)
{
  static Vc2CodeTable table;
  static gsize filled;

  if (g_once_init_enter (&filled)) {
    for (uint32_t index = 0; index < G_N_ELEMENTS (table.lengths); index++)
      fill_entry (&table, index);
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
