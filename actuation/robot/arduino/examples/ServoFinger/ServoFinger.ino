// A finger on one hobby servo, mounted over one button, for an Uno. It presses, holds and retracts. It cannot aim or
// measure force: whatever tci points at, it makes the same stroke.
#include <EEPROM.h>
#include <TciRobot.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

// Set this to 1 if the fingertip has a switch. The stroke then ends at contact, and a miss is reported.
#ifndef CONTACT_SWITCH
#define CONTACT_SWITCH 0
#endif

// The finger pulls back after this long without a heartbeat. The protocol allows 1000 at most.
#ifndef LAPSE_MS
#define LAPSE_MS 800
#endif

// Both switches close to ground. The servo's pin is the one that timer 1 drives.
const uint8_t CONTACT_PIN = 2, STOP_PIN = 3, SERVO_PIN = 9;
// The servo's pulse with the finger clear of the button, and with the button down. Fit these to your mount.
const int16_t REST_US = 1200, PRESS_US = 1700;
// The way there, the time on the button, and the way back.
const uint16_t REACH_MS = 250, PRESS_MS = 150, RETURN_MS = 250;
// A command for more than these ends as blocked.
const int32_t MAX_COUNT = 100;
const float MAX_HOLD_S = 60;

enum Phase { RESTING, REACHING, PRESSING, RETURNING };

tci_robot robot;
tci_body body;
Phase phase;
uint32_t phaseBegan, dwellMs;
uint8_t strokesLeft;
tci_outcome outcome;  // What to report, once the finger is at rest with no stroke left.

// Timer 1 counts half microseconds, and makes a pulse every 20 ms with no help from the loop.
void moveServo(int16_t pulseUs) { OCR1A = 2 * pulseUs; }

void beginServo() {
  TCCR1B = 0;
  TCNT1 = 0;
  ICR1 = 39999;
  moveServo(REST_US);
  TCCR1A = _BV(COM1A1) | _BV(WGM11);
  TCCR1B = _BV(WGM13) | _BV(WGM12) | _BV(CS11);
  pinMode(SERVO_PIN, OUTPUT);
}

bool touching() { return CONTACT_SWITCH && digitalRead(CONTACT_PIN) == LOW; }

void enter(Phase next) {
  phase = next;
  phaseBegan = millis();
}

void pullBack() {
  moveServo(REST_US);
  enter(RETURNING);
}

void giveUp(tci_status status) {
  outcome.status = status;
  strokesLeft = 0;
}

void reach(uint32_t elapsed) {
  // The servo trails its pulse, so a switch gets the time of a press to close.
  if (CONTACT_SWITCH ? touching() : elapsed >= REACH_MS) {
    if (!CONTACT_SWITCH) moveServo(PRESS_US);
    outcome.presses++;
    enter(PRESSING);
  } else if (elapsed >= REACH_MS + PRESS_MS) {
    giveUp(TCI_NO_CONTACT);
    pullBack();
  } else {
    moveServo(map(min(elapsed, REACH_MS), 0, REACH_MS, REST_US, PRESS_US));
  }
}

void moveFinger() {
  uint32_t elapsed = millis() - phaseBegan;
  switch (phase) {
    case RESTING:
      if (strokesLeft > 0 && touching()) giveUp(TCI_BLOCKED);
      if (strokesLeft > 0) {
        strokesLeft--;
        enter(REACHING);
      }
      break;
    case REACHING:
      reach(elapsed);
      break;
    case PRESSING:
      if (elapsed >= dwellMs) pullBack();
      break;
    case RETURNING:
      if (elapsed >= RETURN_MS) enter(RESTING);
      break;
  }
}

// A retract has no stroke, so it only waits for the finger to be at rest.
void startCommand(const tci_command *command) {
  outcome = tci_outcome();
  outcome.status = TCI_FINISHED;
  if (command->action == TCI_PRESS && command->count >= 0 && command->count <= MAX_COUNT) {
    strokesLeft = max(command->count, 1);
    dwellMs = PRESS_MS;
  } else if (command->action == TCI_HOLD && command->s >= 0 && command->s <= MAX_HOLD_S) {
    strokesLeft = 1;
    dwellMs = max(command->s * 1000, PRESS_MS);
  } else if (command->action != TCI_RETRACT) {
    giveUp(TCI_BLOCKED);
  }
}

tci_outcome pollCommand() { return phase == RESTING && strokesLeft == 0 ? outcome : tci_outcome(); }

uint16_t haltCommand() {
  strokesLeft = 0;
  pullBack();
  return outcome.presses;
}

uint32_t readClock() { return millis(); }
uint8_t readMemory(uint8_t offset) { return EEPROM.read(offset); }
void writeMemory(uint8_t offset, uint8_t value) { EEPROM.update(offset, value); }

void setup() {
  // After a watchdog's reset it is still running, at its shortest period.
  MCUSR = 0;
  wdt_disable();
  beginServo();
  pullBack();
  pinMode(CONTACT_PIN, INPUT_PULLUP);
  pinMode(STOP_PIN, INPUT_PULLUP);
  Serial.begin(115200);

  uint32_t boot;
  if (!tci_count_boot(readMemory, writeMemory, &boot)) {
    for (;; delay(1000))
      Serial.println(F("The EEPROM takes no writes, so boots cannot be counted. Replace the board."));
  }
  body.name = "servo finger";
  body.actions = TCI_OFFER(TCI_PRESS) | TCI_OFFER(TCI_HOLD) | TCI_OFFER(TCI_RETRACT);
  body.lapse = LAPSE_MS;
  body.clock = readClock;
  body.start = startCommand;
  body.poll = pollCommand;
  body.halt = haltCommand;
  tci_begin(&robot, &body, boot);
  wdt_enable(WDTO_250MS);  // A loop that hangs restarts the board, which pulls the finger back.
}

void loop() {
  wdt_reset();
  tci_stop_button(&robot, digitalRead(STOP_PIN) == LOW);
  tci_serve(&robot, Serial);
  moveFinger();
  if (!Serial.available()) sleep_mode();  // Until the next byte, or the next millisecond.
}
