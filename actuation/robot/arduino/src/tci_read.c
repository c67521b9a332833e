// Turns JSON into a typed message, or refuses it whole.
#include "tci_internal.h"

// These lists are in the order of their enums.
const char tci_action_words[] FLASH =
    "press\0hold\0flip\0rotate\0swipe\0approach\0locate\0back_up\0strafe\0turn\0look\0retract\0mark\0return_to\0";
static const char type_words[] FLASH = "hi\0claim\0beat\0cmd\0query\0release\0stop\0unlatch\0bye\0";
static const char direction_words[] FLASH = "up\0down\0left\0right\0";

enum { UNSIGNED, SIGNED, FLOAT, BOOL, STRING, STRINGS, PAIR, TRIPLE, TYPE, ACTION, DIRECTION };

typedef struct {
  char key[11];
  uint8_t kind, offset;
} field;

#define AT(member) offsetof(tci_message, member)
// A field that only robots send. Its type is checked all the same, as the protocol asks.
#define UNUSED AT(unused)

// Sorted by key.
static const field fields[] FLASH = {
    {"actions", STRINGS, UNUSED},
    {"at", UNSIGNED, AT(command.at)},
    {"boot", UNSIGNED, AT(boot)},
    {"by", UNSIGNED, AT(by)},
    {"cam", STRING, AT(command.cam)},
    {"count", SIGNED, AT(command.count)},
    {"deg", FLOAT, AT(command.deg)},
    {"detents", SIGNED, AT(command.detents)},
    {"dir", DIRECTION, AT(command.dir)},
    {"do", ACTION, AT(command.action)},
    {"force", FLOAT, AT(command.force)},
    {"held", BOOL, UNUSED},
    {"id", UNSIGNED, AT(id)},
    {"lapse", UNSIGNED, UNUSED},
    {"latch", BOOL, AT(latch)},
    {"lease", UNSIGNED, AT(lease)},
    {"m", FLOAT, AT(command.m)},
    {"max_force", FLOAT, UNUSED},
    {"max_reach", FLOAT, UNUSED},
    {"max_travel", FLOAT, UNUSED},
    {"name", STRING, UNUSED},
    {"now", UNSIGNED, UNUSED},
    {"pan", FLOAT, AT(command.pan)},
    {"pose", STRING, AT(command.pose)},
    {"presses", SIGNED, UNUSED},
    {"px", PAIR, AT(command.px)},
    {"range", FLOAT, UNUSED},
    {"ray", TRIPLE, AT(command.ray)},
    {"reach", STRING, UNUSED},
    {"s", FLOAT, AT(command.s)},
    {"seq", UNSIGNED, AT(command.seq)},
    {"size", PAIR, AT(command.size)},
    {"speed", FLOAT, AT(command.speed)},
    {"spin", FLOAT, AT(command.spin)},
    {"status", STRING, UNUSED},
    {"stops", UNSIGNED, UNUSED},
    {"t", TYPE, AT(type)},
    {"tilt", FLOAT, AT(command.tilt)},
    {"v", SIGNED, AT(version)},
};

static const field *find_field(const char *key) {
  for (uint8_t low = 0, end = sizeof fields / sizeof *fields; low < end;) {
    uint8_t middle = (uint8_t)(low + end) / 2;
    int order = flash_compare(key, fields[middle].key);
    if (order == 0) return &fields[middle];
    if (order < 0) {
      end = middle;
    } else {
      low = middle + 1;
    }
  }
  return NULL;
}

// Returns the text's number in the list, or 0.
static uint8_t find_word(const char *words, const char *text) {
  for (uint8_t number = 1; flash_byte(words); number++, words += flash_length(words) + 1) {
    if (flash_compare(text, words) == 0) return number;
  }
  return 0;
}

static bool read_text(char **at, uint8_t kind, void *value) {
  const char *text = tci_json_string(at);
  if (!text) return false;
  if (kind == STRING) *(const char **)value = text;
  if (kind == TYPE) *(tci_type *)value = (tci_type)find_word(type_words, text);
  if (kind == ACTION) *(tci_action *)value = (tci_action)find_word(tci_action_words, text);
  if (kind == DIRECTION) *(tci_direction *)value = (tci_direction)find_word(direction_words, text);
  return true;
}

static bool read_strings(char **at) {
  if (!tci_json_take(at, '[')) return false;
  if (tci_json_take(at, ']')) return true;
  do {
    if (!tci_json_string(at)) return false;
  } while (tci_json_take(at, ','));
  return tci_json_take(at, ']');
}

static bool read_pair(char **at, int32_t *pair) {
  return tci_json_take(at, '[') && tci_json_signed(at, &pair[0]) && tci_json_take(at, ',') &&
         tci_json_signed(at, &pair[1]) && tci_json_take(at, ']');
}

static bool read_triple(char **at, float *triple) {
  for (uint8_t i = 0; i < 3; i++) {
    if (!tci_json_take(at, i ? ',' : '[') || !tci_json_float(at, &triple[i])) return false;
  }
  return tci_json_take(at, ']');
}

static bool read_value(char **at, uint8_t kind, void *value) {
  switch (kind) {
    case UNSIGNED:
      return tci_json_unsigned(at, value);
    case SIGNED:
      return tci_json_signed(at, value);
    case FLOAT:
      return tci_json_float(at, value);
    case BOOL:
      return tci_json_bool(at, value);
    case STRINGS:
      return read_strings(at);
    case PAIR:
      return read_pair(at, value);
    case TRIPLE:
      return read_triple(at, value);
    default:
      return read_text(at, kind, value);
  }
}

static bool read_member(char **at, tci_message *message) {
  const char *key = tci_json_string(at);
  if (!key || !tci_json_take(at, ':')) return false;
  const field *known = find_field(key);
  if (!known) return tci_json_skip(at);
  return tci_json_null(at) || read_value(at, flash_byte(&known->kind), (char *)message + flash_byte(&known->offset));
}

bool tci_read(char *json, tci_message *message) {
  memset(message, 0, sizeof *message);
  message->command.cam = message->command.pose = "";
  if (!tci_json_take(&json, '{')) return false;
  do {
    if (!read_member(&json, message)) return false;
  } while (tci_json_take(&json, ','));
  return tci_json_take(&json, '}') && tci_json_take(&json, 0);
}
