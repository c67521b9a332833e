// Writes the robot's messages into the outbox. A line goes in whole or not at all.
#include "tci_internal.h"

// These lists are in the order of their enums.
static const char status_words[] FLASH =
    "finished\0no_contact\0unreachable\0blocked\0runstopped\0forgotten\0never_ran\0no_lease\0expired\0unsupported\0"
    "busy\0";
static const char reach_words[] FLASH = "reachable\0unreachable\0unknown\0";

enum {
  MAX_NAME = 32,
  STOP_BYTES = 200  // The longest runstopped result and stopped, together.
};

typedef struct {
  tci_outbox *out;
  uint16_t length;  // Of the outbox with this line, which may be more than fits.
  uint16_t crc;
} line;

static char *slot(tci_outbox *out, uint16_t index) {
  index += out->first;
  return &out->bytes[index < TCI_MAX_LINE ? index : index - TCI_MAX_LINE];
}

static void put(line *l, uint8_t byte) {
  if (l->length < TCI_MAX_LINE) *slot(l->out, l->length) = (char)byte;
  l->length++;
  l->crc = tci_crc(l->crc, byte);
}

static void put_text(line *l, const char *constant) {
  for (uint8_t byte; (byte = flash_byte(constant)); constant++) put(l, byte);
}

static void put_hex(line *l, uint16_t value) {
  for (uint8_t i = 0; i < 4; i++, value = (uint16_t)(value << 4)) {
    uint8_t digit = value >> 12;
    put(l, digit + (digit < 10 ? '0' : 'A' - 10));
  }
}

static void put_number(line *l, uint32_t value) {
  uint8_t digits[10], count = 0;
  do {
    digits[count++] = value % 10;
    value /= 10;
  } while (value);
  while (count) put(l, '0' + digits[--count]);
}

static void put_word(line *l, const char *words, uint8_t number) {
  for (; number > 1 && flash_byte(words); number--) words += flash_length(words) + 1;
  put(l, '"');
  put_text(l, words);
  put(l, '"');
}

static void put_key(line *l, const char *key) {
  put(l, ',');
  put_word(l, key, 1);
  put(l, ':');
}

static void number_field(line *l, const char *key, uint32_t value) {
  if (!value) return;
  put_key(l, key);
  put_number(l, value);
}

static void flag_field(line *l, const char *key, bool value) {
  if (!value) return;
  put_key(l, key);
  put_text(l, TEXT("true"));
}

static void word_field(line *l, const char *key, const char *words, uint8_t number) {
  if (!number) return;
  put_key(l, key);
  put_word(l, words, number);
}

// Writes a length or a force to five decimals. What is negative, huge or no number is left out.
static void size_field(line *l, const char *key, float value) {
  if (!(value > 0 && value < 1e9f)) return;
  uint32_t whole = (uint32_t)value, part = (uint32_t)((value - (float)whole) * 1e5f + 0.5f);
  if (part == 100000) whole++, part = 0;
  if (!whole && !part) return;
  put_key(l, key);
  put_number(l, whole);
  if (part) put(l, '.');
  for (; part; part = part % 10000 * 10) put(l, (uint8_t)('0' + part / 10000));
}

static void name_field(line *l, const char *name) {
  if (!name || !*name) return;
  put_key(l, TEXT("name"));
  put(l, '"');
  size_t length = strlen(name);
  if (length > MAX_NAME) length = MAX_NAME;
  while (length > 0 && (name[length] & 0xC0) == 0x80) length--;  // Not within a character.
  for (; length > 0; length--, name++) {
    if (*name == '"' || *name == '\\') put(l, '\\');
    put(l, (uint8_t)*name < ' ' ? ' ' : (uint8_t)*name);
  }
  put(l, '"');
}

static void actions_field(line *l, uint16_t actions) {
  bool any = false;
  for (uint8_t action = TCI_PRESS; action <= TCI_RETURN_TO; action++) {
    if (!(actions & TCI_OFFER(action))) continue;
    put_text(l, any ? TEXT(",") : TEXT(",\"actions\":["));
    put_word(l, tci_action_words, action);
    any = true;
  }
  if (any) put(l, ']');
}

static void begin(line *l, tci_robot *robot, const char *type, uint32_t lease) {
  *l = (line){&robot->out, robot->out.length, 0};
  put(l, '@');
  l->crc = 0xFFFF;
  put_text(l, TEXT("{\"v\":1,\"t\":"));
  put_word(l, type, 1);
  number_field(l, TEXT("boot"), robot->boot);
  number_field(l, TEXT("lease"), lease);
}

static void end(line *l) {
  put(l, '}');
  uint16_t crc = l->crc;
  put(l, '*');
  put_hex(l, crc);
  put(l, '\n');
  if (l->length <= TCI_MAX_LINE) l->out->length = l->length;
}

static void begin_state(line *l, tci_robot *robot, const char *type) {
  begin(l, robot, type, robot->lease);
  number_field(l, TEXT("now"), robot->body->clock());
  flag_field(l, TEXT("held"), robot->holder != 0);
  number_field(l, TEXT("stops"), robot->stops);
  flag_field(l, TEXT("latch"), robot->latched);
}

void tci_send_hello(tci_robot *robot) {
  const tci_body *body = robot->body;
  line l;
  // A hello takes longer to write than a hi to arrive. A flood of them must leave time to read a stop.
  if (robot->out.length > TCI_MAX_LINE - STOP_BYTES) return;
  begin_state(&l, robot, TEXT("hello"));
  name_field(&l, body->name);
  actions_field(&l, body->actions);
  size_field(&l, TEXT("max_force"), body->max_force);
  size_field(&l, TEXT("max_travel"), body->max_travel);
  size_field(&l, TEXT("max_reach"), body->max_reach);
  number_field(&l, TEXT("lapse"), tci_lapse(body));
  end(&l);
}

void tci_send_beat(tci_robot *robot) {
  line l;
  begin_state(&l, robot, TEXT("beat"));
  end(&l);
}

void tci_send_grant(tci_robot *robot) {
  line l;
  begin(&l, robot, TEXT("grant"), robot->lease);
  number_field(&l, TEXT("id"), robot->holder);
  end(&l);
}

void tci_send_outcome(tci_robot *robot, uint32_t lease, uint32_t seq, const tci_outcome *outcome) {
  line l;
  begin(&l, robot, outcome->status == TCI_RUNNING ? TEXT("ack") : TEXT("result"), lease);
  number_field(&l, TEXT("seq"), seq);
  word_field(&l, TEXT("status"), status_words, outcome->status);
  number_field(&l, TEXT("presses"), outcome->presses);
  size_field(&l, TEXT("range"), outcome->range);
  word_field(&l, TEXT("reach"), reach_words, outcome->reach);
  end(&l);
}

void tci_send_stopped(tci_robot *robot, uint32_t id) {
  line l;
  begin(&l, robot, TEXT("stopped"), 0);
  number_field(&l, TEXT("id"), id);
  flag_field(&l, TEXT("latch"), robot->latched);
  end(&l);
}

void tci_make_room(tci_outbox *out) {
  // The first line stays, since part of it may have left.
  for (uint16_t end = out->length; end > 0 && out->length > TCI_MAX_LINE - STOP_BYTES; end--) {
    if (*slot(out, end - 1) == '\n') out->length = end;
  }
}

int tci_transmit(tci_robot *robot) {
  tci_outbox *out = &robot->out;
  if (!out->length) return -1;
  uint8_t byte = (uint8_t)out->bytes[out->first];
  if (++out->first == TCI_MAX_LINE) out->first = 0;
  out->length--;
  return byte;
}
