/* The platform functions of sysp for hosted C. Link this with an object or a C library that sysi
   built; `sysi build --emit c` adds it to a whole program by itself. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__unix__) || defined(__APPLE__)
#include <poll.h>
#include <unistd.h>
/* Waits until standard input, which is file 0, can be read, or another file written. */
static void sysp_await(int sysp_file) {
    struct pollfd sysp_wanted = {sysp_file, sysp_file == 0 ? POLLIN : POLLOUT, 0};
    while (poll(&sysp_wanted, 1, -1) < 0 && errno == EINTR) {}
}
#define SYSP_IS_TERMINAL() isatty(1)
#define SYSP_TRY_AGAIN() (errno == EINTR || errno == EAGAIN)
#else
#define sysp_await(file) ((void)0)
#define SYSP_IS_TERMINAL() 0
#define SYSP_TRY_AGAIN() 0
#endif

#ifndef SYSP_TYPE_sysp_ref_u8
#define SYSP_TYPE_sysp_ref_u8
struct sysp_ref_u8 {
    const uint8_t *ptr;
    int64_t len;
};
#endif

/* Output goes through `stdout`, so that it stays in order with C's own. A C library drops its buffer
   when a write is interrupted or would block. So that is emptied before it fills, and only once there
   is room: a pipe that is ready takes this many bytes at once. */
#define SYSP_ROOM 512
static int sysp_waiting, sysp_is_started, sysp_is_terminal;

static void sysp_flush_output(void) {
    if (sysp_waiting == 0) return;
    sysp_waiting = 0;
    sysp_await(1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("cannot write the output\n", stderr);
        _Exit(1);
    }
}

/* Buffers may still be held, which is no leak, so the exit handlers of sanitizers are passed over. */
_Noreturn void sysp_exit(int64_t status) {
    sysp_flush_output();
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

void sysp_put_byte(uint8_t byte) {
    if (!sysp_is_started) {
        sysp_is_started = 1;
        sysp_is_terminal = SYSP_IS_TERMINAL();
        atexit(sysp_flush_output);
    }
    /* A terminal's buffer is written at the end of each line. */
    if (sysp_is_terminal && byte == '\n') sysp_await(1);
    putchar(byte);
    if (++sysp_waiting == SYSP_ROOM) sysp_flush_output();
}

void sysp_write(struct sysp_ref_u8 bytes) {
    for (int64_t at = 0; at < bytes.len; at++) sysp_put_byte(bytes.ptr[at]);
}

int64_t sysp_get_byte(void) {
    sysp_flush_output();
    for (;;) {
        int byte = getchar();
        if (byte != EOF) return byte;
        if (feof(stdin) || !SYSP_TRY_AGAIN()) return -1;
        clearerr(stdin);
        sysp_await(0);
    }
}
