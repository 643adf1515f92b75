/* Playing files into an appsink, as fast as frames are taken from it. */
#pragma once

#include <gst/app/app.h>

#include "tests/check/streams.h"
#include "tests/check/temporary.h"

typedef struct
{
  GstElement *pipeline;
  GstAppSink *sink;
  GstClockTime origin; /* the time of frame 0 */
} Player;

/* Paused on the first frame of @path. @elements is "playbin", "playbin3", or a
 * launch line for what goes between the file and the sink. */
Player *player_new (
    const char *backend, const char *elements, const char *path);
void player_free (Player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Player, player_free)

/* A flushing seek, after which the player is paused. */
void player_seek (Player *player, double rate, GstSeekFlags flags,
    GstClockTime start, GstClockTime stop);

/* The frame that the player is paused on. */
GstSample *player_shown (Player *player);

/* Plays on, and returns the next frame. */
GstSample *player_next (Player *player);
void assert_player_ends (Player *player);

/* In stream time. */
GstClockTime sample_time (GstSample *sample);
