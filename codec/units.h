/* Data units and their parse info headers (10.5). */
#pragma once

#include "codec/portable.h"

G_BEGIN_DECLS

#define VC2_UNIT_HEADER_BYTES 13
#define VC2_UNIT_PREFIX "BBCD"
#define VC2_UNIT_PREFIX_BYTES 4

enum
{
  VC2_CODE_SEQUENCE_HEADER = 0x00,
  VC2_CODE_END_OF_SEQUENCE = 0x10,
  VC2_CODE_HIGH_QUALITY_PICTURE = 0xe8,
  VC2_CODE_REFERENCE_BIT = 0x04, /* of a core-syntax picture */
};

typedef enum
{
  VC2_UNIT_SEQUENCE_HEADER,
  VC2_UNIT_END_OF_SEQUENCE,
  VC2_UNIT_OTHER,        /* padding, auxiliary data or an unknown code */
  VC2_UNIT_PICTURE,      /* of slices */
  VC2_UNIT_FRAGMENT,     /* of such a picture */
  VC2_UNIT_CORE_PICTURE, /* Dirac */
} Vc2UnitKind;

typedef struct
{
  Vc2UnitKind kind;
  int code;
  size_t size; /* with the header; 0 if the stream does not give it */
  size_t previous_size;
} Vc2Unit;

/* The header of a fragment (14.2). One with no slices starts a picture. */
typedef struct
{
  size_t header_size; /* with the parse info */
  uint32_t picture_number;
  int n_slices;
  int x, y;
} Vc2Fragment;

uint32_t vc2_big_endian (const uint8_t *data, int n_bytes);

/* Whether @data starts with the header of a unit. */
bool vc2_unit_read (Vc2Unit *unit, const uint8_t *data, size_t size);

void vc2_unit_write (
    uint8_t *data, int code, size_t size, size_t previous_size);

/* Whether the unit at @data is a picture or its first fragment. If so, its
 * picture number can be read. */
bool vc2_unit_starts_picture (
    const Vc2Unit *unit, const uint8_t *data, size_t size);

/* How many pictures the picture with this parse code is predicted from. */
static inline int
vc2_unit_references (int code)
{
  return code & 3;
}

/* The offset of the first header in @data, or @size. */
size_t vc2_unit_find (const uint8_t *data, size_t size);

/* @data starts at the fragment's parse info. */
bool vc2_fragment_read (
    Vc2Fragment *fragment, const uint8_t *data, size_t size);

G_END_DECLS
