# Bare metal, as the board describes it. In RAM, after the program's data, come the stack and then the heap.

    .equ .LMIE, 8

sysp_function _start
    .if .LHARTS > 1
    csrr    a0, mhartid
1:  bnez    a0, 1b
    .endif
    .option push
    .option norelax
    lla     gp, __global_pointer$
    .option pop
    .if .LHAS_HANDLERS
    lla     a0, sysp_vector + 1     # vectored
    .else
    lla     a0, sysp_unhandled_trap
    .endif
    csrw    mtvec, a0
    lla     sp, _end + 15 + .LSTACK_SIZE
    andi    sp, sp, -16
    j       sysp_start
sysp_end _start

# Gives the top of the stack, and changes only a0.
sysp_function sysp_stack_top
    lla     a0, _end + 15 + .LSTACK_SIZE
    andi    a0, a0, -16
    ret
sysp_end sysp_stack_top

    .macro sysp_copy start, end, source
    lla     a0, \start
    lla     a1, \end
    lla     a2, \source
1:  bgeu    a0, a1, 2f
    lbu     a3, 0(a2)
    sb      a3, 0(a0)
    addi    a0, a0, 1
    addi    a2, a2, 1
    j       1b
2:
    .endm

    .macro sysp_clear load, start, end
    \load   a0, \start
    \load   a1, \end
1:  beq     a0, a1, 2f
    sb      zero, 0(a0)
    addi    a0, a0, 1
    j       1b
2:
    .endm

# Copies the data from flash, clears the zeroed data, runs `main`, and exits. It needs only a stack.
sysp_function sysp_start
    .if .LCOPIES_DATA
    sysp_copy __data_start, _edata, __data_source
    .endif
    .if .LCLEARS_DATA
    sysp_clear lla, __bss_start, _end
    .endif
    sysp_set_up_memories
    .if .LHAS_FLOATS
    li      a0, 1 << 13             # mstatus.FS: the floating-point unit is on
    csrs    mstatus, a0
    .endif
    .if .LCOPIES_CODE
    fence.i
    .endif
    sysp_set_up_console
    sysp_call main
    .if .LMAIN_RETURNS_STATUS == 0
    li      a0, 0
    .endif
    sysp_tail sysp_exit
sysp_end sysp_start

    .macro sysp_show text, register
    lla     s0, \text
    csrr    s1, \register
    jal     tp, sysp_show_word
    .endm

# Says what happened on the console, and exits. The stack may be what went wrong, so it starts that again.
sysp_function sysp_unhandled_trap, 4
    .if .LREPORTS_TRAPS
    lla     sp, _end + 15 + .LSTACK_SIZE
    andi    sp, sp, -16
    sysp_show 3f, mcause
    sysp_show 4f, mepc
    sysp_show 5f, mtval
    li      a0, '\n'
    sysp_call sysp_put_byte
    .endif
    li      a0, 134
    sysp_tail sysp_exit
    .if .LREPORTS_TRAPS
# Prints the text at s0, and then s1 in hexadecimal. It returns through tp, since the stack may have no room.
sysp_show_word:
1:  lbu     a0, 0(s0)
    addi    s0, s0, 1
    beqz    a0, 1f
    sysp_call sysp_put_byte
    j       1b
1:  li      s0, 2 * .LWORD
1:  srli    a0, s1, 8 * .LWORD - 4
    slli    s1, s1, 4
    li      a1, 10
    blt     a0, a1, 2f
    addi    a0, a0, 'a' - '0' - 10
2:  addi    a0, a0, '0'
    sysp_call sysp_put_byte
    addi    s0, s0, -1
    bnez    s0, 1b
    jr      tp
    .endif
sysp_end sysp_unhandled_trap

    .if .LREPORTS_TRAPS
    .section .rodata.sysp_unhandled_trap, "a", @progbits
3:  .asciz  "\nunhandled trap: mcause 0x"
4:  .asciz  ", mepc 0x"
5:  .asciz  ", mtval 0x"
    .endif

# A board that cannot power off parks the hart, with the status in a0.
sysp_function sysp_exit
    .if .LUSER_MODE == 0 || .LHALTS == 0
    csrci   mstatus, .LMIE
    .endif
    .if .LHALTS
    andi    a0, a0, 255
    li      a1, .LHALT_SUCCESS
    beqz    a0, 1f
    slli    a0, a0, .LHALT_SHIFT
    li      a1, .LHALT_FAILURE
    or      a1, a1, a0
1:  li      a2, .LHALT
    sw      a1, 0(a2)
2:  j       2b
    .else
1:  wfi
    j       1b
    .endif
sysp_end sysp_exit

# Goes to `label` if any of the bits `mask` of a1 is set, or with `any` 0 if none is. Changes a4.
    .macro sysp_on_bits any, mask, label
    .if \mask < 2048
    andi    a4, a1, \mask
    .else
    li      a4, \mask
    and     a4, a4, a1
    .endif
    .if \any
    bnez    a4, \label
    .else
    beqz    a4, \label
    .endif
    .endm

    .if .LHAS_CONSOLE
# Output has no buffer, so tasks share nothing but the device. User mode cannot turn interrupts
# off; elsewhere they are off from finding the transmitter empty until the byte is in it.
    .macro sysp_restore_interrupts
    .if .LUSER_MODE == 0
    csrs    mstatus, a3
    .endif
    .endm

sysp_function sysp_put_byte
    li      a2, .LCONSOLE
    .if .LCAN_TRANSMIT_MASK
    j       2f
1:  sysp_restore_interrupts
2:
    .if .LUSER_MODE == 0
    csrrci  a3, mstatus, .LMIE
    andi    a3, a3, .LMIE
    .endif
    lc      a1, .LCAN_TRANSMIT - .LCONSOLE(a2)
    sysp_on_bits .LCAN_TRANSMIT_CLEAR, .LCAN_TRANSMIT_MASK, 1b
    sc      a0, .LTRANSMIT - .LCONSOLE(a2)
    sysp_restore_interrupts
    .else
    sc      a0, .LTRANSMIT - .LCONSOLE(a2)
    .endif
    ret
sysp_end sysp_put_byte
    .endif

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
    sysp_call sysp_put_byte
    bne     s0, s1, 1b
2:  lx      ra, 0(sp)
    lx      s0, 8(sp)
    lx      s1, 16(sp)
    addi    sp, sp, 32
    ret
sysp_end sysp_write

# A serial line has no end. A break stands for one, and so do `sysp_input_patience` ticks of silence.
sysp_function sysp_get_byte
    .if .LCAN_RECEIVE_MASK
    li      a2, .LCONSOLE
    .if .LHAS_TIMER
    li      a3, .LTIMER
    lw      a5, 0(a3)
    lw      t0, sysp_input_patience
    .endif
1:  lc      a1, .LCAN_RECEIVE - .LCONSOLE(a2)
    sysp_on_bits .LCAN_RECEIVE_CLEAR, .LCAN_RECEIVE_MASK, 2f
    .if .LCAN_RECEIVE == .LRECEIVE
    mv      a0, a1
    .else
    lc      a0, .LRECEIVE - .LCONSOLE(a2)
    .endif
    .if .LINPUT_ENDED
    sysp_on_bits 1, .LINPUT_ENDED, 3f
    .endif
    andi    a0, a0, 255
    li      a1, 0
    ret
2:
    .if .LINPUT_ENDED
    sysp_on_bits 1, .LINPUT_ENDED, 3f
    .endif
    .if .LHAS_TIMER
    beqz    t0, 1b
    lw      a4, 0(a3)
    sub     a4, a4, a5
    .if .LWORD == 8
    sext.w  a4, a4
    .endif
    bltu    a4, t0, 1b
    .else
    j       1b
    .endif
    .endif
3:  li      a0, -1
    li      a1, -1
    ret
sysp_end sysp_get_byte

    .section .rodata.sysp_input_patience, "a", @progbits
    .balign 4
    .weak sysp_input_patience
sysp_input_patience:                # two seconds; 0 waits for ever
    .word   .LPATIENCE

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
    sysp_tail sysp_irq_save
sysp_end sysp_lock

sysp_function sysp_unlock
    sysp_tail sysp_irq_restore
sysp_end sysp_unlock

# Sets up the heap at a2 on its first use; after that there is no more. Returns through a3.
sysp_function sysp_grow_heap
    lx      a4, .LTOP(a2)
    bnez    a4, 1f
    lla     a4, _end + 15 + .LSTACK_SIZE
    andi    a4, a4, -16
    addi    a4, a4, 8
    .if .LHEAP_TAKES_THE_REST
    li      a5, .LHEAP_END - 8
    bltu    a5, a4, 1f
    .else
    li      a5, .LHEAP_SIZE
    add     a5, a5, a4
    .endif
    sx      a4, .LTOP(a2)
    sx      a5, .LLIMIT(a2)
    sx      a5, .LCLEAN(a2)         # nothing is known to be zero
    jr      a3
1:  j       sysp_out_of_memory
sysp_end sysp_grow_heap

sysp_function sysp_out_of_memory
    .if .LHAS_CONSOLE
    lla     s0, sysp_out_of_memory_text
    addi    s1, s0, 14
1:  lbu     a0, 0(s0)
    addi    s0, s0, 1
    sysp_call sysp_put_byte
    bne     s0, s1, 1b
    .endif
    li      a0, 1
    sysp_tail sysp_exit
sysp_end sysp_out_of_memory

