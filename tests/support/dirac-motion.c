#include "tests/support/dirac-motion.h"

#include "tests/support/dirac-coder.h"
#include "tests/support/random-streams.h"

#define SUPERBLOCK 4

typedef struct
{
  BitWriter *writer;
  GRand *rand;
  const DiracTools *tools;
  int n_references;
  DiracMotion motion;
  GArray *units;
} Writer;

/* A square of blocks that share their data. */
typedef struct
{
  int x, y, side;
} Unit;

static int
put_random_uint (Writer *self, int low, int high)
{
  const int value = random_between (self->rand, low, high);

  put_uint (self->writer, value);
  return value;
}

static void
put_random_sints (Writer *self, int *values, int count, int limit)
{
  for (int i = 0; i < count; i++)
    put_sint (
        self->writer, values[i] = random_between (self->rand, -limit, limit));
}

static void
put_block_sizes (Writer *self, const StreamFormat *format)
{
  const int sides[] = { format->width, stream_format_height (format, 0) };
  const int most = self->tools->max_separation / 4;
  const int preset = put_random_uint (self, !most, most ? 0 : 4);
  DiracMotion *motion = &self->motion;

  for (int axis = 0; axis < 2; axis++) {
    const int quads = preset ? preset : random_between (self->rand, 1, most);
    const int overlap =
        preset ? 1 + preset / 4 : random_between (self->rand, 0, quads);
    const int span = SUPERBLOCK * 4 * quads;

    motion->separations[axis] = 4 * quads;
    motion->lengths[axis] = 4 * (quads + overlap);
    motion->counts[axis] = SUPERBLOCK * ((sides[axis] + span - 1) / span);
  }
  for (int i = 0; !preset && i < 4; i++)
    put_uint (
        self->writer, (i < 2 ? motion->lengths : motion->separations)[i % 2]);
}

static void
put_global_motion (Writer *self, DiracGlobalMotion *global)
{
  *global = (DiracGlobalMotion){ .matrix = { { 1, 0 }, { 0, 1 } } };
  if (put_flag (self->writer, !one_in (self->rand, 4)))
    put_random_sints (self, global->pan, 2, self->tools->max_vector);
  if (put_flag (self->writer, !one_in (self->rand, 4))) {
    global->matrix_exponent = put_random_uint (self, 0, 16);
    for (int row = 0; row < 2; row++)
      put_random_sints (
          self, global->matrix[row], 2, 1 << global->matrix_exponent);
  }
  if (put_flag (self->writer, one_in (self->rand, 2))) {
    global->perspective_exponent = put_random_uint (self, 6, 16);
    put_random_sints (
        self, global->perspective, 2, 1 << (global->perspective_exponent - 6));
  }
}

static void
put_weights (Writer *self)
{
  DiracMotion *motion = &self->motion;

  motion->weight_bits = motion->weights[0] = motion->weights[1] = 1;
  if (put_flag (self->writer, self->tools->weighted)) {
    motion->weight_bits = put_random_uint (self, 0, 8);
    put_random_sints (
        self, motion->weights, self->n_references, 1 << motion->weight_bits);
  }
}

/* Lists the cells to the left, above and between, where there are any. */
static int
find_neighbours (int x, int y, int width, int *cells)
{
  int count = 0;

  if (x > 0)
    cells[count++] = y * width + x - 1;
  if (y > 0)
    cells[count++] = (y - 1) * width + x;
  if (x > 0 && y > 0)
    cells[count++] = (y - 1) * width + x - 1;
  return count;
}

static int
mean (const int *values, int count)
{
  int64_t sum = count / 2;

  for (int i = 0; i < count; i++)
    sum += values[i];
  return count ? (int) dirac_divide (sum, count) : 0;
}

static int
median (const int *values, int count)
{
  if (count < 3)
    return mean (values, count);
  return CLAMP (
      values[0], MIN (values[1], values[2]), MAX (values[1], values[2]));
}

static void
put_splits (Writer *self)
{
  const int across = self->motion.counts[0] / SUPERBLOCK;
  const int count = across * self->motion.counts[1] / SUPERBLOCK;
  int *splits = g_new0 (int, count);
  DiracCoder coder = dirac_coder_new (true);

  for (int s = 0; s < count; s++) {
    int near[3];
    const int n_near = find_neighbours (s % across, s / across, across, near);

    for (int n = 0; n < n_near; n++)
      near[n] = splits[near[n]];
    splits[s] = random_between (self->rand, 0, 2);
    dirac_put_uint (&coder, (DiracContexts){ 2, { 0, 1 }, 2, 0 },
        (splits[s] + 3 - mean (near, n_near)) % 3);

    const int side = SUPERBLOCK >> splits[s];
    for (int y = 0; y < SUPERBLOCK; y += side) {
      for (int x = 0; x < SUPERBLOCK; x += side) {
        const Unit unit = { s % across * SUPERBLOCK + x,
          s / across * SUPERBLOCK + y, side };

        g_array_append_val (self->units, unit);
      }
    }
  }
  dirac_coder_finish (&coder, self->writer, NULL);
  g_free (splits);
}

static DiracBlock *
block_at (const Writer *self, int x, int y)
{
  return &self->motion.blocks[y * self->motion.counts[0] + x];
}

static void
choose_unit (Writer *self, Unit unit, const StreamFormat *format)
{
  DiracBlock block = { .mode = random_between (
                           self->rand, 0, (1 << self->n_references) - 1) };

  block.global = self->tools->global && block.mode && one_in (self->rand, 2);
  for (int v = 0; v < DIRAC_BLOCK_VALUES; v++) {
    const int limit = v < DIRAC_DC (0)
        ? self->tools->max_vector << self->motion.precision
        : 1 << (stream_format_bits (format, v - DIRAC_DC (0)) - 1 +
              self->tools->extra_dc_bits);

    block.values[v] = random_between (self->rand, -limit, limit - 1);
  }
  for (int i = 0; i < unit.side * unit.side; i++)
    *block_at (self, unit.x + i % unit.side, unit.y + i / unit.side) = block;
}

/* Bits 0 and 1 are the references, and bit 2 is global motion. */
static bool
mode_bit (const DiracBlock *block, int bit)
{
  return bit < 2 ? block->mode >> bit & 1 : block->global;
}

static void
put_modes (Writer *self)
{
  DiracCoder coder = dirac_coder_new (true);

  for (guint u = 0; u < self->units->len; u++) {
    const Unit unit = g_array_index (self->units, Unit, u);
    const DiracBlock *block = block_at (self, unit.x, unit.y);
    const bool coded[] = { true, self->n_references == 2,
      self->tools->global && block->mode };
    int near[3];
    const int n_near =
        find_neighbours (unit.x, unit.y, self->motion.counts[0], near);

    for (int bit = 0; bit < 3; bit++) {
      int votes = 0;

      for (int n = 0; n < n_near; n++)
        votes += mode_bit (&self->motion.blocks[near[n]], bit);
      if (coded[bit])
        dirac_put_bool (
            &coder, bit, mode_bit (block, bit) != (2 * votes > n_near));
    }
  }
  dirac_coder_finish (&coder, self->writer, NULL);
}

static bool
has_value (const DiracBlock *block, int value)
{
  return value < DIRAC_DC (0) ? mode_bit (block, value / 2) && !block->global
                              : block->mode == 0;
}

static void
put_values (Writer *self, int value)
{
  const bool is_vector = value < DIRAC_DC (0);
  const DiracContexts contexts = { is_vector ? 5 : 2, { 0, 1, 2, 3, 4 }, 5, 6 };
  DiracCoder coder = dirac_coder_new (true);

  for (guint u = 0; u < self->units->len; u++) {
    const Unit unit = g_array_index (self->units, Unit, u);
    const DiracBlock *block = block_at (self, unit.x, unit.y);
    int near[3];
    int known[3];
    int n_known = 0;

    for (int n = find_neighbours (unit.x, unit.y, self->motion.counts[0], near);
        n-- > 0;) {
      if (has_value (&self->motion.blocks[near[n]], value))
        known[n_known++] = self->motion.blocks[near[n]].values[value];
    }
    if (has_value (block, value))
      dirac_put_sint (&coder, contexts,
          block->values[value] - (is_vector ? median : mean) (known, n_known));
  }
  dirac_coder_finish (&coder, self->writer, NULL);
}

DiracMotion
dirac_put_motion (BitWriter *writer, const StreamFormat *format,
    int n_references, const DiracTools *tools, GRand *rand)
{
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (Unit));
  Writer self = { writer, rand, tools, n_references, .units = units };
  DiracMotion *motion = &self.motion;

  put_block_sizes (&self, format);
  motion->precision = put_random_uint (&self, 0, 3);
  put_flag (writer, tools->global);
  for (int r = 0; tools->global && r < n_references; r++)
    put_global_motion (&self, &motion->global[r]);
  put_uint (writer, 0); /* the only prediction mode */
  put_weights (&self);
  put_align (writer);

  motion->blocks =
      g_new0 (DiracBlock, (gsize) motion->counts[0] * motion->counts[1]);
  put_splits (&self);
  for (guint u = 0; u < units->len; u++)
    choose_unit (&self, g_array_index (units, Unit, u), format);
  put_modes (&self);
  for (int v = 0; v < DIRAC_BLOCK_VALUES; v++) {
    if (v < 2 * n_references || v >= DIRAC_DC (0))
      put_values (&self, v);
  }
  return *motion;
}
