# Bare metal, laid out as QEMU's `virt` board. After the program come the stack, then the heap.

    .equ .LFINISHER, 0x100000
    .equ .LMTIME, 0x200BFF8
    .equ .LUART, 0x10000000
    .equ .LLSR, 5
    .equ .LDATA_READY, 0x01
    .equ .LBREAK, 0x10
    .equ .LTHR_EMPTY, 0x20
    .equ .LMIE, 8

sysp_function _start
    csrr    t0, mhartid
1:  bnez    t0, 1b
    .option push
    .option norelax
    lla     gp, __global_pointer$
    .option pop
    lla     t0, sysp_unhandled_trap
    csrw    mtvec, t0
    jal     sysp_stack_top
    mv      sp, a0
    j       sysp_start
sysp_end _start

# Gives the top of the stack, and changes only a0 and t0.
sysp_function sysp_stack_top
    lla     a0, _end + 15
    andi    a0, a0, -16
    li      t0, .LSTACK_SIZE
    add     a0, a0, t0
    ret
sysp_end sysp_stack_top

# Clears the zeroed data, runs `main`, and exits. It needs only a stack.
sysp_function sysp_start
    lla     t0, __bss_start
    lla     t1, _end
1:  bgeu    t0, t1, 2f
    sb      zero, 0(t0)
    addi    t0, t0, 1
    j       1b
2:  call    main
    .if .LMAIN_RETURNS_STATUS == 0
    li      a0, 0
    .endif
    tail    sysp_exit
sysp_end sysp_start

sysp_function sysp_unhandled_trap, 4
    li      a0, 134
    tail    sysp_exit
sysp_end sysp_unhandled_trap

sysp_function sysp_exit
    andi    a0, a0, 255
    li      t0, 0x5555
    beqz    a0, 1f
    slli    a0, a0, 16
    li      t0, 0x3333
    or      t0, t0, a0
1:  li      t1, .LFINISHER
    sw      t0, 0(t1)
2:  j       2b
sysp_end sysp_exit

# Output has no buffer, so tasks share nothing but the device. User mode cannot turn interrupts
# off; elsewhere they are off from finding the transmitter empty until the byte is in it.
sysp_function sysp_put_byte
    li      t0, .LUART
1:
    .if .LUSER_MODE == 0
    csrrci  t2, mstatus, .LMIE
    andi    t2, t2, .LMIE
    .endif
    lbu     t1, .LLSR(t0)
    andi    t1, t1, .LTHR_EMPTY
    beqz    t1, 2f
    sb      a0, 0(t0)
2:
    .if .LUSER_MODE == 0
    csrs    mstatus, t2
    .endif
    beqz    t1, 1b
    ret
sysp_end sysp_put_byte

sysp_function sysp_write
    addi    sp, sp, -32
    sx      ra, 0(sp)
    sx      s0, 8(sp)
    sx      s1, 16(sp)
    .if .LWORD == 4
    lw      a1, 8(a0)               # ILP32 passes a buffer by address
    lw      a0, 0(a0)
    .endif
    mv      s0, a0
    add     s1, a0, a1
    beqz    a1, 2f
1:  lbu     a0, 0(s0)
    addi    s0, s0, 1
    call    sysp_put_byte
    bne     s0, s1, 1b
2:  lx      ra, 0(sp)
    lx      s0, 8(sp)
    lx      s1, 16(sp)
    addi    sp, sp, 32
    ret
sysp_end sysp_write

# A serial line has no end. A break stands for one, and so do `sysp_input_patience` ticks of silence.
sysp_function sysp_get_byte
    li      t0, .LUART
    li      t1, .LMTIME
    lw      t2, 0(t1)
    lw      a3, sysp_input_patience
1:  lbu     a4, .LLSR(t0)
    andi    a5, a4, .LBREAK
    andi    a4, a4, .LDATA_READY
    beqz    a4, 2f
    lbu     a0, 0(t0)
    li      a1, 0
    beqz    a5, 4f
2:  bnez    a5, 3f
    beqz    a3, 1b
    lw      a4, 0(t1)
    sub     a4, a4, t2
    .if .LWORD == 8
    sext.w  a4, a4
    .endif
    bltu    a4, a3, 1b
3:  li      a0, -1
    li      a1, -1
4:  ret
sysp_end sysp_get_byte

    .section .rodata.sysp_input_patience, "a", @progbits
    .balign 4
    .weak sysp_input_patience
sysp_input_patience:                # two seconds; 0 waits for ever
    .word   20000000

sysp_function sysp_irq_save
    csrrci  a0, mstatus, .LMIE
    andi    a0, a0, .LMIE
    ret
sysp_end sysp_irq_save

sysp_function sysp_irq_restore
    csrs    mstatus, a0
    ret
sysp_end sysp_irq_restore

# The allocator runs between these two. A kernel whose user tasks allocate replaces them.
sysp_function sysp_lock
    tail    sysp_irq_save
sysp_end sysp_lock

sysp_function sysp_unlock
    tail    sysp_irq_restore
sysp_end sysp_unlock

# Sets up the heap at a2 on its first use; after that there is no more. Returns through a3.
sysp_function sysp_grow_heap
    lx      t0, .LTOP(a2)
    bnez    t0, 1f
    lla     t0, _end + 15
    andi    t0, t0, -16
    li      t1, .LSTACK_SIZE
    add     t0, t0, t1
    li      t1, .LHEAP_SIZE
    add     t1, t1, t0
    addi    t0, t0, 8
    sx      t0, .LTOP(a2)
    addi    t1, t1, 8
    sx      t1, .LLIMIT(a2)
    sx      t1, .LCLEAN(a2)         # nothing is known to be zero
    jr      a3
1:  j       sysp_out_of_memory
sysp_end sysp_grow_heap

sysp_function sysp_out_of_memory
    lla     s0, sysp_out_of_memory_text
    addi    s1, s0, 14
1:  lbu     a0, 0(s0)
    addi    s0, s0, 1
    call    sysp_put_byte
    bne     s0, s1, 1b
    li      a0, 1
    tail    sysp_exit
sysp_end sysp_out_of_memory

