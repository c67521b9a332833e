# Builds a sketch for an Uno without the Arduino IDE, an emulator to run it, and the library's tests. It needs
# Debian's gcc, gcc-avr, avr-libc, arduino-core-avr, libsimavr-dev and libelf-dev.

# OUT gets all that is built. SETTINGS, such as -DCONTACT_SWITCH=1, go to the sketch, and NAME names its firmware.
OUT ?= ../../../bin/arduino
SKETCH ?= examples/ServoFinger/ServoFinger.ino
SETTINGS ?=
NAME ?= $(basename $(notdir $(SKETCH)))
ARDUINO ?= /usr/share/arduino/hardware/arduino/avr

LIBRARY := $(wildcard src/*.c)
HEADERS := $(wildcard src/*.h)
STRICT := -Wall -Wextra -Werror

.PHONY: all firmware emulator run test fuzz ALWAYS
all: firmware emulator
firmware: $(OUT)/$(NAME).hex
emulator: $(OUT)/emulator

run: all
	$(OUT)/emulator $(OUT)/$(NAME).elf $(OUT)/eeprom.bin $(CONTACT_US)

# The IDE's flags for an Uno. Debian's avr-g++ does not give the core DECIMAL_DIG.
CORE := $(ARDUINO)/cores/arduino
AVR := -mmcu=atmega328p -Os -flto -ffunction-sections -fdata-sections -DF_CPU=16000000L -DARDUINO=10807 \
	-DARDUINO_AVR_UNO -DARDUINO_ARCH_AVR -Isrc -I$(CORE) -I$(ARDUINO)/variants/standard \
	-I$(ARDUINO)/libraries/EEPROM/src
AVR_CXX := avr-g++ $(AVR) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics -DDECIMAL_DIG=__DECIMAL_DIG__
CORE_OBJECTS := $(patsubst $(CORE)/%,$(OUT)/core/%.o,$(wildcard $(CORE)/*.c $(CORE)/*.cpp $(CORE)/*.S))
LIBRARY_OBJECTS := $(LIBRARY:src/%=$(OUT)/library/%.o)

$(OUT) $(OUT)/core $(OUT)/library:
	mkdir -p $@

$(OUT)/core/%.cpp.o: $(CORE)/%.cpp | $(OUT)/core
	$(AVR_CXX) -w -fpermissive -c $< -o $@

$(OUT)/core/%.o: $(CORE)/% | $(OUT)/core
	avr-gcc $(AVR) -w -std=gnu11 -c $< -o $@

$(OUT)/core.a: $(CORE_OBJECTS)
	avr-gcc-ar rcs $@ $^

$(OUT)/library/%.o: src/% $(HEADERS) | $(OUT)/library
	avr-gcc $(AVR) -std=c99 $(STRICT) -c $< -o $@

# Always linked anew, since SETTINGS may have changed.
$(OUT)/$(NAME).elf: $(SKETCH) $(LIBRARY_OBJECTS) $(OUT)/core.a ALWAYS
	$(AVR_CXX) -Wall $(SETTINGS) -include Arduino.h -x c++ -c $< -o $@.o
	avr-gcc $(AVR) -Wl,--gc-sections $@.o $(LIBRARY_OBJECTS) $(OUT)/core.a -lm -o $@
	avr-size --format=avr --mcu=atmega328p $@

$(OUT)/$(NAME).hex: $(OUT)/$(NAME).elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(OUT)/emulator: $(wildcard extras/emulator/*) | $(OUT)
	$(CC) -std=gnu99 -D_GNU_SOURCE -O2 $(STRICT) -isystem /usr/include/simavr $(filter %.c,$^) -lsimavr -o $@

# The tests of the library run on this computer, under the sanitisers.
HOST := -std=c99 -pedantic -g $(STRICT) -Isrc -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
HOST_OBJECTS := $(LIBRARY:src/%=$(OUT)/library/%.host.o)
VECTORS := ../vectors.txt

$(OUT)/library/%.host.o: src/% $(HEADERS) | $(OUT)/library
	$(CC) $(HOST) -c $< -o $@

$(OUT)/replay: extras/test/replay.c
$(OUT)/units: extras/test/units.c
$(OUT)/mutate: extras/test/mutate.c extras/test/fuzz.c
$(OUT)/replay $(OUT)/units $(OUT)/mutate: $(HOST_OBJECTS) extras/test/check.h
	$(CC) $(HOST) $(filter %.c %.o,$^) -o $@

test: $(OUT)/replay $(OUT)/units $(OUT)/mutate
	$(OUT)/replay $(VECTORS)
	$(OUT)/units
	$(OUT)/mutate $(VECTORS)

# This needs clang and its libFuzzer. Each case of the vectors is a seed.
CLANG ?= clang
SECONDS ?= 60
fuzz: | $(OUT)
	$(CLANG) $(HOST) -O1 -fsanitize=fuzzer extras/test/fuzz.c $(LIBRARY) -o $(OUT)/fuzz
	mkdir -p $(OUT)/corpus
	awk '/^case /{n++} sub(/^> /,""){print > ("$(OUT)/corpus/case" n)}' $(VECTORS)
	$(OUT)/fuzz -max_total_time=$(SECONDS) -artifact_prefix=$(OUT)/ $(OUT)/corpus
