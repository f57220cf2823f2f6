//! The peephole rules of `fold`. The first that fits is taken, unless it would cost more cycles.
//!
//! `x` and `y` stand for any values, `c` and `d` for any constants, and `Same` for the operator at the root.
//! A constant operand of an operator that commutes is already on the right.

use super::pattern::{Rule, rules};
use sysi_ir::BinOp::*;

const LOW_HALF: i64 = u32::MAX as i64;

fn log(power: i64) -> i64 {
    power.trailing_zeros().into()
}

pub const RULES: &[Rule] = rules! {
    // Operands that do nothing.
    [Add, Or, Xor, Shl, Shr, Sar] (x 0) => x;
    [Mul, Div, Divu] (x 1) => x;
    [Addw, Shlw, Shrw, Sarw] (x 0) => (sext32 x);
    [Mul, Ltu] (x 0) => 0;
    [Rem, Remu] (x 1) => 0;

    // What is known of the bits of `x`.
    [And] (x c) => 0, if |it| it.ones & it.c as u64 == 0;
    [Shr] (x c) => 0, if |it| (0..64).contains(&it.c) && it.ones >> it.c == 0;
    [Ne] (x 0) => x, if |it| it.ones == 1;
    [Eq] (x 1) => x, if |it| it.ones == 1;
    [Xor] (x 1) => (Eq x 0), if |it| it.ones == 1;

    // A comparison that is denied.
    [Eq] ((Eq x y) 0) => (Ne x y);
    [Eq] ((Ne x y) 0) => (Eq x y);
    [Eq] ((Lt x y) 0) => (Le y x);
    [Eq] ((Le x y) 0) => (Lt y x);
    [Eq] ((Ltu x y) 0) => (Leu y x);
    [Eq] ((Leu x y) 0) => (Ltu y x);

    // One spelling for each operation with a constant.
    [Sub] (x c) => (Add x {|it| it.c.wrapping_neg()});
    [Subw] (x c) => (Addw x {|it| (it.c as i32).wrapping_neg().into()});
    [Addw, Mulw, Shlw, Shrw, Sarw, Divw, Divuw, Remw, Remuw] (x c) => (Same x {|it| (it.c as i32).into()}),
        if |it| it.c != i64::from(it.c as i32);

    // Powers of two.
    [Mul] (x c) => (Shl x {|it| log(it.c)}), if |it| it.c.count_ones() == 1;
    [Mulw] (x c) => (Shlw x {|it| log(it.c)}), if |it| it.c > 0 && it.c.count_ones() == 1 && it.c <= LOW_HALF;
    [Divu] (x c) => (Shr x {|it| log(it.c)}), if |it| it.c.count_ones() == 1;
    [Remu] (x c) => (And x {|it| it.c.wrapping_sub(1)}), if |it| it.c.count_ones() == 1;

    // Two steps with constants.
    [Add, Mul, And, Or, Xor] ((Same x c) d) => (Same x {|it| it.op.apply(it.c, it.d).unwrap_or_default()});
    [Shl, Shr, Sar] ((Same x c) d) => (Same x {|it| it.c + it.d}),
        if |it| (0..64).contains(&it.d) && (0..64 - it.d).contains(&it.c);
    [Shr] ((Shl x 32) 32) => (And x {|_| LOW_HALF});

    // One operand twice.
    [Sub, Xor, Ne, Lt, Ltu] (x x) => 0;
    [Eq, Le, Leu] (x x) => 1;
    [And, Or, Min, Max, Minu, Maxu] (x x) => x;

    // What the two sides of a subtraction share.
    [Sub] ((Add x c) (Add x d)) => {|it| it.c.wrapping_sub(it.d)};
    [Sub] ((Add x c) x) => {|it| it.c};
    [Sub] (x (Add x d)) => {|it| it.d.wrapping_neg()};
    [Sub] ((Add x y) y) => x;
    [Sub] ((Add y x) y) => x;
};
