#include "codec/dirac/motion-data.h"

#include "codec/dirac/arithmetic.h"

#define SUPERBLOCK 4

typedef struct
{
  const Vc2CoreHeader *header;
  int across;
  Vc2ArithmeticInput inputs[VC2_MOTION_PARTS];
  Vc2Arithmetic decoders[VC2_MOTION_PARTS];
  Vc2NumberContexts contexts[VC2_MOTION_PARTS];
  Vc2Context mode_contexts[3]; /* each reference, and global motion */
} Reader;

enum
{
  PART_SPLITS,
  PART_MODES,
  PART_VECTORS,
  PART_DC = PART_VECTORS + 4,
};

/* The blocks to the left, above and above left; on an edge, just one. */
typedef struct
{
  const Vc2MotionBlock *at[3];
  int count;
} Neighbours;

static int32_t
mean (const int32_t *values, int count)
{
  if (count == 3)
    return vc2_dc_prediction (values[0], values[1], values[2]);
  return count == 2 ? (int32_t) (((int64_t) values[0] + values[1] + 1) >> 1)
                    : values[0];
}

static int32_t
median (const int32_t *values, int count)
{
  if (count < 3)
    return mean (values, count);
  return vc2_clamp (
      values[2], MIN (values[0], values[1]), MAX (values[0], values[1]));
}

static int32_t
read_number (Reader *reader, int part)
{
  return vc2_arithmetic_sint (&reader->decoders[part], &reader->contexts[part]);
}

static int
read_split (Reader *reader, const uint8_t *split, int x, int y)
{
  const int above = -reader->across / SUPERBLOCK;
  int32_t near[3] = {};
  int count = 0;

  if (x > 0)
    near[count++] = split[-1];
  if (y > 0)
    near[count++] = split[above];
  if (x > 0 && y > 0)
    near[count++] = split[above - 1];
  return (int) ((vc2_arithmetic_uint (&reader->decoders[PART_SPLITS],
                     &reader->contexts[PART_SPLITS]) +
                    mean (near, count)) %
      3);
}

/* Each bit is that which most have. */
#define MAJORITY(near, field) \
  ((near)->count == 3 ? ((near)->at[0]->field & \
                            ((near)->at[1]->field | (near)->at[2]->field)) | \
              ((near)->at[1]->field & (near)->at[2]->field) \
          : (near)->count ? (near)->at[0]->field \
                          : 0)

static void
read_mode (Reader *reader, const Neighbours *near, Vc2MotionBlock *block)
{
  Vc2Arithmetic *decoder = &reader->decoders[PART_MODES];

  block->references = MAJORITY (near, references);
  for (int r = 0; r < reader->header->n_references; r++)
    block->references ^= vc2_arithmetic_bit (decoder, &reader->mode_contexts[r])
        << r;
  if (reader->header->uses_global_motion && block->references)
    block->global = vc2_arithmetic_bit (decoder, &reader->mode_contexts[2]) ^
        MAJORITY (near, global);
}

static void
read_vector (
    Reader *reader, const Neighbours *near, int r, Vc2MotionBlock *block)
{
  for (int element = 2 * r; element < 2 * r + 2; element++) {
    int32_t values[3] = {};
    int count = 0;

    for (int n = 0; n < near->count; n++) {
      if (!near->at[n]->global && near->at[n]->references >> r & 1)
        values[count++] = near->at[n]->values[element];
    }
    block->values[element] =
        median (values, count) + read_number (reader, PART_VECTORS + element);
  }
}

static void
read_dc (Reader *reader, const Neighbours *near, Vc2MotionBlock *block)
{
  for (int c = 0; c < VC2_COMPONENTS; c++) {
    int32_t values[3] = {};
    int count = 0;

    for (int n = 0; n < near->count; n++) {
      if (!near->at[n]->references)
        values[count++] = near->at[n]->values[c];
    }
    block->values[c] = mean (values, count) + read_number (reader, PART_DC + c);
  }
}

/* Reads the block at @corner, and repeats it over @size blocks a side. */
static void
read_square (Reader *reader, Vc2MotionBlock *corner, int x, int y, int size)
{
  Vc2MotionBlock block = {};
  Neighbours near = {};

  if (x > 0)
    near.at[near.count++] = corner - 1;
  if (y > 0)
    near.at[near.count++] = corner - reader->across;
  if (x > 0 && y > 0)
    near.at[near.count++] = corner - reader->across - 1;

  read_mode (reader, &near, &block);
  if (!block.references)
    read_dc (reader, &near, &block);
  for (int r = 0; r < 2 && !block.global; r++) {
    if (block.references >> r & 1)
      read_vector (reader, &near, r, &block);
  }

  for (int row = 0; row < size; row++) {
    for (int column = 0; column < size; column++)
      corner[row * reader->across + column] = block;
  }
}

/* Each part has a decoder of its own, so one pass can read them all. */
bool
vc2_motion_data_read (
    const Vc2CoreHeader *header, Vc2MotionBlock *blocks, uint8_t *splits)
{
  Reader reader = { .header = header,
    .across = header->motion.axes[0].count,
    .mode_contexts = { VC2_EVEN_CHANCE, VC2_EVEN_CHANCE, VC2_EVEN_CHANCE } };
  bool sound = true;

  for (int part = 0; part < VC2_MOTION_PARTS; part++) {
    reader.decoders[part] =
        vc2_arithmetic_new (&reader.inputs[part], header->motion_parts[part]);
    reader.contexts[part] =
        vc2_number_contexts (part >= PART_VECTORS && part < PART_DC ? 5 : 2);
  }

  for (int top = 0; top < header->motion.axes[1].count; top += SUPERBLOCK) {
    for (int left = 0; left < reader.across; left += SUPERBLOCK, splits++) {
      *splits = read_split (&reader, splits, left, top);

      const int size = SUPERBLOCK >> *splits;
      for (int y = top; y < top + SUPERBLOCK; y += size) {
        for (int x = left; x < left + SUPERBLOCK; x += size)
          read_square (
              &reader, blocks + (size_t) y * reader.across + x, x, y, size);
      }
    }
  }

  for (int part = 0; part < VC2_MOTION_PARTS; part++)
    sound &= !vc2_arithmetic_ran_out (&reader.decoders[part]);
  return sound;
}
