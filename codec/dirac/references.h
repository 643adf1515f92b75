/* The reference picture buffer (Dirac 15.4), with pictures in flight.
 *
 * One thread keeps the books in coded order, and books a reference before it
 * is decoded. The job that decodes it publishes it; jobs that need it wait. */
#pragma once

#include "codec/backend.h"

G_BEGIN_DECLS

#define VC2_MAX_REFERENCES 8

typedef struct Vc2References Vc2References;
typedef struct Vc2Booking Vc2Booking;

Vc2References *vc2_references_new (void);

/* A Vc2JobFunc, since the memory is the back end's. No booking may be held. */
void vc2_references_free (Vc2Lane *lane, void *references);

/* Empties the buffer. */
void vc2_references_forget (Vc2References *references);
void vc2_references_retire (Vc2References *references, uint32_t number);

/* What these return is held until vc2_booking_release (). Finding may fail. */
Vc2Booking *vc2_references_find (Vc2References *references, uint32_t number);
Vc2Booking *vc2_references_add (Vc2References *references, uint32_t number);
void vc2_booking_release (Vc2Booking *booking);

/* For the job that decodes the picture, which must publish it come what may. */
const Vc2Reference *vc2_booking_allocate (
    Vc2Booking *booking, Vc2Lane *lane, const Vc2Sequence *sequence);
void vc2_booking_publish (Vc2Booking *booking, Vc2Lane *lane, bool damaged);

/* Fails the lane if the picture's own job failed. */
const Vc2Reference *vc2_booking_await (
    Vc2Booking *booking, Vc2Lane *lane, bool *damaged);

/* A planar picture of @sequence, in the narrowest samples that hold it. */
Vc2Image vc2_reference_picture (const Vc2Sequence *sequence);

G_END_DECLS
