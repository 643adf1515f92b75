/* The encoder's entropy stages, a row of slices at a time. */
#include "cpu/lane.h"

/* No code is longer. */
#define MAX_CODE_BYTES 8

typedef struct
{
  Vc2Lane *lane;
  const Vc2Coefficients *from;
  const Vc2Slicing *slicing;
  const Vc2Trials *trials;
  int n_slices, n_strips;
  Vc2Lengths *lengths; /* of each slice in each trial */
  Vc2Lengths *kept;    /* likewise, but in values */
  uint32_t *offsets;
  uint8_t *to; /* when packing */
} Job;

/* A thread's state for one component. */
typedef struct
{
  Vc2SliceBands slice;
  int component;
  int sizes[VC2_MAX_LEVELS + 1]; /* that @multipliers are laid out for */
  float *multipliers[VC2_MAX_TRIALS];
  int32_t *values, *quantised;
  uint8_t *codes;
} Worker;

static void
worker_set_up (Worker *worker, const Job *job, int component, Vc2Arena *arena)
{
  const Vc2Layout *layout = &job->from->layout;
  const size_t most = vc2_slice_max_coefficients (job->slicing,
                          layout->bands[component], layout->n_bands) +
      VC2_GROUP;

  *worker = (Worker){ .slice = { job->from->data, layout->bands[component],
                          layout->transform, {} },
    .component = component };
  for (int t = 0; t < job->trials->count; t++)
    worker->multipliers[t] = vc2_arena_take (arena, sizeof (float) * most);
  worker->values = vc2_arena_take (arena, sizeof (int32_t) * most);
  worker->quantised =
      vc2_arena_take (arena, job->to ? sizeof (int32_t) * most : 0);
  worker->codes = vc2_arena_take (arena, job->to ? MAX_CODE_BYTES * most : 0);
}

static void
lay_out_multipliers (const Worker *worker, const Job *job, int trial)
{
  const Vc2Transform transform = worker->slice.transform;
  float *next = worker->multipliers[trial];
  int b = 0;

  for (int level = 0; level <= vc2_transform_levels (transform); level++) {
    const int size = worker->sizes[level];

    for (; b < vc2_transform_bands (transform, level); b++, next += size) {
      const float multiplier = job->trials->multipliers[trial][b];

      for (int i = 0; i < size; i++)
        next[i] = multiplier;
    }
  }
  memset (next, 0, sizeof (float) * VC2_GROUP);
}

/* Gathers a block's coefficients, each with its multiplier for every trial. */
static int
collect_block (
    Worker *worker, const Job *job, int column, int row, bool follows)
{
  bool same_shape = true;

  for (int level = 0; level <= vc2_transform_levels (worker->slice.transform);
      level++) {
    const Vc2Band *band =
        vc2_layout_level (&job->from->layout, worker->component, level);
    Vc2Rectangle *area = &worker->slice.areas[level];

    /* Dividing is slow, and the slice to the left gives most of the answer. */
    if (follows) {
      area->x += area->width;
      area->width =
          vc2_slice_edge (band->width, column + 1, job->slicing->columns) -
          area->x;
    } else {
      *area = vc2_slice_area (job->slicing, band, column, row);
    }
    same_shape &= worker->sizes[level] == area->width * area->height;
    worker->sizes[level] = area->width * area->height;
  }
  for (int t = 0; !same_shape && t < job->trials->count; t++)
    lay_out_multipliers (worker, job, t);
  const int count =
      vc2_cpu_kernels (job->lane)->collect (worker->values, &worker->slice);
  memset (worker->values + count, 0, sizeof (int32_t) * VC2_GROUP);
  return count;
}

static void
measure_block (const Worker *worker, const Job *job, int slice, int count)
{
  for (int t = 0; t < job->trials->count; t++) {
    const size_t at = (size_t) t * job->n_slices + slice;
    const Vc2Tally tally = vc2_cpu_kernels (job->lane)->measure (
        worker->values, worker->multipliers[t], count, job->trials->tolls[t]);

    job->lengths[at].of[worker->component] =
        vc2_block_bytes (tally.kept.extra_bits, tally.end);
    job->kept[at].of[worker->component] = tally.end;
  }
}

static void
pack_block (const Worker *worker, const Job *job, int slice)
{
  const int component = worker->component;
  const Vc2Kernels *kernels = vc2_cpu_kernels (job->lane);
  const Vc2Block block = vc2_slice_block (
      job->slicing, job->to, job->offsets[slice], slice, component);
  const int trial = vc2_trial_of (job->trials, block.quantiser);
  const size_t size = (block.end - block.begin) / 8;
  const int count =
      (int) job->kept[(size_t) trial * job->n_slices + slice].of[component];

  kernels->quantise (
      worker->quantised, worker->values, worker->multipliers[trial], count);
  memset (worker->quantised + count, 0, 3 * sizeof (int32_t));

  const size_t coded = kernels->code (worker->codes, worker->quantised, count);
  memcpy (job->to + block.begin / 8, worker->codes, coded);
  memset (job->to + block.begin / 8 + coded, 0xff, size - coded);
}

static void
work_on_strip (void *data, int index)
{
  const Job *job = data;
  const int component = index % VC2_COMPONENTS;
  const int strip = index / VC2_COMPONENTS;
  Vc2Arena arena = {};
  Worker worker;

  worker_set_up (&worker, job, component, &arena);
  if (!vc2_arena_commit (&arena, job->lane))
    return;
  worker_set_up (&worker, job, component, &arena);

  const int first = vc2_part_start (job->n_slices, strip, job->n_strips);
  const int end = vc2_part_start (job->n_slices, strip + 1, job->n_strips);
  for (int slice = first; slice < end; slice++) {
    const int column = slice % job->slicing->columns;
    const int count = collect_block (&worker, job, column,
        slice / job->slicing->columns, slice > first && column > 0);

    if (job->to)
      pack_block (&worker, job, slice);
    else
      measure_block (&worker, job, slice, count);
  }
}

static Job
job_new (Vc2Lane *lane, const Vc2Coefficients *from, const Vc2Slicing *slicing,
    const Vc2Trials *trials)
{
  const size_t n_slices = vc2_slice_count (slicing);
  const size_t n_lengths = n_slices * trials->count;
  Vc2Lengths *lengths = vc2_lane_scratch (
      lane, VC2_SCRATCH_TOTALS, 2 * sizeof (Vc2Lengths) * n_lengths);

  return (Job){ .lane = lane,
    .from = from,
    .slicing = slicing,
    .trials = trials,
    .n_slices = (int) n_slices,
    .n_strips = vc2_cpu_strips (lane, (int) n_slices, 64),
    .lengths = lengths,
    .kept = lengths ? lengths + n_lengths : NULL,
    .offsets = vc2_lane_scratch (
        lane, VC2_SCRATCH_SLICES, sizeof (uint32_t) * n_slices) };
}

void
vc2_cpu_measure (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials)
{
  Job job = job_new (lane, from, slicing, trials);

  if (!lane->error)
    vc2_threads_run (
        lane->threads, job.n_strips * VC2_COMPONENTS, work_on_strip, &job);

  for (int t = 0; t < trials->count && !lane->error; t++) {
    const Vc2Lengths *lengths = job.lengths + (size_t) t * job.n_slices;
    Vc2TrialSize *size = &lane->trial_sizes[t];
    uint32_t longest = 0;

    for (int slice = 0; slice < job.n_slices; slice++)
      longest = MAX (longest, vc2_longest_block (lengths[slice]));
    *size = (Vc2TrialSize){ .scaler = vc2_scaler_for (longest) };
    for (int slice = 0; slice < job.n_slices; slice++)
      size->bytes += vc2_slice_bytes (lengths[slice], size->scaler);
  }
}

void
vc2_cpu_pack (Vc2Lane *lane, const Vc2Coefficients *from,
    const Vc2Slicing *slicing, const Vc2Trials *trials, const Vc2Choice *choice,
    uint8_t *to)
{
  Job job = job_new (lane, from, slicing, trials);
  uint32_t class_bytes[VC2_SLICE_CLASSES] = {};
  uint32_t offset = 0;

  for (int slice = 0; slice < job.n_slices; slice++)
    class_bytes[vc2_slice_class (slice)] +=
        vc2_refinement_bytes (choice, job.lengths, job.n_slices, slice);

  const int classes = vc2_affordable_classes (class_bytes, choice->spare_bytes);
  for (int slice = 0; slice < job.n_slices; slice++) {
    const int trial =
        vc2_slice_trial (choice, classes, job.lengths, job.n_slices, slice);
    const Vc2Lengths lengths =
        job.lengths[(size_t) trial * job.n_slices + slice];

    job.offsets[slice] = offset;
    vc2_slice_write_header (
        to + offset, trials->first + trial, lengths, choice->size.scaler);
    offset += vc2_slice_bytes (lengths, choice->size.scaler);
  }
  lane->packed_bytes = offset;

  job.to = to;
  vc2_threads_run (
      lane->threads, job.n_strips * VC2_COMPONENTS, work_on_strip, &job);
}
