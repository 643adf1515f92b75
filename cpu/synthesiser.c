#include "cpu/synthesiser.h"

Vc2BandSource
vc2_stored_bands (
    const Vc2Lane *lane, const Vc2Coefficients *coefficients, int levels)
{
  return (Vc2BandSource){ .kernels = vc2_cpu_kernels (lane),
    .layout = &coefficients->layout,
    .levels = levels,
    .multiplier = VC2_SHRINK_ONE,
    .stored_bands = coefficients->layout.n_bands,
    .stored = coefficients->data };
}

static void
read_band (Vc2Synthesiser *self, int level, int b, int x, int y, int count,
    int32_t *to)
{
  const Vc2BandSource *source = self->source;
  const Vc2Band *band = &source->layout->bands[self->component][b];

  if (b < source->stored_bands)
    source->kernels->read_band (
        to, vc2_band_at (source->stored, band, x, y), band->narrow, count);
  else
    vc2_slice_cache_read (&self->cache, level, b, x, y, count, to);
}

static void supply_rows (void *data, int y);

/* Writes @count samples of a level's output, from (@x, @y), at the start of
 * @to. @x is even. */
static void
emit_row (Vc2SynthesisLevel *level, int x, int y, int count,
    const Vc2Channel *to, int sample_size)
{
  Vc2Lifter *lifter = &level->lifter;
  const bool doubles = lifter->vertical != VC2_WAVELET_NONE;
  const int32_t *even = level->row + x / 2 - lifter->window.x;

  vc2_lifter_advance (lifter, y >> doubles, supply_rows, level);
  vc2_lifter_across (
      lifter, level->row, vc2_lifter_row (lifter, y & doubles, y >> doubles));
  lifter->kernels->merge (to, sample_size, even, even + lifter->half,
      lifter->horizontal_steps.shift, count);
}

/* The same as signed values. The output of level 0 is the DC band. */
static void
fetch_row (
    Vc2Synthesiser *self, int level, int x, int y, int count, int32_t *to)
{
  const Vc2Channel row = { .data = (uint8_t *) to };

  if (level == 0)
    read_band (self, 0, 0, x, y, count, to);
  else
    emit_row (&self->levels[level], x, y, count, &row, VC2_SIGNED_SAMPLES);
}

static void
supply_rows (void *data, int y)
{
  Vc2SynthesisLevel *level = data;
  Vc2Synthesiser *self = level->synthesiser;
  const Vc2Transform transform = self->source->layout->transform;
  const Vc2Lifter *lifter = &level->lifter;
  const Vc2Rectangle window = lifter->window;
  const int first = vc2_transform_bands (transform, level->number - 1);
  int32_t *even = vc2_lifter_row (lifter, VC2_EVEN, y);
  int32_t *odd = vc2_lifter_row (lifter, VC2_ODD, y);
  int32_t *const high_bands[] = { even + lifter->half, odd,
    odd + lifter->half };

  fetch_row (self, level->number - 1, window.x, y, window.width, even);
  for (int b = first; b < vc2_transform_bands (transform, level->number); b++)
    read_band (self, level->number, b, window.x, y, window.width,
        high_bands[b - first]);
}

/* The rows and columns of a level's bands that @output is made from. */
static Vc2Rectangle
halve (Vc2Rectangle output, bool vertically)
{
  const int x = output.x / 2;
  const int y = output.y >> vertically;

  return (Vc2Rectangle){ x, y, (output.x + output.width + 1) / 2 - x,
    ((output.y + output.height + vertically) >> vertically) - y };
}

void
vc2_synthesiser_init (Vc2Synthesiser *self, Vc2Arena *arena,
    const Vc2BandSource *source, int component, Vc2Rectangle area)
{
  const Vc2Transform transform = source->layout->transform;
  Vc2Rectangle windows[VC2_MAX_LEVELS + 1];
  Vc2Rectangle needed = area;

  self->source = source;
  self->component = component;
  self->area = area;
  for (int n = source->levels; n > 0; n--) {
    Vc2SynthesisLevel *level = &self->levels[n];

    windows[n] = needed = vc2_lifter_window (transform, n,
        vc2_layout_level (source->layout, self->component, n),
        halve (needed, n > transform.horizontal_depth));
    level->synthesiser = self;
    level->number = n;
    vc2_lifter_init (
        &level->lifter, arena, source->kernels, transform, n, false, needed);
    level->row = vc2_lifter_take_row (&level->lifter, arena);
  }
  windows[0] = needed;
  self->row = vc2_arena_take (arena, sizeof (int32_t) * area.width);

  /* Each level runs its lag ahead of the next, in rows half the size. */
  const Vc2Wavelet wavelet = vc2_wavelets[transform.wavelet];
  if (source->slices)
    vc2_slice_cache_init (&self->cache, arena, source->slices, self->component,
        source->levels, windows,
        2 * vc2_wavelet_lag (wavelet, wavelet.n_steps) + 1);
}

void
vc2_synthesiser_row (
    Vc2Synthesiser *self, int y, const Vc2Channel *to, int sample_size)
{
  const Vc2Rectangle area = self->area;
  const int levels = self->source->levels;
  const int32_t multiplier = self->source->multiplier;

  if (levels > 0 && multiplier == VC2_SHRINK_ONE) {
    emit_row (&self->levels[levels], area.x, y, area.width, to, sample_size);
    return;
  }
  for (int x = 0; x < area.width; x += VC2_CACHE_LINE / sample_size)
    __builtin_prefetch (vc2_channel_at (to, x, 0), 1, 2);
  fetch_row (self, levels, area.x, y, area.width, self->row);
  self->source->kernels->store (
      to, sample_size, self->row, multiplier, area.width);
}
