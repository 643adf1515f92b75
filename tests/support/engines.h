/* Engines for programs that call the stages without GStreamer's elements. */
#pragma once

#include "codec/engine.h"

/* @name is "cuda", "cpu", or a tier: "portable", "avx2" or "avx512". Fails if
 * this build or this machine lacks it. */
Vc2Engine *engine_new (const char *name, int n_threads, GError **error);
