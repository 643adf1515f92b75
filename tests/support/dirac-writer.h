/* Writes random streams of Dirac's core syntax, and tells what they hold. */
#pragma once

#include "tests/support/dirac-motion.h"

typedef struct
{
  gsize start, end; /* with a header before it, and an end of sequence */
  int shown;        /* its place among all the pictures */
  int n_references, references[2]; /* their places */
  bool is_reference, has_header;
} DiracPicture;

typedef struct
{
  Stream *stream;   /* its frames are in the order shown, and have no offsets */
  GArray *pictures; /* in coded order */
  DiracTools tools;
} Dirac;

Dirac *dirac_new (guint32 seed);
void dirac_free (Dirac *dirac);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dirac, dirac_free)

/* Writes a sequence to a plan such as "|0 2<0 1<0,2". That lists pictures in
 * coded order, each with its references, and a bar is a sequence header. They
 * are numbered from the stream's picture_number, and retired once unneeded. */
void dirac_put_sequence (
    Dirac *dirac, const StreamFormat *format, const char *plan);

const DiracPicture *dirac_picture (const Dirac *dirac, int coded);
