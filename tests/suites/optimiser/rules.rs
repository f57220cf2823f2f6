//! Each peephole rule gives the value that it replaces, by the operators' table.

use sysi::ir::BinOp;
use sysi::passes::optimise::fold::pattern::{Found, Pattern};
use sysi::passes::optimise::fold::rules::RULES;

const NUMBERS: [i64; 16] =
    [0, 1, 2, 3, 8, 31, 32, 63, 64, -1, -2, 1 << 31, 1 << 32, 0xFFFF_FFFF, i64::MIN, 0x1234_5678_9ABC_DEF1];

fn value(pattern: &Pattern, found: &Found, values: [i64; 2]) -> Option<i64> {
    match *pattern {
        Pattern::Value(at) => Some(values[at]),
        Pattern::Constant(at) => Some([found.c, found.d][at]),
        Pattern::Number(number) => Some(number),
        Pattern::Computed(compute) => Some(compute(found)),
        Pattern::Extended(operand) => BinOp::Addw.apply(value(operand, found, values)?, 0),
        Pattern::Binary(op, [lhs, rhs]) => {
            op.unwrap_or(found.op).apply(value(lhs, found, values)?, value(rhs, found, values)?)
        }
    }
}

pub fn each_keeps_its_value() {
    let pairs = || NUMBERS.into_iter().flat_map(|a| NUMBERS.map(|b| [a, b]));
    for (number, rule) in RULES.iter().enumerate() {
        for &op in rule.ops {
            let mut tried = 0;
            for ([c, d], values) in
                pairs().flat_map(|constants| pairs().map(move |values| (constants, values)))
            {
                let found = Found { op, c, d, ones: values[0] as u64 };
                let [lhs, rhs] =
                    rule.operands.each_ref().map(|operand| value(operand, &found, values).unwrap());
                if let Some(before) = op.apply(lhs, rhs).filter(|_| (rule.applies)(&found)) {
                    assert_eq!(
                        value(&rule.result, &found, values),
                        Some(before),
                        "rule {number}: {op} {c} {d} {values:?}"
                    );
                    tried += 1;
                }
            }
            assert!(tried > 0, "rule {number} never applies to {op}");
        }
    }
}
