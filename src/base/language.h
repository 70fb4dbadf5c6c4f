/* Messages are written in English where they arise, and looked up in locale/es.po when they are shown. */
#pragma once

typedef enum { LANGUAGE_ENGLISH, LANGUAGE_SPANISH, LANGUAGE_COUNT } Language;

/* Marks a phrase in a table for the catalogue. Pass it through translate() where it is used. */
#define PHRASE(english) english

/* The catalogue's version of `english`, or `english` itself. */
const char *translate(Language language, const char *english) __attribute__((format_arg(2)));
