# Takes each kind of trap. The handler prints a letter for the cause (a capital for an interrupt),
# and the mode that it came from, and goes on at the address in s2.

    .macro expect_trap instruction
    la      s2, .Lafter\@
    \instruction
.Lafter\@:
    .endm

    .macro in_user_mode label
    la      t0, \label
    csrw    mepc, t0
    li      t0, 0x1800
    csrc    mstatus, t0
    la      s2, .Lafter\@
    mret
.Lafter\@:
    .endm

    .globl main
main:
    la      t0, handler
    csrw    mtvec, t0
    la      s2, 1f
    ecall
1:  la      s2, 1f
    csrw    mhartid, zero
1:  la      s2, 1f
    li      t0, 0x40000
    lw      t0, 0(t0)
1:  la      s2, 1f
    li      t0, 0x40000
    sw      t0, 0(t0)
1:  expect_trap unimp

    la      s3, guarded             # one word that may only be read, one hidden, and then everything
    srli    t0, s3, 2
    csrw    pmpaddr0, t0
    addi    t0, t0, 1
    csrw    pmpaddr1, t0
    li      t0, -1
    csrw    pmpaddr2, t0
    li      t0, 0x1F1011
    csrw    pmpcfg0, t0
    in_user_mode user_call
    in_user_mode user_csr
    in_user_mode user_mret
    in_user_mode user_store
    in_user_mode user_load
    in_user_mode guarded
    in_user_mode user_allowed

    li      t0, 0x200BFF8           # the timer interrupts user mode
    lw      t1, 0(t0)
    addi    t1, t1, 1000
    li      t0, 0x2004000
    sw      t1, 0(t0)
    sw      zero, 4(t0)
    li      t0, 0x80
    csrw    mie, t0
    in_user_mode user_spin
    in_user_mode user_call

    li      t0, 0x1F1091            # a locked entry binds machine mode too
    csrw    pmpcfg0, t0
    la      s2, 1f
    sw      zero, 0(s3)

1:  la      s2, 1f                  # a software interrupt
    li      t0, 0x2000000
    li      t1, 1
    sw      t1, 0(t0)
    csrwi   mie, 8
    csrsi   mstatus, 8
    j       .

1:  la      s2, 1f                  # the UART's, through the interrupt controller
    li      t1, 1
    li      t0, 0xC000028
    sw      t1, 0(t0)
    li      t0, 0xC002000
    li      t2, 1 << 10
    sw      t2, 0(t0)
    li      t0, 0x10000000
    sb      t1, 1(t0)
    li      t0, 0x800
    csrw    mie, t0
    csrsi   mstatus, 8
2:  wfi
    j       2b
1:  li      a0, 7
    tail    sysp_exit

user_allowed:
    lw      t0, 0(s3)
    sw      t0, 8(s3)
user_call:
    ecall
user_csr:
    csrr    t0, mstatus
user_mret:
    mret
user_store:
    sw      zero, 0(s3)
user_load:
    lw      t0, 4(s3)
user_spin:
    j       user_spin

handler:
    csrw    mie, zero
    csrr    t0, mcause
    andi    a0, t0, 15
    addi    a0, a0, 'a'
    bgez    t0, 1f
    addi    a0, a0, 'A' - 'a'
1:  call    sysp_put_byte
    csrr    a0, mstatus
    srli    a0, a0, 11
    andi    a0, a0, 3
    addi    a0, a0, '0'
    call    sysp_put_byte
    li      a0, ' '
    call    sysp_put_byte
    jr      s2

    .data
    .balign 4096
guarded:
    .word   0, 0, 0
