#include "tests/check/dirac-streams.h"

StreamFormat
long_gop_format (bool field_coding)
{
  StreamFormat format = small_format ();

  format.core_profile = STREAM_LONG_GOP;
  format.interlaced = format.field_coding = field_coding;
  return format;
}

Dirac *
long_gop_new (const char *plan, bool field_coding)
{
  const StreamFormat format = long_gop_format (field_coding);
  Dirac *dirac = dirac_new (1);

  dirac_put_sequence (dirac, &format, plan);
  return dirac;
}

Dirac *
joined_clip_new (const char *plan, bool field_coding)
{
  const StreamFormat format = long_gop_format (field_coding);
  Dirac *dirac = long_gop_new (plan, field_coding);

  dirac->stream->picture_number = 0;
  dirac_put_sequence (dirac, &format, plan);
  return dirac;
}

const char *
dirac_file (const Dirac *dirac)
{
  const GByteArray *bytes = dirac->stream->bytes;

  return temporary_file ("raw.drc", bytes->data, bytes->len);
}

void
push_pictures (GstHarness *harness, const Dirac *dirac, int first, int end)
{
  for (int p = first; p < end; p++) {
    const DiracPicture *picture = dirac_picture (dirac, p);

    fail_unless (gst_harness_push (harness,
                     stream_buffer (dirac->stream, picture->start,
                         picture->end)) == GST_FLOW_OK,
        "picture %d: %s", p,
        pop_message_text (harness->element, GST_MESSAGE_ERROR));
  }
}

void
push_pictures_and_eos (GstHarness *harness, const Dirac *dirac, int first)
{
  push_pictures (harness, dirac, first, (int) dirac->pictures->len);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
}

void
assert_plays_frames (Player *player, const Dirac *dirac, int first, int last)
{
  const int step = last < first ? -1 : 1;

  for (int f = first; f != last + step; f += step) {
    g_autoptr (GstSample) sample = player_next (player);

    fail_unless (sample_time (sample) == player->origin + f * FRAME_DURATION,
        "from %d to %d, frame %d is at %" GST_TIME_FORMAT, first, last, f,
        GST_TIME_ARGS (sample_time (sample)));
    assert_sample_decoded (sample, stream_frame (dirac->stream, f));
  }
  assert_player_ends (player);
}
