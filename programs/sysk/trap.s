# What sysp cannot say: switching context, and the calls that cross it.
#
# While a task runs, mscratch points at its `Context`: pc, and then x1 to x31.

    .equ WORD, __riscv_xlen / 8
    .equ USER_ECALL, 8

    .if WORD == 8
    .macro load operands:vararg; ld \operands; .endm
    .macro store operands:vararg; sd \operands; .endm
    .else
    .macro load operands:vararg; lw \operands; .endm
    .macro store operands:vararg; sw \operands; .endm
    .endif

    .macro each_register op
    .irp n, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \op     x\n, WORD * \n(sp)
    .endr
    .endm

    .balign 4
trap:
    csrrw   sp, mscratch, sp
    each_register store
    csrr    t0, mscratch
    store   t0, WORD * 2(sp)
    csrr    s1, mepc
    store   s1, 0(sp)
    mv      s0, sp
    mv      s2, a0
    call    sysp_stack_top
    mv      sp, a0
    li      tp, 0
    csrr    t0, mcause
    addi    t0, t0, -USER_ECALL
    lla     t1, gates
    slli    a7, a7, 2
    add     a7, a7, t1
    lla     t2, gates_end
    bnez    t0, 1f
    bltu    a7, t1, 1f
    bgeu    a7, t2, 1f
    mv      a0, s2
    jalr    a7                      # the arguments are still in their registers
    store   a0, WORD * 10(s0)
    store   a1, WORD * 11(s0)
    addi    s1, s1, 4
    store   s1, 0(s0)
    j       switch
1:  call    on_trap
switch:
    call    schedule
    slli    a0, a0, 5 + 2 + WORD / 8
    lla     sp, contexts
    add     sp, sp, a0
    csrw    mscratch, sp
    load    t0, 0(sp)
    csrw    mepc, t0
    each_register load
    load    sp, WORD * 2(sp)
    mret

    .globl run_tasks
run_tasks:
    lla     t0, trap
    csrw    mtvec, t0
    j       switch

# A task calls `sysp_gate_G`, which traps with the number of G's jump in this table.
    .macro gate name
    .pushsection .text.gates, "ax"
    .globl sysp_gate_\name
sysp_gate_\name:
    li      a7, (gate_\name - gates) / 4
    ecall
    ret
    .popsection
gate_\name:
    j       \name
    .endm

    .option norvc
gates:
    .irp name, write, yield, finish, send, receive, mask, unmask
    gate \name
    .endr
gates_end:

# A task's `atomic` and the allocator's lock mask the timer. The kernel, whose tp is 0, is never interrupted.
    .macro in_tasks gate, names:vararg
    .irp name, \names
    .globl \name
\name:
    .endr
    beqz    tp, 1f
    j       sysp_gate_\gate
1:  ret
    .endm

    in_tasks mask, sysp_user_atomic_begin, sysp_lock
    in_tasks unmask, sysp_user_atomic_end, sysp_unlock

# The addresses that only the linker knows.
    .macro address name, symbol
    .globl \name
\name:
    lla     a0, \symbol
    ret
    .endm

    address task_entry, task_main
    address kernel_data_start, __data_start
    address shared_data_start, __bss_start
    address shared_data_end, _end + 3
