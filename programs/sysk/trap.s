# What sysp cannot say: starting tasks, entering a trap, and switching context.
#
# Each task has a stack, with its context just above: register xN at 8 * N, and pc at 0.
# While a task runs, mscratch points at its context.

    .equ MOST_TASKS, 4
    .equ TASK_SHIFT, 12             # 4 KiB for each task's stack and context
    .equ CONTEXT_SIZE, 256
    .equ USER_ECALL, 8
    .equ TIMER_ENABLE, 0x80
    .equ PREVIOUS_MODE, 0x1800

    .bss
    .balign 16
tasks:
    .zero   MOST_TASKS << TASK_SHIFT
kernel_sp:
    .zero   8
held:                               # not zero while the running task must not be switched out
    .zero   8
owed:                               # not zero if its time ran out meanwhile
    .zero   8

    .macro each_register op
    .irp n, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \op     x\n, 8 * \n(sp)
    .endr
    .endm

    .macro context_of to, task
    slli    \to, \task, TASK_SHIFT
    lla     t6, tasks + (1 << TASK_SHIFT) - CONTEXT_SIZE
    add     \to, \to, t6
    .endm

    .text
    .globl start_tasks
start_tasks:
    li      t0, MOST_TASKS
    bgtu    a0, t0, fault
1:  addi    a0, a0, -1
    context_of t0, a0
    lla     t1, task_main
    sd      t1, 0(t0)
    sd      t0, 8 * 2(t0)           # sp
    sd      gp, 8 * 3(t0)
    sd      a0, 8 * 10(t0)          # the task's number is its argument
    bgtz    a0, 1b
    sd      sp, kernel_sp, t0
    li      t0, -1                  # user mode may reach all memory, but no control register
    csrw    pmpaddr0, t0
    csrwi   pmpcfg0, 0x1F
    lla     t0, trap
    csrw    mtvec, t0
    li      t0, TIMER_ENABLE
    csrw    mie, t0
    li      t0, PREVIOUS_MODE
    csrc    mstatus, t0
    j       switch

    .balign 4
trap:
    csrrw   sp, mscratch, sp
    each_register sd
    csrr    t0, mscratch
    sd      t0, 8 * 2(sp)
    csrr    s1, mepc
    sd      s1, 0(sp)
    mv      s0, sp
    ld      sp, kernel_sp
    ld      s2, held
    csrr    t0, mcause
    bltz    t0, timer
    li      t1, USER_ECALL
    bne     t0, t1, fault
    lla     t0, gates
    lla     t1, gates_end
    add     a7, a7, t0
    andi    a7, a7, -4
    bltu    a7, t0, fault
    bgeu    a7, t1, fault
    jalr    a7                      # the arguments are still in their registers
    sd      a0, 8 * 10(s0)
    sd      a1, 8 * 11(s0)
    addi    s1, s1, 4
    sd      s1, 0(s0)
    bnez    s2, resume
    j       switch
timer:
    beqz    s2, 1f
    sd      s2, owed, t0
    call    start_slice             # the task is inside `atomic`, so touch nothing shared
    j       resume
1:  call    on_timer
switch:
    sd      zero, owed, t0
    call    schedule
    context_of s0, a0
resume:
    mv      sp, s0
    csrw    mscratch, sp
    ld      t0, 0(sp)
    csrw    mepc, t0
    each_register ld
    ld      sp, 8 * 2(sp)
    mret
fault:
    tail    sysp_unhandled_trap

# A task calls `sysp_gate_G`, which traps with the offset of G's jump in this table.
    .macro gate name
gate_\name:
    j       \name
    .pushsection .text.gates, "ax"
    .globl sysp_gate_\name
sysp_gate_\name:
    li      a7, gate_\name - gates
    ecall
    ret
    .popsection
    .endm

gates:
    gate write
    gate yield
    gate finish
    gate send
    gate receive
    gate on_timer
gates_end:

# A task's `atomic`, and the allocator's lock. A switch between the load and the store does no
# harm: the task is only ever resumed with `held` at zero, which is what it loaded.
    .globl sysp_user_atomic_begin, sysp_user_atomic_end, sysp_lock, sysp_unlock
sysp_user_atomic_begin:
sysp_lock:
    ld      a0, held
    li      t1, 1
    sd      t1, held, t0
    ret
sysp_user_atomic_end:
sysp_unlock:
    sd      a0, held, t0
    ld      t0, owed
    bnez    a0, 1f
    beqz    t0, 1f
    j       sysp_gate_on_timer
1:  ret
