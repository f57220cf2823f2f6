;; Every value is a 64-bit word, and every operator one instruction.
(dialect words-explicit (extends laid-out)
  (Expr
    (- int bool null binary unary convert float advance)
    (+ (word (value i64))
       (compute (op BinOp) (lhs Expr) (rhs Expr))
       (compute-float (op FloatOp) (operands Expr*))
       (sext (width Width) (operand Expr)))))
