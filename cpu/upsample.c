/* Makes the half-sample phases of a Dirac reference. Its margins get what a
 * clamped position would find, so that prediction need not clamp. */
#include "cpu/lane.h"

#define MARGIN VC2_REFERENCE_MARGIN

typedef struct
{
  Vc2Lane *lane;
  const Vc2Reference *reference;
} Job;

static void
repeat_sample (uint8_t *to, const uint8_t *from, int sample_size, int count)
{
  const uint32_t sample = vc2_sample_load (from, sample_size);

  if (sample_size == 1) {
    memset (to, (int) sample, count);
    return;
  }
  for (ptrdiff_t i = 0; i < count; i++)
    vc2_sample_store (to + 2 * i, 2, sample);
}

/* From the row of @phase, makes its side margins and the phase to its right. */
static void
finish_row (const Job *job, const Vc2Channel *channel, int phase, int y)
{
  const int size = job->reference->picture.sample_size;
  uint8_t *whole =
      vc2_channel_at (channel, 0, y) + phase * job->reference->phase_step;
  uint8_t *half = whole + job->reference->phase_step;
  const ptrdiff_t last = (ptrdiff_t) (channel->width - 1) * size;

  repeat_sample (whole - (ptrdiff_t) MARGIN * size, whole, size, MARGIN);
  repeat_sample (whole + last, whole + last, size, MARGIN + 1);
  vc2_cpu_kernels (job->lane)->half_pel (
      half, whole, size, size, channel->depth, channel->width);
  repeat_sample (half - (ptrdiff_t) MARGIN * size, whole, size, MARGIN);
  repeat_sample (half + last, whole + last, size, MARGIN + 1);
}

/* Copies a row of @from_phase, with its margins, to @count rows from @top. */
static void
repeat_row (const Job *job, const Vc2Channel *channel, int from_phase, int y,
    int phase, int top, int count)
{
  const ptrdiff_t step = job->reference->phase_step;

  for (int row = top; row < top + count; row++)
    memcpy (vc2_channel_at (channel, -MARGIN, row) + phase * step,
        vc2_channel_at (channel, -MARGIN, y) + from_phase * step,
        (size_t) (channel->width + 2 * MARGIN) * channel->step);
}

static void
upsample_component (void *data, int c)
{
  const Job *job = data;
  const Vc2Channel *channel = &job->reference->picture.channels[c];
  const int last = channel->height - 1;

  finish_row (job, channel, 0, 0);
  finish_row (job, channel, 0, last);
  for (int phase = 0; phase < VC2_PHASES; phase++) {
    repeat_row (job, channel, phase % 2, 0, phase, -MARGIN, MARGIN);
    repeat_row (job, channel, phase % 2, last, phase, last + 1 - phase / 2,
        MARGIN + phase / 2);
  }
  for (int y = 0; y < last; y++) {
    vc2_cpu_kernels (job->lane)->half_pel (
        vc2_channel_at (channel, 0, y) + 2 * job->reference->phase_step,
        vc2_channel_at (channel, 0, y), channel->stride,
        job->reference->picture.sample_size, channel->depth, channel->width);
    finish_row (job, channel, 0, y);
    finish_row (job, channel, 2, y);
  }
}

void
vc2_cpu_upsample (Vc2Lane *lane, const Vc2Reference *reference)
{
  Job job = { lane, reference };

  vc2_threads_run (lane->threads, VC2_COMPONENTS, upsample_component, &job);
}
