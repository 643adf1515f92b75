/* Runs the stages on one frame, without GStreamer, and compares what they give
 * with the reference. A failure names @context. */
#pragma once

#include "codec/engine.h"
#include "tests/support/stream-writer.h"

typedef struct
{
  Vc2Engine *engine;
  GRand *rand;
  char context[128];
} StageRunner;

/* Forward, and back from the reference's coefficients. @samples has three
 * components. */
void check_transforms (StageRunner *runner, const StreamFormat *format,
    RefTransform transform, const RefArray *samples);

/* Entropy decoding of the first frame. Returns whether it had to be wide. */
bool check_unpacking (StageRunner *runner, const Stream *stream);

/* That, then synthesis of its coefficients, then both in one stage. */
bool check_decoding (StageRunner *runner, const Stream *stream);
