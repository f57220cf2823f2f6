# C calls a proved sysp parser, which calls back into C.
#   make host     runs it on this computer, through sysi's C output
#   make riscv    runs it under QEMU, with sysi's own validated object
SYSI ?= ../../x
CROSS_CC ?= riscv64-linux-gnu-gcc
BUILD ?= build
CFLAGS ?= -std=c11 -O2 -Wall -Wextra -Werror

.PHONY: host riscv clean
host: $(BUILD)/host
	@$<
riscv: $(BUILD)/riscv
	@qemu-riscv64 $<

$(BUILD)/host: main.c $(BUILD)/packet.c $(BUILD)/packet.h
	$(CC) $(CFLAGS) -I$(BUILD) main.c $(BUILD)/packet.c -o $@
$(BUILD)/riscv: main.c $(BUILD)/packet.o $(BUILD)/packet.h
	$(CROSS_CC) $(CFLAGS) -static -I$(BUILD) main.c $(BUILD)/packet.o -o $@

$(BUILD)/%.h: %.sysp | $(BUILD)
	$(SYSI) build $< --emit header --depfile $@.d -o $@
$(BUILD)/%.c: %.sysp | $(BUILD)
	$(SYSI) build $< --emit c --depfile $@.d -o $@
$(BUILD)/%.o: %.sysp | $(BUILD)
	$(SYSI) build $< --emit obj --abi lp64d --depfile $@.d -o $@

$(BUILD):
	mkdir -p $@
clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/*.d)
