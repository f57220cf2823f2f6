# Linux: start-up, buffered input and output, and memory from `brk`.

    .equ .LREAD, 63
    .equ .LWRITE, 64
    .equ .LEXIT, 93
    .equ .LBRK, 214
    .equ .LPPOLL, 73 + (8 - .LWORD) / 4 * 341   # RV32 has only ppoll_time64, which is 414
    .equ .LPOLLIN, 1
    .equ .LPOLLOUT, 4
    .equ .LEINTR, 4
    .equ .LEAGAIN, 11
    .equ .LBUFFER, 4096

    .macro sysp_system_call number
    .if .LEMBEDDED
    li      t0, \number
    .else
    li      a7, \number
    .endif
    ecall
    .endm

sysp_function _start
    .option push
    .option norelax
    lla     gp, __global_pointer$
    .option pop
    call    main
    .if .LMAIN_RETURNS_STATUS == 0
    li      a0, 0
    .endif
    tail    sysp_exit
sysp_end _start

sysp_function sysp_exit
    jal     t2, sysp_flush
    sysp_system_call .LEXIT
sysp_end sysp_exit

# Writes the buffered output, or ends the program. Returns through t2, and keeps a0 and a1.
sysp_function sysp_flush
    addi    sp, sp, -32
    sx      a0, 0(sp)
    sx      a1, 8(sp)
    lla     t0, sysp_output
    lx      a5, 0(t0)
    sx      zero, 0(t0)
    addi    a1, t0, .LWORD
    add     a5, a5, a1
1:  sub     a2, a5, a1
    beqz    a2, 3f
    li      a0, 1
    sysp_system_call .LWRITE
    blez    a0, 2f
    add     a1, a1, a0
    j       1b
2:  sx      a1, 16(sp)
    li      a1, 1
    li      a2, .LPOLLOUT
    jal     t1, sysp_await
    lx      a1, 16(sp)
    bnez    a0, 1b
    lla     a1, sysp_lost_output_text
    li      a2, 24
    j       sysp_fail
3:  lx      a0, 0(sp)
    lx      a1, 8(sp)
    addi    sp, sp, 32
    jr      t2
sysp_end sysp_flush

# A read or write of the file a1 gave a0. If it is worth another try, waits for the event a2 and
# gives 1; otherwise gives 0. Returns through t1, and keeps a5 and t2.
sysp_function sysp_await
    addi    t0, a0, .LEINTR
    beqz    t0, 1f
    addi    t0, a0, .LEAGAIN
    li      a0, 0
    bnez    t0, 2f
    addi    sp, sp, -16
    sw      a1, 0(sp)
    sw      a2, 4(sp)
    mv      a0, sp
    li      a1, 1
    li      a2, 0
    li      a3, 0
    li      a4, 0
    sysp_system_call .LPPOLL
    addi    sp, sp, 16
1:  li      a0, 1
2:  jr      t1
sysp_end sysp_await

# Writes the a2 bytes at a1 to standard error, and exits with 1.
sysp_function sysp_fail
    li      a0, 2
    sysp_system_call .LWRITE
    li      a0, 1
    tail    sysp_exit
sysp_end sysp_fail

    .section .rodata.sysp_lost_output_text, "a", @progbits
sysp_lost_output_text:
    .ascii  "cannot write the output\n"

sysp_function sysp_put_byte
    lla     t0, sysp_output
    lx      t1, 0(t0)
    add     t2, t0, t1
    sb      a0, .LWORD(t2)
    addi    t1, t1, 1
    sx      t1, 0(t0)
    li      t2, .LBUFFER
    beq     t1, t2, 1f
    ret
1:  mv      t2, ra
    j       sysp_flush
sysp_end sysp_put_byte

sysp_function sysp_write
    .if .LWORD == 4
    lw      a1, 8(a0)               # ILP32 passes a buffer by address
    lw      a0, 0(a0)
    .endif
    beqz    a1, 3f
    add     a1, a1, a0
1:  lla     t0, sysp_output
    lx      t1, 0(t0)
    li      t2, .LBUFFER
2:  lbu     a3, 0(a0)
    addi    a0, a0, 1
    add     a4, t0, t1
    sb      a3, .LWORD(a4)
    addi    t1, t1, 1
    beq     t1, t2, 4f
    bne     a0, a1, 2b
    sx      t1, 0(t0)
3:  ret
4:  sx      t1, 0(t0)
    jal     t2, sysp_flush
    bne     a0, a1, 1b
    ret
sysp_end sysp_write

sysp_function sysp_get_byte
    lla     a3, sysp_input
    lx      a1, 0(a3)
    lx      a0, .LWORD(a3)
    beq     a1, a0, 2f
1:  lbu     a0, 0(a1)
    addi    a1, a1, 1
    sx      a1, 0(a3)
    .if .LWORD == 4
    li      a1, 0
    .endif
    ret
2:  jal     t2, sysp_flush
3:  lla     a3, sysp_input
    li      a0, 0
    addi    a1, a3, 2 * .LWORD
    li      a2, .LBUFFER
    sysp_system_call .LREAD
    blez    a0, 4f
    add     a0, a0, a1
    sx      a0, .LWORD(a3)
    j       1b
4:  li      a1, 0
    li      a2, .LPOLLIN
    jal     t1, sysp_await
    bnez    a0, 3b
    li      a0, -1
    li      a1, -1
    ret
sysp_end sysp_get_byte

# A process has no interrupts to turn off.
sysp_function sysp_irq_save
    li      a0, 0
    ret
sysp_end sysp_irq_save

sysp_function sysp_irq_restore
    ret
sysp_end sysp_irq_restore

# Makes room for a0 bytes above the top of the heap at a2, or halts. Returns through a3.
sysp_function sysp_grow_heap
    mv      a4, a0
    lx      a5, .LTOP(a2)
    bnez    a5, 1f
    li      a0, 0
    sysp_system_call .LBRK
    addi    a5, a0, 15
    andi    a5, a5, -16
    addi    a5, a5, 8
    sx      a5, .LTOP(a2)
1:  li      t1, 0x40000             # and some for next time
    add     t1, t1, a4
    bltu    t1, a4, 2f
    add     t1, t1, a5
    bltu    t1, a5, 2f
    mv      a0, t1
    sysp_system_call .LBRK
    bne     a0, t1, 2f
    sx      a0, .LLIMIT(a2)
    mv      a0, a4
    jr      a3
2:  j       sysp_out_of_memory
sysp_end sysp_grow_heap

sysp_function sysp_out_of_memory
    jal     t2, sysp_flush
    lla     a1, sysp_out_of_memory_text
    li      a2, 14
    j       sysp_fail
sysp_end sysp_out_of_memory

    .section .bss.sysp_output, "aw", @nobits
    .balign 8
sysp_output:                        # the number of bytes waiting, then the bytes
    .zero   .LWORD + .LBUFFER

    .section .bss.sysp_input, "aw", @nobits
    .balign 8
sysp_input:                         # the next byte's address, the end's, then the bytes
    .zero   2 * .LWORD + .LBUFFER

