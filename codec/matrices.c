#include "codec/matrices.h"

#define MAX_DEPTH 4
#define MAX_LEVELS 5

/* By horizontal-only depth, for the deepest transform that has a default. A
 * shallower one takes the start of the row. */
static const uint8_t matrices[VC2_WAVELETS + 1][MAX_DEPTH + 1][14] = {
  [VC2_WAVELET_DD9_7] = {
    { 5, 3, 3, 0, 4, 4, 1, 5, 5, 2, 6, 6, 3 },
    { 3, 0, 3, 3, 0, 4, 4, 1, 5, 5, 2, 6, 6, 3 },
    { 3, 0, 3, 5, 5, 3, 6, 6, 4, 7, 7, 5 },
    { 3, 0, 3, 5, 8, 8, 5, 9, 9, 6 },
    { 3, 0, 3, 5, 8, 10, 10, 8 },
  },
  [VC2_WAVELET_LEGALL5_3] = {
    { 4, 2, 2, 0, 4, 4, 2, 5, 5, 3, 7, 7, 5 },
    { 2, 0, 3, 3, 1, 4, 4, 2, 6, 6, 4, 8, 8, 6 },
    { 2, 0, 3, 6, 6, 4, 7, 7, 5, 9, 9, 7 },
    { 2, 0, 3, 6, 8, 8, 6, 10, 10, 8 },
    { 2, 0, 3, 6, 8, 11, 11, 9 },
  },
  [VC2_WAVELET_DD13_7] = {
    { 5, 3, 3, 0, 4, 4, 1, 5, 5, 2, 6, 6, 3 },
    { 3, 0, 3, 3, 0, 4, 4, 1, 5, 5, 2, 6, 6, 3 },
    { 3, 0, 3, 5, 5, 2, 6, 6, 4, 7, 7, 5 },
    { 3, 0, 3, 5, 8, 8, 5, 9, 9, 6 },
    { 3, 0, 3, 5, 8, 10, 10, 8 },
  },
  [VC2_WAVELET_HAAR0] = {
    { 20, 16, 16, 12, 12, 12, 8, 8, 8, 4, 4, 4, 0 },
    { 22, 18, 16, 16, 12, 12, 12, 8, 8, 8, 4, 4, 4, 0 },
    { 20, 16, 14, 12, 12, 8, 8, 8, 4, 4, 4, 0 },
    { 18, 14, 12, 10, 8, 8, 4, 4, 4, 0 },
    { 16, 12, 10, 8, 6, 4, 4, 0 },
  },
  [VC2_WAVELET_HAAR1] = {
    { 8, 4, 4, 0, 4, 4, 0, 4, 4, 0, 4, 4, 0 },
    { 6, 2, 4, 4, 0, 4, 4, 0, 4, 4, 0, 4, 4, 0 },
    { 4, 0, 2, 4, 4, 0, 4, 4, 0, 4, 4, 0 },
    { 4, 0, 2, 4, 6, 6, 2, 6, 6, 2 },
    { 4, 0, 2, 4, 6, 8, 8, 4 },
  },
  [VC2_WAVELET_FIDELITY] = {
    { 0, 4, 4, 8, 8, 8, 12, 13, 13, 17, 17, 17, 21 },
    { 0, 4, 6, 6, 10, 11, 11, 15, 15, 15, 19, 19, 19, 23 },
    { 0, 4, 6, 8, 8, 12, 13, 13, 17, 17, 17, 21 },
    { 0, 4, 6, 8, 11, 11, 15, 15, 15, 19 },
    { 0, 4, 6, 8, 11, 13, 13, 17 },
  },
  [VC2_WAVELET_DAUB9_7] = {
    { 3, 1, 1, 0, 4, 4, 2, 6, 6, 5, 9, 9, 7 },
    { 1, 0, 3, 3, 2, 6, 6, 4, 8, 8, 7, 11, 11, 9 },
    { 1, 0, 3, 6, 6, 5, 9, 9, 8, 11, 11, 10 },
    { 1, 0, 3, 6, 10, 10, 8, 12, 12, 11 },
    { 1, 0, 3, 6, 10, 13, 13, 12 },
  },
  /* Haar without a shift vertically, and LeGall horizontally. */
  [VC2_WAVELETS] = {
    { 6, 4, 2, 0, 5, 3, 1, 6, 4, 2, 6, 5, 2 },
    { 3, 1, 4, 2, 0, 5, 3, 1, 6, 4, 2, 6, 5, 2 },
    { 2, 0, 3, 6, 4, 2, 6, 5, 2, 7, 5, 3 },
    { 2, 0, 3, 6, 8, 7, 4, 9, 7, 5 },
    { 2, 0, 3, 6, 8, 11, 9, 7 },
  },
};

bool
vc2_default_matrix (Vc2Transform transform, uint8_t *matrix)
{
  const int levels = vc2_transform_levels (transform);
  const bool mixed = transform.wavelet != transform.horizontal_wavelet;

  if (MAX (transform.depth, transform.horizontal_depth) > MAX_DEPTH ||
      levels > MAX_LEVELS ||
      (mixed &&
          (transform.wavelet != VC2_WAVELET_HAAR0 ||
              transform.horizontal_wavelet != VC2_WAVELET_LEGALL5_3)))
    return false;

  const uint8_t *row = matrices[mixed ? VC2_WAVELETS : transform.wavelet]
                               [transform.horizontal_depth];
  const int n_bands = vc2_transform_bands (transform, levels);
  int lowest = UINT8_MAX;

  /* Every matrix is lowered until its least entry is zero. */
  for (int band = 0; band < n_bands; band++)
    lowest = MIN (lowest, row[band]);
  for (int band = 0; band < n_bands; band++)
    matrix[band] = row[band] - lowest;
  return true;
}
