/* The coefficients of core-syntax pictures (Dirac 13.4). Their codes are
 * serial, so CPU threads read them whatever the back end. */
#pragma once

#include "codec/backend.h"
#include "codec/dirac/header.h"

/* Decodes the first @levels, and returns whether there was damage. @to gets a
 * layout, and data in the lane's host memory. */
bool vc2_subbands_read (Vc2Lane *lane, const Vc2Sequence *sequence,
    const Vc2CoreHeader *header, int levels, Vc2Coefficients *to);
