/* The CPU back end. */
#pragma once

#include "codec/backend.h"

G_BEGIN_DECLS

typedef enum
{
  VC2_TIER_PORTABLE,
  VC2_TIER_AVX2,
  VC2_TIER_AVX512,
  VC2_TIERS,
} Vc2Tier;

/* The widest instruction set that this processor runs. */
Vc2Tier vc2_cpu_best_tier (void);

/* Every tier gives the same bytes. */
const Vc2Backend *vc2_cpu_backend (Vc2Tier tier);

G_END_DECLS
