# The allocator. A block is its size in an 8-byte header, then the bytes, which are aligned to 16;
# sizes are multiples of 16. A free block's bytes start with the address of the next free one.
#
# Small blocks are freed to a list for their size. The rest go to one list, in order of address,
# where neighbours join. Before the heap grows, the small lists are emptied into that one.

    .equ .LTOP, 0                   # the first byte that is in no block
    .equ .LLIMIT, 8
    .equ .LCLEAN, 16                # all from here up is zero
    .equ .LLARGE, 24
    .equ .LSMALL, 24                # plus half the size
    .equ .LSMALL_MAX, 512
    .equ .LNEXT, 8

    .section .bss.sysp_heap, "aw", @nobits
    .balign 8
sysp_heap:
    .zero   .LSMALL + .LSMALL_MAX / 2 + 8

    .section .rodata.sysp_out_of_memory_text, "a", @progbits
sysp_out_of_memory_text:
    .ascii  "out of memory\n"

    .macro sysp_enter_heap
    .if .LBARE_METAL
    addi    sp, sp, -32
    sx      ra, 0(sp)
    sx      a0, 8(sp)
    sysp_call sysp_lock
    sx      a0, 16(sp)
    lx      a0, 8(sp)
    .endif
    lla     a2, sysp_heap
    .endm

    .macro sysp_leave_heap
    .if .LBARE_METAL
    sx      a0, 8(sp)
    sx      a1, 24(sp)
    lx      a0, 16(sp)
    sysp_call sysp_unlock
    lx      ra, 0(sp)
    lx      a0, 8(sp)
    lx      a1, 24(sp)
    addi    sp, sp, 32
    .endif
    .endm

sysp_function sysp_alloc
    .if .LWORD == 4
    or      t0, a1, a3              # both arguments have 64 bits
    bnez    t0, 9f
    bltz    a0, 9f                  # compiled code relies on every length being below 2^31
    mv      a1, a2
    .endif
    .if .LMULTIPLIES
    mulhu   t0, a0, a1
    bnez    t0, 9f
    mul     t0, a0, a1
    .else
    li      t0, 0
1:  andi    t1, a1, 1
    beqz    t1, 2f
    add     t0, t0, a0
    bltu    t0, a0, 9f
2:  srli    a1, a1, 1
    beqz    a1, 3f
    bltz    a0, 9f
    slli    a0, a0, 1
    j       1b
3:
    .endif
    addi    a0, t0, 8 + 15
    bltu    a0, t0, 9f
    andi    a0, a0, -16
    sysp_enter_heap
    li      t0, .LSMALL_MAX
    bgtu    a0, t0, 1f
    srli    t0, a0, 1
    add     t0, t0, a2
    lx      a1, .LSMALL(t0)
    beqz    a1, 1f
    lx      t1, .LNEXT(a1)
    sx      t1, .LSMALL(t0)
    j       4f

.Lfrom_large:
1:  addi    t0, a2, .LLARGE - .LNEXT
    lx      a1, .LNEXT(t0)
    bnez    a1, 2f
.Lfrom_top:
    lx      a1, .LTOP(a2)
    lx      t0, .LLIMIT(a2)
    sub     t0, t0, a1
    bltu    t0, a0, 7f
    add     t0, a1, a0
    sx      t0, .LTOP(a2)
    lx      t1, .LCLEAN(a2)
    bltu    a1, t1, 3f
    sx      t0, .LCLEAN(a2)
    sx      a0, 0(a1)
    sysp_leave_heap
    addi    a0, a1, 8
    ret

2:  lx      t1, 0(a1)               # the first large block that is big enough
    bgeu    t1, a0, 2f
    mv      t0, a1
    lx      a1, .LNEXT(a1)
    bnez    a1, 2b
    j       .Lfrom_top
2:  lx      t2, .LNEXT(a1)
    sx      t2, .LNEXT(t0)
    beq     t1, a0, 4f
    add     a4, a1, a0              # its end stays free
    sub     t1, t1, a0
    sx      t1, 0(a4)
    sx      t2, .LNEXT(a4)
    sx      a4, .LNEXT(t0)
    j       4f

3:  bgeu    t1, t0, 4f
    sx      t0, .LCLEAN(a2)
4:  sx      a0, 0(a1)
    sysp_leave_heap
    add     t1, a1, a0
    addi    a0, a1, 8
    addi    t0, a1, 16
    sx      zero, 0(a0)
    .if .LWORD == 4
    sw      zero, 4(a0)
    .endif
    beq     t0, t1, 6f
5:  sx      zero, 0(t0)
    sx      zero, 8(t0)
    .if .LWORD == 4
    sw      zero, 4(t0)
    sw      zero, 12(t0)
    .endif
    addi    t0, t0, 16
    bne     t0, t1, 5b
6:  ret

7:  lx      t0, .LTOP(a2)
    beqz    t0, 8f
    addi    sp, sp, -16
    sx      zero, 8(sp)             # not zero once a small block was free
    addi    a3, a2, 8
7:  lx      a1, .LSMALL(a3)
    bnez    a1, .Lrelease_small
    addi    a3, a3, 8
    addi    t0, a2, .LSMALL_MAX / 2
    bleu    a3, t0, 7b
    lx      t0, 8(sp)
    addi    sp, sp, 16
    bnez    t0, .Lfrom_large
8:  jal     a3, sysp_grow_heap
    j       .Lfrom_top
.Lrelease_small:
    lx      t0, .LNEXT(a1)
    sx      t0, .LSMALL(a3)
    sx      a3, 8(sp)
    jal     a3, sysp_release
    lx      a3, 8(sp)
    j       7b
9:  j       sysp_out_of_memory
sysp_end sysp_alloc

sysp_function sysp_free
    beqz    a0, 2f
    sysp_enter_heap
    addi    a1, a0, -8
    lx      t0, 0(a1)
    li      t1, .LSMALL_MAX
    bgtu    t0, t1, 3f
    srli    t0, t0, 1
    add     t0, t0, a2
    lx      t1, .LSMALL(t0)
    sx      t1, .LNEXT(a1)
    sx      a1, .LSMALL(t0)
1:  sysp_leave_heap
2:  ret
3:  jal     a3, sysp_release
    j       1b
sysp_end sysp_free

# Puts the block at a1 on the large list of the heap at a2. Returns through a3.
sysp_function sysp_release
    addi    t0, a2, .LLARGE - .LNEXT
    li      a5, 0                   # the entry before t0
    j       2f
1:  mv      a5, t0
    mv      t0, t1
2:  lx      t1, .LNEXT(t0)
    beqz    t1, 3f
    bltu    t1, a1, 1b
3:  lx      t2, 0(a1)
    add     t2, t2, a1              # the end of the block
    bne     t2, t1, 4f
    lx      a4, 0(t1)               # it joins the one after
    add     t2, t2, a4
    lx      t1, .LNEXT(t1)
4:  beqz    a5, 5f
    lx      a4, 0(t0)
    add     a4, a4, t0
    bne     a4, a1, 5f
    mv      a1, t0                  # it joins the one before
    mv      t0, a5
5:  lx      a4, .LTOP(a2)
    beq     t2, a4, 6f
    sub     t2, t2, a1
    sx      t2, 0(a1)
    sx      t1, .LNEXT(a1)
    sx      a1, .LNEXT(t0)
    jr      a3
6:  sx      a1, .LTOP(a2)           # it joins the top
    sx      zero, .LNEXT(t0)
    jr      a3
sysp_end sysp_release

