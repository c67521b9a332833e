// The servo on pin 9, the contact switch on pin 2 and the stop button on pin 3. The servo is known only by the
// length of its pulses, and the first one after the start is its rest.
#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_timer.h>
#include <stdio.h>
#include <stdlib.h>

#include "emulator.h"

enum {
  SERVO_BIT = 1,  // Of port B.
  CONTACT_BIT = 2,
  STOP_BIT = 3,  // Both of port D.
  AT_REST_US = 50,
  // A servo ignores what is outside these.
  SHORTEST_US = 500,
  LONGEST_US = 2500,
};

static avr_t *chip;
static int contact_us, rest_us, pulse_us, furthest_us, strokes;
static avr_cycle_count_t rose, left_rest;

static void on_pulse(int length_us) {
  if (!rest_us) rest_us = pulse_us = length_us;
  // A reset can cut one pulse short, so a stroke takes two.
  bool was_away = abs(pulse_us - rest_us) > AT_REST_US;
  pulse_us = length_us;
  int away = abs(pulse_us - rest_us);
  if (away > AT_REST_US && was_away && !left_rest) {
    left_rest = chip->cycle;
    furthest_us = pulse_us;
    printf("stroke %d\n", ++strokes);
  } else if (away > AT_REST_US && away > abs(furthest_us - rest_us)) {
    furthest_us = pulse_us;
  } else if (away <= AT_REST_US && left_rest) {
    printf("rest after %u ms, from %d us\n", (unsigned)((chip->cycle - left_rest) / CYCLES_PER_US / 1000), furthest_us);
    left_rest = 0;
  }
}

static void on_servo(avr_irq_t *irq, uint32_t value, void *unused) {
  (void)irq, (void)unused;
  if (value & 1) {
    rose = chip->cycle;
    return;
  }
  avr_cycle_count_t length_us = (chip->cycle - rose) / CYCLES_PER_US;
  if (rose && length_us >= SHORTEST_US && length_us <= LONGEST_US) on_pulse((int)length_us);
  rose = 0;
}

// simavr 1.6 notes a new compare value in this PWM mode, but goes on making pulses of the old length.
static void on_compare(avr_irq_t *irq, uint32_t compare, void *param) {
  avr_timer_t *timer = param;
  (void)irq;
  timer->comp[0].comp_cycles = timer->tov_cycles * (compare + 1) / (timer->tov_top + 1u);
}

void pins_attach(avr_t *avr, int closes_at_us) {
  chip = avr;
  contact_us = closes_at_us;
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), SERVO_BIT), on_servo, NULL);
  avr_io_t *timer = find_part(avr, AVR_IOCTL_TIMER_GETIRQ('1'));
  avr_irq_register_notify(timer->irq + TIMER_IRQ_OUT_PWM0, on_compare, timer);
  pins_update(false);
}

void pins_update(bool stop_pressed) {
  bool touching = contact_us && pulse_us >= contact_us;
  uint8_t levels = (uint8_t)(!touching << CONTACT_BIT | !stop_pressed << STOP_BIT);
  avr_ioport_external_t driven = {.name = 'D', .mask = 1 << CONTACT_BIT | 1 << STOP_BIT, .value = levels};
  avr_ioctl(chip, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &driven);
  for (int bit = CONTACT_BIT; bit <= STOP_BIT; bit++) {
    // Or else simavr polls a closed switch on every cycle, for an interrupt that is off, and falls behind.
    avr_extint_set_strict_lvl_trig(chip, bit - CONTACT_BIT, 0);
    avr_irq_t *pin = avr_io_getirq(chip, AVR_IOCTL_IOPORT_GETIRQ('D'), bit);
    pin->flags &= ~IRQ_FLAG_FILTERED;  // A reset clears the pin's register, but not simavr's note of its last level.
    avr_raise_irq(pin, levels >> bit & 1);
  }
}
