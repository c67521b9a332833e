// The cable: a pseudo-terminal at one end and the UART at the other. Bytes arrive at the baud rate whether or not
// the firmware keeps up, so its receive buffer overflows as on a board.
#include <avr_uart.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "emulator.h"

static avr_uart_t *uart;
static int terminal;
static uint8_t in[4096], out[4096];
static size_t in_length, in_due, in_sent, out_length;

static void on_output(avr_irq_t *irq, uint32_t byte, void *unused) {
  (void)irq, (void)unused;
  if (out_length < sizeof out) out[out_length++] = (uint8_t)byte;
}

const char *port_open(avr_t *avr) {
  struct termios settings;
  terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (terminal < 0 || grantpt(terminal) < 0 || unlockpt(terminal) < 0) fail("making a pseudo-terminal");
  // The far end stays open here too, so that it keeps its settings between users and never echoes.
  int far = open(ptsname(terminal), O_RDWR | O_NOCTTY);
  if (far < 0 || tcgetattr(far, &settings) < 0) fail("opening the pseudo-terminal");
  cfmakeraw(&settings);
  if (tcsetattr(far, TCSANOW, &settings) < 0) fail("setting up the pseudo-terminal");

  avr_io_t *io = find_part(avr, AVR_IOCTL_UART_GETIRQ('0'));
  uart = (avr_uart_t *)io;
  uart->flags = 0;  // No copy on the console, and no naps.
  avr_irq_register_notify(io->irq + UART_IRQ_OUTPUT, on_output, NULL);
  return ptsname(terminal);
}

void port_read(void) {
  memmove(in, in + in_sent, in_length - in_sent);
  in_length -= in_sent;
  in_due -= in_sent;
  in_sent = 0;
  ssize_t length = read(terminal, in + in_length, sizeof in - in_length);
  if (length > 0) in_length += (size_t)length;
}

// Ten bits, at the rate that the firmware has set. simavr's own figure counts a parity bit.
static avr_cycle_count_t byte_cycles(avr_t *avr) {
  unsigned divisor = (avr_regbit_get(avr, uart->ubrrh) << 8 | avr_regbit_get(avr, uart->ubrrl)) + 1u;
  return 10 * divisor * (avr_regbit_get(avr, uart->u2x) ? 8 : 16);
}

static avr_cycle_count_t send_byte(avr_t *avr, avr_cycle_count_t when, void *unused) {
  (void)unused;
  if (in_sent == in_due) return 0;
  avr_raise_irq(uart->io.irq + UART_IRQ_INPUT, in[in_sent++]);
  return when + byte_cycles(avr);
}

void port_deliver(void) {
  avr_t *avr = uart->io.avr;
  uart->cycles_per_byte = byte_cycles(avr);
  in_due = in_length;
  if (in_sent < in_due && !avr_cycle_timer_status(avr, send_byte, NULL)) {
    avr_cycle_timer_register(avr, byte_cycles(avr), send_byte, NULL);
  }
}

void port_write(void) {
  // What the terminal has no room for is lost, as when nobody listens to a board.
  if (out_length > 0 && write(terminal, out, out_length) < 0 && errno != EAGAIN) fail("writing to the terminal");
  out_length = 0;
}
