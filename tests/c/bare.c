/* The platform functions over Linux system calls, so that C output runs on the simulator. */
#include <stddef.h>
#include <stdint.h>

int main(void);
struct bytes { const uint8_t *ptr; int64_t len; };

static long call(long number, long x, const void *y, long z) {
    register long a0 __asm__("a0") = x, a2 __asm__("a2") = z, a7 __asm__("a7") = number;
    register const void *a1 __asm__("a1") = y;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0;
}

void sysp_exit(int64_t status) { call(93, status, 0, 0); }
void sysp_write(struct bytes text) { call(64, 1, text.ptr, text.len); }
void sysp_put_byte(uint8_t byte) { call(64, 1, &byte, 1); }
int64_t sysp_get_byte(void) { uint8_t byte = 0; return call(63, 0, &byte, 1) == 1 ? byte : -1; }
uintptr_t sysp_irq_save(void) { return 0; }
void sysp_irq_restore(uintptr_t state) { (void)state; }
void sysp_free(void *pointer) { (void)pointer; }

void *sysp_alloc(int64_t count, int64_t size) {
    static uint64_t heap[1 << 22];
    static size_t used;
    void *memory = heap + used;
    used += (size_t)(count * size + 7) / 8;
    return memory;
}

void *memset(void *to, int byte, size_t size) {
    while (size--) ((volatile char *)to)[size] = (char)byte;
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
    return to;
}

void start(void) { sysp_exit(main()); }
__asm__(".globl _start\n_start:\n.option push\n.option norelax\nla gp, __global_pointer$\n.option pop\ncall start");
