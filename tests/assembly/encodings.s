# For rv32imc. The GNU assembler must give the same bytes.
start:
    addi    a0, a0, 1
    mv      s0, t1
    lw      a1, 4(a2)
    lw      t1, 4(a2)
    li      a0, 0x12345
    add     a0, a1, a0
    beqz    a0, start
    bnez    a1, far
    j       far
    c.jal   start
    .option push
    .option norvc
    addi    a0, a0, 1
    .option pop
    c.addi  a0, -3
    c.lwsp  ra, 12(sp)
    c.addi16sp sp, 32
    c.addi4spn a0, sp, 8
    c.sub   a0, a1
    c.li    t0, 7
    c.j     start
    c.jr    ra
    c.nop
    .balign 4
    .insn   r CUSTOM_0, 1, 0x22, a0, a1, a2
    .insn   i 0x13, 7, a0, a0, -5
    .insn   i LOAD, 4, a0, 3(a1)
    .insn   s STORE, 1, a0, -2(sp)
    .insn   b BRANCH, 5, a0, zero, start
    .insn   u AUIPC, t0, 0x12345
    .insn   j JAL, t0, far
    .insn   0x00100073
    .insn   2, 0x9002
    .fill   200, 2, 1
far:
    ret
