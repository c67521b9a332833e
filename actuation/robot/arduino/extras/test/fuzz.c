// The fuzz target. Each line of the input gets a true checksum, so that it reaches the reader and the rules, unless
// its first byte says otherwise:
//
//   !  The rest is raw bytes for the port.
//   +  The clock moves on by 100 ms for each byte of the line, and the robot ticks.
//   =  The running command ends, with the rest as its range.
//   _  The stop button changes.
//   ~  The port stalls, or flows again.
#include "check.h"
#include "tci_internal.h"

// How many commands all inputs have started.
unsigned long fuzz_starts;

static tci_robot robot;
static struct {
  uint32_t now, lease, seq;
  bool moving, button, stalled;
  tci_outcome outcome;
  tci_message *message;  // What is being fed, where that is known.
} world;

static uint32_t read_clock(void) { return world.now; }

static void start(const tci_command *command) {
  CHECK(!world.moving && !world.button && !robot.latched && robot.holder);
  CHECK(robot.lease > world.lease || (robot.lease == world.lease && command->seq > world.seq));
  CHECK(!world.message || (world.message->boot == 7 && (int32_t)(world.now - world.message->by) <= 0));
  CHECK(strlen(command->cam) + strlen(command->pose) < TCI_MAX_MESSAGE);
  world.lease = robot.lease;
  world.seq = command->seq;
  world.moving = true;
  world.outcome.status = TCI_RUNNING;
  fuzz_starts++;
}

static tci_outcome poll(void) {
  CHECK(world.moving);
  world.moving = world.outcome.status == TCI_RUNNING;
  return world.outcome;
}

static uint16_t halt(void) {
  CHECK(world.moving);
  world.moving = false;
  return UINT16_MAX;
}

static const tci_body body = {"a \"name\"\n", 0x7FFE, 8, 1.5f, 0.45f, 800, read_clock, start, poll, halt};

static void send(const char *json, size_t length) {
  // A copy of the exact size lets the sanitiser see a read past the end.
  char *copy = memcpy(calloc(length + 1, 1), json, length);
  tci_message message;
  bool sound = length <= TCI_MAX_MESSAGE && strlen(copy) == length && tci_read(copy, &message);
  // An @ may start a message of its own, and so may what came before.
  bool alone = !memchr(json, '@', length) && robot.in.next == 0 && !robot.in.wrapped;
  uint32_t stops = robot.stops;
  world.message = sound && alone ? &message : NULL;
  feed_message(&robot, json, length);
  if (alone) CHECK(robot.stops - stops == (sound && message.type == STOP));
  if (robot.stops != stops) CHECK(!world.moving);
  world.message = NULL;
  free(copy);
}

static void step(const char *line, size_t length) {
  switch (length ? *line : 0) {
    case '!':
      feed(&robot, line + 1, length - 1);
      break;
    case '+':
      world.now += 100 * (uint32_t)length;
      tci_tick(&robot);
      CHECK(!world.moving || world.now - robot.heard <= body.lapse);
      break;
    case '=':
      world.outcome = (tci_outcome){TCI_FINISHED + length % 4, (uint16_t)length, 0, length / 4 % 4};
      if (length > sizeof(float)) memcpy(&world.outcome.range, line + 1, sizeof(float));
      tci_tick(&robot);
      break;
    case '_':
      tci_stop_button(&robot, world.button = !world.button);
      CHECK(!world.moving);
      break;
    case '~':
      world.stalled = !world.stalled;
      break;
    default:
      send(line, length);
  }
  tci_message reply;
  for (char *json; !world.stalled && (json = next_message(&robot));) CHECK(tci_read(json, &reply) && reply.boot == 7);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  memset(&world, 0, sizeof world);
  tci_begin(&robot, &body, 7);
  for (size_t from = 0, to = 0; from < size; from = ++to) {
    while (to < size && data[to] != '\n') to++;
    step((const char *)data + from, to - from);
  }
  return 0;
}
