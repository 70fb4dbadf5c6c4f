/* Turns the tables of a trajectory into frames for the auditor: who each body is, and what the scene adds to it. */
#pragma once

#include "audit/frames/auditor.h"
#include "io/formats/frame_scan.h"
#include "scene/dictionary.h"
#include "scene/scene.h"

/* A body of the first frame. */
typedef struct {
    int64_t id;
    int64_t in_scene; /* Its place among the scene's bodies, or -1. */
    int64_t name;     /* An offset in the roster's names, or -1. */
} Member;

/* It starts zeroed. */
typedef struct {
    bool has_scene;
    BuiltScene scene;
    Setup setup; /* The scene's, but for its kinds, which are followed by two more. */
    uint32_t shapeless;
    Body usual; /* What a body gets that the scene does not list. A radius or mass that is not known is NaN. */
    Member *members;
    size_t member_count;
    Dictionary ids_by_name;
    Text names; /* Each ends in a NUL. */
} Roster;

/* `scene` may be NULL. Release the roster after a failure too. */
carom_status roster_open(Roster *roster, const carom_scene *scene, Fault *fault);
void roster_release(Roster *roster);

/* `file` is for messages. */
carom_status roster_fill_frame(Roster *roster, const BodyTable *table, const FrameFacts *facts, const char *file,
                               SeenFrame *frame, Fault *fault);

/* The id of the first body whose state is not finite. */
int64_t roster_not_finite_id(Roster *roster, const BodyTable *table, const FrameFacts *facts, const SeenFrame *frame);

/* Appends the name of a body or a wall. */
void roster_name(const Roster *roster, int64_t id, Text *text);
