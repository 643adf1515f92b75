/* What libFuzzer calls. A target takes its settings from @size, so that any
 * stream is a seed as it is. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);
