// Finds the message in a line: anything, then @JSON*CRC. The work is linear in the line, whatever it holds, because
// the port's buffer fills meanwhile.
#include <ctype.h>

#include "tci_internal.h"

// CRC-16/CCITT-FALSE, a byte at a time. The shifts are the polynomial's terms.
uint16_t tci_crc(uint16_t crc, uint8_t byte) {
  uint8_t x = (uint8_t)(crc >> 8) ^ byte;
  x ^= x >> 4;
  return (uint16_t)(crc << 8 ^ (uint16_t)x << 12 ^ (uint16_t)x << 5 ^ x);
}

// Undoes tci_crc.
static uint16_t crc_before(uint16_t crc, uint8_t byte) {
  uint8_t x = (uint8_t)(crc ^ crc << 5);
  uint8_t low = (uint8_t)(crc >> 8 ^ x << 4 ^ x >> 3);
  uint8_t high = x ^ x >> 4 ^ byte;
  return (uint16_t)((uint16_t)high << 8 | low);
}

static void reverse(char *from, char *end) {
  while (end - from > 1) {
    char kept = *from;
    *from++ = *--end;
    *end = kept;
  }
}

// Empties the ring, and returns the length of the line that it leaves at the start of its bytes.
static uint16_t straighten(tci_inbox *in) {
  uint16_t length = in->next;
  if (in->wrapped) {
    length = TCI_MAX_LINE;
    reverse(in->bytes, in->bytes + in->next);
    reverse(in->bytes + in->next, in->bytes + length);
    reverse(in->bytes, in->bytes + length);
  }
  in->next = 0;
  in->wrapped = false;
  return length;
}

bool tci_hex(const char *digits, uint16_t *value) {
  *value = 0;
  for (uint8_t i = 0; i < 4; i++) {
    uint8_t digit = (uint8_t)digits[i];
    if (!isxdigit(digit)) return false;
    *value = (uint16_t)(*value << 4 | ((digit & 15) + (digit > '9' ? 9 : 0)));
  }
  return true;
}

// Noise and strings may both hold an @. Running the checksum backwards tries them all in one pass: the message
// starts at the first @ where it is back at its initial value.
static char *unframe(char *line, uint16_t length) {
  uint16_t crc;
  if (length > 0 && line[length - 1] == '\r') length--;
  if (length < 6 || line[length - 5] != '*' || !tci_hex(line + length - 4, &crc)) return NULL;
  char *star = line + length - 5, *json = NULL;
  *star = 0;
  // No JSON holds a zero, and the readers take one for the end.
  for (char *at = star; at > line && at[-1]; at--) {
    if (crc == 0xFFFF && at[-1] == '@') json = at;
    crc = crc_before(crc, (uint8_t)at[-1]);
  }
  return json && star - json <= TCI_MAX_MESSAGE ? json : NULL;
}

char *tci_deframe(tci_inbox *in, uint8_t byte) {
  if (byte == '\n') return unframe(in->bytes, straighten(in));
  in->bytes[in->next++] = (char)byte;
  if (in->next == TCI_MAX_LINE) {
    in->next = 0;
    in->wrapped = true;
  }
  return NULL;
}
