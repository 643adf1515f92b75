#include "cpu/lifter.h"

#define VECTOR (VC2_VECTOR_BYTES / 4)

static Vc2Wavelet
steps_of (int wavelet, bool analysis)
{
  return analysis ? vc2_wavelet_reversed (vc2_wavelets[wavelet])
                  : vc2_wavelets[wavelet];
}

Vc2Rectangle
vc2_lifter_window (
    Vc2Transform transform, int level, const Vc2Band *band, Vc2Rectangle wanted)
{
  const int across =
      vc2_wavelet_reach (vc2_wavelets[transform.horizontal_wavelet]);
  const int down = vc2_wavelet_reach (
      vc2_wavelets[vc2_transform_vertical_wavelet (transform, level)]);
  /* Even, so that it starts on a pair of the coarser level. */
  const int x = MAX (wanted.x - across, 0) & ~1;
  const int y = MAX (wanted.y - down, 0);

  return (Vc2Rectangle){ x, y,
    MIN (wanted.x + wanted.width + across, band->width) - x,
    MIN (wanted.y + wanted.height + down, band->height) - y };
}

int32_t *
vc2_lifter_take_row (const Vc2Lifter *lifter, Vc2Arena *arena)
{
  return vc2_arena_take (arena, sizeof (int32_t) * 2 * lifter->half);
}

void
vc2_lifter_init (Vc2Lifter *lifter, Vc2Arena *arena, const Vc2Kernels *kernels,
    Vc2Transform transform, int level, bool analysis, Vc2Rectangle window)
{
  *lifter = (Vc2Lifter){ .kernels = kernels,
    .analysis = analysis,
    .vertical = vc2_transform_vertical_wavelet (transform, level),
    .horizontal = transform.horizontal_wavelet,
    .window = window,
    .half = (int) vc2_round_up (window.width + VECTOR, VECTOR),
    .next_row = window.y,
    .ring_size = 1 };
  lifter->vertical_steps = steps_of (lifter->vertical, analysis);
  lifter->horizontal_steps = steps_of (lifter->horizontal, analysis);

  for (int s = 0; s < lifter->vertical_steps.n_steps; s++) {
    lifter->lags[s + 1] = vc2_wavelet_lag (lifter->vertical_steps, s + 1);
    lifter->ring_size = lifter->lags[s + 1] + 1 +
        vc2_step_before (lifter->vertical_steps.steps[s]);
  }
  for (int n = 0; n < lifter->ring_size; n++) {
    lifter->ring[VC2_EVEN][n] = vc2_lifter_take_row (lifter, arena);
    lifter->ring[VC2_ODD][n] = vc2_lifter_take_row (lifter, arena);
  }
}

static void
lift_down (const Vc2Lifter *lifter, int s, int y)
{
  const Vc2Step *step = &lifter->vertical_steps.steps[s];
  const int first = lifter->window.y;
  const int last = first + lifter->window.height - 1;
  const int32_t *window[VC2_MAX_TAPS];

  if (y < first || y > last)
    return;
  for (int k = 0; k < step->n_taps; k++)
    window[k] = vc2_lifter_row (lifter, !step->parity,
        vc2_clamp (y - vc2_step_before (*step) + k, first, last));

  int32_t *row = vc2_lifter_row (lifter, step->parity, y);
  lifter->kernels->lift (lifter->vertical, lifter->analysis, s, row, row,
      window, lifter->half + lifter->window.width);
}

void
vc2_lifter_advance (Vc2Lifter *lifter, int y, Vc2SupplyFunc supply, void *data)
{
  const int n_steps = lifter->vertical_steps.n_steps;

  for (; lifter->next_row <= y + lifter->lags[n_steps]; lifter->next_row++) {
    if (lifter->next_row < lifter->window.y + lifter->window.height)
      supply (data, lifter->next_row);
    for (int s = 0; s < n_steps; s++)
      lift_down (lifter, s, lifter->next_row - lifter->lags[s + 1]);
  }
}

void
vc2_lifter_across (const Vc2Lifter *lifter, int32_t *to, int32_t *from)
{
  const int width = lifter->window.width;
  int32_t *halves[2] = { from, from + lifter->half };

  for (int s = 0; s < lifter->horizontal_steps.n_steps; s++) {
    const Vc2Step *step = &lifter->horizontal_steps.steps[s];
    int32_t *other = halves[!step->parity];
    int32_t *lifted = step->parity ? to + lifter->half : to;
    const int32_t *window[VC2_MAX_TAPS];

    for (int k = 1; k <= VC2_MAX_TAPS / 2; k++) {
      other[-k] = other[0];
      other[width - 1 + k] = other[width - 1];
    }
    for (int k = 0; k < step->n_taps; k++)
      window[k] = other - vc2_step_before (*step) + k;
    lifter->kernels->lift (lifter->horizontal, lifter->analysis, s, lifted,
        halves[step->parity], window, width);
    halves[step->parity] = lifted;
  }
}
