/* The platform functions of sysp for hosted C. Link this with an object or a C library that sysi
   built; `sysi build --emit c` adds it to a whole program by itself. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SYSP_TYPE_sysp_ref_u8
#define SYSP_TYPE_sysp_ref_u8
struct sysp_ref_u8 {
    const uint8_t *ptr;
    int64_t len;
};
#endif

/* Buffers may still be held, which is no leak, so the exit handlers of sanitizers are passed over. */
_Noreturn void sysp_exit(int64_t status) {
    fflush(NULL);
    _Exit((int)(status & 255));
}

/* Zeroed memory, or it does not return. */
void *sysp_alloc(int64_t count, int64_t size) {
    void *memory = (uint64_t)count > PTRDIFF_MAX / (uint64_t)size ? NULL : calloc((size_t)count, (size_t)size);
    if (memory == NULL) {
        fputs("out of memory\n", stderr);
        sysp_exit(1);
    }
    return memory;
}

void sysp_free(void *pointer) { free(pointer); }

/* Nothing interrupts a hosted program. One that shares sysp state with signal handlers or threads
   needs its own four functions here. */
uintptr_t sysp_irq_save(void) { return 0; }
void sysp_irq_restore(uintptr_t state) { (void)state; }
uintptr_t sysp_user_atomic_begin(void) { return 0; }
void sysp_user_atomic_end(uintptr_t state) { (void)state; }

static int sysp_has_written;

void sysp_put_byte(uint8_t byte) {
    sysp_has_written = 1;
    putchar(byte);
}

void sysp_write(struct sysp_ref_u8 bytes) {
    sysp_has_written = 1;
    if (bytes.len > 0) fwrite(bytes.ptr, 1, (size_t)bytes.len, stdout);
}

int64_t sysp_get_byte(void) {
    if (sysp_has_written) fflush(stdout);
    sysp_has_written = 0;
    int byte = getchar();
    return byte == EOF ? -1 : byte;
}
