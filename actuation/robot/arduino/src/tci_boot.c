// The boot counter. Each start writes the next of several slots and leaves the newest alone, so a torn write spoils
// only a number that was never used. Taking turns also spreads the wear.
#include "tci_internal.h"

// A slot is a number, and then that number under this mask. Memory that is erased or zeroed holds no such pair.
#define MASK UINT32_C(0x7C1B00A5)

enum { SLOT_BYTES = 8, SLOTS = TCI_BOOT_BYTES / SLOT_BYTES };

typedef uint8_t (*reader)(uint8_t offset);
typedef void (*writer)(uint8_t offset, uint8_t byte);

static uint32_t read_word(reader read, uint8_t offset) {
  uint32_t word = 0;
  for (uint8_t i = 4; i > 0; i--) word = word << 8 | read(offset + i - 1);
  return word;
}

static void write_word(writer write, uint8_t offset, uint32_t word) {
  for (uint8_t i = 0; i < 4; i++, word >>= 8) write(offset + i, (uint8_t)word);
}

// Returns 0 for a slot that is not sound.
static uint32_t read_slot(reader read, uint8_t slot) {
  uint32_t number = read_word(read, slot * SLOT_BYTES);
  return read_word(read, slot * SLOT_BYTES + 4) == (number ^ MASK) ? number : 0;
}

bool tci_count_boot(reader read, writer write, uint32_t *boot) {
  uint32_t last = 0;
  uint8_t newest = 0;
  for (uint8_t slot = 0; slot < SLOTS; slot++) {
    uint32_t number = read_slot(read, slot);
    if (number > last) last = number, newest = slot;
  }
  // A slot that is worn out does not read back, and is passed over. The memory wears out long before the count does.
  for (uint8_t step = 1; step < SLOTS && last < UINT32_MAX; step++) {
    uint8_t slot = (newest + step) % SLOTS;
    write_word(write, slot * SLOT_BYTES, last + 1);
    write_word(write, slot * SLOT_BYTES + 4, (last + 1) ^ MASK);
    if (read_slot(read, slot) == last + 1) {
      *boot = last + 1;
      return true;
    }
  }
  return false;
}
