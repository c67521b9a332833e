// The protocol's rules: the lease, the numbers, the lapse and the stop.
#include "tci_internal.h"

enum { BEAT_PERIOD = 200 };  // Milliseconds.

void tci_begin(tci_robot *robot, const tci_body *body, uint32_t boot) {
  memset(robot, 0, sizeof *robot);
  robot->body = body;
  robot->boot = boot;
  robot->beat = body->clock();
}

static void keep(tci_robot *robot, uint32_t seq, const tci_outcome *outcome) {
  tci_result *oldest = &robot->results[robot->oldest];
  if (oldest->seq > robot->forgot) robot->forgot = oldest->seq;
  oldest->seq = seq;
  oldest->outcome = *outcome;
  robot->oldest = (robot->oldest + 1) % TCI_KEPT_RESULTS;
}

static void finish(tci_robot *robot, const tci_outcome *outcome) {
  keep(robot, robot->running, outcome);
  tci_send_outcome(robot, robot->granted, robot->running, outcome);
  robot->running = 0;
}

// Halts the body first of all. Nothing moves again until a runtime claims a new lease.
static void revoke(tci_robot *robot) {
  tci_outcome outcome = {.status = RUNSTOPPED};
  if (robot->running) outcome.presses = robot->body->halt();
  robot->holder = 0;
  robot->lease++;
  tci_make_room(&robot->out);
  if (robot->running) finish(robot, &outcome);
}

static void check_lapse(tci_robot *robot) {
  if (robot->holder && robot->body->clock() - robot->heard > tci_lapse(robot->body)) revoke(robot);
}

static bool is_present(const tci_robot *robot, const tci_message *m) {
  return m->boot == robot->boot && m->lease == robot->lease;
}

static bool holds(const tci_robot *robot, const tci_message *m) { return robot->holder && is_present(robot, m); }

static void claim(tci_robot *robot, const tci_message *m) {
  if (m->boot != robot->boot || !m->id) return;
  if (!robot->holder && !robot->latched && m->lease == robot->lease) {
    robot->holder = m->id;
    robot->heard = robot->body->clock();
    robot->granted = ++robot->lease;
    robot->highest = robot->forgot = 0;
    memset(robot->results, 0, sizeof robot->results);
  }
  if (robot->holder == m->id) tci_send_grant(robot);
}

// Returns why a new number does not start, or TCI_RUNNING.
static uint8_t objection(const tci_robot *robot, const tci_message *m) {
  if (m->type == QUERY) return NEVER_RAN;
  if (!holds(robot, m)) return NO_LEASE;
  if ((int32_t)(robot->body->clock() - m->by) > 0) return EXPIRED;
  if (!m->command.action || !(robot->body->actions & TCI_OFFER(m->command.action))) return UNSUPPORTED;
  return robot->running ? BUSY : TCI_RUNNING;
}

// Replies to a command, or to a question about one. Only a command with a new number can start anything.
static void answer(tci_robot *robot, const tci_message *m) {
  uint32_t seq = m->command.seq;
  tci_outcome reply = {.status = TCI_RUNNING};
  if (m->boot != robot->boot || m->lease != robot->granted || !robot->granted || !seq) {
    reply.status = FORGOTTEN;
  } else if (seq == robot->running) {
    reply.status = TCI_RUNNING;
  } else if (seq <= robot->highest) {
    reply.status = seq <= robot->forgot ? FORGOTTEN : NEVER_RAN;
    for (uint8_t i = 0; i < TCI_KEPT_RESULTS; i++) {
      if (robot->results[i].seq == seq) reply = robot->results[i].outcome;
    }
  } else {
    robot->highest = seq;  // A question uses the number up too, so a delayed original cannot land.
    reply.status = objection(robot, m);
    if (reply.status == TCI_RUNNING) {
      robot->running = seq;
      robot->body->start(&m->command);
    } else {
      keep(robot, seq, &reply);
    }
  }
  tci_send_outcome(robot, m->lease, seq, &reply);
}

static void stop(tci_robot *robot, const tci_message *m) {
  revoke(robot);
  robot->stops++;
  robot->latched |= m->latch;
  tci_send_stopped(robot, m->id);
}

static void handle(tci_robot *robot, const tci_message *m) {
  check_lapse(robot);
  if (m->version != 1 && m->type != STOP && m->type != HI) return;
  switch (m->type) {
    case STOP:
      stop(robot, m);
      break;
    case HI:
      tci_send_hello(robot);
      break;
    case CLAIM:
      claim(robot, m);
      break;
    case BEAT:
      if (holds(robot, m)) robot->heard = robot->body->clock();
      break;
    case CMD:
    case QUERY:
      answer(robot, m);
      break;
    case RELEASE:
      if (holds(robot, m)) revoke(robot);
      break;
    case BYE:
      if (robot->holder && m->id == robot->holder) revoke(robot);
      break;
    case UNLATCH:
      if (is_present(robot, m) && !robot->button) robot->latched = false;
      break;
    case OTHER:
      break;
  }
}

void tci_receive(tci_robot *robot, uint8_t byte) {
  tci_message message;
  char *json = tci_deframe(&robot->in, byte);
  if (json && tci_read(json, &message)) handle(robot, &message);
}

void tci_tick(tci_robot *robot) {
  check_lapse(robot);
  if (robot->running) {
    tci_outcome outcome = robot->body->poll();
    if (outcome.status != TCI_RUNNING) finish(robot, &outcome);
  }
  uint32_t now = robot->body->clock();
  if (now - robot->beat >= BEAT_PERIOD) {
    robot->beat = now;
    tci_send_beat(robot);
  }
}

void tci_stop_button(tci_robot *robot, bool pressed) {
  if (pressed && !robot->button) {
    revoke(robot);
    robot->latched = true;
  }
  robot->button = pressed;
}
