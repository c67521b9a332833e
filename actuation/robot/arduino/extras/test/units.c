// What the shared vectors leave out: the typed command, a stalled port, the stop button and the boot counter.
#include "check.h"

static tci_robot robot;
static tci_command got;
static char cam[LONGEST_LINE], pose[LONGEST_LINE];
static tci_outcome outcome;
static int starts, halts;
static uint32_t now;

static uint32_t read_clock(void) { return now; }
static tci_outcome poll(void) { return outcome; }
static uint16_t halt(void) { return (uint16_t)++halts; }

static void start(const tci_command *command) {
  got = *command;
  strcpy(cam, command->cam);
  strcpy(pose, command->pose);
  starts++;
}

static const tci_body body = {
    "a \"long\" name, that is cut at: \xc3\xa9", 0x7FFE, 0.999999f, 0.00001f, -1, 0, read_clock, start, poll, halt};

static void send(const char *json) { feed_message(&robot, json, strlen(json)); }

static bool said(const char *part) {
  const char *json = next_message(&robot);
  return json && strstr(json, part);
}

static void command(const char *fields) {
  char json[LONGEST_LINE];
  starts = halts = 0;
  now = 0;
  tci_begin(&robot, &body, 7);
  send("{\"v\":1,\"t\":\"claim\",\"boot\":7,\"id\":9}");
  CHECK(said("grant"));
  sprintf(json, "{\"v\":1,\"t\":\"cmd\",\"boot\":7,\"lease\":1,\"seq\":1,%s}", fields);
  send(json);
  CHECK(starts == said("\"ack\""));
}

static void every_field_reaches_the_body(void) {
  command(
      "\"do\":\"return_to\",\"cam\":\"h\\u00e9\\ud83d\\ude00\\/"
      "\\u0000\",\"px\":[1,-2],\"size\":[3,4],\"at\":4294967295,"
      "\"ray\":[0.5,-25e-2,1E1],\"force\":6,\"count\":7,\"s\":8,\"dir\":\"right\",\"m\":-9,\"deg\":10,\"detents\":-11,"
      "\"pan\":12,\"tilt\":13,\"p\\u006fse\":\"home\",\"speed\":14,\"spin\":15");
  CHECK(starts == 1 && got.action == TCI_RETURN_TO && got.dir == TCI_RIGHT && got.at == UINT32_MAX);
  CHECK(strcmp(cam, "h\xc3\xa9\xf0\x9f\x98\x80/\xef\xbf\xbd") == 0 && strcmp(pose, "home") == 0);
  CHECK(got.px[0] == 1 && got.px[1] == -2 && got.size[0] == 3 && got.size[1] == 4);
  CHECK(got.ray[0] == 0.5f && got.ray[1] == -0.25f && got.ray[2] == 10 && got.force == 6 && got.count == 7);
  CHECK(got.s == 8 && got.m == -9 && got.deg == 10 && got.detents == -11 && got.pan == 12 && got.tilt == 13);
  CHECK(got.speed == 14 && got.spin == 15);
}

static void limits_of_values(void) {
  static const char *const pairs[][2] = {
      {"\"count\":2147483647", "\"count\":2147483648"},
      {"\"m\":3e38", "\"m\":4e38"},
      {"\"px\":[1,2]", "\"px\":[1,2,3]"},
      {"\"ray\":[1,2,3]", "\"ray\":[1,2]"},
      {"\"x\":[[[[[[[[]]]]]]]]", "\"x\":[[[[[[[[[]]]]]]]]]"},
      {"\"held\":true", "\"held\":1"},
      {"\"actions\":[\"a\"]", "\"actions\":[1]"},
  };
  for (size_t i = 0; i < 2 * sizeof pairs / sizeof *pairs; i++) {
    char fields[128];
    sprintf(fields, "\"do\":\"press\",%s", pairs[i / 2][i % 2]);
    command(fields);
    CHECK(starts == (i % 2 == 0));
  }
}

static void a_locate_and_a_full_hello(void) {
  command("\"do\":\"locate\"");
  outcome = (tci_outcome){TCI_FINISHED, 0, 1.00205f, TCI_OUT_OF_REACH};
  tci_tick(&robot);
  CHECK(said("\"status\":\"finished\",\"range\":1.00205,\"reach\":\"unreachable\"}"));
  send("{\"t\":\"hi\"}");
  CHECK(
      said("\"name\":\"a \\\"long\\\" name, that is cut at: \",\"actions\":[\"press\",\"hold\",\"flip\",\"rotate\","
           "\"swipe\",\"approach\",\"locate\",\"back_up\",\"strafe\",\"turn\",\"look\",\"retract\",\"mark\","
           "\"return_to\"],\"max_force\":1,\"max_travel\":0.00001,\"lapse\":800}"));
}

static void a_stop_does_not_wait_for_a_stalled_port(void) {
  command("\"do\":\"press\"");
  for (int i = 0; i < 50; i++) send("{\"v\":1,\"t\":\"query\",\"boot\":7,\"lease\":1,\"seq\":1}");
  send("{\"t\":\"stop\",\"id\":4294967295}");
  CHECK(halts == 1);
  const char *json;
  while ((json = next_message(&robot)) && strstr(json, "\"ack\"")) continue;
  CHECK(json && strstr(json, "runstopped") && said("\"id\":4294967295"));
}

static void a_late_beat_revives_nothing_between_ticks(void) {
  command("\"do\":\"press\"");
  now = 801;
  send("{\"v\":1,\"t\":\"beat\",\"boot\":7,\"lease\":1}");
  CHECK(halts == 1 && said("runstopped"));
}

static void the_button_holds_the_latch(void) {
  const char *unlatch = "{\"v\":1,\"t\":\"unlatch\",\"boot\":7,\"lease\":2}";
  const char *claim = "{\"v\":1,\"t\":\"claim\",\"boot\":7,\"lease\":2,\"id\":9}";
  command("\"do\":\"press\"");
  tci_stop_button(&robot, true);
  CHECK(halts == 1 && said("runstopped"));
  send(unlatch);
  tci_stop_button(&robot, false);
  send(claim);
  CHECK(!next_message(&robot));
  send(unlatch);
  send(claim);
  CHECK(said("grant"));
}

static uint8_t memory[TCI_BOOT_BYTES];
static int power;     // Writes until it fails. The last one leaves any byte.
static int worn_out;  // The bytes below this take no writes.

static uint8_t read_memory(uint8_t offset) { return memory[offset]; }

static void write_memory(uint8_t offset, uint8_t byte) {
  if (--power >= 0 && offset >= worn_out) memory[offset] = power ? byte : (uint8_t)rand();
}

static void boots_rise_through_power_cuts(uint8_t blank) {
  uint32_t last = 0, boot;
  memset(memory, blank, sizeof memory);
  for (int i = 0; i < 5000; i++) {
    worn_out = i / 100;
    power = rand() % 2 ? rand() % 9 : 1000;
    bool counted = tci_count_boot(read_memory, write_memory, &boot);
    if (power <= 0) continue;
    CHECK(counted ? boot > last : worn_out > TCI_BOOT_BYTES - 16);
    if (counted) last = boot;
  }
  CHECK(last > 2000);
  worn_out = TCI_BOOT_BYTES;
  CHECK(!tci_count_boot(read_memory, write_memory, &boot));
}

int main(void) {
  every_field_reaches_the_body();
  limits_of_values();
  a_locate_and_a_full_hello();
  a_stop_does_not_wait_for_a_stalled_port();
  a_late_beat_revives_nothing_between_ticks();
  the_button_holds_the_latch();
  boots_rise_through_power_cuts(0xFF);
  boots_rise_through_power_cuts(0);
  return 0;
}
