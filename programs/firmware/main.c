#include <stdio.h>

#include "checksum.h"
#include "samples.h"

#define UART_TRANSMIT (*(volatile int32_t *)0x10013000)
#define UART_CONTROL (*(volatile int32_t *)0x10013008)

static int transmit(char byte, FILE *file) {
    (void)file;
    while (UART_TRANSMIT < 0) {}
    UART_TRANSMIT = byte;
    return byte;
}

static FILE uart = FDEV_SETUP_STREAM(transmit, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &uart;

/* What `std/io.sysp` needs for its output. */
void sysp_put_byte(uint8_t byte) { putchar(byte); }
void sysp_write(struct sysp_ref_u8 text) { fwrite(text.ptr, 1, (size_t)text.len, stdout); }

int main(void) {
    static const int16_t samples[] = {-40, 1250, 7};
    UART_CONTROL = 1;
    fputs("checksum ", stdout);
    print_checksum((struct sysp_ref_u8){(const uint8_t *)"123456789", 9});
    fputs(", peak ", stdout);
    print_peak((struct sysp_ref_i16){samples, 3});
    puts("");
}
