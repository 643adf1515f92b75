/* The ways in which coding fails, and the limits of this implementation. */
#pragma once

#include "codec/portable.h"

G_BEGIN_DECLS

#define VC2_MAX_SIDE 16384
#define VC2_MAX_SAMPLES (1 << 27)
#define VC2_MAX_BIT_DEPTH 16
#define VC2_MAX_LEVELS 10
#define VC2_MAX_SLICES (1 << 22)
#define VC2_MAX_FRAME_BYTES (1 << 30)

#define VC2_ERROR (vc2_error_quark ())

typedef enum
{
  VC2_ERROR_DAMAGED,     /* costs a picture; the stream goes on */
  VC2_ERROR_UNSUPPORTED, /* past a limit */
  VC2_ERROR_SETTINGS,
  VC2_ERROR_DEVICE, /* also out of memory */
} Vc2Error;

GQuark vc2_error_quark (void);

/* Sets @error unless it holds an earlier one, and returns false. */
bool vc2_fail (GError **error, Vc2Error code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

G_END_DECLS
