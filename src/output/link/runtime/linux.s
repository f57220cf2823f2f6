# Linux: start-up, buffered input and output, and memory from `brk`.

    .equ .LREAD, 63
    .equ .LWRITE, 64
    .equ .LEXIT, 93
    .equ .LBRK, 214
    .equ .LEINTR, 4
    .equ .LBUFFER, 4096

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
    jal     t6, sysp_flush
    li      a7, .LEXIT
    ecall
sysp_end sysp_exit

# Writes the buffered output. Returns through t6, and changes only t0 to t5 and a7.
sysp_function sysp_flush
    mv      t3, a0
    mv      t4, a1
    mv      t5, a2
    lla     t0, sysp_output
    lx      t1, 0(t0)
    sx      zero, 0(t0)
    addi    a1, t0, .LWORD
    add     t1, t1, a1
1:  sub     a2, t1, a1
    beqz    a2, 2f
    li      a0, 1
    li      a7, .LWRITE
    ecall
    addi    t2, a0, .LEINTR
    beqz    t2, 1b
    add     a1, a1, a0
    bgtz    a0, 1b
2:  mv      a0, t3
    mv      a1, t4
    mv      a2, t5
    jr      t6
sysp_end sysp_flush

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
1:  mv      t6, ra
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
2:  lbu     t3, 0(a0)
    addi    a0, a0, 1
    add     t4, t0, t1
    sb      t3, .LWORD(t4)
    addi    t1, t1, 1
    beq     t1, t2, 4f
    bne     a0, a1, 2b
    sx      t1, 0(t0)
3:  ret
4:  sx      t1, 0(t0)
    jal     t6, sysp_flush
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
2:  jal     t6, sysp_flush
3:  li      a0, 0
    addi    a1, a3, 2 * .LWORD
    li      a2, .LBUFFER
    li      a7, .LREAD
    ecall
    addi    t0, a0, .LEINTR
    beqz    t0, 3b
    blez    a0, 4f
    add     a0, a0, a1
    sx      a0, .LWORD(a3)
    j       1b
4:  li      a0, -1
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

# Makes room for a0 bytes above the top of the heap at a2, or halts. Returns through t6.
sysp_function sysp_grow_heap
    mv      t3, a0
    li      a7, .LBRK
    lx      t0, .LTOP(a2)
    bnez    t0, 1f
    li      a0, 0
    ecall
    addi    t0, a0, 15
    andi    t0, t0, -16
    addi    t0, t0, 8
    sx      t0, .LTOP(a2)
1:  li      t1, 0x40000             # and some for next time
    add     t1, t1, t3
    bltu    t1, t3, 2f
    add     t1, t1, t0
    bltu    t1, t0, 2f
    mv      a0, t1
    ecall
    bne     a0, t1, 2f
    sx      a0, .LLIMIT(a2)
    mv      a0, t3
    jr      t6
2:  j       sysp_out_of_memory
sysp_end sysp_grow_heap

sysp_function sysp_out_of_memory
    jal     t6, sysp_flush
    li      a0, 2
    lla     a1, sysp_out_of_memory_text
    li      a2, 14
    li      a7, .LWRITE
    ecall
    li      a0, 1
    tail    sysp_exit
sysp_end sysp_out_of_memory

    .section .bss.sysp_output, "aw", @nobits
    .balign 8
sysp_output:                        # the number of bytes waiting, then the bytes
    .zero   .LWORD + .LBUFFER

    .section .bss.sysp_input, "aw", @nobits
    .balign 8
sysp_input:                         # the next byte's address, the end's, then the bytes
    .zero   2 * .LWORD + .LBUFFER

