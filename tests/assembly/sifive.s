# Exercises the GPIO, the UART, the timer and the interrupt controller of `sifive-e`, and prints what
# it reads. QEMU and the simulator must print the same.

    .equ CLINT, 0x02000000
    .equ PLIC, 0x0C000000
    .equ GPIO, 0x10012000
    .equ UART, 0x10013000

    .macro poke address, value
    li      t0, \address
    li      t1, \value
    sw      t1, 0(t0)
    .endm

    .macro peek address
    li      t0, \address
    lw      a0, 0(t0)
    call    show
    .endm

# Sleeps until the interrupt whose bit of `mie` this is, and takes it.
    .macro await bit
    li      t0, \bit
    csrw    mie, t0
1:  wfi
    csrr    t1, mip
    and     t1, t1, t0
    beqz    t1, 1b
    csrsi   mstatus, 8
    nop
    csrci   mstatus, 8
    mv      a0, s1
    call    show
    .endm

    .globl main
main:
    la      t0, trap
    csrw    mtvec, t0
    poke    GPIO + 0x04, 0xF        # inputs
    poke    GPIO + 0x08, 0x3        # outputs
    poke    GPIO + 0x10, 0x4        # a pull-up
    poke    GPIO + 0x0C, 0x1
    peek    GPIO
    poke    GPIO + 0x40, 0x3        # inverted
    peek    GPIO
    peek    GPIO + 0x1C             # rising edges
    peek    GPIO + 0x24             # falling ones
    poke    GPIO + 0x1C, 0x1
    peek    GPIO + 0x1C

    poke    PLIC + 4 * 9, 2         # pins 1 and 2 ask at once, and the higher priority wins
    poke    PLIC + 4 * 10, 5
    poke    PLIC + 0x2000, 3 << 9 | 1 << 3
    poke    PLIC + 0x200000, 0
    poke    GPIO + 0x18, 0x6
    peek    PLIC + 0x1000
    await   0x800
    peek    PLIC + 0x200004
    poke    GPIO + 0x1C, 0x4
    poke    PLIC + 0x200004, 10
    peek    PLIC + 0x200004
    poke    GPIO + 0x1C, 0x2
    poke    PLIC + 0x200004, 9
    peek    PLIC + 0x200004

    poke    PLIC + 4 * 3, 1
    poke    UART + 0x10, 2          # an interrupt for input
    await   0x800
    peek    PLIC + 0x200004
    peek    UART + 0x14
    peek    UART + 0x04
    peek    UART + 0x04

    li      t0, CLINT + 0xBFF8
    lw      t1, 0(t0)
    addi    t1, t1, 1000
    li      t0, CLINT + 0x4000
    sw      zero, 4(t0)
    sw      t1, 0(t0)
    await   0x80
    poke    CLINT, 1
    await   0x8
    poke    UART + 0x18, 138
    peek    UART + 0x18
    peek    0x10014000              # an SPI controller, which is not modelled
    li      a0, 0
    tail    sysp_exit

    .balign 4
trap:
    csrr    s1, mcause
    csrw    mie, zero
    mret

# Prints a0 in hexadecimal, on a line.
show:
    mv      s2, ra
    mv      s3, a0
    li      s4, 8
1:  srli    a0, s3, 28
    slli    s3, s3, 4
    la      t0, digits
    add     t0, t0, a0
    lbu     a0, 0(t0)
    call    sysp_put_byte
    addi    s4, s4, -1
    bnez    s4, 1b
    li      a0, '\n'
    mv      ra, s2
    tail    sysp_put_byte

    .section .rodata
digits:
    .ascii  "0123456789abcdef"
