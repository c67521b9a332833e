// Runs an Uno's firmware under simavr in real time, with its serial port on a pseudo-terminal.
#include "emulator.h"

#include <avr_eeprom.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sim_elf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: emulator FIRMWARE.elf EEPROM_FILE [CONTACT_US]\n"
    "Prints the serial port's path, and then what happens. The EEPROM's file is made if it is missing.\n"
    "The switch on pin 2 closes while the pulse on pin 9 lasts CONTACT_US or more.\n"
    "SIGUSR1 resets the board. SIGUSR2 presses the stop button on pin 3, or lets it go.\n";

enum {
  EEPROM_BYTES = 1024,
  RAM_START = 0x100,
  PAINT = 0xC5,
  NOTABLE_LAG_MS = 250,
};

static volatile sig_atomic_t resets, clicks, quitting;

void fail(const char *what) {
  fprintf(stderr, "emulator: %s: %s\n", what, strerror(errno));
  exit(1);
}

avr_io_t *find_part(avr_t *avr, uint32_t request) {
  avr_io_t *io = avr->io_port;
  while (io->irq_ioctl_get != request) io = io->next;
  return io;
}

static void on_signal(int number) {
  if (number == SIGUSR1) resets++;
  if (number == SIGUSR2) clicks++;
  if (number == SIGINT || number == SIGTERM) quitting = 1;
}

static void log_errors(avr_t *avr, const int level, const char *format, va_list args) {
  (void)avr;
  if (level <= LOG_ERROR) vfprintf(stderr, format, args);
}

// The main loop does the waiting, so a sleeping chip costs no time and can catch up.
static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) { (void)avr, (void)cycles; }

// Returns the chip, and where its variables end. Above them the RAM is painted, to show how far the stack has come.
static avr_t *load(const char *path, uint32_t *variables_end) {
  static elf_firmware_t firmware;
  char magic[4] = {0};
  int file = open(path, O_RDONLY);
  if (file < 0 || read(file, magic, 4) < 0 || close(file) < 0) fail(path);
  avr_global_logger_set(log_errors);
  if (memcmp(magic, "\177ELF", 4) != 0 || elf_read_firmware(path, &firmware) != 0) {
    fprintf(stderr, "emulator: %s is no firmware; give the .elf file\n", path);
    exit(1);
  }
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  firmware.frequency = CYCLES_PER_US * 1000000;
  avr_load_firmware(avr, &firmware);
  avr->sleep = skip_sleep;
  *variables_end = RAM_START + firmware.datasize + firmware.bsssize;
  for (uint32_t at = *variables_end; at <= avr->ramend; at++) avr->data[at] = PAINT;
  return avr;
}

static uint32_t stack_used(const avr_t *avr, uint32_t at) {
  while (at <= avr->ramend && avr->data[at] == PAINT) at++;
  return avr->ramend + 1 - at;
}

static uint8_t saved[EEPROM_BYTES];

static int open_eeprom(avr_t *avr, const char *path) {
  int file = open(path, O_RDWR | O_CREAT, 0644);
  if (file < 0) fail(path);
  memset(saved, 0xFF, sizeof saved);
  ssize_t length = read(file, saved, sizeof saved);
  if (length != 0 && lseek(file, 0, SEEK_END) != EEPROM_BYTES) {
    fprintf(stderr, "emulator: %s is not an EEPROM's %d bytes; name a new file\n", path, EEPROM_BYTES);
    exit(1);
  }
  avr_ioctl(avr, AVR_IOCTL_EEPROM_SET, &(avr_eeprom_desc_t){.ee = saved, .size = sizeof saved});
  return file;
}

static void save_eeprom(avr_t *avr, int file) {
  avr_eeprom_desc_t chip = {.size = sizeof saved};
  avr_ioctl(avr, AVR_IOCTL_EEPROM_GET, &chip);
  if (memcmp(saved, chip.ee, sizeof saved) == 0) return;
  memcpy(saved, chip.ee, sizeof saved);
  if (pwrite(file, saved, sizeof saved, 0) != sizeof saved) fail("saving the EEPROM");
}

static uint64_t wall_cycles(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return ((uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000) * CYCLES_PER_US;
}

static void run_until(avr_t *avr, uint64_t cycle) {
  while (avr->cycle < cycle && !quitting) {
    int state = avr_run(avr);
    if (state == cpu_Crashed || state == cpu_Done) {
      fprintf(stderr, "emulator: the firmware stopped at address %#x\n", avr->pc);
      exit(1);
    }
  }
}

// When the host falls behind, the chip catches up before it gets the bytes that came meanwhile. So its clock stays
// true, and the lag is a delay on the cable: a command can expire by it, but never run late.
static void run(avr_t *avr, int eeprom) {
  const uint64_t began = wall_cycles(), millisecond = 1000 * CYCLES_PER_US;
  for (sig_atomic_t resets_done = 0; !quitting; usleep(1000)) {
    port_read();
    uint64_t due = wall_cycles() - began, from = avr->cycle;
    run_until(avr, due);
    save_eeprom(avr, eeprom);
    port_write();
    uint64_t lag = wall_cycles() - began;
    if (lag > from + NOTABLE_LAG_MS * millisecond) printf("lag %u ms\n", (unsigned)((lag - from) / millisecond));
    if (resets_done != resets) {
      resets_done = resets;
      avr_reset(avr);
      puts("reset");
    }
    port_deliver();
    pins_update(clicks % 2);
  }
}

int main(int argc, char **argv) {
  if (argc < 3 || argc > 4 || (argc == 4 && atoi(argv[3]) <= 0)) {
    fputs(usage, stderr);
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  const int signals[] = {SIGUSR1, SIGUSR2, SIGINT, SIGTERM};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) signal(signals[i], on_signal);
  uint32_t variables_end;
  avr_t *avr = load(argv[1], &variables_end);
  int eeprom = open_eeprom(avr, argv[2]);
  pins_attach(avr, argc == 4 ? atoi(argv[3]) : 0);
  puts(port_open(avr));
  run(avr, eeprom);
  printf("stack %u bytes\n", stack_used(avr, variables_end));
  return 0;
}
