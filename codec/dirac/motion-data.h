#pragma once

#include "codec/dirac/header.h"

/* Decodes a picture's blocks (Dirac 12.3). @splits is room for a byte for each
 * superblock. Returns false if the data is damaged. */
bool vc2_motion_data_read (
    const Vc2CoreHeader *header, Vc2MotionBlock *blocks, uint8_t *splits);
