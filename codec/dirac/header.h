/* The headers of a core-syntax picture (Dirac, clause 11). */
#pragma once

#include "codec/dirac/prediction.h"
#include "codec/picture.h"

G_BEGIN_DECLS

/* Splits, modes, four vector elements and three DC values. */
#define VC2_MOTION_PARTS 9

typedef struct
{
  const uint8_t *data;
  size_t size;
} Vc2Bytes;

typedef struct
{
  Vc2Bytes bytes; /* none if all its coefficients are zero */
  int quantiser;
} Vc2Subband;

typedef struct
{
  uint32_t number;
  bool arithmetic, is_reference;
  int n_references;
  uint32_t references[2], retired;

  Vc2Motion motion; /* with no blocks yet */
  bool uses_global_motion;
  Vc2Bytes motion_parts[VC2_MOTION_PARTS];

  bool has_residual;
  Vc2Transform transform;
  int codeblocks_across[VC2_MAX_LEVELS + 1],
      codeblocks_down[VC2_MAX_LEVELS + 1];
  bool varies_quantiser;
  Vc2Subband subbands[VC2_COMPONENTS][VC2_MAX_BANDS];
  bool cut_short; /* some subbands are missing */
} Vc2CoreHeader;

/* @data starts at the parse info. */
bool vc2_core_header_read (Vc2CoreHeader *header, const Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error);

/* Checks the headers, and sets what every kind of picture has. */
bool vc2_core_picture_read (Vc2Picture *picture, const Vc2Sequence *sequence,
    const uint8_t *data, size_t size, GError **error);

G_END_DECLS
