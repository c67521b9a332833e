// Replays a file of test vectors, whose head explains its form, and prints how many cases ran.
#include "check.h"

static tci_robot robot;
static uint32_t now;
static tci_outcome outcome;
static bool beats;
// What the robot did in answer to the last step, and how much of that has been matched.
static char did[4 * LONGEST_LINE], *matched = did, last[LONGEST_LINE];
static const char *path;
static int line_number;

static void mismatch(const char *want, const char *got) {
  fprintf(stderr, "%s:%d: want %s\ngot %s\n", path, line_number, want, *got ? got : "nothing");
  exit(1);
}

static uint32_t read_clock(void) { return now; }

static void start(const tci_command *command) {
  const char *name = command->action == TCI_PRESS ? "press" : command->action == TCI_BACK_UP ? "back_up" : "?";
  sprintf(did + strlen(did), "start %s %lu\n", name, (unsigned long)command->seq);
  outcome.status = TCI_RUNNING;
}

static tci_outcome poll(void) { return outcome; }

static uint16_t halt(void) {
  strcat(did, "halt\n");
  return 1;
}

static const tci_body body = {
    "finger", TCI_OFFER(TCI_PRESS) | TCI_OFFER(TCI_BACK_UP), 8, 1.5f, 0.45f, 800, read_clock, start, poll, halt};

static void feed_escaped(const char *text) {
  for (unsigned byte; *text; text++) {
    byte = (uint8_t)*text;
    if (byte == '\\' && (text[1] == 'n' || text[1] == 'r')) {
      byte = *++text == 'n' ? '\n' : '\r';
    } else if (byte == '\\' && sscanf(text, "\\x%2x", &byte) == 1) {
      text += 3;
    }
    tci_receive(&robot, (uint8_t)byte);
  }
}

static void finish(const char *rest) {
  static const char *const statuses[] = {"", "finished", "no_contact", "unreachable", "blocked"};
  char status[32];
  CHECK(sscanf(rest, "%31s %hu", status, &outcome.presses) == 2);
  for (uint8_t i = TCI_FINISHED; i <= TCI_BLOCKED; i++) {
    if (strcmp(status, statuses[i]) == 0) outcome.status = i;
  }
}

static void step(const char *word, const char *rest) {
  if (*matched) mismatch("nothing more before this line", matched);
  *(matched = did) = 0;
  if (strcmp(word, "case") == 0) {
    now = 0;
    beats = false;
    tci_begin(&robot, &body, 7);
  } else if (strcmp(word, "clock") == 0) {
    now = (uint32_t)strtoul(rest, NULL, 10);
    tci_tick(&robot);
  } else if (strcmp(word, ">") == 0) {
    feed_message(&robot, rest, strlen(rest));
  } else if (strcmp(word, "serial") == 0) {
    feed_escaped(rest);
  } else if (strcmp(word, "finish") == 0) {
    finish(rest);
  } else if (strcmp(word, "beats") == 0) {
    beats = true;
  } else {
    mismatch("a known word", word);
  }
  for (const char *json; (json = next_message(&robot));) {
    if (!beats && strstr(json, "\"t\":\"beat\"")) continue;
    sprintf(did + strlen(did), "< %s\n", json);
    // next_message has checked that the robot's own line was this.
    sprintf(last, "@%s*%04X", json, checksum(json, strlen(json)));
  }
}

static void expect(const char *line) {
  size_t length = strlen(line);
  if (strncmp(matched, line, length) != 0 || matched[length] != '\n') mismatch(line, matched);
  matched += length + 1;
}

static bool read_line(FILE *file, char *line) {
  if (!fgets(line, LONGEST_LINE, file)) return false;
  line[strcspn(line, "\r\n")] = 0;
  return true;
}

// Looks ahead through the case that has just begun.
static bool needs_mqtt(FILE *file) {
  char line[LONGEST_LINE];
  long here = ftell(file);
  bool found = false;
  while (read_line(file, line) && strncmp(line, "case ", 5) != 0) found |= strncmp(line, "mqtt ", 5) == 0;
  fseek(file, here, SEEK_SET);
  return found;
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  FILE *file = fopen(path = argv[1], "r");
  CHECK(file);
  char line[LONGEST_LINE], word[16];
  int cases = 0;
  for (bool skipping = false; read_line(file, line);) {
    line_number++;
    if (sscanf(line, "%15s", word) != 1 || word[0] == '#') continue;
    const char *rest = line + strlen(word) + (line[strlen(word)] == ' ');
    if (strcmp(word, "case") == 0) cases += !(skipping = needs_mqtt(file));
    if (skipping || strcmp(word, "payload") == 0) continue;
    if (strcmp(word, "<") == 0 || strcmp(word, "start") == 0 || strcmp(word, "halt") == 0) {
      expect(line);
    } else if (strcmp(word, "line") != 0) {
      step(word, rest);
    } else if (strcmp(rest, last) != 0) {
      mismatch(rest, last);
    }
  }
  step("case", "");
  printf("%d cases\n", cases);
  return fclose(file);
}
