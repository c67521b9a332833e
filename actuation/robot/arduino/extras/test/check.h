// What the library's tests share.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "TciRobot.h"

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

enum { LONGEST_LINE = 4096 };

// A bit at a time, so that it owes nothing to the library's.
static inline unsigned checksum(const char *bytes, size_t length) {
  unsigned crc = 0xFFFF;
  for (size_t i = 0; i < length; i++) {
    crc ^= (unsigned)(uint8_t)bytes[i] << 8;
    for (int bit = 0; bit < 8; bit++) crc = (crc << 1 ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xFFFF;
  }
  return crc;
}

static inline void feed(tci_robot *robot, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) tci_receive(robot, (uint8_t)bytes[i]);
}

static inline void feed_message(tci_robot *robot, const char *json, size_t length) {
  char end[16];
  feed(robot, "@", 1);
  feed(robot, json, length);
  feed(robot, end, (size_t)sprintf(end, "*%04X\n", checksum(json, length)));
}

// Returns the JSON of the robot's next line, which must be whole and sound, or NULL. It lasts until the next call.
static inline char *next_message(tci_robot *robot) {
  static char line[LONGEST_LINE];
  char end[16];
  size_t length = 0;
  for (int byte = 0; byte != '\n' && (byte = tci_transmit(robot)) >= 0;) line[length++] = (char)byte;
  if (length == 0) return NULL;
  CHECK(length > 7 && length - 7 <= TCI_MAX_MESSAGE && line[0] == '@');
  sprintf(end, "*%04X\n", checksum(line + 1, length - 7));
  CHECK(memcmp(line + length - 6, end, 6) == 0);
  line[length - 6] = 0;
  return line + 1;
}

#endif
