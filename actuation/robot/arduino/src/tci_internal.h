// What the library's files share. Sketches include TciRobot.h alone.
#ifndef TCI_INTERNAL_H
#define TCI_INTERNAL_H

#include <stddef.h>
#include <string.h>

#include "TciRobot.h"

// An AVR copies constants to its RAM, unless they are marked and read in this way.
#ifdef __AVR__
#include <avr/pgmspace.h>
#define FLASH PROGMEM
#define TEXT(literal) PSTR(literal)
#define flash_byte(address) pgm_read_byte(address)
#define flash_compare(text, constant) strcmp_P(text, constant)
#define flash_length(constant) strlen_P(constant)
#else
#define FLASH
#define TEXT(literal) (literal)
#define flash_byte(address) (*(const uint8_t *)(address))
#define flash_compare(text, constant) strcmp(text, constant)
#define flash_length(constant) strlen(constant)
#endif

// The statuses that only the library gives.
enum { RUNSTOPPED = TCI_BLOCKED + 1, FORGOTTEN, NEVER_RAN, NO_LEASE, EXPIRED, UNSUPPORTED, BUSY };

typedef enum { OTHER, HI, CLAIM, BEAT, CMD, QUERY, RELEASE, STOP, UNLATCH, BYE } tci_type;

typedef struct {
  int32_t version;
  tci_type type;
  uint32_t boot, lease, id, by;
  bool latch;
  tci_command command;
  union {
    uint32_t number;
    const char *text;
  } unused;
} tci_message;

// tci_frame.c: lines and their checksum.

uint16_t tci_crc(uint16_t crc, uint8_t byte);
// Reads four hex digits.
bool tci_hex(const char *digits, uint16_t *value);
// Returns the JSON once a sound line has ended, and else NULL. It may be changed, and lasts until the next byte.
char *tci_deframe(tci_inbox *in, uint8_t byte);

// tci_json.c: each reader moves *at past its value and the spaces before it, or fails.

bool tci_json_take(char **at, char symbol);
bool tci_json_null(char **at);
bool tci_json_bool(char **at, bool *value);
bool tci_json_unsigned(char **at, uint32_t *value);
bool tci_json_signed(char **at, int32_t *value);
bool tci_json_float(char **at, float *value);
// Undoes the escapes in place, and returns the text or NULL.
const char *tci_json_string(char **at);
bool tci_json_skip(char **at);

// tci_read.c: messages to the robot.

// A list of words in flash, each ended by a zero. The first is number 1.
extern const char tci_action_words[] FLASH;
// The message points into the JSON, which is changed.
bool tci_read(char *json, tci_message *message);

// tci_write.c: messages from the robot.

void tci_send_hello(tci_robot *robot);
void tci_send_beat(tci_robot *robot);
void tci_send_grant(tci_robot *robot);
// An outcome that is TCI_RUNNING makes an ack.
void tci_send_outcome(tci_robot *robot, uint32_t lease, uint32_t seq, const tci_outcome *outcome);
void tci_send_stopped(tci_robot *robot, uint32_t id);
// Drops the newest waiting lines, if a result and a stopped would not fit behind them.
void tci_make_room(tci_outbox *out);

static inline uint16_t tci_lapse(const tci_body *body) { return body->lapse ? body->lapse : 800; }

#endif
