#include "codec/dirac/references.h"

struct Vc2Booking
{
  Vc2References *owner;
  uint32_t number;
  int holders;
  Vc2Scratch memory;
  Vc2Reference reference;

  /* Under the owner's lock. */
  bool published, failed, damaged;
};

struct Vc2References
{
  GPtrArray *all; /* those that nobody holds are used again */
  GQueue buffer;  /* oldest first */
  GMutex lock;
  GCond published;
};

Vc2References *
vc2_references_new (void)
{
  Vc2References *references = g_new0 (Vc2References, 1);

  references->all = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&references->lock);
  g_cond_init (&references->published);
  return references;
}

void
vc2_references_free (Vc2Lane *lane, void *references)
{
  Vc2References *self = references;

  vc2_references_forget (self);
  for (guint n = 0; n < self->all->len; n++)
    lane->backend->release (
        lane, ((Vc2Booking *) self->all->pdata[n])->memory.data);
  g_ptr_array_unref (self->all);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->published);
  g_free (self);
}

void
vc2_booking_release (Vc2Booking *booking)
{
  booking->holders--;
}

void
vc2_references_forget (Vc2References *references)
{
  g_queue_clear_full (
      &references->buffer, (GDestroyNotify) vc2_booking_release);
}

Vc2Booking *
vc2_references_find (Vc2References *references, uint32_t number)
{
  for (const GList *link = references->buffer.head; link; link = link->next) {
    Vc2Booking *booking = link->data;

    if (booking->number == number) {
      booking->holders++;
      return booking;
    }
  }
  return NULL;
}

void
vc2_references_retire (Vc2References *references, uint32_t number)
{
  Vc2Booking *booking = vc2_references_find (references, number);

  if (booking) {
    g_queue_remove (&references->buffer, booking);
    booking->holders -= 2;
  }
}

Vc2Booking *
vc2_references_add (Vc2References *references, uint32_t number)
{
  Vc2Booking *booking = NULL;

  vc2_references_retire (references, number);
  if (references->buffer.length == VC2_MAX_REFERENCES)
    vc2_booking_release (g_queue_pop_head (&references->buffer));

  for (guint n = 0; n < references->all->len && !booking; n++) {
    if (((Vc2Booking *) references->all->pdata[n])->holders == 0)
      booking = references->all->pdata[n];
  }
  if (!booking) {
    booking = g_new0 (Vc2Booking, 1);
    g_ptr_array_add (references->all, booking);
  }
  *booking = (Vc2Booking){ .owner = references,
    .number = number,
    .holders = 2,
    .memory = booking->memory };
  g_queue_push_tail (&references->buffer, booking);
  return booking;
}

Vc2Image
vc2_reference_picture (const Vc2Sequence *sequence)
{
  return vc2_image_for_picture (
      sequence, vc2_sequence_max_bit_depth (sequence) > 8 ? 2 : 1);
}

const Vc2Reference *
vc2_booking_allocate (
    Vc2Booking *booking, Vc2Lane *lane, const Vc2Sequence *sequence)
{
  Vc2Image *picture = &booking->reference.picture;
  Vc2Image padded = vc2_reference_picture (sequence);

  for (int c = 0; c < VC2_COMPONENTS; c++) {
    padded.channels[c].width += 2 * VC2_REFERENCE_MARGIN;
    padded.channels[c].height += 2 * VC2_REFERENCE_MARGIN;
  }

  const size_t phase_size = vc2_image_place (picture, &padded, NULL);
  uint8_t *data =
      vc2_lane_reserve (lane, &booking->memory, VC2_PHASES * phase_size);
  vc2_image_place (picture, &padded, data);
  picture->on_device = lane->backend->on_device;
  booking->reference.phase_step = (ptrdiff_t) phase_size;
  for (int c = 0; data && c < VC2_COMPONENTS; c++) {
    Vc2Channel *channel = &picture->channels[c];

    channel->data =
        vc2_channel_at (channel, VC2_REFERENCE_MARGIN, VC2_REFERENCE_MARGIN);
    channel->width -= 2 * VC2_REFERENCE_MARGIN;
    channel->height -= 2 * VC2_REFERENCE_MARGIN;
  }
  return &booking->reference;
}

void
vc2_booking_publish (Vc2Booking *booking, Vc2Lane *lane, bool damaged)
{
  lane->backend->wait (lane);
  g_mutex_lock (&booking->owner->lock);
  booking->published = true;
  booking->failed = lane->error != NULL;
  booking->damaged = damaged;
  g_cond_broadcast (&booking->owner->published);
  g_mutex_unlock (&booking->owner->lock);
}

const Vc2Reference *
vc2_booking_await (Vc2Booking *booking, Vc2Lane *lane, bool *damaged)
{
  g_mutex_lock (&booking->owner->lock);
  while (!booking->published)
    g_cond_wait (&booking->owner->published, &booking->owner->lock);
  g_mutex_unlock (&booking->owner->lock);

  *damaged |= booking->damaged;
  if (booking->failed)
    vc2_fail (&lane->error, VC2_ERROR_DEVICE,
        "Reference picture %u could not be decoded", booking->number);
  return &booking->reference;
}
