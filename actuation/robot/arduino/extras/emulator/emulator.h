#ifndef EMULATOR_H
#define EMULATOR_H

#include <sim_avr.h>
#include <stdbool.h>

enum { CYCLES_PER_US = 16 };

// Exits with errno's message.
void fail(const char *what);
// Returns the peripheral whose signals that request asks for.
avr_io_t *find_part(avr_t *avr, uint32_t request);

// Returns the path of a new pseudo-terminal, which is wired to the chip's UART.
const char *port_open(avr_t *avr);
// Takes bytes from the terminal. The chip gets none of them before port_deliver.
void port_read(void);
void port_deliver(void);
// Passes on what the chip has sent.
void port_write(void);

// A contact_us of 0 leaves the contact switch open.
void pins_attach(avr_t *avr, int contact_us);
void pins_update(bool stop_pressed);

#endif
