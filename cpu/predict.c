/* Dirac's motion compensation, a row of blocks at a time.
 *
 * The weights of overlapping blocks add up to one, so neighbours with the same
 * motion are predicted as one run. The residual is made as it is needed, and
 * never leaves the cache. */
#include "cpu/synthesiser.h"

#define VECTOR (VC2_VECTOR_BYTES / 2)
/* The weights at a sample add up to 64. */
#define MAX_NARROW_DC (INT16_MAX / 64)
#define MIN_STRIP_BLOCKS 8

typedef struct
{
  Vc2Lane *lane;
  const Vc2Prediction *prediction;
  const Vc2Image *to;
  int n_strips;
  bool narrow;            /* of the sums */
  Vc2BandSource residual; /* with no layout if it is zero */
} Job;

typedef struct
{
  const Job *job;
  int c;
  const Vc2Channel *to;
  Vc2BlockAxis across, down;
  size_t row_bytes;
  uint8_t *sums;
  uint8_t **rows; /* of sums, for the present row of blocks */
  int16_t *row_weights, *column_weights, *ramp;
  int first, end; /* of its rows of blocks */
  Vc2Synthesiser *synthesiser;
  Vc2Channel residual; /* one row */
} Strip;

/* The first picture row that row @j of the blocks reaches. */
static int
block_row_top (const Strip *strip, int j)
{
  return j * strip->down.separation - vc2_block_offset (strip->down);
}

/* The first picture row that no row of blocks before @j finishes. */
static int
first_unfinished_row (const Strip *strip, int j)
{
  return j < strip->down.count
      ? vc2_clamp (block_row_top (strip, j), 0, strip->to->height)
      : strip->to->height;
}

static void
strip_set_up (Strip *strip, Vc2Arena *arena)
{
  const size_t width = vc2_round_up (
      strip->to->width + 2 * strip->across.length + VECTOR, VECTOR);

  strip->row_bytes = vc2_sum_size (strip->job->narrow) * width;
  strip->sums = vc2_arena_take (arena, strip->row_bytes * strip->down.length);
  strip->rows =
      vc2_arena_take (arena, sizeof *strip->rows * strip->down.length);
  strip->row_weights =
      vc2_arena_take (arena, sizeof (int16_t) * strip->down.length);
  strip->column_weights = vc2_arena_take (arena, sizeof (int16_t) * width);
  strip->ramp = vc2_arena_take (arena, sizeof (int16_t) * strip->across.length);

  if (strip->job->residual.layout) {
    const int top = first_unfinished_row (strip, strip->first);
    const Vc2Rectangle area = { 0, top, strip->to->width,
      first_unfinished_row (strip, strip->end) - top };

    strip->residual.data =
        vc2_arena_take (arena, sizeof (int32_t) * area.width);
    vc2_synthesiser_init (
        strip->synthesiser, arena, &strip->job->residual, strip->c, area);
  }
}

/* Zeros follow, for the excess of the last vector. */
static void
weigh_columns (const Strip *strip, int first, int end, int width)
{
  const int overlap = strip->across.length - strip->across.separation;

  for (int x = 0; x < width; x++)
    strip->column_weights[x] = 8;
  memset (strip->column_weights + width, 0, VC2_VECTOR_BYTES);
  for (int x = 0; x < overlap; x++) {
    strip->column_weights[x] = (int16_t) (first > 0 ? strip->ramp[x] : 8);
    strip->column_weights[width - overlap + x] =
        (int16_t) (end < strip->across.count ? 8 - strip->ramp[x] : 8);
  }
}

/* Fails if the area reaches past the reference's margin. Its last row is left
 * for the excess of the last vector. */
static bool
add_patch (Vc2Run *run, const Strip *strip, const Vc2MotionBlock *block, int r,
    Vc2Rectangle area)
{
  const Vc2Prediction *prediction = strip->job->prediction;
  const int32_t *vector = block->values + (ptrdiff_t) 2 * r;
  const Vc2Place x = vc2_displace (
      area.x, vector[0] >> strip->to->sub_x, prediction->motion.precision);
  const Vc2Place y = vc2_displace (
      area.y, vector[1] >> strip->to->sub_y, prediction->motion.precision);

  if (MIN (x.half, y.half) < -2 * VC2_REFERENCE_MARGIN ||
      x.half / 2 + area.width >= strip->to->width + VC2_REFERENCE_MARGIN ||
      y.half / 2 + area.height + 1 >= strip->to->height + VC2_REFERENCE_MARGIN)
    return false;

  Vc2Patch *patch = &run->patches[run->n_patches++];
  int n = 0;
  for (int down = 0; down <= (y.fraction > 0); down++) {
    for (int right = 0; right <= (x.fraction > 0); right++) {
      patch->corners[n] = vc2_reference_at (
          &prediction->references[r], strip->c, x.half + right, y.half + down);
      patch->weights[n++] = (int16_t) vc2_corner_weight (
          2 * down + right, x.fraction, y.fraction);
    }
  }
  run->n_corners = MAX (run->n_corners, n);
  for (; n < 4; n++) {
    patch->corners[n] = patch->corners[0];
    patch->weights[n] = 0;
  }
  return true;
}

static void
add_one_by_one (const Strip *strip, const Vc2MotionBlock *block,
    const Vc2Run *run, Vc2Rectangle area)
{
  for (int y = 0; y < area.height; y++) {
    for (int x = 0; x < area.width; x++)
      vc2_sum_add (run->sums[y], run->x + x, strip->job->narrow,
          run->row_weights[y] * run->column_weights[x] *
              vc2_block_prediction (strip->job->prediction, block, strip->c,
                  area.x + x, area.y + y));
  }
}

/* Adds blocks @first to @end of a row that starts at picture row @top. */
static void
add_blocks (const Strip *strip, const Vc2MotionBlock *block, int first, int end,
    int top)
{
  const Vc2Prediction *prediction = strip->job->prediction;
  const int x = first * strip->across.separation;
  const int width =
      (end - first - 1) * strip->across.separation + strip->across.length;
  const int left = x - vc2_block_offset (strip->across);
  const Vc2Rectangle area = { left, top, MIN (width, strip->to->width - left),
    MIN (strip->down.length, strip->to->height - top) };
  Vc2Run run = { .sums = strip->rows,
    .x = x,
    .width = area.width,
    .height = area.height,
    .row_weights = strip->row_weights,
    .column_weights = strip->column_weights,
    .dc = block->values[strip->c],
    .offset = 1 << (strip->to->depth - 1),
    .stride = prediction->references[0].picture.channels[strip->c].stride,
    .weights = { prediction->motion.weights[0], prediction->motion.weights[1] },
    .weight_bits = prediction->motion.weight_bits };
  bool regular = !block->global;

  weigh_columns (strip, first, end, width);
  for (int r = 0; r < 2 && regular; r++) {
    if (block->references >> r & 1)
      regular = add_patch (&run, strip, block, r, area);
  }

  if (regular)
    vc2_cpu_kernels (strip->job->lane)
        ->add_run (&run, strip->job->to->sample_size, strip->job->narrow);
  else
    add_one_by_one (strip, block, &run, area);
}

static void
add_block_row (const Strip *strip, int j, int top)
{
  const Vc2MotionBlock *blocks =
      strip->job->prediction->motion.blocks + (size_t) j * strip->across.count;
  const int visible = MIN (strip->across.count,
      vc2_divide_up (strip->to->width + vc2_block_offset (strip->across),
          strip->across.separation));

  for (int y = 0; y < strip->down.length; y++) {
    strip->rows[y] = strip->sums +
        (size_t) ((j * strip->down.separation + y) % strip->down.length) *
            strip->row_bytes;
    strip->row_weights[y] = (int16_t) vc2_block_weight (strip->down, j, y);
  }
  for (int first = 0, end = 1; first < visible; first = end++) {
    while (end < visible &&
        memcmp (&blocks[end], &blocks[first], sizeof *blocks) == 0)
      end++;
    add_blocks (strip, &blocks[first], first, end, top);
  }
}

static void
put_row (const Strip *strip, int y, const uint8_t *sums)
{
  const Job *job = strip->job;

  if (strip->residual.data)
    vc2_synthesiser_row (
        strip->synthesiser, y, &strip->residual, VC2_SIGNED_SAMPLES);
  vc2_cpu_kernels (job->lane)->compensate (vc2_channel_at (strip->to, 0, y),
      sums + vc2_block_offset (strip->across) * vc2_sum_size (job->narrow),
      job->narrow, (const int32_t *) strip->residual.data, job->to->sample_size,
      strip->to->depth, strip->to->width);
}

/* Puts out the rows that no later block touches, and clears their sums. */
static void
finish_rows (const Strip *strip, int j, int top)
{
  const int count =
      j + 1 < strip->down.count ? strip->down.separation : strip->down.length;

  for (int y = top; y < MIN (top + count, strip->to->height); y++) {
    if (j >= strip->first && y >= 0)
      put_row (strip, y, strip->rows[y - top]);
    memset (strip->rows[y - top], 0, strip->row_bytes);
  }
}

static void
predict_strip (void *data, int index)
{
  const Job *job = data;
  Vc2Synthesiser synthesiser;
  Strip strip = { .job = job,
    .synthesiser = &synthesiser,
    .c = index / job->n_strips,
    .to = &job->to->channels[index / job->n_strips] };
  Vc2Arena arena = {};

  strip.across = vc2_block_axis (&job->prediction->motion, 0, strip.to->sub_x);
  strip.down = vc2_block_axis (&job->prediction->motion, 1, strip.to->sub_y);
  strip.first =
      vc2_part_start (strip.down.count, index % job->n_strips, job->n_strips);
  strip.end = vc2_part_start (
      strip.down.count, index % job->n_strips + 1, job->n_strips);
  if (first_unfinished_row (&strip, strip.first) ==
      first_unfinished_row (&strip, strip.end))
    return;

  strip_set_up (&strip, &arena);
  if (!vc2_arena_commit (&arena, job->lane))
    return;
  strip_set_up (&strip, &arena);
  memset (strip.sums, 0, strip.row_bytes * strip.down.length);
  for (int x = 0; x < strip.across.length - strip.across.separation; x++)
    strip.ramp[x] = (int16_t) vc2_block_weight (strip.across, 1, x);

  /* The row before the strip's first reaches into it. */
  for (int j = MAX (strip.first - 1, 0); j < strip.end; j++) {
    const int top = block_row_top (&strip, j);

    if (top < strip.to->height) {
      add_block_row (&strip, j, top);
      finish_rows (&strip, j, top);
    }
  }
}

/* Needs 8 bits and equal weights of references, which nearly all Dirac has. */
static bool
sums_are_narrow (const Vc2Motion *motion, int sample_size)
{
  const size_t n_blocks =
      (size_t) motion->axes[0].count * motion->axes[1].count;

  if (sample_size > 1 || motion->weight_bits != 1 || motion->weights[0] != 1 ||
      motion->weights[1] != 1)
    return false;
  for (size_t b = 0; b < n_blocks; b++) {
    const Vc2MotionBlock *block = &motion->blocks[b];

    for (int c = 0; !block->references && c < VC2_COMPONENTS; c++) {
      if (block->values[c] < -MAX_NARROW_DC || block->values[c] > MAX_NARROW_DC)
        return false;
    }
  }
  return true;
}

void
vc2_cpu_predict (Vc2Lane *lane, const Vc2Prediction *prediction,
    const Vc2Coefficients *residual, const Vc2Image *to)
{
  Job job = { lane, prediction, to,
    vc2_cpu_strips (lane, prediction->motion.axes[1].count, MIN_STRIP_BLOCKS),
    sums_are_narrow (&prediction->motion, to->sample_size), {} };

  if (residual)
    job.residual =
        vc2_stored_bands (lane, residual, residual->layout.transform.depth);

  vc2_threads_run (
      lane->threads, VC2_COMPONENTS * job.n_strips, predict_strip, &job);
}
