// The robot's end of the tci protocol, over a serial port. It keeps the rules that make a command run at most once
// and never late; a tci_body does the moving. Nothing here blocks or allocates, and nothing may be called from an
// interrupt.
#ifndef TCI_ROBOT_H
#define TCI_ROBOT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TCI_PRESS = 1,
  TCI_HOLD,
  TCI_FLIP,
  TCI_ROTATE,
  TCI_SWIPE,
  TCI_APPROACH,
  TCI_LOCATE,
  TCI_BACK_UP,
  TCI_STRAFE,
  TCI_TURN,
  TCI_LOOK,
  TCI_RETRACT,
  TCI_MARK,
  TCI_RETURN_TO
} tci_action;

#define TCI_OFFER(action) (1u << (action))

typedef enum { TCI_NO_DIRECTION, TCI_UP, TCI_DOWN, TCI_LEFT, TCI_RIGHT } tci_direction;

// The names and units are the protocol's: metres, seconds, newtons and degrees. What was absent is 0 or "".
typedef struct {
  uint32_t seq;
  tci_action action;
  const char *cam;
  int32_t px[2], size[2];
  uint32_t at;  // The frame's capture time, on the body's clock.
  float ray[3];
  float force, speed, spin;  // The most that may be used. At 0, the robot's own limit holds.
  int32_t count, detents;
  tci_direction dir;
  float s, m, deg, pan, tilt;
  const char *pose;
} tci_command;

typedef enum { TCI_RUNNING, TCI_FINISHED, TCI_NO_CONTACT, TCI_UNREACHABLE, TCI_BLOCKED } tci_status;

typedef enum { TCI_NO_REACH, TCI_IN_REACH, TCI_OUT_OF_REACH, TCI_REACH_UNKNOWN } tci_reach;

typedef struct {
  uint8_t status;  // A tci_status.
  uint16_t presses;
  float range;    // This and reach answer a locate.
  uint8_t reach;  // A tci_reach.
} tci_outcome;

// No function of a body may block.
typedef struct {
  const char *name;                        // The hello has its first 32 bytes.
  uint16_t actions;                        // TCI_OFFER(TCI_PRESS) | ...
  float max_force, max_travel, max_reach;  // 0 states no limit.
  uint16_t lapse;                          // Milliseconds without a beat until it halts. 0 means 800.
  uint32_t (*clock)(void);                 // Milliseconds. It may wrap.
  // Begins a command, when no other is running. The command and its strings last only for this call.
  void (*start)(const tci_command *command);
  // Says how the running command has ended, or TCI_RUNNING.
  tci_outcome (*poll)(void);
  // Ends the running command now, and says how many presses it made.
  uint16_t (*halt)(void);
} tci_body;

enum {
  TCI_MAX_MESSAGE = 384,
  TCI_MAX_LINE = TCI_MAX_MESSAGE + 7,  // With @, *CRC and a carriage return.
  TCI_KEPT_RESULTS = 8
};

// The last bytes of the line that is arriving, as a ring.
typedef struct {
  char bytes[TCI_MAX_LINE];
  uint16_t next;
  bool wrapped;
} tci_inbox;

// Whole lines that wait for the port, as a ring.
typedef struct {
  char bytes[TCI_MAX_LINE];
  uint16_t first, length;
} tci_outbox;

typedef struct {
  uint32_t seq;
  tci_outcome outcome;
} tci_result;

// Its members are the library's own. Make it a global, since it is too large for an Uno's stack.
typedef struct {
  const tci_body *body;
  uint32_t boot, stops;
  uint32_t lease;   // Rises with every grant and every stop, so that an older claim cannot undo a stop.
  uint32_t holder;  // The runtime's id, or 0 when no lease is held.
  uint32_t heard, beat;
  bool latched, button;
  uint32_t granted;  // The lease that the numbers below belong to, which may have ended.
  uint32_t highest;  // No number up to this will start any more.
  uint32_t forgot;   // Results up to this number may have been dropped.
  uint32_t running;  // The number that is under way, or 0.
  tci_result results[TCI_KEPT_RESULTS];
  uint8_t oldest;
  tci_inbox in;
  tci_outbox out;
} tci_robot;

// The body must outlive the robot. The boot number is above 0, and new at each start: see tci_count_boot.
void tci_begin(tci_robot *robot, const tci_body *body, uint32_t boot);

// Takes one byte from the port.
void tci_receive(tci_robot *robot, uint8_t byte);

// Returns the next byte for the port, or -1. Messages that pile up are lost whole, as the protocol allows.
int tci_transmit(tci_robot *robot);

// Looks for a lapse, polls the body and beats. Call it every few milliseconds, or more often.
void tci_tick(tci_robot *robot);

// Reports the state of a stop button. Pressing it halts and latches, and no unlatch works until it is let go.
void tci_stop_button(tci_robot *robot, bool pressed);

enum { TCI_BOOT_BYTES = 64 };

// Counts this start in TCI_BOOT_BYTES of lasting memory, from offset 0, and gives a number above 0. A power cut at
// any point repeats no number. It returns false if the memory takes no more writes: the robot must then not begin.
bool tci_count_boot(uint8_t (*read)(uint8_t offset), void (*write)(uint8_t offset, uint8_t byte), uint32_t *boot);

#ifdef __cplusplus
}

// Does all of the periodic work on a port such as Serial. It writes only what the port takes without waiting, so
// input is never held up by output. It reads a bounded share, so a flood cannot starve the rest of the loop.
template <typename Port>
void tci_serve(tci_robot *robot, Port &port) {
  for (int left = port.available(), byte = 0; left > 0 && byte != '\n'; left--) {
    byte = port.read();
    tci_receive(robot, byte);
  }
  tci_tick(robot);
  for (int room = port.availableForWrite(), byte; room > 0 && (byte = tci_transmit(robot)) >= 0; room--) {
    port.write(static_cast<uint8_t>(byte));
  }
}
#endif

#endif
